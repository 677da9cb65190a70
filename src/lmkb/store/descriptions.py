"""The descriptions of entities, and the namesakes that they tell apart."""

from collections.abc import Iterator

from lmkb.core.names import bare_name
from lmkb.store.corrections.reading import not_pruned
from lmkb.store.run import NAME_ID, Run
from lmkb.store.sql import text_of


def has_descriptions(run: Run) -> bool:
    """Whether any name has one."""
    return run.db.execute("SELECT 1 FROM description").fetchone() is not None


def description_of(run: Run, name: str) -> str | None:
    """The few words that say which thing a name stands for."""
    row = run.db.execute(f"SELECT text FROM description WHERE name = {NAME_ID}", (name,)).fetchone()
    return str(row[0]) if row else None


def all_descriptions(run: Run) -> Iterator[tuple[str, str]]:
    """Pairs of a name and its description, in order of name."""
    pairs = f"SELECT {text_of('d.name')}, d.text FROM description d"
    return run.db.execute(f"{pairs} WHERE {not_pruned('d.name')} ORDER BY 1")


def namesakes_of(run: Run, name: str) -> list[tuple[str, str]]:
    """The described entities that have the same bare name, this one among them, in order of name.

    Each is a pair of its name and its description.
    """
    rows = run.db.execute(
        """SELECT n.text, d.text FROM name n
           CROSS JOIN description d ON d.name = n.id CROSS JOIN entity e ON e.id = n.id
           WHERE n.text = :bare OR n.text > :bare || ' (' AND n.text < :bare || ' )' ORDER BY 1""",
        {"bare": (bare := bare_name(name))},
    )
    return [(title, description) for title, description in rows if bare_name(title) == bare]


def are_told_apart(run: Run, first: str, second: str) -> bool:
    """Whether two names are described namesakes, or a pair that the user or a model kept apart."""
    if first == second:
        return False
    are_described = description_of(run, first) and description_of(run, second)
    if are_described and bare_name(first) == bare_name(second):
        return True
    query = """SELECT 1 FROM apart WHERE are_predicates = 0
               AND (first = :one AND second = :other OR first = :other AND second = :one)"""
    return run.db.execute(query, {"one": first, "other": second}).fetchone() is not None

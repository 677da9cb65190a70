"""The descriptions of entities, and the namesakes that they tell apart."""

from collections.abc import Iterator, Sequence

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


def by_bare_name(run: Run) -> Iterator[tuple[str, str, str]]:
    """The bare name, the name and the description of each described entity, in that order."""
    run.db.create_function("bare_name", 1, bare_name)
    return run.db.execute(
        """SELECT bare_name(n.text), n.text, d.text FROM description d
           CROSS JOIN entity e ON e.id = d.name CROSS JOIN name n ON n.id = d.name ORDER BY 1, 2"""
    )


def namesakes_of(run: Run, name: str) -> list[tuple[str, str]]:
    """Those of `bearers_of` that have a description."""
    return [(title, description) for title, description in bearers_of(run, name) if description]


def has_namesakes(run: Run, name: str) -> bool:
    """Whether another described entity has the same bare name."""
    return any(description and title != name for title, description in bearers_of(run, name))


def bearers_of(run: Run, name: str) -> Iterator[tuple[str, str | None]]:
    """The entities that have the same bare name, this one among them, in order of name.

    Each is a pair of its name and its description.
    """
    rows = run.db.execute(
        """SELECT n.text, d.text FROM name n
           CROSS JOIN entity e ON e.id = n.id LEFT JOIN description d ON d.name = n.id
           WHERE n.text >= :bare AND n.text < :bare || ' )' ORDER BY 1""",
        {"bare": (bare := bare_name(name))},
    )
    return ((title, description) for title, description in rows if bare_name(title) == bare)


def are_namesakes(first: str, second: str, runs: Sequence[Run]) -> bool:
    """Whether two names differ only in a qualifier, and each is described in some of the runs.

    Several runs must have been aligned. Their namesakes are then two things, however alike.
    """
    return (
        first != second
        and bare_name(first) == bare_name(second)
        and all(any(description_of(run, name) for run in runs) for name in (first, second))
    )

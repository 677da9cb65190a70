"""What a schema asks of a run, and what it leaves behind there."""

from collections.abc import Collection, Iterator

from lmkb.core.records import Triple
from lmkb.store.run import NAME_ID, Run

_MOST_CLASSES = 100
"""Of one name, so that a hub costs no more than any other."""


def all_triples(run: Run) -> Iterator[Triple]:
    """In the order in which they were written, which keeps a subject's together."""
    query = """SELECT s.text, p.text, o.text FROM fact f CROSS JOIN name s ON s.id = f.subject
               CROSS JOIN name p ON p.id = f.predicate CROSS JOIN name o ON o.id = f.object
               ORDER BY f.id"""
    return map(Triple._make, run.db.execute(query))


def classes_of(run: Run, name: str, class_predicates: Collection[str]) -> list[str]:
    """The classes that a name has under any of these predicates."""
    query = f"""SELECT text FROM fact CROSS JOIN name ON name.id = object
                WHERE subject = {NAME_ID} AND predicate = {NAME_ID} LIMIT {_MOST_CLASSES}"""
    rows = (run.db.execute(query, (name, predicate)) for predicate in class_predicates)
    return sorted({text for found in rows for (text,) in found})


def parents_of(run: Run, name: str) -> list[str]:
    """The classes directly above one in the taxonomy."""
    query = f"SELECT text FROM subclass CROSS JOIN name ON id = parent WHERE class = {NAME_ID}"
    return sorted(text for (text,) in run.db.execute(query, (name,)))


def drop_unused_vocabulary(run: Run) -> None:
    """Forget the predicates and the branches of the taxonomy that no fact has any more."""
    run.db.execute("DELETE FROM predicate WHERE NOT facts")
    run.db.execute(
        f"""DELETE FROM subclass WHERE class NOT IN (
                WITH RECURSIVE used (id) AS (
                    SELECT object FROM fact WHERE predicate = {NAME_ID}
                    UNION SELECT parent FROM subclass JOIN used ON class = used.id)
                SELECT id FROM used)""",
        (run.class_predicate,),
    )

"""The facts in the orders in which conflicts are looked for. Nothing here is held in memory."""

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from lmkb.store.run import NAME_ID, Run

_GIVEN = "(SELECT name.id FROM json_each(?) CROSS JOIN name ON text = value)"
_TRIPLES = """
    SELECT s.text, p.text, o.text, f.id FROM {tables}
    CROSS JOIN name p ON p.id = f.predicate CROSS JOIN name o ON o.id = f.object
"""
_BY_FACT = _TRIPLES.format(tables="fact f CROSS JOIN name s ON s.id = f.subject")
_BY_SUBJECT = _TRIPLES.format(tables="name s CROSS JOIN fact f ON f.subject = s.id")

NumberedTriple = tuple[str, str, str, int]
"""A fact's subject, predicate, object and number."""


class Link(NamedTuple):
    """A fact as an edge between two numbered names."""

    subject: int
    object: int
    predicate: str
    value: str
    """The text of the object."""
    fact: int


def _listed(names: Collection[str]) -> str:
    return json.dumps(list(names))


def predicates(run: Run) -> list[str]:
    """Every wording that some fact has."""
    query = "SELECT text FROM predicate CROSS JOIN name USING (id) WHERE facts ORDER BY text"
    return [text for (text,) in run.db.execute(query)]


def by_subject(run: Run, wordings: Collection[str]) -> Iterator[NumberedTriple]:
    """The facts with these predicates, in order of the subject's name."""
    query = f"{_BY_SUBJECT} WHERE +f.predicate IN {_GIVEN} ORDER BY s.text, f.id"
    return run.db.execute(query, (_listed(wordings),)) if wordings else iter(())


def by_object(run: Run, wordings: Collection[str]) -> Iterator[NumberedTriple]:
    """The facts with these predicates, in order of the object's name."""
    query = f"{_BY_FACT} WHERE f.predicate IN {_GIVEN} ORDER BY o.text, f.id"
    return run.db.execute(query, (_listed(wordings),))


def links(run: Run, wordings: Collection[str]) -> Iterator[Link]:
    """The facts with these predicates. Those between the same two names come together."""
    query = f"""SELECT subject, object, p.text, o.text, f.id FROM fact f
                CROSS JOIN name p ON p.id = predicate CROSS JOIN name o ON o.id = object
                WHERE predicate IN {_GIVEN}
                ORDER BY min(subject, object), max(subject, object), f.id"""
    return map(Link._make, run.db.execute(query, (_listed(wordings),)))


def about(run: Run, subject: str, limit: int) -> list[NumberedTriple]:
    """Up to `limit` facts of one subject."""
    query = f"{_BY_FACT} WHERE f.subject = {NAME_ID} LIMIT ?"
    return run.db.execute(query, (subject, limit)).fetchall()


def numbered(run: Run, fact: int) -> NumberedTriple:
    """The fact with this number."""
    row: NumberedTriple = run.db.execute(f"{_BY_FACT} WHERE f.id = ?", (fact,)).fetchone()
    return row


def objects_with_digits(run: Run, limit: int) -> list[str]:
    """The first objects that may be dates."""
    query = """SELECT text FROM fact f CROSS JOIN name o ON o.id = f.object
               WHERE text GLOB '*[0-9٠-٩]*' ORDER BY f.id LIMIT ?"""
    return [text for (text,) in run.db.execute(query, (limit,))]

"""Facts as N-Triples that SQLite puts together, several times as fast as Python would."""

from collections.abc import Callable, Iterator
from typing import Literal

from lmkb.store.run import Run
from lmkb.store.sql import read_number

IriOf = Callable[[Literal["entity", "predicate", "class"], str], str]

_FACTS_AT_ONCE = 20_000
_TERMS = (
    "CREATE TEMP TABLE entity_term (id INTEGER PRIMARY KEY, term TEXT, is_entity INTEGER)",
    """INSERT INTO entity_term (id, term, is_entity)
       SELECT id, '<' || iri('entity', text) || '> ', is_entity FROM name n
       WHERE is_entity IS 1 OR EXISTS (SELECT 1 FROM fact WHERE subject = n.id)""",
    "CREATE TEMP TABLE predicate_term (id INTEGER PRIMARY KEY, term TEXT, text TEXT)",
    """INSERT INTO predicate_term (id, term, text)
       SELECT id, '<' || iri('predicate', text) || '> ', text
       FROM predicate CROSS JOIN name USING (id)""",
)
# A string of JSON is also one of N-Triples.
_LINES = """
    SELECT CAST(group_concat(
        s.term || p.term || coalesce(
            (SELECT term FROM entity_term WHERE id = f.object AND is_entity IS 1),
            (SELECT json_quote(text) FROM name WHERE id = f.object))
        || iif(p.text = :class_predicate, :end || s.term || :type
               || (SELECT '<' || iri('class', text) || '>' FROM name WHERE id = f.object), '')
        || :end, '') AS BLOB), count(*)
    FROM fact f CROSS JOIN entity_term s ON s.id = f.subject
                CROSS JOIN predicate_term p ON p.id = f.predicate
    WHERE f.id >= :first AND f.id < :first + :size"""


def fact_blocks(run: Run, iri: IriOf, type_iri: str) -> Iterator[tuple[bytes, int]]:
    """Blocks of lines in no order, each with its number of facts. Every literal is plain text.

    A fact that gives a class has a second line, with the predicate `type_iri`.
    """
    run.db.create_function("iri", 2, iri)
    for statement in _TERMS:
        run.db.execute(statement)
    values = {"class_predicate": run.class_predicate, "type": f"<{type_iri}> ", "end": ".\n"}
    last = read_number(run.db, "SELECT coalesce(max(id), 0) FROM fact")
    for first in range(0, last + 1, _FACTS_AT_ONCE):
        span = {"first": first, "size": _FACTS_AT_ONCE}
        lines, count = run.db.execute(_LINES, values | span).fetchone()
        if count:
            yield lines, count
    for table in ("entity_term", "predicate_term"):
        run.db.execute(f"DROP TABLE temp.{table}")

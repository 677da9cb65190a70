"""The look-ups behind the explorer's pages. None of them scans the facts."""

import json
from collections.abc import Iterator
from typing import Literal, NamedTuple

from lmkb.core.records import Entity, Fact, State
from lmkb.store.run import NAME_ID, Run

Kind = Literal["entity", "class", "predicate", "literal"]

_HUB_CANDIDATES = 2_000
_MOST_SORTED = 5_000


class Tally(NamedTuple):
    name: str
    facts: int


def class_sizes(run: Run) -> list[Tally]:
    """Each class with the number of its members, largest first."""
    query = f"""SELECT text, members FROM name JOIN (
                    SELECT object AS id, count(*) AS members FROM fact
                    WHERE predicate = {NAME_ID} GROUP BY object) USING (id)
                ORDER BY members DESC, text"""
    return [Tally(*row) for row in run.db.execute(query, (run.class_predicate,))]


def predicate_sizes(run: Run) -> list[Tally]:
    query = "SELECT text, facts FROM predicate CROSS JOIN name USING (id) ORDER BY facts DESC, text"
    return [Tally(*row) for row in run.db.execute(query)]


def predicate_size(run: Run, name: str) -> int | None:
    row = run.db.execute(f"SELECT facts FROM predicate WHERE id = {NAME_ID}", (name,)).fetchone()
    return int(row[0]) if row else None


def hubs(run: Run) -> list[Tally]:
    """The entities that were found first, by their number of facts."""
    query = """SELECT text, (SELECT count(*) FROM fact WHERE subject = name.id) AS facts
               FROM (SELECT id FROM entity ORDER BY id LIMIT ?) CROSS JOIN name USING (id)
               WHERE facts ORDER BY facts DESC, text"""
    return [Tally(*row) for row in run.db.execute(query, (_HUB_CANDIDATES,))]


def has_taxonomy(run: Run) -> bool:
    return run.db.execute("SELECT 1 FROM subclass").fetchone() is not None


def facts_at(
    run: Run, end: Literal["subject", "object"], name: str, limit: int, offset: int
) -> list[Fact]:
    """A stretch of the facts that have a name at one end, with each predicate's together."""
    order = f"""predicate != {NAME_ID}, (SELECT lower(text) FROM name WHERE id = predicate),
                predicate, id"""
    values: list[str | int] = [name, run.class_predicate]
    if end == "object" and run.count_facts(object=name) > _MOST_SORTED:
        order, values = "id", [name]  # The index's own order, which needs no sorting.
    query = f"SELECT id FROM fact f WHERE {end} = {NAME_ID} ORDER BY {order} LIMIT ? OFFSET ?"
    return _facts(run, query, [*values, limit, offset])


def facts_with(run: Run, predicate: str, limit: int, offset: int) -> list[Fact]:
    query = f"SELECT id FROM fact WHERE predicate = {NAME_ID} ORDER BY object, id LIMIT ? OFFSET ?"
    return _facts(run, query, [predicate, limit, offset])


def memberships(run: Run, class_name: str, limit: int, offset: int) -> list[Fact]:
    query = f"""SELECT id FROM fact INDEXED BY fact_by_predicate
                WHERE predicate = {NAME_ID} AND object = {NAME_ID} ORDER BY id LIMIT ? OFFSET ?"""
    return _facts(run, query, [run.class_predicate, class_name, limit, offset])


def _facts(run: Run, query: str, values: list[str | int]) -> list[Fact]:
    # Numbers first: an offset over whole facts would look up the names of all that it skips.
    ids = run.db.execute(query, values).fetchall()
    return [fact for (id,) in ids for fact in run.facts(id=id)]


def entity_counts(run: Run) -> dict[State, int]:
    return dict(run.db.execute("SELECT state, count(*) FROM entity GROUP BY state"))


def reason_counts(run: Run, state: State) -> dict[str, int]:
    query = """SELECT reason, count(*) FROM entity WHERE state = ? AND reason IS NOT NULL
               GROUP BY 1 ORDER BY 2 DESC, 1"""
    return dict(run.db.execute(query, (state,)))


def entities_in(
    run: Run, state: State | None, reason: str | None, limit: int, offset: int
) -> list[Entity]:
    tests = {"state = ?": state, "reason = ?": reason}
    given = {test: value for test, value in tests.items() if value is not None}
    query = f"""SELECT text FROM (
                    SELECT id FROM entity WHERE {" AND ".join(given) or "TRUE"}
                    ORDER BY {"depth, id" if state else "id"} LIMIT ? OFFSET ?)
                CROSS JOIN name USING (id)"""
    names = run.db.execute(query, [*given.values(), limit, offset]).fetchall()
    return [entity for (name,) in names if (entity := run.entity(name))]


def kinds_of(run: Run, name: str) -> list[Kind]:
    """The parts that a name plays in the graph. The subject of a fact counts as an entity."""
    row = run.db.execute(
        f"""SELECT is_entity IS 1 OR EXISTS (SELECT 1 FROM fact WHERE subject = n.id),
                   EXISTS (SELECT 1 FROM fact WHERE predicate = {NAME_ID} AND object = n.id)
                       OR EXISTS (SELECT 1 FROM subclass WHERE class = n.id OR parent = n.id),
                   EXISTS (SELECT 1 FROM predicate WHERE id = n.id),
                   EXISTS (SELECT 1 FROM fact WHERE object = n.id)
            FROM name n WHERE text = ?""",
        (run.class_predicate, name),
    ).fetchone()
    if not row:
        return []
    parts: list[Kind] = ["entity", "class", "predicate"]
    kinds = [kind for kind, plays in zip(parts, row, strict=False) if plays]
    return [*kinds, "literal"] if row[3] and not any(row[:2]) else kinds


def entity_names(run: Run) -> Iterator[str]:
    """All that `kinds_of` calls entities."""
    query = """SELECT text FROM name n
               WHERE is_entity IS 1 OR EXISTS (SELECT 1 FROM fact WHERE subject = n.id)"""
    return (text for (text,) in run.db.execute(query))


def last_name(run: Run) -> int:
    """Names are numbered as they arrive, and never removed."""
    return int(run.db.execute("SELECT coalesce(max(id), 0) FROM name").fetchone()[0])


def names_between(run: Run, first: int, last: int, *, prominent: bool) -> list[tuple[int, str]]:
    """Numbered names: all, or just the entities, classes, predicates and aliases."""
    span = "BETWEEN :first AND :last"
    chosen = f"""IN (
        SELECT id FROM entity WHERE id {span}
        UNION SELECT id FROM predicate WHERE id {span}
        UNION SELECT alias FROM alias WHERE alias {span}
        UNION SELECT parent FROM subclass WHERE parent {span}
        UNION SELECT object FROM fact
              WHERE predicate = (SELECT id FROM name WHERE text = :class) AND object {span})"""
    query = f"SELECT id, text FROM name WHERE id {chosen if prominent else span} ORDER BY id"
    values = {"first": first, "last": last, "class": run.class_predicate}
    return run.db.execute(query, values).fetchall()


def texts_of(run: Run, ids: list[int]) -> dict[int, str]:
    query = "SELECT id, text FROM name WHERE id IN (SELECT value FROM json_each(?))"
    return dict(run.db.execute(query, (json.dumps(ids),)))

"""The look-ups behind the explorer's pages. None of them scans the facts."""

import json
from collections.abc import Iterator
from itertools import compress
from typing import Literal, NamedTuple

from lmkb.core.records import Entity, Fact, NameKind, State
from lmkb.store.run import NAME_ID, Run
from lmkb.store.sql import all_of, read_number

KINDS: tuple[NameKind, ...] = ("entity", "class", "predicate", "literal")
"""In the order in which a search ranks them."""

_HUB_CANDIDATES = 2_000
_MOST_SORTED = 5_000
_PARTS = f"""
    is_entity IS 1 OR EXISTS (SELECT 1 FROM fact WHERE subject = n.id),
    EXISTS (SELECT 1 FROM fact WHERE predicate = {NAME_ID} AND object = n.id)
        OR n.id IN (SELECT class FROM subclass) OR n.id IN (SELECT parent FROM subclass),
    n.id IN (SELECT id FROM predicate),
    EXISTS (SELECT 1 FROM fact WHERE object = n.id)
"""


class NameCount(NamedTuple):
    """A name with a number of facts."""

    name: str
    facts: int


class Match(NamedTuple):
    """A name that a search found."""

    name: str
    kind: NameKind
    alias: str | None
    """The other name by which it was found."""
    facts: int
    """How many it is the subject of."""


def class_sizes(run: Run) -> list[NameCount]:
    """Each class with the number of its members, largest first."""
    query = f"""SELECT text, members FROM name JOIN (
                    SELECT object AS id, count(*) AS members FROM fact
                    WHERE predicate = {NAME_ID} GROUP BY object) USING (id)
                ORDER BY members DESC, text"""
    return [NameCount(*row) for row in run.db.execute(query, (run.class_predicate,))]


def predicate_sizes(run: Run) -> list[NameCount]:
    """Each predicate with its number of facts, largest first."""
    query = "SELECT text, facts FROM predicate CROSS JOIN name USING (id) ORDER BY facts DESC, text"
    return [NameCount(*row) for row in run.db.execute(query)]


def predicate_size(run: Run, name: str) -> int | None:
    """The number of facts of a predicate, or None for another name."""
    row = run.db.execute(f"SELECT facts FROM predicate WHERE id = {NAME_ID}", (name,)).fetchone()
    return int(row[0]) if row else None


def hubs(run: Run) -> list[NameCount]:
    """The entities that were found first, by their number of facts."""
    query = """SELECT text, (SELECT count(*) FROM fact WHERE subject = name.id) AS facts
               FROM (SELECT id FROM entity ORDER BY id LIMIT ?) CROSS JOIN name USING (id)
               WHERE facts ORDER BY facts DESC, text"""
    return [NameCount(*row) for row in run.db.execute(query, (_HUB_CANDIDATES,))]


def has_taxonomy(run: Run) -> bool:
    """Whether any class has a parent."""
    return run.db.execute("SELECT 1 FROM subclass").fetchone() is not None


def facts_at(
    run: Run, end: Literal["subject", "object"], name: str, limit: int, offset: int
) -> list[Fact]:
    """A stretch of the facts that have a name at one end, with each predicate's together."""
    order = f"""predicate != {NAME_ID}, (SELECT lower(text) FROM name WHERE id = predicate),
                predicate, id"""
    values: list[str | int] = [name, run.class_predicate]
    if end == "object" and run.count_facts(object=name) > _MOST_SORTED:
        order, values = "predicate, id", [name]  # The index's own, which needs no sorting.
    query = f"SELECT id FROM fact f WHERE {end} = {NAME_ID} ORDER BY {order} LIMIT ? OFFSET ?"
    return _facts(run, query, [*values, limit, offset])


def facts_with(run: Run, predicate: str, limit: int, offset: int) -> list[Fact]:
    """A stretch of the facts that have a predicate."""
    query = f"SELECT id FROM fact WHERE predicate = {NAME_ID} ORDER BY id LIMIT ? OFFSET ?"
    return _facts(run, query, [predicate, limit, offset])


def classes_of(run: Run, name: str, limit: int) -> list[str]:
    """Some of the classes that a name belongs to."""
    query = f"""SELECT (SELECT text FROM name WHERE id = object) FROM fact
                WHERE subject = {NAME_ID} AND predicate = {NAME_ID} ORDER BY object LIMIT ?"""
    return [text for (text,) in run.db.execute(query, (name, run.class_predicate, limit))]


def closest_facts(run: Run, name: str, limit: int, *, literals: bool) -> list[Fact]:
    """The facts that join a name to entities, or else to literals. Those neighbours come first
    that it shares most facts with, and then those that most is known of."""
    query = f"""
        WITH around (id, other, is_literal) AS (
            SELECT * FROM (SELECT f.id, object, is_entity IS NOT 1
                           FROM fact f CROSS JOIN name n ON n.id = object
                           WHERE subject = {NAME_ID} LIMIT {_MOST_SORTED})
            UNION
            SELECT * FROM (SELECT id, subject, FALSE FROM fact
                           WHERE object = {NAME_ID} LIMIT {_MOST_SORTED}))
        SELECT id FROM around WHERE is_literal = ?
        ORDER BY count(*) OVER (PARTITION BY other) DESC,
                 (SELECT count(*) FROM fact WHERE subject = other) DESC, other, id
        LIMIT ?"""
    return _facts(run, query, [name, name, literals, limit])


def memberships(run: Run, class_name: str, limit: int, offset: int) -> list[Fact]:
    """A stretch of the facts that put something in a class."""
    few = run.count_facts(predicate=run.class_predicate, object=class_name) <= _MOST_SORTED
    order = "(SELECT lower(text) FROM name WHERE id = subject), id" if few else "id"
    query = f"""SELECT id FROM fact
                WHERE predicate = {NAME_ID} AND object = {NAME_ID}
                ORDER BY {order} LIMIT ? OFFSET ?"""
    return _facts(run, query, [run.class_predicate, class_name, limit, offset])


def _facts(run: Run, query: str, values: list[str | int]) -> list[Fact]:
    # Numbers first: an offset over whole facts would look up the names of all that it skips.
    ids = run.db.execute(query, values).fetchall()
    return [fact for (id,) in ids for fact in run.facts(id=id)]


def entity_counts(run: Run) -> dict[State, int]:
    """How many entities are in each state."""
    return dict(run.db.execute("SELECT state, count(*) FROM entity GROUP BY state"))


def reason_counts(run: Run, state: State) -> dict[str, int]:
    """How many entities are in a state for each reason, most first."""
    query = """SELECT reason, count(*) FROM entity WHERE state = ? AND reason IS NOT NULL
               GROUP BY 1 ORDER BY 2 DESC, 1"""
    return dict(run.db.execute(query, (state,)))


def entities_in(
    run: Run, state: State | None, reason: str | None, limit: int, offset: int
) -> list[Entity]:
    """A stretch of the entities, optionally those with a state and a reason."""
    tests = {"state = ?": state, "reason = ?": reason}
    given = {test: value for test, value in tests.items() if value is not None}
    query = f"""SELECT text FROM (
                    SELECT id FROM entity WHERE {all_of(given)}
                    ORDER BY {"depth, id" if state else "id"} LIMIT ? OFFSET ?)
                CROSS JOIN name USING (id)"""
    names = run.db.execute(query, [*given.values(), limit, offset]).fetchall()
    return [entity for (name,) in names if (entity := run.entity(name))]


def kinds_of(run: Run, name: str) -> list[NameKind]:
    """The parts that a name plays in the graph. The subject of a fact counts as an entity."""
    rows = run.db.execute(
        f"SELECT {_PARTS} FROM name n WHERE text = ?", (run.class_predicate, name)
    )
    return [kind for parts in rows for kind in _kinds(*parts)]


def _kinds(is_entity: int, is_class: int, is_predicate: int, is_object: int) -> list[NameKind]:
    plays = is_entity, is_class, is_predicate, is_object and not (is_entity or is_class)
    return list(compress(KINDS, plays))


def matches(run: Run, ids: list[int]) -> Iterator[Match]:
    """What these names are, and what they are aliases of, once for each part that it plays."""
    query = f"""SELECT n.text, (SELECT text FROM name WHERE id = found.alias),
                       (SELECT count(*) FROM fact WHERE subject = n.id), {_PARTS}
                FROM (SELECT value AS id, NULL AS alias FROM json_each(?2) UNION ALL
                      SELECT name, alias FROM json_each(?2) CROSS JOIN alias ON alias = value) found
                CROSS JOIN name n ON n.id = found.id"""
    for name, alias, facts, *parts in run.db.execute(query, (run.class_predicate, json.dumps(ids))):
        for kind in _kinds(*parts):
            yield Match(name, kind, alias, facts)


def entity_names(run: Run) -> Iterator[str]:
    """All that `kinds_of` calls entities."""
    query = """SELECT text FROM name n
               WHERE is_entity IS 1 OR EXISTS (SELECT 1 FROM fact WHERE subject = n.id)"""
    return (text for (text,) in run.db.execute(query))


def last_name(run: Run) -> int:
    """Names are numbered as they arrive, and never removed."""
    return read_number(run.db, "SELECT coalesce(max(id), 0) FROM name")


def names_between(run: Run, first: int, last: int, *, prominent: bool) -> list[tuple[int, str]]:
    """Numbered names: all, or just the entities, classes, predicates and aliases."""
    span = "BETWEEN :first AND :last"
    chosen = f"""IN (
        SELECT id FROM entity WHERE id {span}
        UNION SELECT id FROM predicate WHERE id {span}
        UNION SELECT alias FROM alias WHERE alias {span}
        UNION SELECT parent FROM subclass WHERE parent {span}
        UNION SELECT id FROM name n WHERE id {span} AND EXISTS (
            SELECT 1 FROM fact
            WHERE object = n.id AND predicate = (SELECT id FROM name WHERE text = :class)))"""
    query = f"SELECT id, text FROM name WHERE id {chosen if prominent else span} ORDER BY id"
    values = {"first": first, "last": last, "class": run.class_predicate}
    return run.db.execute(query, values).fetchall()

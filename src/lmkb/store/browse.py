"""The look-ups behind the explorer's pages. None of them scans the facts."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Literal, NamedTuple

from lmkb.core.records import Entity, Fact, NameKind, State
from lmkb.store.run import NAME_ID, Run
from lmkb.store.sql import all_of, read_number, text_of

KINDS: tuple[NameKind, ...] = ("entity", "class", "predicate", "literal")
"""In the order in which a search ranks them."""

_HUB_CANDIDATES = 2_000
_MOST_SORTED = 5_000
_WELL_KNOWN = 100
"""Facts. Counting all of a hub's for each of its neighbours would take the square of them."""
_LISTED = "(SELECT id FROM name WHERE text = :name)"
_CLASS_PREDICATE = "(SELECT id FROM name WHERE text = :class)"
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


class FactList(NamedTuple):
    """The facts that a page lists under one name, as an SQL test and an order."""

    name: str
    test: str
    order: str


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


def list_at(run: Run, end: Literal["subject", "object"], name: str) -> FactList:
    """The facts that have a name at one end, with each predicate's together."""
    order = f"predicate != {_CLASS_PREDICATE}, {_by_text('predicate')}, predicate, id"
    listed = FactList(name, f"{end} = {_LISTED}", order)
    if end == "object" and length_of(run, listed, _MOST_SORTED + 1) > _MOST_SORTED:
        return listed._replace(order="predicate, id")  # The index's own, which needs no sorting.
    return listed


def list_with(predicate: str) -> FactList:
    """The facts that have a predicate."""
    return FactList(predicate, f"predicate = {_LISTED}", "id")


def list_of_members(run: Run, class_name: str) -> FactList:
    """The facts that put something in a class."""
    listed = FactList(class_name, f"predicate = {_CLASS_PREDICATE} AND object = {_LISTED}", "id")
    if length_of(run, listed, _MOST_SORTED + 1) > _MOST_SORTED:
        return listed
    return listed._replace(order=f"{_by_text('subject')}, id")


def _by_text(column: str) -> str:
    return f"lower({text_of(column)})"


def length_of(run: Run, listed: FactList, most: int = -1) -> int:
    """How many facts a list has, counting no further than `most`."""
    query = f"SELECT count(*) FROM (SELECT 1 FROM fact WHERE {listed.test} LIMIT {most:d})"
    return int(run.db.execute(query, _parameters(run, listed)).fetchone()[0])


def numbers_in(run: Run, listed: FactList, most: int = -1) -> Sequence[int]:
    """The numbers of a list's facts, or of the first `most`."""
    query = f"SELECT id FROM fact WHERE {listed.test} ORDER BY {listed.order} LIMIT {most:d}"
    return array("q", (id for (id,) in run.db.execute(query, _parameters(run, listed))))


def _parameters(run: Run, listed: FactList) -> dict[str, str]:
    return {"name": listed.name, "class": run.class_predicate}


def numbered(run: Run, numbers: Iterable[int]) -> list[Fact]:
    """The facts with these numbers."""
    return [fact for id in numbers for fact in run.facts(id=id)]


def facts_at(
    run: Run, end: Literal["subject", "object"], name: str, limit: int, offset: int
) -> list[Fact]:
    """A stretch of `list_at`."""
    return numbered(run, numbers_in(run, list_at(run, end, name), offset + limit)[offset:])


def facts_with(run: Run, predicate: str, limit: int, offset: int) -> list[Fact]:
    """A stretch of `list_with`."""
    return numbered(run, numbers_in(run, list_with(predicate), offset + limit)[offset:])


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
                 (SELECT count(*) FROM (
                      SELECT 1 FROM fact WHERE subject = other LIMIT {_WELL_KNOWN})) DESC, other, id
        LIMIT ?"""
    return numbered(run, [id for (id,) in run.db.execute(query, (name, name, literals, limit))])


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


def literal_names(run: Run) -> Iterator[str]:
    """All that `kinds_of` calls literals."""
    query = f"SELECT text, {_PARTS} FROM name n WHERE is_entity IS NOT 1"
    rows = run.db.execute(query, (run.class_predicate,))
    return (text for text, *parts in rows if "literal" in _kinds(*parts))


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

"""The triples of a selection of facts, and the names that belong to it, streamed in order."""

from collections.abc import Iterator
from typing import NamedTuple

from lmkb.core.filters import FactFilter
from lmkb.store.corrections.reading import not_banned
from lmkb.store.run import NAME_ID, Run, conditions
from lmkb.store.sql import all_of

_DESCRIPTION = "(SELECT text FROM description WHERE name = n.id)"


class Node(NamedTuple):
    """A subject or object, as a graph format needs it."""

    name: str
    is_entity: bool | None
    """None for a name that was never labelled."""
    is_subject: bool
    depth: int | None
    description: str | None


def _selected(where: FactFilter | None, test: str) -> tuple[str, list[object]]:
    """SQL for whether a selected fact passes `test`, and the filter's parameters."""
    bounds = conditions(where)
    query = f"""EXISTS (SELECT 1 FROM fact f
                        LEFT JOIN entity e ON e.id = coalesce(f.asked, f.subject)
                        WHERE {" AND ".join([*bounds, test])})"""
    return query, list(bounds.values())


def triples(run: Run, where: FactFilter | None) -> Iterator[tuple[str, str, str]]:
    """The bare names of what `Run.facts` gives, in the same order and in a fraction of the time."""
    bounds = conditions(where)
    asked = "LEFT JOIN entity e ON e.id = coalesce(f.asked, f.subject)" if bounds else ""
    return run.db.execute(
        f"""SELECT s.text, p.text, o.text FROM name s CROSS JOIN fact f ON f.subject = s.id
            CROSS JOIN name p ON p.id = f.predicate CROSS JOIN name o ON o.id = f.object {asked}
            WHERE {all_of(bounds)} ORDER BY s.text, f.id""",
        list(bounds.values()),
    )


def nodes(run: Run, where: FactFilter | None) -> Iterator[Node]:
    """Subjects and objects. Without a filter, also the labelled names that no fact has."""
    is_subject, bounds = _selected(where, "f.subject = n.id")
    is_object, _ = _selected(where, "f.object = n.id")
    rows = run.db.execute(
        f"""SELECT text, is_entity, {is_subject} AS is_subject, depth, {_DESCRIPTION}
            FROM name n LEFT JOIN entity USING (id)
            WHERE (? AND is_entity IS NOT NULL) OR is_subject OR {is_object} ORDER BY text""",
        [*bounds, not bounds, *bounds],
    )
    for name, label, subject, *rest in rows:
        yield Node(name, None if label is None else bool(label), bool(subject), *rest)


class EntityNode(NamedTuple):
    """An entity or other subject, as RDF names it."""

    name: str
    has_aliases: bool
    item: str | None
    """On Wikidata."""
    description: str | None


def entity_nodes(run: Run, where: FactFilter | None) -> Iterator[EntityNode]:
    """Those of `nodes` that are no mere literals."""
    is_subject, bounds = _selected(where, "f.subject = n.id")
    is_object, _ = _selected(where, "f.object = n.id")
    rows = run.db.execute(
        f"""SELECT text, EXISTS (SELECT 1 FROM alias WHERE name = n.id),
                   (SELECT item FROM link WHERE name = n.id), {_DESCRIPTION}
            FROM name n NOT INDEXED
            WHERE is_entity IS 1 AND (? OR {is_object}) OR {is_subject} ORDER BY text""",
        [not bounds, *bounds, *bounds],
    )
    return map(EntityNode._make, rows)


def predicates(run: Run, where: FactFilter | None) -> Iterator[str]:
    """The predicates of the selected facts."""
    used, bounds = _selected(where, "f.predicate = n.id")
    query = f"SELECT text FROM predicate JOIN name n USING (id) WHERE {used} ORDER BY 1"
    return (name for (name,) in run.db.execute(query, bounds))


def classes(run: Run, where: FactFilter | None) -> Iterator[str]:
    """The classes of the selected facts, and all those of the taxonomy."""
    used, bounds = _selected(where, f"f.predicate = {NAME_ID} AND f.object = n.id")
    rows = run.db.execute(
        f"""SELECT text FROM name n
            WHERE id IN (SELECT object FROM fact WHERE predicate = {NAME_ID}) AND {used}
            UNION SELECT text FROM subclass JOIN name ON id IN (class, parent)
            WHERE {not_banned("name.id")} ORDER BY 1""",
        [run.class_predicate, *bounds, run.class_predicate],
    )
    return (name for (name,) in rows)


def busiest_subject(run: Run) -> str | None:
    """The subject with the most facts."""
    row = run.db.execute(
        """SELECT (SELECT text FROM name WHERE id = subject)
           FROM fact GROUP BY subject ORDER BY count(*) DESC, 1 LIMIT 1"""
    ).fetchone()
    return str(row[0]) if row else None

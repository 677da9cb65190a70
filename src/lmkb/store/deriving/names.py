"""Copying what a run knows about names: labels, entities, aliases, links and decisions."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from statistics import multimode

from lmkb.core.records import Entity, State
from lmkb.store import merges, notes
from lmkb.store.deriving.copier import Copier, Row
from lmkb.store.merges import Apart, has_name
from lmkb.store.run import Run

_BEST_FIRST: tuple[State, ...] = ("answered", "empty", "refused", "failed", "held_back", "waiting")
_LABELS = """
    SELECT n.text, e.depth, (SELECT text FROM name WHERE id = e.parent), e.state, e.reason, e.reply
    FROM name n LEFT JOIN entity e USING (id) WHERE n.is_entity IS NOT NULL ORDER BY n.text
"""
_USES = """SELECT EXISTS (SELECT 1 FROM fact WHERE subject = name.id),
                  EXISTS (SELECT 1 FROM fact WHERE object = name.id) FROM name WHERE text = ?"""


def number_entities(copier: Copier) -> None:
    """Number the entities first, so that they stay in the order in which they were found."""
    if not copier.derivation.is_selective:
        for run in copier.sources:
            for entity in run.entities():
                copier.writer.id_of(copier.renaming.name(entity.name))


def copy_labels(copier: Copier) -> None:
    """The sources vote on entity or literal, and a tie goes to the entity. A subject needs one."""

    def labels(run: Run) -> Iterator[Row]:
        return ((copier.renaming.name(row[0]), *row) for row in run.db.execute(_LABELS))

    is_selective = copier.derivation.is_selective
    for name, rows_by_source in copier.by_name(labels):
        as_subject, as_object = _uses(copier.target, name)
        if is_selective and not (as_subject or as_object):
            continue
        entities = {
            source: found
            for source, rows in rows_by_source.items()
            if (found := [Entity(*row[1:]) for row in rows if row[4]])
        }
        if entities and (as_subject or 2 * len(entities) >= len(rows_by_source)):
            _merge_entities(copier, name, entities)
        elif as_object or not _was_object(copier, rows_by_source):
            copier.writer.add_literal(name)
    _copy_seeds(copier)


def _uses(run: Run, name: str) -> tuple[bool, bool]:
    """Whether a name is the subject of some fact, and whether it is the object of one."""
    return run.db.execute(_USES, (name,)).fetchone() or (False, False)


def _was_object(copier: Copier, rows_by_source: Mapping[int, list[Row]]) -> bool:
    """A literal lapses with its facts, but published runs also list some that no fact has."""
    return any(
        _uses(copier.sources[source], row[1])[1]
        for source, rows in rows_by_source.items()
        for row in rows
    )


def _merge_entities(copier: Copier, name: str, by_source: Mapping[int, list[Entity]]) -> None:
    found = [(source, entity) for source, entities in by_source.items() for entity in entities]
    source, best = min(found, key=lambda pair: _BEST_FIRST.index(pair[1].state))
    _, first = min(found, key=lambda pair: (pair[1].depth is None, pair[1].depth))
    parent = first.parent and copier.renaming.name(first.parent)
    if parent == name or copier.derivation.is_selective:
        parent = None
    reply = copier.reply(copier.sources[source], best.reply)
    copier.writer.add_entity(Entity(name, first.depth, parent, best.state, best.reason, reply))
    for _, entity in found:
        if entity.name != name:
            copier.writer.add_alias(name, entity.name)


def _copy_seeds(copier: Copier) -> None:
    """A seed of enough sources stays an entity even if none of its facts does."""
    target, derivation = copier.target, copier.derivation
    seeds = Counter(copier.renaming.name(seed) for run in copier.sources for seed in run.meta.seeds)
    for seed, count in seeds.items():
        if count >= (derivation.min_votes or 1) and not target.entity(seed):
            copier.writer.add_entity(Entity(seed, 0, state="empty"))
    if derivation.is_selective or (seeds and not copier.renaming.is_one_to_one):
        copier.writer.trace_depths(seeds)
    else:
        target.meta = replace(target.meta, seeds=list(seeds))


def copy_unused_predicates(copier: Copier, run: Run) -> None:
    """A published run may list predicates that none of its facts has."""
    query = "SELECT text FROM predicate JOIN name USING (id) WHERE listed AND NOT facts"
    for (predicate,) in run.db.execute(query):
        copier.writer.add_predicate(copier.renaming.predicate(predicate))


def copy_aliases(copier: Copier, run: Run) -> None:
    """Copy those that a method recorded. A merged name becomes an alias along with its merge."""
    for old, alias in merges.stated_aliases(run):
        name = copier.renaming.name(old)
        if alias != name and copier.keeps(name):
            copier.writer.add_alias(name, alias)


def copy_links(copier: Copier) -> None:
    """An entity gets the Wikidata item that most sources give it, and none if they are tied."""

    def links(run: Run) -> Iterator[Row]:
        return ((copier.renaming.name(name), item) for name, item in notes.all_links(run))

    for name, rows_by_source in copier.by_name(links):
        items = multimode(item for rows in rows_by_source.values() for _, item in rows)
        if len(items) == 1 and copier.keeps(name):
            copier.writer.add_link(name, items[0])


def copy_subclasses(copier: Copier, run: Run) -> None:
    """Copy the taxonomy, without the loops of classes that became one."""
    for pair in notes.all_subclasses(run):
        name, parent = map(copier.renaming.name, pair)
        if name != parent:
            copier.writer.add_subclass(name, parent)


def copy_merges(copier: Copier, run: Run) -> None:
    """A merge lapses where its old name has come to stand for something else."""
    target, renaming = copier.target, copier.renaming
    for merge in merges.all_merges(run):
        is_predicate = merge.kind == "predicate"
        rename = renaming.predicate if is_predicate else renaming.name
        name, canonical = rename(merge.name), rename(merge.canonical)
        if name == canonical or not has_name(target, canonical, as_predicate=is_predicate):
            continue
        copier.writer.add_alias(canonical, merge.name)
        was_used = has_name(run, merge.name, as_predicate=is_predicate)
        if was_used or not has_name(target, name, as_predicate=is_predicate):
            merges.add_decisions(target, [merge._replace(name=name, canonical=canonical)], [])


def copy_apart(copier: Copier, run: Run) -> None:
    """Names that were told apart stay so under their new names."""
    for are_predicates, *pair in merges.all_apart(run):
        rename = copier.renaming.predicate if are_predicates else copier.renaming.name
        first, second = sorted(map(rename, map(str, pair)))
        if first != second:
            merges.add_decisions(copier.target, [], [Apart(are_predicates, first, second)])

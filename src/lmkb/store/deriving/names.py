"""Copying what a run knows about names: labels, entities, descriptions, aliases and decisions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from statistics import multimode

from lmkb.core.records import Entity
from lmkb.store import descriptions, merges, notes
from lmkb.store.deriving.copier import Copier, SqlRow
from lmkb.store.merges import Apart, has_name
from lmkb.store.run import Run

_LABELS = """
    SELECT n.text, (SELECT text FROM name WHERE id = e.parent), e.depth, e.state, e.reason,
           e.reply + :offset, :source
    FROM name n LEFT JOIN entity e USING (id) WHERE n.is_entity IS NOT NULL
"""
_ADD_LABEL = """
    INSERT INTO label (id, parent, depth, state, reason, reply, source)
    SELECT id, ?2, ?3, ?4, ?5, ?6, ?7 FROM name WHERE text = ?1
"""
_IS_OBJECT = "EXISTS (SELECT 1 FROM fact WHERE object = label.id)"
# Beside min(), SQLite takes the other columns from the row that has the minimum.
_COUNT_LABELS = (
    f"UPDATE name SET is_entity = 0 WHERE id IN (SELECT id FROM label WHERE {_IS_OBJECT})",
    f"""INSERT INTO entity (id, state, reason, reply)
        SELECT id, state, reason, reply FROM (
            SELECT id, state, reason, reply,
                   min(instr('answered empty refused failed held_back waiting', state)),
                   count(DISTINCT source) FILTER (WHERE state IS NOT NULL) AS votes,
                   count(DISTINCT source) AS voters
            FROM label GROUP BY id) label
        WHERE votes AND (EXISTS (SELECT 1 FROM fact WHERE subject = label.id)
                         OR 2 * votes >= voters AND (NOT :is_selective OR {_IS_OBJECT}))""",
    "UPDATE name SET is_entity = 1 WHERE id IN (SELECT id FROM entity)",
    """UPDATE entity SET depth = nearest.depth, parent = nullif(name.id, entity.id)
       FROM (SELECT id, min(depth) AS depth, parent FROM label WHERE state IS NOT NULL GROUP BY id)
           nearest LEFT JOIN name ON name.text = nearest.parent
       WHERE nearest.id = entity.id""",
    "DROP TABLE label",
)


def copy_names(copier: Copier, run: Run) -> None:
    """Entities are numbered first, so that they stay in the order in which they were found.

    Literals come with their facts, but a published run may also list some that no fact has.
    """
    for entity in run.entities():
        copier.writer.id_of(name := copier.renaming.name(entity.name))
        if name != entity.name:
            copier.writer.add_alias(name, entity.name)
    for (literal,) in run.db.execute(
        f"SELECT text FROM name label WHERE is_entity = 0 AND NOT {_IS_OBJECT}"
    ):
        copier.writer.add_literal(copier.renaming.name(literal))


def copy_labels(copier: Copier) -> None:
    """The sources vote on entity or literal, and a tie goes to the entity. A subject needs one.

    An entity takes the state in which most is known of it, and its place nearest to a seed.
    """
    db, name = copier.target.db, copier.renaming.name
    db.execute("CREATE TEMP TABLE label (id INTEGER, parent, depth, state, reason, reply, source)")
    for source, run in enumerate(copier.sources):
        rows = run.db.execute(_LABELS, {"offset": copier.reply(run, 0), "source": source})
        renamed = ((name(text), parent and name(parent), *rest) for text, parent, *rest in rows)
        db.executemany(_ADD_LABEL, renamed if copier.derivation.renaming else rows)
    for statement in _COUNT_LABELS:
        db.execute(statement, {"is_selective": copier.derivation.is_selective})
    _copy_seeds(copier)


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


def copy_descriptions(copier: Copier) -> None:
    """Where names become one, the description of the name that stays comes first, and then that
    of the earliest source."""
    for is_renamed in (False, True) if copier.derivation.renaming else (False,):
        for run in copier.sources:
            for old, description in descriptions.all_descriptions(run):
                name = copier.renaming.name(old)
                if (name != old) == is_renamed and copier.keeps(name):
                    copier.writer.add_description(name, copier.renaming.description(description))


def copy_links(copier: Copier) -> None:
    """An entity gets the Wikidata item that most sources give it, and none if they are tied."""

    def links(run: Run) -> Iterator[SqlRow]:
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

"""What a consolidation decided."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from lmkb.core.records import NameKind
from lmkb.store.corrections.reading import not_pruned
from lmkb.store.run import Run
from lmkb.store.writer import insertion


class Merge(NamedTuple):
    """A name that gave way to another."""

    kind: NameKind
    name: str
    canonical: str
    reason: str


class Apart(NamedTuple):
    """Two names that must not be merged."""

    are_predicates: bool
    first: str
    second: str


def all_merges(run: Run) -> Iterator[Merge]:
    """The names that consolidations merged away."""
    return map(Merge._make, run.db.execute("SELECT kind, name, canonical, reason FROM merged"))


def all_apart(run: Run) -> Iterator[Apart]:
    """The pairs that the user or a model told apart."""
    return map(Apart._make, run.db.execute("SELECT are_predicates, first, second FROM apart"))


def stated_aliases(run: Run) -> Iterator[tuple[str, str]]:
    """Pairs of a name and an alias that a method recorded, without those that merges added.

    An alias is a mere wording, which stays as the file has it when an entity is retitled.
    """
    return run.db.execute(
        f"""SELECT n.text, a.text
            FROM alias JOIN name n ON n.id = alias.name JOIN main.name a ON a.id = alias.alias
            WHERE {not_pruned("n.id")}
            AND NOT EXISTS (SELECT 1 FROM merged m WHERE kind IN {get_args(NameKind)}
                            AND m.name = a.text AND canonical = n.text)"""
    )


def add_decisions(run: Run, merges: Iterable[Merge], apart: Iterable[Apart]) -> None:
    """Record which names were merged, and which were told apart."""
    run.db.executemany(insertion("merged", *Merge._fields), merges)
    run.db.executemany(insertion("apart", *Apart._fields), apart)


def forget_decisions(run: Run) -> None:
    """Remove the decisions and the taxonomy, which a consolidation then writes anew."""
    for table in ("merged", "apart", "subclass"):
        run.db.execute(f"DELETE FROM {table}")


def has_name(run: Run, name: str, *, as_predicate: bool) -> bool:
    """Whether the run uses the name as a predicate, or else as a subject, object or entity."""
    as_thing = """is_entity IS NOT NULL OR EXISTS (
                      SELECT 1 FROM fact WHERE subject = name.id OR object = name.id)"""
    test = "id IN (SELECT id FROM predicate)" if as_predicate else as_thing
    query = f"SELECT 1 FROM name WHERE text = ? AND ({test})"
    return bool(run.db.execute(query, (name,)).fetchone())

"""Facts that cannot all be true, each with what speaks for it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import product

from lmkb.alignment.runs import align
from lmkb.conflicts.conflict import KINDS, CitedFact, Conflict
from lmkb.conflicts.search import MOST_IN_PASSING, find_conflicts
from lmkb.core.errors import InputError, suggestion
from lmkb.core.iterables import grouped
from lmkb.core.records import Triple
from lmkb.store import scores
from lmkb.store.evidence import evidence_of
from lmkb.store.files import read_run, stamp_of
from lmkb.text import supports
from lmkb.web.views.reader import Paging, RunReader, View

_CONFLICTS_PER_PAGE = 20
_MOST_RIVALS = 12


def conflicts(
    reader: RunReader,
    served: Sequence[RunReader],
    kind: str | None = None,
    page: int = 1,
    *,
    at_any_size: bool = False,
) -> View:
    """A page of the run's conflicts, in itself and with the other runs that are `served`."""
    if kind and kind not in KINDS:
        raise InputError(f"There is no kind {kind!r:.80}; {suggestion(kind, KINDS)}")
    others = {each.run.path: each for each in served if each.run.path != reader.run.path}
    by_path = {str(each.run.path): each for each in (reader, *others.values())}
    size = sum(each.run.count("triples") for each in by_path.values())
    stamps = list(map(stamp_of, others))
    known_at, found = reader.cache.get(conflicts, (None, []))
    if known_at != stamps:
        known_at, found = None, []
        if at_any_size or size <= MOST_IN_PASSING:
            known_at, found = reader.cache[conflicts] = stamps, _conflicts_of(*by_path.values())
    chosen = [each for each in found if not kind or each.kind == kind]
    paging = Paging.of(page, len(chosen), _CONFLICTS_PER_PAGE)
    return {
        "searched": known_at is not None,
        "checked": size,
        "kind": kind or None,
        "kinds": dict(Counter(each.kind for each in found)),
        "conflicts": [_side_by_side(each, by_path) for each in paging.cut(chosen)],
        "paging": paging,
    }


def _conflicts_of(reader: RunReader, *others: RunReader) -> list[Conflict]:
    own = str(reader.run.path)
    with ExitStack() as stack:
        # Opened anew, since aligning changes the names that a run is read with.
        aligned = [stack.enter_context(read_run(each.run.path)) for each in others]
        align(aligned, fixed=reader.run)
        found = find_conflicts(reader.run, *aligned)
        return [each for each in found if any(fact.run == own for fact in each.facts)]


def _side_by_side(conflict: Conflict, readers: dict[str, RunReader]) -> View:
    by_triple = grouped(conflict.facts, lambda fact: (fact.subject, fact.predicate, fact.object))
    rivals = [_rival(same, readers) for same in list(by_triple.values())[:_MOST_RIVALS]]
    can_keep_one = conflict.kind == "several_values" and len(rivals) == len(by_triple)
    triples = [each["fact"].triple for each in rivals] if can_keep_one else []
    for rival in rivals:
        rival["excludes"] = [each for each in triples if not _agree(rival["fact"].triple, each)]
    return {
        "kind": conflict.kind,
        "reason": conflict.reason,
        "rivals": rivals,
        "rivals_total": len(by_triple),
    }


def _agree(first: Triple, second: Triple) -> bool:
    """Whether two facts give one value, though in other words or the other way round."""
    ours, theirs = {first.subject, first.object}, {second.subject, second.object}
    values = list(product(ours - theirs, theirs - ours))
    if not values:
        return ours == theirs
    return all(supports(one, other) or supports(other, one) for one, other in values)


def _rival(same: list[CitedFact], readers: dict[str, RunReader]) -> View:
    """One triple, as the first of the runs that hold it knows it."""
    ids = {cited.run: cited.id for cited in same}
    holders = [reader for path, reader in readers.items() if path in ids]
    run = holders[0].run
    (fact,) = run.facts(id=ids[str(run.path)])
    return {
        "fact": fact,
        "runs": [each.name for each in holders],
        "evidence": evidence_of(run, fact.id),
        "assessment": next(iter(scores.assessments_of(run, [fact])), None),
    }

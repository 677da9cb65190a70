"""Dates in an impossible order: an end before its start, or a parent who comes too late."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from lmkb.conflicts.background import Background
from lmkb.conflicts.conflict import CitedFact, Conflict
from lmkb.conflicts.dates import dates_in, is_before
from lmkb.conflicts.orders import Graph, is_two_way
from lmkb.conflicts.relations import Relation, among
from lmkb.conflicts.subjects import subjects
from lmkb.conflicts.values import possible_dates
from lmkb.conflicts.vocabulary import DATES_IN_ORDER, END, START, stems
from lmkb.store import checking
from lmkb.text import predicate_words

_MOST_DATES = 5
"""Of one subject for one relation."""
_FEWEST_REVERSALS = 3
_PARENTHOOD = ("father", "mother", "parent", "child", "son", "daughter")


def ends_before_starts(run: Background) -> Iterator[Conflict]:
    """Where a subject's death comes before its birth, or any end before its start."""
    pairs = _starts_and_ends(run)
    wanted = {*pairs, *(end for ends in pairs.values() for end in ends)}
    for subject, values in subjects([run], wanted.__contains__):
        for relation, given in values.items():
            starts = [value.fact for value in given[:_MOST_DATES]]
            for last in pairs.get(relation, ()):
                ends = [value.fact for value in values.get(last, [])[:_MOST_DATES]]
                if wrong := _out_of_order(run, starts, ends):
                    start, end = wrong[0]
                    reason = (
                        f"The {_called(last, end)} of {subject} ({end.object}) lies before the "
                        f"{_called(relation, start)} ({start.object})."
                    )
                    yield Conflict("date_order", reason, _flattened(wrong))


def impossible_parents(descent: Graph) -> Iterator[Conflict]:
    """Where an ancestor was born after a descendant, or a parent had long been dead."""
    run = descent.run
    births, deaths = (_wordings_of(run, name) for name in ("date of birth", "date of death"))
    if not births:
        return
    parental = among(descent.wordings, [*_PARENTHOOD, *(f"{each} of" for each in _PARENTHOOD)])

    @lru_cache(2_000)
    def life_of(name: str) -> list[list[CitedFact]]:
        rows = [row for row in run.facts(name) if row[1] in births or row[1] in deaths]
        dated = [run.cite(row) for row in rows if dates_in(row[2])]
        return [
            [fact for fact in dated if fact.predicate in wordings][:_MOST_DATES]
            for wordings in (births, deaths)
        ]

    def conflicts() -> Iterator[tuple[str, Conflict | None]]:
        """For each fact between two people with dates, its wording and its conflict, if any."""
        for row in checking.by_object(run.run, descent.wordings):
            link = run.cite(row)
            child, parent = link.subject, link.object
            if link.predicate not in descent.upward:
                child, parent = parent, child
            (born, died), child_born = life_of(parent), life_of(child)[0]
            if child != parent and child_born and (born or died):
                died = died if link.predicate in parental else []
                yield link.predicate, _impossible_parent(run, link, born, died, child_born)

    # A wording whose dates are mostly in the wrong order is meant the other way round.
    counts = Counter((wording, bool(conflict)) for wording, conflict in conflicts())
    if not any(is_wrong for _, is_wrong in counts):
        return
    for wording, conflict in conflicts():
        wrong, right = counts[wording, True], counts[wording, False]
        is_reversed = is_two_way(wording) and wrong >= _FEWEST_REVERSALS and wrong > 4 * right
        if conflict and not is_reversed:
            yield conflict


def _impossible_parent(
    run: Background,
    link: CitedFact,
    born: list[CitedFact],
    died: list[CitedFact],
    child_born: list[CitedFact],
) -> Conflict | None:
    if wrong := _out_of_order(run, born, child_born):
        parent, child = wrong[0]
        fault = f"was born ({parent.object}) after"
    elif wrong := _out_of_order(run, child_born, died, years=1):
        child, parent = wrong[0]
        fault = f"died ({parent.object}) more than a year before"
    else:
        return None
    reason = (
        f"{child.subject} cannot descend from {parent.subject}, who {fault} "
        f"the birth of {child.subject} ({child.object})."
    )
    return Conflict("date_order", reason, [link, *_flattened(wrong)])


def _out_of_order(
    run: Background, earlier: list[CitedFact], later: list[CitedFact], years: int = 0
) -> list[tuple[CitedFact, CitedFact]]:
    """The pairs in which the date that should be the later comes first, in every reading."""
    wrong = []
    for first, second in product(earlier, later):
        ours, theirs = dates_in(first.object), dates_in(second.object)
        if ours and theirs and is_before(theirs, ours, years):
            names = [first.subject, second.subject]
            start, end = (possible_dates(each.object, names, [run]) for each in (first, second))
            if is_before(end, start, years):
                wrong.append((first, second))
    return wrong


def _starts_and_ends(run: Background) -> dict[Relation, list[Relation]]:
    """Each relation that dates a start, with those that date its end."""
    named: dict[str | None, Relation] = {}
    starts: dict[Relation, frozenset[str]] = {}
    ends: dict[frozenset[str], dict[Relation, None]] = {}
    for wording, senses in run.senses.items():
        parts = stems(predicate_words(wording))
        rest = parts - START - END - stems("date year time in on at of")
        for relation, _ in senses:
            named[relation.name] = relation
            if parts & START and not parts & END:
                starts[relation] = rest
            elif parts & END and not parts & START:
                ends.setdefault(rest, {})[relation] = None
    pairs = {start: list(ends[rest]) for start, rest in starts.items() if rest in ends}
    for start, end in DATES_IN_ORDER:
        if start in named and end in named:
            pairs[named[start]] = [named[end]]
    return pairs


def _wordings_of(run: Background, name: str) -> set[str]:
    return {
        wording
        for wording, senses in run.senses.items()
        if any(sense.relation.name == name for sense in senses)
    }


def _called(relation: Relation, fact: CitedFact) -> str:
    return relation.name or fact.predicate


def _flattened(pairs: list[tuple[CitedFact, CitedFact]]) -> list[CitedFact]:
    return list(dict.fromkeys(fact for pair in pairs for fact in pair))

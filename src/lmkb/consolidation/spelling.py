"""Step 1: names that are spellings of each other.

The more a difference of spelling can mean, the more the graph must confirm that it means nothing.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lmkb.consolidation.cluster import Cluster, are_listed_together
from lmkb.consolidation.graph import Graph, Space
from lmkb.consolidation.language import Words
from lmkb.consolidation.overlap import Overlap
from lmkb.consolidation.proposal import Likeness, Proposal
from lmkb.consolidation.wording import head_of, unordered
from lmkb.text import Date, joined, tokens
from lmkb.text.tokenising import plain
from lmkb.text.values import exact_value

_SHORT = 4
_SEVERAL = 3
_HASHES = 2**32 - 1
_PARTNERS = 8
"""A name is tried against this many others with its key, the best known."""


class Rule(NamedTuple):
    """A way in which two names may be spellings of each other."""

    reason: str
    key: Callable[[Cluster], Hashable | None]
    """Names with equal keys are candidates. None leaves a name out."""
    confirmed: Callable[[Overlap], bool] = lambda overlap: True
    likeness: Likeness = Likeness.SAME_WORDS


def by_spelling(graph: Graph) -> Iterator[Proposal]:
    """Propose to merge the names that a rule gives equal keys."""
    for space, rules in ((graph.predicates, _PREDICATE_RULES), (graph.things, _THING_RULES)):
        for rule, names in _groups(space, rules):
            for place, name in enumerate(names):
                for other in names[: min(place, _PARTNERS)]:
                    for first, second in space.pair(other, name):
                        proven = rule.confirmed(Overlap(graph, first, second))
                        yield Proposal(first, second, rule.reason, proven, rule.likeness)


def _groups(space: Space, rules: Sequence[Rule]) -> list[tuple[Rule, list[str]]]:
    """The names that have equal keys, rule by rule."""
    clusters = space.clusters()
    for cluster in clusters:
        if not cluster.keys:
            keys = (rule.key(cluster) for rule in rules)
            cluster.keys = bytes(array("I", [hash(x) % _HASHES + 1 if x else 0 for x in keys]))
    table = np.fromiter((each.keys for each in clusters), f"S{4 * len(rules)}", len(clusters))
    found = []
    for rule, hashes in zip(rules, table.view(np.uintc).reshape(-1, len(rules)).T, strict=True):
        _, which, counts = np.unique(hashes, return_inverse=True, return_counts=True)
        groups = defaultdict(list)
        for place in np.flatnonzero((hashes > 0) & (counts[which] > 1)):
            groups[rule.key(clusters[place])].append(clusters[place].name)
        found += [(rule, names) for names in groups.values()]
    return found


def _date(thing: Cluster) -> Hashable | None:
    value = exact_value(thing.name, thing.language.code)
    return value if isinstance(value, Date) else None


def _number(thing: Cluster) -> Hashable | None:
    return None if thing.is_entity or _date(thing) else exact_value(thing.name, thing.language.code)


def _lowered(thing: Cluster) -> Words:
    return tuple(map(thing.language.lower, tokens(thing.name)))


def _case_means_nothing(overlap: Overlap) -> bool:
    """It may in a single word (Turkey, turkey), or between a name and a phrase."""
    first, second = overlap.first, overlap.second
    if overlap.described_apart:
        return False
    if _could_be_symbols(first.name, second.name):
        return _take_each_others_place(overlap)
    if first.is_entity == second.is_entity:
        return len(first.words()) > 1 or overlap.used_alike
    if len(first.words()) > 1 or (first.is_class and second.is_class):
        return overlap.used_alike
    return bool(overlap.shared)


def _take_each_others_place(overlap: Overlap) -> bool:
    return bool(overlap.telling) and not are_listed_together(overlap.first, overlap.second)


def _could_be_symbols(first: str, second: str) -> bool:
    """Whether case differs where it makes another word: mW and MW, US and us, 5 m and 5 M."""
    ours = tokens(first)
    theirs = {token.lower(): token for token in tokens(second) if len(token) <= _SHORT}
    for before, token in zip(("", *ours), ours, strict=False):
        if token != (other := theirs.get(token.lower(), token)):
            only_capitalised = {token, other} == {token.lower(), token.capitalize()}
            is_unit = before[:1].isdigit() and len(token) <= 2
            if not only_capitalised or is_unit or (before and len(token) == 1):
                return True
    return False


def _english(key: Callable[[Cluster], Hashable | None]) -> Callable[[Cluster], Hashable | None]:
    return lambda cluster: key(cluster) if cluster.language.is_english else None


def _unaccented(thing: Cluster) -> Hashable | None:
    """English drops accents freely. In other scripts, a mark makes another letter."""
    key = plain(joined(thing.words()))
    return key if key.isascii() else None


def _alike(overlap: Overlap) -> bool:
    """Short names collide by chance, as "The Who" and "WHO" do."""
    first, second = overlap.first, overlap.second
    names = first.name, second.name
    if overlap.described_apart:
        return False
    if min(map(len, names)) <= _SHORT or _could_be_symbols(*names):
        return _take_each_others_place(overlap)
    if first.is_entity != second.is_entity and min(len(first.words()), len(second.words())) == 1:
        return bool(overlap.shared) or (first.is_class and second.is_class)
    return overlap.used_alike


def _is_plain_value(overlap: Overlap) -> bool:
    """A date may be a title, and a unit may have two meanings, as the pound has."""
    things = overlap.first, overlap.second
    if _date(overlap.first):
        return not any(thing.is_entity for thing in things) or overlap.used_alike
    if _could_be_symbols(overlap.first.name, overlap.second.name):
        return _take_each_others_place(overlap)
    return not any(map(str.isalpha, "".join(x.name for x in things))) or overlap.used_alike


def _order_means_nothing(overlap: Overlap) -> bool:
    """Miami University shares a class and a country with the University of Miami."""
    return overlap.telling >= (_SEVERAL if overlap.both_described else 1) and overlap.undisputed


def _singular_class(thing: Cluster) -> Hashable | None:
    """Only classes lose their plural: the Sumerians are a people, and Sumerian their language."""
    return thing.in_singular() if thing.is_class else None


def _have_no_facts(overlap: Overlap) -> bool:
    return not any(overlap.first.facts()) and not any(overlap.second.facts())


def _not_noun_and_verb(overlap: Overlap) -> bool:
    """A lone word's s may make a verb of it: a king's house, but a museum houses."""
    first, second = overlap.first, overlap.second
    parts = first.gist()
    if len(parts) > 1 or first.words()[-1] == second.words()[-1] or overlap.shared:
        return True
    if parts[0] in first.language.nouns_and_verbs:
        return False
    ours, theirs = (_sorts_of_subject(overlap.graph, each) for each in (first, second))
    return not (ours and theirs and ours.isdisjoint(theirs))


def _sorts_of_subject(graph: Graph, predicate: Cluster) -> set[str]:
    subjects = {edge.subject for edge in predicate.edges()}
    classes = {each for subject in subjects for each in graph.classes_of(subject)}
    return {
        each.language.singular(parts[head_of(parts, each.language)])
        for each in classes
        if (parts := each.words())
    }


def _share_a_fact(overlap: Overlap) -> bool:
    return bool(overlap.shared)


_PREDICATE_RULES = (
    Rule("case style", lambda predicate: joined(predicate.words())),
    Rule("helper words or plural", _english(lambda each: joined(each.gist())), _not_noun_and_verb),
    Rule("word order", lambda each: unordered(each.gist(), each.language), _share_a_fact),
)
_THING_RULES = (
    Rule("punctuation", lambda thing: tokens(thing.name)),
    Rule("letter case", _lowered, _case_means_nothing),
    Rule("same date", _date, _is_plain_value),
    Rule("same number", _number, _is_plain_value),
    Rule("spacing", lambda thing: joined(_lowered(thing)), _alike),
    Rule("abbreviation", _english(Cluster.words), _alike),
    Rule("accents", _english(_unaccented), _alike),
    Rule("helper words", _english(Cluster.without_articles), _alike),
    Rule("plural", _english(_singular_class), _have_no_facts),
    Rule(
        "word order",
        lambda thing: unordered(thing.words(), thing.language),
        _order_means_nothing,
        Likeness.OTHER_WORDS,
    ),
)

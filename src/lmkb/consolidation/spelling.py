"""Step 1: names that are spellings of each other.

The more a difference of spelling can mean, the more the graph must confirm that it means nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from lmkb.consolidation.graph import Cluster, Graph, Space, shared_edges
from lmkb.consolidation.language import Words
from lmkb.consolidation.overlap import Overlap
from lmkb.consolidation.proposal import Likeness, Proposal
from lmkb.consolidation.values import value_of
from lmkb.consolidation.wording import (
    gist,
    in_singular,
    squeezed,
    tokens,
    unordered,
    without_articles,
)
from lmkb.core.spelling import Date
from lmkb.core.spelling.words import plain

_SHORT = 4
_PARTNERS = 8
"""A name is tried against this many others with its key, the best known."""


class Rule(NamedTuple):
    reason: str
    key: Callable[[Cluster], Hashable | None]
    """Names with equal keys are candidates. None leaves a name out."""
    confirmed: Callable[[Overlap], bool] = lambda overlap: True
    likeness: Likeness = Likeness.SAME_WORDS


def by_spelling(graph: Graph) -> Iterator[Proposal]:
    for space, rules in ((graph.predicates, _PREDICATE_RULES), (graph.things, _THING_RULES)):
        clusters = space.clusters()
        for rule in rules:
            for first, second in _with_equal_keys(space, clusters, rule):
                proven = rule.confirmed(Overlap(graph, first, second))
                yield Proposal(first, second, rule.reason, proven, rule.likeness)


def _with_equal_keys(
    space: Space, clusters: list[Cluster], rule: Rule
) -> Iterator[tuple[Cluster, Cluster]]:
    earlier: defaultdict[Hashable, list[str]] = defaultdict(list)
    for cluster in clusters:
        if space.cluster_of[cluster.name] is cluster and (key := rule.key(cluster)):
            name = cluster.name
            for other in earlier[key][:_PARTNERS]:
                yield from space.pair(other, name)
            earlier[key].append(name)


def _date(thing: Cluster) -> Hashable | None:
    return value if isinstance(value := value_of(thing), Date) else None


def _number(thing: Cluster) -> Hashable | None:
    return None if thing.is_entity or isinstance(value := value_of(thing), Date) else value


def _lowered(thing: Cluster) -> Words:
    return tuple(map(thing.language.lower, tokens(thing.name)))


def _case_means_nothing(overlap: Overlap) -> bool:
    """It may in a single word (Turkey, turkey), or between a name and a phrase."""
    first, second = overlap.first, overlap.second
    if _could_be_symbols(first.name, second.name):
        return bool(overlap.telling)
    return (len(first.words()) > 1 and first.is_entity == second.is_entity) or overlap.used_alike


def _could_be_symbols(first: str, second: str) -> bool:
    """Whether case differs where it makes another word: mW and MW, US and us, 5 m and 5 M."""
    theirs = {token.lower(): token for token in tokens(second) if len(token) <= _SHORT}
    return any(
        token != (other := theirs.get(token.lower(), token))
        and (token[1:] != other[1:] or (place and len(token) == 1))
        for place, token in enumerate(tokens(first))
    )


def _english(key: Callable[[Cluster], Hashable | None]) -> Callable[[Cluster], Hashable | None]:
    return lambda cluster: key(cluster) if cluster.language.is_english else None


def _unaccented(thing: Cluster) -> Hashable | None:
    """English drops accents freely. In other scripts, a mark makes another letter."""
    key = plain(squeezed(thing.words()))
    return key if key.isascii() else None


def _alike(overlap: Overlap) -> bool:
    """Short names collide by chance, as "The Who" and "WHO" do."""
    names = overlap.first.name, overlap.second.name
    risky = min(map(len, names)) <= _SHORT or _could_be_symbols(*names)
    return bool(overlap.telling) if risky else overlap.used_alike


def _bare_of_articles(thing: Cluster) -> Hashable:
    return without_articles(thing.words(), thing.language)


def _singular_class(thing: Cluster) -> Hashable | None:
    """Only classes lose their plural: the Sumerians are a people, and Sumerian their language."""
    if not thing.is_class or (thing.is_entity and any(thing.facts())):
        return None
    return in_singular(thing.words(), thing.language)


def _without_helpers(predicate: Cluster) -> Hashable:
    return squeezed(gist(predicate.words(), predicate.language))


def _not_noun_and_verb(overlap: Overlap) -> bool:
    first, second = overlap.first, overlap.second
    parts = gist(first.words(), first.language)
    ambiguous = len(parts) == 1 and parts[0] in first.language.nouns_and_verbs
    return not ambiguous or bool(shared_edges(first, second))


def _predicate_unordered(predicate: Cluster) -> Hashable | None:
    return unordered(gist(predicate.words(), predicate.language), predicate.language)


_PREDICATE_RULES = (
    Rule("case style", lambda predicate: squeezed(predicate.words())),
    Rule("helper words or plural", _english(_without_helpers), _not_noun_and_verb),
    Rule("word order", _predicate_unordered, lambda overlap: bool(overlap.shared)),
)
_THING_RULES = (
    Rule("punctuation", lambda thing: tokens(thing.name)),
    Rule("letter case", _lowered, _case_means_nothing),
    Rule("same date", _date),
    Rule("same number", _number),
    Rule("spacing", lambda thing: squeezed(_lowered(thing)), _alike),
    Rule("abbreviation", _english(Cluster.words), _alike),
    Rule("accents", _english(_unaccented), _alike),
    Rule("helper words", _english(_bare_of_articles), _alike),
    Rule("plural", _english(_singular_class)),
    Rule(
        "word order",
        lambda thing: unordered(thing.words(), thing.language),
        lambda overlap: bool(overlap.telling),
        Likeness.OTHER_WORDS,
    ),
)

"""When the graph shows that two predicates are one.

Shared pairs alone do not show it: `father` shares all of its own with `parent`. So the words must
agree as well, and what one name adds to the other must only say what sort of thing it links.
"""

from lmkb.consolidation.cluster import Cluster, common_language, shared_edges, smaller_first
from lmkb.consolidation.graph import Graph
from lmkb.consolidation.language import Language
from lmkb.consolidation.proposal import Likeness, Proposal
from lmkb.core.wording import counted
from lmkb.text import is_value

_LEAST_PAIRS = 2
_LEAST_AGREEMENT = 0.5
_MANY_SUBJECTS = 5
_HIGH_AGREEMENT = 0.8
_NEARLY_ALL = 0.85
_STEM = 4
_CLIPPED = 3


def weigh_predicates(graph: Graph, first: Cluster, second: Cluster) -> Proposal | None:
    """A proposal to merge two predicates, if they share any pair."""
    if not (shared := shared_edges(first, second)):
        return None
    reason = counted(len(shared), "shared subject and object pair")
    # In a language whose words for "not" and "former" are unknown, no wording is safe.
    if not common_language(first, second).is_english or len(shared) < _LEAST_PAIRS:
        return Proposal(first, second, reason, proven=False)
    subjects = len({edge.subject for edge in shared})
    few, many = smaller_first(first, second)
    both = sum(any(graph.edges.find(each, many)) for each in {x.subject for x in few.edges()})
    agreement = subjects / both
    ours, theirs = set(first.gist()), set(second.gist())
    proven = (
        agreement >= _LEAST_AGREEMENT
        and _take_the_same_values(first, second)
        and _words_agree(
            graph, first, second, amply=subjects >= _MANY_SUBJECTS and agreement >= _HIGH_AGREEMENT
        )
    )
    nested = proven and (ours < theirs or theirs < ours)
    likeness = Likeness.ADDED_WORDS if nested else Likeness.OTHER_WORDS
    return Proposal(first, second, reason, proven, likeness)


def _take_the_same_values(first: Cluster, second: Cluster) -> bool:
    """Only before a date can a preposition go: founded in 1863, but founded in Ur."""
    shares = [
        sum(is_value(edge.object.name) for edge in each.edges()) / each.size
        for each in (first, second)
    ]
    if set(first.gist()) ^ set(second.gist()) <= first.language.prepositions:
        return min(shares) >= _NEARLY_ALL
    return abs(shares[0] - shares[1]) <= 0.25


def _words_agree(graph: Graph, first: Cluster, second: Cluster, *, amply: bool) -> bool:
    """With ample evidence, one word may differ from another that only names the sort of value."""
    language = first.language
    ours, theirs = (set(each.gist()) - language.prepositions for each in (first, second))
    our_own, their_own = _unmatched(ours, theirs, language), _unmatched(theirs, ours, language)
    if ours - our_own <= language.value_words:
        return False
    unexplained = (our_own | their_own) - language.value_words
    if amply and len(our_own) == len(their_own) == 1 and len(unexplained - language.labels) < 2:
        return True
    return all(_names_a_class(graph, word, first, second) for word in unexplained)


def _unmatched(ours: set[str], theirs: set[str], language: Language) -> set[str]:
    """The words with no relative on the other side, as "founder" has in "founded".

    Beside a common word, a clipped one is a relative too: "max temp" and "max temperature".
    """

    def stems(word: str) -> set[str]:
        cut = {word.removesuffix(ending) for ending in language.endings}
        return {stem for stem in (word, *cut) if len(stem) >= _STEM}

    def related(word: str, other: str) -> bool:
        short, long = sorted((word, other), key=len)
        clipped = bool(ours & theirs) and len(short) >= _CLIPPED and long.startswith(short)
        return clipped or not stems(word).isdisjoint(stems(other))

    return {x for x in ours - theirs if not any(related(x, other) for other in theirs - ours)}


def _names_a_class(graph: Graph, word: str, *predicates: Cluster) -> bool:
    """Whether nearly all subjects, or nearly all objects, of both have a class with this word."""
    subjects = [{edge.subject for edge in each.edges()} for each in predicates]
    objects = [{edge.object for edge in each.edges()} for each in predicates]
    return any(all(_are(graph, word, things) for things in end) for end in (subjects, objects))


def _are(graph: Graph, word: str, things: set[Cluster]) -> bool:
    known = [classes for thing in things if (classes := graph.classes_of(thing))]
    fitting = sum(
        any(word in map(each.language.singular, each.words()) for each in classes)
        for classes in known
    )
    return len(known) * 2 >= len(things) and fitting >= _NEARLY_ALL * len(known)

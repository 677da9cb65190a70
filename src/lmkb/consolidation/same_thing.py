"""When the graph shows that two entities are one.

Shared facts alone do not show it: brothers share their parents, and a city its rulers with its
empire. So the names must agree as well, or the model must have said that they are aliases.
"""

import re

from rapidfuzz.distance import Levenshtein

from lmkb.consolidation.cluster import Cluster, common_language
from lmkb.consolidation.graph import Graph
from lmkb.consolidation.language import Words
from lmkb.consolidation.overlap import Overlap
from lmkb.consolidation.proposal import Likeness, Proposal
from lmkb.consolidation.vetoes import gives_label
from lmkb.consolidation.wording import head_of
from lmkb.core.wording import counted
from lmkb.text.tokenising import plain

_ADJECTIVE = re.compile("(?:[iecm]an|ese|ish|ic|ite)$")
_RARE = 3
_SEVERAL = 3
_LEAST_SHARE = 0.3
_SHORTEST_RESPELT = 5
_VOWELS = re.compile("[aeiou]")
_SAME_SOUND = str.maketrans("cqwy", "kkvi")


def weigh_things(graph: Graph, first: Cluster, second: Cluster, stated: int) -> Proposal | None:
    """`stated` is how many of the two give the other as another name of theirs."""
    overlap = Overlap(graph, first, second)
    if not (overlap.telling or stated):
        return None
    facts = counted(len(overlap.shared), "shared fact")
    entities = first.is_entity and second.is_entity
    if entities and _adds_its_class(overlap):
        return Proposal(first, second, f"name with its class; {facts}", True, Likeness.ADDED_WORDS)
    if entities and stated:
        return Proposal(first, second, f"stated alias; {facts}", _are_aliases(overlap, stated))
    if entities and _is_respelt(overlap):
        return Proposal(first, second, f"variant spelling; {facts}", proven=True)
    return Proposal(first, second, facts, proven=False) if overlap.telling > 1 else None


def _are_aliases(overlap: Overlap, stated: int) -> bool:
    """Models also give titles, parts and foreign counterparts as aliases."""
    return (
        overlap.telling >= (1 if stated == 2 else _SEVERAL)
        and overlap.same_class
        and not _is_claimed(overlap.first, but_by=overlap.second)
        and not _is_claimed(overlap.second, but_by=overlap.first)
    )


def _is_claimed(name: Cluster, but_by: Cluster) -> bool:
    """Whether a third thing goes by this name as well."""
    return any(x.subject is not but_by and gives_label(x.predicate) for x in name.mentions())


def _adds_its_class(overlap: Overlap) -> bool:
    """As "Tigris River" and "city of Ur" do, where the bare names are a river and a city."""
    if not common_language(overlap.first, overlap.second).is_english:
        return False
    bare, full = sorted((overlap.first, overlap.second), key=lambda each: len(each.words()))
    added = _added(bare.without_articles(), full.without_articles())
    if not added or not overlap.telling or added not in _nouns(overlap.graph, bare):
        return False
    if (nouns := _nouns(overlap.graph, full)) and added not in nouns:
        return False
    is_title = full.words()[: len(added)] == added and "of" not in full.words()
    return is_title or _stands_alone(overlap.graph, bare, full, added)


def _stands_alone(graph: Graph, bare: Cluster, full: Cluster, added: Words) -> bool:
    """A bare name does not if it is an adjective or a rare clipping of the full one, or if it
    also names another thing, as a city does its dynasty."""
    if _ADJECTIVE.search(bare.name) or bare.size * _RARE < full.size:
        return False
    others = {noun[-1] for noun in _nouns(graph, bare)} - set(added)
    names = (
        name
        for other in others
        for word in (other, other.title())
        for name in (f"{bare.name} {word}", f"{word} of {bare.name}")
    )
    found = filter(None, map(graph.things.cluster_of.get, names))
    return not any(thing.is_entity and thing is not full for thing in found)


def _added(bare: Words, full: Words) -> Words:
    if full[: len(bare)] == bare:
        return full[len(bare) :]
    if bare and full[-len(bare) :] == bare:
        added = full[: -len(bare)]
        return added[:-1] if added[-1:] == ("of",) else added
    return ()


def _nouns(graph: Graph, thing: Cluster) -> set[Words]:
    """What it can be called: "old port city" and so "port city" and "city"."""
    classes = ((each.words(), each.language) for each in graph.classes_of(thing))
    phrases = (parts[: head_of(parts, language) + 1] for parts, language in classes)
    return {phrase[start:] for phrase in phrases for start in range(len(phrase))}


def _is_respelt(overlap: Overlap) -> bool:
    """One word is written another way that sounds alike, and no value is in dispute."""
    ours, theirs = overlap.first.words(), overlap.second.words()
    if len(ours) != len(theirs) or overlap.telling < 2:
        return False
    differing = [(plain(a), plain(b)) for a, b in zip(ours, theirs, strict=True) if a != b]
    return (
        len(differing) == 1
        and _sound_alike(*differing[0])
        and overlap.share >= _LEAST_SHARE
        and overlap.same_class
        and overlap.undisputed
    )


def _sound_alike(our: str, their: str) -> bool:
    """A vowel at the start or near the end makes another word: ethane, ethene; Julia, Julio."""
    if min(len(our), len(their)) < _SHORTEST_RESPELT or Levenshtein.distance(our, their) > 2:
        return False
    our, their = _as_heard(our), _as_heard(their)
    return (our[0], our[-3:], _VOWELS.sub("", our)) == (
        their[0],
        their[-3:],
        _VOWELS.sub("", their),
    )


def _as_heard(word: str) -> str:
    word = word.replace("ph", "f").translate(_SAME_SOUND)
    return re.sub(r"(?<=[kst])h|(.)(?=\1)", "", word)

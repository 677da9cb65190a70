"""When the graph shows that two entities are one.

Shared facts alone do not show it: brothers share their parents, and a city its rulers with its
empire. So the names must agree as well, or the model must have said that they are aliases.
"""

from rapidfuzz.distance import Levenshtein

from lmkb.consolidation.graph import Cluster, Graph, common_language
from lmkb.consolidation.language import Words
from lmkb.consolidation.overlap import Overlap
from lmkb.consolidation.proposal import Likeness, Proposal
from lmkb.consolidation.vetoes import gives_label
from lmkb.consolidation.wording import head_of, without_articles
from lmkb.core.spelling.words import plain

_SEVERAL = 3
_LEAST_SHARE = 0.3
_SHORTEST_RESPELT = 5
_LEAST_LIKENESS = 0.75


def weigh_things(graph: Graph, first: Cluster, second: Cluster) -> Proposal | None:
    overlap = Overlap(graph, first, second)
    if not overlap.shared and not overlap.stated_aliases:
        return None
    facts = f"{len(overlap.shared)} shared fact{'s' * (len(overlap.shared) != 1)}"
    if first.is_entity and second.is_entity:
        for reason, holds, likeness in (
            ("name with its class", _adds_its_class, Likeness.ADDED_WORDS),
            ("stated alias", _are_aliases, Likeness.OTHER_WORDS),
            ("variant spelling", _is_respelt, Likeness.OTHER_WORDS),
        ):
            if holds(overlap):
                return Proposal(first, second, f"{reason} and {facts}", True, likeness)
    if overlap.telling >= 2 or (overlap.stated_aliases and first.is_entity and second.is_entity):
        return Proposal(first, second, facts, proven=False)
    return None


def _are_aliases(overlap: Overlap) -> bool:
    """Models also give titles, parts and foreign counterparts as aliases."""
    if not overlap.stated_aliases or not overlap.same_class:
        return False
    if _is_claimed(overlap.first, but_by=overlap.second):
        return False
    if _is_claimed(overlap.second, but_by=overlap.first):
        return False
    return overlap.telling >= (1 if overlap.stated_aliases == 2 else _SEVERAL)


def _is_claimed(name: Cluster, but_by: Cluster) -> bool:
    """Whether a third thing goes by this name as well."""
    return any(x.subject is not but_by and gives_label(x.predicate) for x in name.mentions())


def _adds_its_class(overlap: Overlap) -> bool:
    """As "Tigris River" and "city of Ur" do, where the bare names are a river and a city."""
    if not (language := common_language(overlap.first, overlap.second)).is_english:
        return False
    bare, full = sorted((overlap.first, overlap.second), key=lambda each: len(each.words()))
    added = _added(*(without_articles(each.words(), language) for each in (bare, full)))
    if not added or not overlap.telling:
        return False
    return _is_a(overlap.graph, bare, added) and (
        _is_a(overlap.graph, full, added) or not overlap.graph.classes_of(full)
    )


def _added(bare: Words, full: Words) -> Words:
    if full[: len(bare)] == bare:
        return full[len(bare) :]
    if bare and full[-len(bare) :] == bare:
        added = full[: -len(bare)]
        return added[:-1] if added[-1:] == ("of",) else added
    return ()


def _is_a(graph: Graph, thing: Cluster, noun: Words) -> bool:
    for each in graph.classes_of(thing):
        parts = each.words()
        if parts[: head_of(parts, each.language) + 1][-len(noun) :] == noun:
            return True
    return False


def _is_respelt(overlap: Overlap) -> bool:
    """One word differs a little inside. An ending makes another word: Babylon, Babylonia."""
    ours, theirs = overlap.first.words(), overlap.second.words()
    if len(ours) != len(theirs) or overlap.telling < 2:
        return False
    differing = [(plain(a), plain(b)) for a, b in zip(ours, theirs, strict=True) if a != b]
    if len(differing) != 1:
        return False
    our, their = differing[0]
    return (
        min(len(our), len(their)) >= _SHORTEST_RESPELT
        and (our[0], our[-1]) == (their[0], their[-1])
        and Levenshtein.distance(our, their) <= 2
        and Levenshtein.normalized_similarity(our, their) >= _LEAST_LIKENESS
        and overlap.share >= _LEAST_SHARE
        and overlap.same_class
    )

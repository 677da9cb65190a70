"""Reasons not to merge. Each looks at all the names and facts of both clusters."""

from itertools import product

from lmkb.consolidation.cluster import (
    Cluster,
    Edge,
    are_listed_together,
    common_language,
    shared_edges,
    smaller_first,
)
from lmkb.consolidation.disputes import compare_values
from lmkb.consolidation.graph import Graph
from lmkb.consolidation.language import Language, Words
from lmkb.consolidation.proposal import Likeness, Proposal
from lmkb.consolidation.wording import gist
from lmkb.text import joined, numerals
from lmkb.text.additions import AdditionKind, addition_in, without_legal_form
from lmkb.text.values import exact_value


def veto(graph: Graph, proposal: Proposal) -> str | None:
    """The first reason against a merge, or None."""
    first, second = proposal.first, proposal.second
    if graph.space(of_predicates=first.is_predicate).are_kept_apart(first, second):
        return "kept apart"
    if first.item and second.item and first.item != second.item:
        return "different Wikidata items"
    if reason := _by_wording(first, second):
        return reason
    if first.is_predicate and _point_opposite_ways(first, second):
        return "direction"
    if not first.is_predicate and _are_related(first, second):
        return "related"
    # A model contradicts itself under one name too, so that says nothing about mere spellings.
    if (
        proposal.likeness is not Likeness.SAME_WORDS
        and compare_values(graph, first, second).conflict
    ):
        return "conflicting values"
    if proposal.likeness is Likeness.OTHER_WORDS and are_listed_together(first, second):
        return "listed side by side"
    return None


def _by_wording(first: Cluster, second: Cluster) -> str | None:
    language = common_language(first, second)
    ours, theirs = (exact_value(each.name, each.language.code) for each in (first, second))
    if first.is_predicate or ours is None or ours != theirs:
        for pair in product(_wordings(first, language), _wordings(second, language)):
            if reason := _differ(*pair, language):
                return reason
            if first.is_predicate and (reason := _turn(*pair, language)):
                return reason
    return None if first.is_predicate else _by_additions(first, second)


def _by_additions(first: Cluster, second: Cluster) -> str | None:
    """Namesakes must not meet through the bare name: Mercury (planet) and Mercury (element)."""
    ours, theirs = _additions(first), _additions(second)
    for kind in sorted(ours.keys() & theirs.keys()):
        if ours[kind].isdisjoint(theirs[kind]):
            return f"different {kind}s"
    return None


def _additions(thing: Cluster) -> dict[AdditionKind, set[str]]:
    found: dict[AdditionKind, set[str]] = {}
    for name in thing.uses:
        if addition := addition_in(name, thing.language.code):
            found.setdefault(addition.kind, set()).add(addition.key)
    return found


def _numbers(parts: Words, language: Language) -> list[str]:
    return sorted([*numerals(parts), *(word for word in parts if word in language.numbers)])


def _wordings(cluster: Cluster, language: Language) -> list[Words]:
    """Without legal forms, since the V of N.V. is no numeral."""
    names = cluster.uses if cluster.is_predicate else map(without_legal_form, cluster.uses)
    return sorted({cluster.words(name, language) for name in names})


def _differ(ours: Words, theirs: Words, language: Language) -> str | None:
    if _numbers(ours, language) != _numbers(theirs, language):
        return "numbers"
    unshared = set(ours) ^ set(theirs)
    negated = {prefix + word for word in unshared for prefix in language.negating_prefixes}
    if not unshared.isdisjoint(language.negations | negated):
        return "negation"
    if joined(ours) == joined(theirs):  # birthplace and birth place
        return None
    for reason, marks in {
        "tense": language.tenses,
        "direction": language.directions,
        "hedge": language.hedges,
    }.items():
        if not unshared.isdisjoint(marks):
            return reason
    return None


def _turn(ours: Words, theirs: Words, language: Language) -> str | None:
    """What tells predicates apart that have the same words: ownedBy, owned and owns."""
    unshared = set(gist(ours, language)) ^ set(gist(theirs, language))
    if unshared and unshared <= language.prepositions and unshared & language.inverting:
        return "direction"
    if language.is_english and len(unshared) == 2:
        present, past = sorted(unshared, key=len)
        if past in (f"{present}d", f"{present}ed", f"{present}{present[-1]}ed"):
            return "tense"
    return None


def _point_opposite_ways(first: Cluster, second: Cluster) -> bool:
    if first.words() == second.words() or not first.language.mutual.isdisjoint(first.words()):
        return False
    few, many = smaller_first(first, second)
    turned = sum(Edge(edge.object, many, edge.subject) in few.all_edges for edge in few.edges())
    return turned > 0 and turned > len(shared_edges(first, second))


def _are_related(first: Cluster, second: Cluster) -> bool:
    few, many = smaller_first(first, second)
    return any(many in edge and not gives_label(edge.predicate) for edge in few.edges())


def states_alias(predicate: Cluster) -> bool:
    """Whether its object is another name of its subject."""
    return " ".join(predicate.gist()) in predicate.language.aliases


def gives_label(predicate: Cluster) -> bool:
    """Whether its object is a name or code of its subject, and no thing of its own."""
    language = predicate.language
    if not language.tenses.isdisjoint(predicate.words()):
        return False
    return states_alias(predicate) or not language.labels.isdisjoint(predicate.gist())

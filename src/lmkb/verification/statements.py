"""Checking a fact against what a structured source states about its subject."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import get_args

from rapidfuzz import fuzz

from lmkb.text import Relation, is_value, name_key, relate, supports, value_key, words
from lmkb.text.predicates import has_one_figure, has_one_name, same_predicate
from lmkb.text.tokenising import vocabulary
from lmkb.verification.namesakes import Fit
from lmkb.verification.source import Assertion, Finding

_BEST_FIRST = get_args(Relation)
_NO_CLAIM = vocabulary(
    "no not none na unknown uncertain unclear unspecified unnamed unidentified unrecorded disputed "
    "possibly probably perhaps"
)
"""An object that begins like this commits to nothing."""
_LOOKALIKE = 70
"""Names this alike, out of 100, may be two forms of one: Warsaw and Warszawa."""
_START_OF_PERIOD = re.compile(r"([+-]?\d{4,16})-(\d\d)-01T00:00:00(?:\.0+)?(?:Z|\+00:00)")
_QUOTED = 8
_SHOWN_TO_JUDGE = 60


@dataclass(frozen=True, slots=True)
class Statement:
    """What a source states about a subject."""

    predicates: Sequence[str]
    """The predicate's name, and then its aliases. So too for the value."""
    values: Sequence[str]
    within: Sequence[str] = ()
    """The places that the value lies in."""
    deprecated: bool = False
    """The source holds it to be wrong."""
    denied: bool = False
    """The source says that there is no value."""

    def __str__(self) -> str:
        value = "none" if self.denied else self.values[0] if self.values else "not named"
        return f"{self.predicates[0]}: {value}{' (deprecated)' if self.deprecated else ''}"

    def is_about(self, predicate: str) -> bool:
        """Whether the predicate is one of its own, in any wording."""
        return any(same_predicate(predicate, each) for each in self.predicates)


@dataclass(frozen=True)
class StatementMatcher:
    """Compares facts with statements. A `plain` one forgives only letter case."""

    language: str
    plain: bool

    def check(self, assertion: Assertion, subject: str, stated: Sequence[Statement]) -> Finding:
        """The verdict on a fact, with the statements that it rests on."""
        fact = assertion.fact
        # The very spelling spares a subject with thousands of statements most of the work.
        for each in stated:
            if fact.object in each.values and not each.deprecated and each.is_about(fact.predicate):
                return Finding("supported", _quote(subject, [each]))
        relevant = [each for each in stated if each.is_about(fact.predicate)]
        held = [(each, self._relation(assertion, each)) for each in relevant]
        agreeing = [each for each, found in held if found in ("same", "broader")]
        if sound := [each for each in agreeing if not each.deprecated]:
            return Finding("supported", _quote(subject, sound[:1]))
        held = [(each, found) for each, found in held if not each.deprecated]
        left_open = any(found in ("narrower", "ambiguous", "unclear") for _, found in held)
        if agreeing and not left_open:
            return Finding("contradicted", _quote(subject, agreeing))
        if conflicting := self._conflicting(assertion, held):
            return Finding("contradicted", _quote(subject, conflicting))
        text = _quote(subject, relevant) if relevant else f"{subject} has no such predicate there."
        if any(found == "ambiguous" for _, found in held):
            text = f"The spelling can be read in two ways. {text}"
        shown = list(dict.fromkeys(map(str, [*relevant, *stated[:_SHOWN_TO_JUDGE]])))
        passage = "\n".join([subject, *shown[:_SHOWN_TO_JUDGE]])
        return Finding("unknown", text, passage=passage if shown else None)

    def fit(self, known: Iterable[Assertion], stated: Sequence[Statement], about: str = "") -> Fit:
        """`about` describes the candidate. An object that it names counts as borne out."""
        tolerant, described = replace(self, plain=False), set(words(about))
        hits = misses = 0
        for assertion in known:
            relevant = [each for each in stated if each.is_about(assertion.fact.predicate)]
            found = {tolerant._relation(assertion, each) for each in relevant}
            named = set(words(assertion.fact.object))
            if found & {"same", "broader"} or (named and named <= described):
                hits += 1
            elif "different" in found:
                misses += 1
        return Fit(hits, misses)

    def _relation(self, assertion: Assertion, statement: Statement) -> Relation:
        claim = assertion.fact.object
        if self.plain:
            equal = claim.casefold() in map(str.casefold, statement.values)
            return "same" if equal else "unclear"
        if statement.denied:
            return "different"
        spellings = list(assertion.objects)
        # "Ulm, Germany" is the Ulm that the source places in Germany.
        place, *wider = claim.split(", ")
        if wider and all(self._among(each, statement.within) for each in wider):
            spellings.append(place)
        found = [
            relate(spelling, value, self.language, assertion.fact.predicate)
            for spelling in spellings
            for value in statement.values
        ]
        periods = (period for value in statement.values for period in _periods_behind(value))
        if self._among(claim, statement.within) or any(
            relate(spelling, period, self.language) != "different"
            for period in periods
            for spelling in spellings
        ):
            found.append("unclear")
        return min(found, key=_BEST_FIRST.index, default="unclear")

    def _among(self, name: str, names: Iterable[str]) -> bool:
        return any(supports(each, name, self.language) for each in names)

    def _conflicting(
        self, assertion: Assertion, held: Sequence[tuple[Statement, Relation]]
    ) -> list[Statement]:
        """The statements that leave no room for the claim. Merely lacking it is not enough."""
        claim = assertion.fact.object
        if _NO_CLAIM & {name_key(claim), *words(claim)[:1]}:
            return []
        ordered = sorted(held, key=lambda pair: pair[0].predicates[0])
        for predicate, pairs in groupby(ordered, lambda pair: pair[0].predicates[0]):
            statements, found = zip(*pairs, strict=True)
            if set(found) != {"different"}:
                continue
            if all(each.denied for each in statements):
                return list(statements) if value_key(claim) != value_key("0") else []
            values = [value for each in statements for value in each.values]
            wordings = predicate, assertion.fact.predicate
            if all(_excludes(value, claim, wordings) for value in values):
                return list(statements)
        return []


def _periods_behind(value: str) -> list[str]:
    """What a time may stand for: Wikidata's query service gives a year or month as its start."""
    if not (found := _START_OF_PERIOD.fullmatch(value)):
        return []
    year, month = int(found[1]), "00" if found[2] == "01" else found[2]
    years = [year] if year > 0 else [year, year - 1]  # There, 44 BCE is -0043.
    return [f"{each:+05}-{month}" for each in years]


def _excludes(value: str, claim: str, predicates: Sequence[str]) -> bool:
    """Whether a value leaves no room for a claim that is spelt differently."""
    if is_value(value):
        return all(map(has_one_figure, predicates))
    alike = fuzz.ratio(name_key(claim), name_key(value)) >= _LOOKALIKE
    return all(map(has_one_name, predicates)) and not (alike or re.search(r"\d", claim + value))


def _quote(subject: str, statements: Sequence[Statement]) -> str:
    distinct = list(dict.fromkeys(map(str, statements)))
    more = f"; and {len(distinct) - _QUOTED} more" if len(distinct) > _QUOTED else ""
    return f"{subject}, {'; '.join(distinct[:_QUOTED])}{more}"

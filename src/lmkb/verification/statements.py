"""Checking a fact against what a structured source states about its subject."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import get_args

from rapidfuzz import fuzz

from lmkb.text import Relation, is_value, name_key, relate, supports, value_key, words
from lmkb.text.predicates import has_one_figure, has_one_name
from lmkb.text.tokenising import vocabulary
from lmkb.verification.namesakes import Fit
from lmkb.verification.source import Assertion, Finding
from lmkb.verification.stated import Relevant, Stated, Statement

_BEST_FIRST = get_args(Relation)
_NO_CLAIM = vocabulary(
    "no not none na unknown uncertain unclear unspecified unnamed unidentified unrecorded disputed "
    "possibly probably perhaps"
)
"""An object that begins like this commits to nothing."""
_AGREEING = ("same", "broader")
_OPEN = ("narrower", "ambiguous", "unclear")
_LOOKALIKE = 70
"""Names this alike, out of 100, may be two forms of one: Warsaw and Warszawa."""
_START_OF_PERIOD = re.compile(r"([+-]?\d{4,16})-(\d\d)-01T00:00:00(?:\.0+)?(?:Z|\+00:00)")
_MOST_RIVALS = 100
"""A source with more values for a predicate does not hold that it takes one."""
_QUOTED = 8
_SHOWN_TO_JUDGE = 60


@dataclass(frozen=True)
class StatementMatcher:
    """Compares facts with statements. A `plain` one forgives only letter case."""

    language: str
    plain: bool
    are_namesakes: Callable[[str, str], bool] = lambda claim, value: False
    """Whether an object and a value are known to be two things, though of one name."""

    def check(self, assertion: Assertion, subject: str, stated: Stated) -> Finding:
        """The verdict on a fact, with the statements that it rests on."""
        claim, relevant = assertion.fact.object, stated.on(assertion.fact.predicate)
        for each in relevant.with_value(claim):
            if claim in each.values and not each.deprecated:
                return Finding("supported", _quote(subject, [str(each)]))
        near = self._near(assertion, relevant)
        agreeing, is_ambiguous = [], False
        for each in near:
            found = self._relation(assertion, each)
            if found in _AGREEING and not each.deprecated:
                return Finding("supported", _quote(subject, [str(each)]))
            agreeing += [each] if found in _AGREEING else []
            is_ambiguous |= found == "ambiguous" and not each.deprecated
        if against := self._against(assertion, relevant, agreeing):
            return Finding("contradicted", _quote(subject, list(dict.fromkeys(map(str, against)))))
        text = f"{subject} has no such predicate there."
        text = _quote(subject, relevant.texts) if relevant.texts else text
        if is_ambiguous:
            text = f"The spelling can be read in two ways. {text}"
        others = map(str, stated.statements[:_SHOWN_TO_JUDGE])
        shown = list(dict.fromkeys([*relevant.texts[:_SHOWN_TO_JUDGE], *others]))
        passage = "\n".join([subject, *shown[:_SHOWN_TO_JUDGE]])
        return Finding("unknown", text, passage=passage if shown else None)

    def fit(self, known: Iterable[Assertion], stated: Stated, about: str = "") -> Fit:
        """`about` describes the candidate. An object that it names counts as borne out."""
        tolerant, described = replace(self, plain=False), set(words(about))
        hits = misses = 0
        for assertion in known:
            relevant, named = stated.on(assertion.fact.predicate), set(words(assertion.fact.object))
            near = (tolerant._relation(assertion, x) for x in tolerant._near(assertion, relevant))
            if (named and named <= described) or any(found in _AGREEING for found in near):
                hits += 1
            elif any(tolerant._relation(assertion, x) == "different" for x in relevant.statements):
                misses += 1
        return Fit(hits, misses)

    def _near(self, assertion: Assertion, relevant: Relevant) -> Sequence[Statement]:
        claim = assertion.fact.object
        if self.plain:
            return relevant.with_value(claim)
        return relevant.near({*assertion.objects, claim.partition(", ")[0]})

    def _relation(self, assertion: Assertion, statement: Statement) -> Relation:
        claim = assertion.fact.object
        if self.plain:
            equal = claim.casefold() in map(str.casefold, statement.values)
            return "same" if equal else "unclear"
        if statement.denied:
            return "different"
        if any(self.are_namesakes(claim, value) for value in statement.values[:1]):
            return "unclear"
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

    def _against(
        self, assertion: Assertion, relevant: Relevant, deprecated: list[Statement]
    ) -> list[Statement]:
        """The statements that leave no room for the claim. Merely lacking it is not enough.

        `deprecated` are those that agree with it.
        """
        claim, sound = assertion.fact.object, chain.from_iterable(relevant.sound)
        if deprecated and not any(self._relation(assertion, each) in _OPEN for each in sound):
            return deprecated
        if _NO_CLAIM & {name_key(claim), *words(claim)[:1]}:
            return []
        for group in (each for each in relevant.sound if len(each) <= _MOST_RIVALS):
            wordings = group[0].predicates[0], assertion.fact.predicate
            values = (value for each in group for value in each.values)
            if not all(_excludes(value, claim, wordings) for value in values):
                continue
            if all(self._relation(assertion, each) == "different" for each in group):
                is_none = all(each.denied for each in group) and value_key(claim) == value_key("0")
                return [] if is_none else group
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


def _quote(subject: str, distinct: Sequence[str]) -> str:
    more = f"; and {len(distinct) - _QUOTED} more" if len(distinct) > _QUOTED else ""
    return f"{subject}, {'; '.join(distinct[:_QUOTED])}{more}"

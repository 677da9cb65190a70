"""Numbers in their usual spellings: grouped, in words, scaled, hedged, with a unit."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, cast

from lmkb.text.tokenising import LONGEST_VALUE, Relation, plain, vocabulary
from lmkb.text.units import Unit, unit_of

Hedge = Literal["", "about", "over", "under"]

_TOLERANCE = Decimal("0.05")
"""How far a rounded or hedged number may be off, and two measurements without conflicting."""
_DECIMAL_COMMA = vocabulary("de it ru es fr tr sv pl pt nl da fi no cs uk ro hu el id vi")
_HEDGE = re.compile(
    r"(?:(?P<about>about|around|approximately|approx\.?|roughly|nearly|almost|circa|ca\.|c\.|[~≈])"
    r"|(?P<over>over|more than|at least|above|[>≥])"
    r"|(?P<under>under|less than|fewer than|at most|up to|below|[<≤])) ?"
)
_SCALES = {
    word: Decimal(10) ** power
    for power, names in {
        3: "thousand k",
        6: "million millions mn mio millionen milyon millones milioni млн",
        9: "billion billions bn mrd milliarde milliarden milliard milyar milliards miliardi млрд",
        12: "trillion tn",
    }.items()
    for word in names.split()
}
_LETTER_SCALES = {"m": "million", "b": "billion", "t": "trillion"}
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: value * 10 for value, word in enumerate(_TENS.split(), 2)
}
_SPELT = "|".join([*_WORDS, "hundred", "thousand"])
_IN_WORDS = re.compile(rf"(?:a )?((?:{_SPELT})\b(?:[ ,-]+(?:and )?(?:{_SPELT})\b)*)")
_NUMBER = re.compile(
    r"(?P<sign>[+-]?)(?P<money>(?:us)?\$|[€£¥₹]|usd|eur|gbp|jpy|chf|inr)? ?"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*|\.\d+)"
    r"(?:e(?P<power>[+-]?\d\d?)\b)?(?P<plus>\+)?(?: ?± ?(?P<margin>\d+(?:\.\d+)?))?(?P<rest>.*)"
)
_NO_UNIT = Unit("", Decimal(1))


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number, with its unit and how exactly it was written."""

    amount: Decimal
    unit: str = ""
    """A base unit such as `m` or `EUR`, in which all amounts here are given."""
    noun: str = ""
    """What is counted, or a unit that is not known."""
    hedge: Hedge = ""
    step: Decimal = Decimal(1)
    """The worth of the last digit that was written."""
    margin: Decimal = Decimal(0)
    unit_size: Decimal = Decimal(1)

    @property
    def key(self) -> Hashable:
        """Equal for one amount, however many digits it was written with."""
        return self.amount, self.unit, self.noun, self.hedge, self.margin

    @property
    def reach(self) -> tuple[Decimal, Decimal]:
        """A quantity bears out another in its unit only if their reaches overlap."""
        slack = self.step / 2 + self.margin
        if self.hedge:
            slack += abs(self.amount) * _TOLERANCE / (1 - _TOLERANCE)
        low = Decimal("-inf") if self.hedge == "under" else self.amount - slack
        return low, Decimal("inf") if self.hedge == "over" else self.amount + slack

    def against(self, truth: "Quantity") -> Relation:
        """How this stands to the true quantity. It is never `narrower`."""
        if self.unit != truth.unit or (self.noun and truth.noun and self.noun != truth.noun):
            unnamed = not (self.unit or self.noun) or not (truth.unit or truth.noun)
            equal = self.amount / self.unit_size == truth.amount / truth.unit_size
            return "broader" if unnamed and equal and self.hedge == truth.hedge else "unclear"
        if self.amount == truth.amount and self.hedge == truth.hedge:
            return "same"
        if truth.hedge:
            plainly = truth.hedge == "about" and not self.hedge and self.amount == truth.amount
            return "broader" if plainly else "unclear"
        if self.hedge in ("over", "under"):
            holds = self.amount.compare(truth.amount) == (-1 if self.hedge == "over" else 1)
            return "broader" if holds else "unclear"
        return self._by_distance(truth)

    def _by_distance(self, truth: "Quantity") -> Relation:
        gap, near = abs(self.amount - truth.amount), abs(truth.amount) * _TOLERANCE
        rounded = gap <= self.step / 2 and self.step >= truth.step
        converted = gap <= (self.step + truth.step) / 2 and self.unit_size != truth.unit_size
        if gap <= truth.margin or (gap <= near and (rounded or converted or self.hedge)):
            return "broader"
        inexact = self.unit or any(int(each.amount) % 100 == 0 for each in (self, truth))
        if self.hedge or gap < max(self.step, truth.step, self.margin) or (inexact and gap <= near):
            return "unclear"
        return "different"


def read_numbers(text: str, language: str = "en") -> tuple[Quantity, ...]:
    """Every quantity that the whole text can mean: two for 1.234, and none for other text.

    1,234 has two as well in a language that writes a decimal comma.
    """
    if len(text) > LONGEST_VALUE:
        return ()
    hedge, body = _unhedged(plain(text))
    if spelt := _IN_WORDS.match(body):
        body = _in_digits(spelt[1]) + body[spelt.end() :]
    if not (found := _NUMBER.fullmatch(body)):
        return ()
    scale, rest = _scaled(found["rest"], money=bool(found["money"]))
    unit = unit_of(found["money"] or rest)
    noun = rest.removesuffix("s") if found["money"] or not unit else ""
    if noun and not _is_noun(rest, text):
        return ()
    base, size = unit or _NO_UNIT
    factor = scale * size * Decimal(10) ** int(found["power"] or 0)
    amounts = _amounts(found["digits"], language)
    return tuple(
        Quantity(
            amount * factor * (-1 if found["sign"] == "-" else 1),
            base,
            noun,
            "over" if found["plus"] else hedge,
            step=Decimal(10) ** int(amount.as_tuple().exponent) * factor,
            margin=Decimal(found["margin"] or 0) * factor,
            unit_size=size,
        )
        # Nobody writes a thousand and more before "million", or before an exponent.
        for amount in (sorted(amounts)[:1] if scale != 1 or found["power"] else amounts)
    )


def _unhedged(text: str) -> tuple[Hedge, str]:
    if found := _HEDGE.match(text):
        return cast(Hedge, found.lastgroup), text[found.end() :]
    return "", text


def _in_digits(spelt: str) -> str:
    thousands = count = 0
    for word in re.findall(r"\w+", spelt.replace(" and ", " ")):
        if word == "thousand":
            thousands, count = (count or 1) * 1000, 0
        elif word == "hundred":
            count = (count or 1) * 100
        elif count % (10 if _WORDS[word] < 10 else 100) or 10 <= count % 100 < 20:
            return ""  # "Nineteen Eighty-Four" is no sum.
        else:
            count += _WORDS[word]
    return str(thousands + count)


def _scaled(rest: str, *, money: bool) -> tuple[Decimal, str]:
    word, _, after = rest.strip().partition(" ")
    word = word.removesuffix(".")
    if money or unit_of(after):  # Elsewhere, m is the metre.
        word = _LETTER_SCALES.get(word, word)
    return (_SCALES[word], after) if word in _SCALES else (Decimal(1), rest.strip())


def _is_noun(rest: str, text: str) -> bool:
    """True for "12 episodes", but not for "12 Monkeys" or "12th"."""
    ending = text.split()[-len(rest.split()) :]
    return bool(re.fullmatch(r"[^\W\d]+(?: [^\W\d]+){0,3}", rest)) and all(
        word[0].isalpha() and not word.istitle() for word in ending
    )


def _amounts(digits: str, language: str) -> list[Decimal]:
    """The well-formed readings, with a decimal point and with a decimal comma."""
    digits = re.sub("[ ']", "", digits)
    amounts = [
        Decimal(digits.replace(group, "").replace(point, "."))
        for group, point in (",.", ".,")
        if re.fullmatch(
            rf"(?:0?\d?|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})"
            rf"(?:[{point}]\d+)?",
            digits,
        )
    ]
    if "," in digits and language not in _DECIMAL_COMMA:
        return amounts[:1]
    return list(dict.fromkeys(amounts))

"""A name as words. Only marks that never carry meaning are dropped: C, C# and C++ stay apart."""

import re
from functools import lru_cache

from lmkb.consolidation.language import Language, Words
from lmkb.core.names import canonical

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("‘’‚`´", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\ufeff", "")
)
_QUOTED = re.compile(r"""(["'])([^"']+)\1""")
_SPACED_RANGE = re.compile(r"(?<=\d) ?- ?(?=\d)")
_TOKEN = re.compile(
    r"""\d+(?:[.,]\d+)* | [^\W\d_]+ | [^\w\s.,-]
      | (?<!\S)\.(?=\w) | \.(?=[^\W\d]{2})      # .5, .NET, read.csv
      | ,(?=\ ?\d)                              # a list of numbers
      | (?<=\d)-(?=\d)                          # a range
      | (?<![\w-])-(?=\S) | (?<=\w)-(?!\w)       # a sign, a grade""",
    re.VERBOSE,
)
_ROMAN = re.compile("(?=.)(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})")


@lru_cache(1_000)
def tokens(name: str) -> Words:
    """Words, numbers and symbols, in their own letter case."""
    text = canonical(name).translate(_TYPOGRAPHY)
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[2]
    return tuple(_TOKEN.findall(_SPACED_RANGE.sub("-", text)))


@lru_cache(50_000)
def words(name: str, language: Language) -> Words:
    """In lower case, and in the usual one of several spellings, such as BC for BCE."""
    return tuple(language.spellings.get(word) or language.lower(word) for word in tokens(name))


def squeezed(parts: Words) -> str:
    """Words without the spaces between them. Numbers stay apart: 1 5 is not 15."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(parts))


def without_articles(parts: Words, language: Language) -> Words:
    """Only a leading "a" is an article for certain: Vitamin A, Class A share."""
    return tuple(
        word
        for place, word in enumerate(parts)
        if word not in language.articles or place == len(parts) - 1 or (place and len(word) == 1)
    )


def gist(parts: Words, language: Language) -> Words:
    """A predicate's words without helpers or plurals.

    The verb stays where it shows the direction, as in isPart and hasCapitalOf.
    """
    if len(parts) > 1 and (
        (parts[0] in language.having and parts[-1] not in language.inverting)
        or (parts[0] in language.being and parts[-1] in language.prepositions)
    ):
        parts = parts[1:]
    return tuple(map(language.singular, without_articles(parts, language)))


def unordered(parts: Words, language: Language) -> Words | None:
    """Equal for "Temple of Bel", "Bel Temple" and "Bel's Temple", but not for "Temple Bel"."""
    if not language.is_english:
        return None
    parts = without_articles(parts, language)
    if parts.count("of") == 1 and 0 < (at := parts.index("of")) < len(parts) - 1:
        return parts[at + 1 :] + parts[:at]
    return tuple(" ".join(parts).replace(" ' s ", " ").split())


def head_of(parts: Words, language: Language) -> int:
    """Where the noun is that an English phrase is about: "king" in "last king of Ur"."""
    ends = (
        place
        for place, word in enumerate(parts)
        if place and (word in language.prepositions or word == "(")
    )
    return next(ends, len(parts)) - 1


def in_singular(parts: Words, language: Language) -> Words:
    at = head_of(parts, language)
    return (*parts[:at], language.singular(parts[at]), *parts[at + 1 :]) if parts else parts


def is_plural(parts: Words, language: Language) -> bool:
    return in_singular(parts, language) != parts


def numbers_in(parts: Words, language: Language) -> list[str]:
    return sorted(
        word
        for word in parts
        if word[0].isnumeric() or word in language.numbers or _ROMAN.fullmatch(word)
    )

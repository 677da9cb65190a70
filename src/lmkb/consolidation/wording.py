"""The grammar of a name: its articles, its noun, its plural and its word order."""

from functools import lru_cache

from lmkb.consolidation.language import Language, Words
from lmkb.text import tokens


@lru_cache(50_000)
def words(name: str, language: Language) -> Words:
    """In lower case, and in the usual one of several spellings, such as BC for BCE."""
    return tuple(language.spellings.get(word) or language.lower(word) for word in tokens(name))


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
    """The phrase with its noun in the singular."""
    at = head_of(parts, language)
    return (*parts[:at], language.singular(parts[at]), *parts[at + 1 :]) if parts else parts

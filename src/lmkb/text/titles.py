"""The titles that a namesake may get."""

import re
from collections.abc import Iterator
from itertools import count

from lmkb.core.mentions import Mention

_LONGEST_QUALIFIER = 40
_END_OF_CLAUSE = re.compile(r"[,;:،؛] | [–—-] ")
_BRACKETS = re.compile(r"[()]")
_ARTICLE = re.compile(r"^(?:[Aa]n?|[Tt]he) ")
_SHORT_LAST_WORDS = re.compile(r"(?: [^\W\dA-Z]{1,3})+$")


def titles_for(mention: Mention) -> Iterator[str]:
    """Without end, the best first: the name with the start of its description, or a number."""
    description = _ARTICLE.sub("", mention.description)
    clause = _END_OF_CLAUSE.split(description.partition(" (")[0])[0]
    qualifiers = [each for each in map(_shortened, (clause, description)) if each]
    for qualifier in qualifiers:
        yield f"{mention.name} ({qualifier})"
    for number in count(2):
        yield f"{mention.name} ({', '.join([*qualifiers[:1], str(number)])})"


def _shortened(text: str) -> str:
    text = " ".join(_BRACKETS.sub(" ", text).split()).removesuffix(".")
    if len(text) <= _LONGEST_QUALIFIER:
        return text
    whole_words = text[: _LONGEST_QUALIFIER + 1].rpartition(" ")[0]
    return _SHORT_LAST_WORDS.sub("", whole_words).rstrip(",;:") or text[:_LONGEST_QUALIFIER]

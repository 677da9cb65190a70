"""What a name gives away by its spelling alone."""

import re
import unicodedata

from lmkb.text.series import roman_value

_LONGEST_NAME = 200
_MOST_WORDS = 24
_ABSURD = range(81, 1000)
"""The highest regnal number is Heinrich LXXIV's. From 1000 on, a numeral is a year."""

_IDENTIFIER = re.compile(
    r"""^Q\d{3} | ^Q\d*: | \bQ\d{4} | ^[A-Z]\d{6,}$              # Wikidata's, and lookalikes
      | ^: | ^<\S+>$ | ://  | ^www\. | ^/[a-z]/\w                 # RDF, the web and Freebase
      | [^\W_]_[^\W_] | \w_\( | ^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-""",
    re.VERBOSE,
)
_PREFIXED = re.compile(r"([^\W\d][\w.-]*):( ?)(.*)", re.DOTALL)
_NAMESPACE = re.compile(r"(?i)category|class|concept|entity|file|template|db.*|wd|wiki.*|yago.*")

_CAPITALISING_LANGUAGES = frozenset({"en", "de", "tr"})
"""In others a name may begin in lower case: bataille de Waterloo."""
_PLAIN_PHRASE = re.compile(r"[a-z]{4,} \S+ ")  # a shorter first word may be "van" or "de"
_PART_OF_SOMETHING = re.compile(r"(?:[a-z]+ ){1,3}of ")

_PART = re.compile(r"[^\s\-‐‑–,;:!?()/・、]+")
"""A syllable or word that may loop. Unlike a token, it runs through dots, digits and quotes."""
_LOOPING_PARTS = re.compile(r" ((?:[^ \d]+ ){1,2})\1{2,}| ((?:[^ ]+ ){3,8})\2")
_LOOPING_LETTERS = re.compile(r"([^\W\d]{2,8})\1\1\1")


def is_identifier(name: str) -> bool:
    """Whether it is an id, an address or a name with a namespace."""
    if _IDENTIFIER.search(name):
        return True
    if ":" not in name or not (prefixed := _PREFIXED.match(name)):
        return False
    prefix, gap = prefixed[1], prefixed[2]
    if prefix[0].islower():
        is_title = prefix == "re" or (gap and prefix[1:2].isupper())  # re:publica, iCarly: …
        return not is_title
    return not gap and bool(_NAMESPACE.fullmatch(prefix))


def without_prefix(name: str) -> str | None:
    """The rest of a name such as "Place:Babylon", whose prefix may or may not be a namespace."""
    prefixed = _PREFIXED.match(name) if ":" in name else None
    return prefixed[3] if prefixed and not prefixed[2] else None


def counts_absurdly(name: str) -> bool:
    """King Darius CXLII. Shorter numerals are left alone: Washington DC, Citroën CX."""
    start, _, last = name.rpartition(" ")
    return bool(start) and len(last) > 3 and roman_value(last) in _ABSURD


def is_description(name: str, language: str) -> bool:
    """Beyond doubt: "section of Babylon", or a long phrase or sentence in lower case."""
    if not (name[:1].islower() or name.endswith(".")):
        return False
    words = name.split()
    is_long = len(words) >= (6 if language in _CAPITALISING_LANGUAGES else 10)
    mostly_lowercase = is_long and 3 * sum(map(str.islower, words)) > 2 * len(words)
    return mostly_lowercase or bool(_PART_OF_SOMETHING.match(name))


def may_be_description(name: str, language: str) -> bool:
    """It begins as a description does, but so does "multiple organ dysfunction syndrome"."""
    return language in _CAPITALISING_LANGUAGES and bool(_PLAIN_PHRASE.match(name))


def is_overlong(name: str) -> bool:
    """Whether it is longer than any real name."""
    return len(name) > _LONGEST_NAME or name.count(" ") >= _MOST_WORDS


def is_looping(name: str) -> bool:
    """A title may be one word three times over, so a loop must come after something else."""
    name = unicodedata.normalize("NFKC", name[:_LONGEST_NAME]).casefold()
    parts = _PART.findall(name)
    if len(parts) - len(set(parts)) >= 2 and _LOOPING_PARTS.search(" ".join(parts) + " "):
        return True
    return any(_LOOPING_LETTERS.search(part) for part in parts if len(part) >= 8)

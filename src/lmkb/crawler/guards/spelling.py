"""What a name gives away by its spelling alone."""

import re
import unicodedata

_LONGEST_NAME = 200
_MOST_WORDS = 24

_IDENTIFIER = re.compile(
    r"""^Q\d{3} | ^Q\d*: | \bQ\d{4} | ^[A-Z]\d{6,}$              # Wikidata's, and lookalikes
      | ^: | ^<\S+>$ | ://  | ^www\. | ^/[a-z]/\w                 # RDF, the web and Freebase
      | [^\W_]_[^\W_] | \w_\( | ^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-""",
    re.VERBOSE,
)
_PREFIXED = re.compile(r"([^\W\d][\w.-]*):( ?)(.*)", re.DOTALL)
_NAMESPACE = re.compile(r"(?i)category|class|concept|entity|file|template|db.*|wd|wiki.*|yago.*")

# The only word lists: nothing in the shape of "539 BC" tells it from "50 Cent".
_ERA = r"""B\.?C\.?(?:E\.?)? | A\.?D\.? | C\.?E\.? | [adv]\.\ ?C\. | [vnfe]\.\ ?(?:Chr|Kr)\.?
    | a[vp]r?\.\ ?J\.?-?C\.? | (?:p\.\ ?)?n\.\ ?e\. | (?:до\ )?н\.\ ?э\. | M\.?Ö\.? | гг?\.
    | (?:قبل|بعد)\ الميلاد | ق\.\ ?م\.? | القرن | [紀纪公]元前? | 世[紀纪] | [年月日]"""
_ROUGHLY = r"""ca?\. | (?i:circa|around|about|approximately|over|before|after|early|late|mid)
    | um | vers | hacia | около | ok\. | حوالي"""
_CALENDAR = r"""(?i:century|centuries|millennium|january|february|march|april|may|june|july
    |august|september|october|november|december)"""
_NUMBER = r"\d(?:[\d.,/:+]|T\d\d:[\d:.]++Z?|st|nd|rd|th|s\b)*+"
_DATE_OR_QUANTITY = re.compile(
    rf"""(?: (?:{_ERA}|{_ROUGHLY}|{_CALENDAR}) [\s,-]*+ | [~≈<>$€£¥+−-] \s*+ )*+ {_NUMBER}
         (?: {_NUMBER} | [\s,%°²³$€£¥~–—-] | to\b | [mb]illion\b
           | (?:{_ERA}|{_ROUGHLY}|{_CALENDAR}) (?![A-Za-z]) )*+
         (?: (?<=[\s°]) (?<!\d[a-z]{{2}}\ ) (?P<unit> [^\W\d]++ (?:/\w++)? )
             (?: \s (?:{_ERA}) )? )?""",
    re.VERBOSE,
)
_DIGIT = re.compile(r"\d")
_CURRENCIES = frozenset({"USD", "EUR", "GBP"})

_CAPITALISING_LANGUAGES = frozenset({"en", "de", "tr"})
"""In others a name may begin in lower case: bataille de Waterloo."""
_PLAIN_PHRASE = re.compile(r"[a-z]{4,} \S+ ")  # a shorter first word may be "van" or "de"
_PART_OF_SOMETHING = re.compile(r"(?:[a-z]+ ){1,3}of ")

_WORD = re.compile(r"[^\s\-‐‑–,;:!?()/・、]+")
_LOOPING_WORDS = re.compile(r" ((?:[^ \d]+ ){1,2})\1{2,}| ((?:[^ ]+ ){3,8})\2")
_LOOPING_LETTERS = re.compile(r"([^\W\d]{2,8}?)\1{3,}")


def is_identifier(name: str) -> bool:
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


def is_date_or_quantity(name: str) -> bool:
    if not _DIGIT.search(name) or not (found := _DATE_OR_QUANTITY.fullmatch(name)):
        return False
    unit = found["unit"]
    return unit is None or unit.islower() or unit in _CURRENCIES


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
    return len(name) > _LONGEST_NAME or name.count(" ") >= _MOST_WORDS


def is_looping(name: str) -> bool:
    """A title may be one word three times over, so a loop must come after something else."""
    name = unicodedata.normalize("NFKC", name[:_LONGEST_NAME]).casefold()
    words = _WORD.findall(name)
    if len(words) - len(set(words)) >= 2 and _LOOPING_WORDS.search(" ".join(words) + " "):
        return True
    return bool(_LOOPING_LETTERS.search(name))

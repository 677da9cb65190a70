"""Wordings of a predicate. A final "of" or "by" turns a relation round, so it is kept."""

import re
from functools import lru_cache

from lmkb.core.names import folded
from lmkb.core.spelling.words import vocabulary, words

Key = frozenset[str]

_FILLERS = vocabulary("the a an of has have had is was are were in at on to for with by s")
_ONE_VALUE = (
    "date of birth|birthdate|birthday|dob|year of birth|date born|year born|born|born on",
    "place of birth|birthplace|birth city|birth location|born|born in",
    "date of death|deathdate|year of death|date died|year died|died|died on",
    "place of death|deathplace|death city|death location|died|died in",
    "inception|founded|founding date|founding year|foundation date|year founded|date founded"
    "|established|year established|date of establishment|formed",
    "dissolved|date of dissolution|disbanded",
    "father",
    "mother",
    "capital|capital city",
    "atomic number",
    "number of children",
    "number of episodes|episode count",
    "number of seasons|season count",
    "elevation|elevation above sea level|altitude",
    "height",
    "area|total area|surface area",
    "length",
)
_MANY_VALUES = (
    "instance of|type|is a|class|kind",
    "alias|also known as|aka|other name|alternative name|alternate name|alt label|label",
    "spouse|married to|wife|husband",
    "child|son|daughter",
    "sibling|brother|sister",
    "occupation|profession|job|works as",
    "employer|employed by|works for|worked at",
    "educated at|alma mater|studied at|education|graduated from",
    "country of citizenship|citizenship|citizen of|nationality",
    "award received|award|won award|prize",
    "cause of death|died of|died from",
    "founded by|founder|established by",
    "author|written by|writer|authored by",
    "director|directed by",
    "creator|created by",
    "developer|developed by",
    "publisher|published by",
    "composer|composed by",
    "owned by|owner",
    "chief executive officer|ceo",
    "headquarters location|headquarters|headquartered in|based in",
    "parent organization|parent company|subsidiary of",
    "location|located in",
    "shares border with|borders|neighbor|bordering country|neighboring country|borders country",
    "part|consists of|composed of|component",
    "languages spoken|speaks|speaks language",
    "instrument|plays instrument",
    "position played|plays position",
    "publication date|release date|released|published|release year|publication year",
    "population|number of inhabitants",
    "employees|number of employees",
    "official website|website|homepage",
)
# Turning these round changes nothing.
_SYMMETRIC = ("spouse of", "sibling of", "neighbor of", "bordered by")


def predicate_words(predicate: str) -> str:
    """`birthPlace`, `birth_place` and an address that ends in either give "birth place"."""
    name = re.sub(r"^\w+://\S*[/#](?=[^/#])|^[a-z]+:(?=\w)", "", predicate.strip())
    spaced = "".join(
        f" {letter}" if letter.isupper() and (last.islower() or following.islower()) else letter
        for last, letter, following in zip(f" {name}", name, f"{name[1:]} ", strict=False)
    )
    return " ".join(re.sub(r"[_\s]+", " ", spaced).lower().split())


def same_predicate(first: str, second: str) -> bool:
    (ours, our_short), (theirs, their_short) = _meanings(first), _meanings(second)
    return bool(ours & theirs or ours & their_short or our_short & theirs)


def has_one_value(predicate: str) -> bool:
    """Whether a second, different object cannot be true as well."""
    return not _SINGLE.isdisjoint(frozenset.union(*_meanings(predicate)))


def stem(word: str) -> str:
    word = {"children": "child", "spoken": "speak"}.get(word, word)
    word = word.replace("isation", "ization").replace("bour", "bor")
    return re.sub(r"(?<=\w{3})(?:ies|y|(?<!s)s)$", "", word)


def _key(parts: list[str]) -> Key:
    turned = [f"<{parts[-1]}"] if len(parts) > 1 and parts[-1] in ("of", "by") else []
    kept = [stem(word) for word in parts if word not in _FILLERS]
    return frozenset(kept + turned if kept else parts)


@lru_cache(50_000)
def _meanings(predicate: str) -> tuple[frozenset[Key], frozenset[Key]]:
    """Those of the whole wording, and those without a leading class, as in `FilmHasDirector`."""
    parts = words(predicate_words(predicate)) or [folded(predicate)]
    if " ".join(parts).removeprefix("is ") in _SYMMETRIC:
        parts = [parts[-2].replace("bordered", "borders")]
    classed = len(parts) > 2 and (parts[0] == "person" or re.search("(?:s|ed)$", parts[1]))
    # Without its capitals, a wording is one word.
    whole = _synonyms(_key(parts)) | {frozenset(["".join(parts)])}
    return whole, _synonyms(_key(parts[1:])) if classed else frozenset()


def _synonyms(key: Key) -> frozenset[Key]:
    return frozenset(_RELATIONS.get(key) or [key])


def _relation(wordings: str) -> Key:
    return _key(wordings.split("|")[0].split())


_RELATIONS: dict[Key, list[Key]] = {}
for _wordings in (*_ONE_VALUE, *_MANY_VALUES):
    for _wording in _wordings.split("|"):
        _RELATIONS.setdefault(_key(_wording.split()), []).append(_relation(_wordings))
_SINGLE = frozenset(map(_relation, _ONE_VALUE))

"""Wordings of a predicate. A final "of" or "by" turns a relation round, so it is kept."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lmkb.core.names import folded
from lmkb.text.tokenising import split_camel_case, vocabulary, words

Key = frozenset[str]

_FILLERS = vocabulary("the a an of has have had is was are were in at on to for with by s")
_CLASSES = vocabulary(
    "entity thing subject item person artist author athlete player footballer musician politician "
    "organization organisation company team band school university place country state city "
    "building river lake mountain work book film movie series album song game product event "
    "species compound element drug disease"
)
_ONE_NAME = (
    "place of birth|birthplace|birth city|birth location|born|born in",
    "place of death|deathplace|death city|death location|died|died in",
    "father",
    "mother",
    "capital|capital city",
)
# With a name as its object, "founded" or "area" is another relation, which may have many.
_ONE_FIGURE = (
    "date of birth|birthdate|birthday|dob|year of birth|date born|year born|born|born on",
    "date of death|deathdate|year of death|date died|year died|died|died on",
    "inception|founded|founding date|founding year|foundation date|year founded|date founded"
    "|established|year established|date of establishment|formed",
    "dissolved|date of dissolution|disbanded",
    "atomic number",
    "number of children",
    "number of episodes",
    "number of seasons",
    "elevation|elevation above sea level|altitude",
    "height",
    "area|total area|surface area",
    "length",
)
_MANY_VALUES = (
    "instance of|type|is a|class|kind",
    "alias|also known as|aka|other name|alternative name|alternate name|alt label|label",
    "wife|spouse|married to",
    "husband|spouse|married to",
    "son|child",
    "daughter|child",
    "brother|sibling",
    "sister|sibling",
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
    "shares border with|borders|neighbor|bordering country|neighboring country",
    "part|consists of|composed of|component",
    "languages spoken|speaks|speaks language",
    "instrument|plays instrument",
    "position played|plays position",
    "publication date|release date|released|published|release year|publication year",
    "population|number of inhabitants",
    "official website|website|homepage",
)
# Turning these round changes nothing.
_SYMMETRIC = ("spouse of", "sibling of", "neighbor of", "bordered by")


def predicate_words(predicate: str) -> str:
    """`birthPlace`, `birth_place` and an address that ends in either give "birth place"."""
    name = re.sub(r"^\w+://\S*[/#](?=[^/#])|^[a-z]+:(?=\w)", "", predicate.strip())
    return " ".join(split_camel_case(name).replace("_", " ").lower().split())


@lru_cache(1_000)
def object_noun(predicate: str) -> str:
    """The stem of the word that says what its objects are: "river" in `locatedAtRiver`."""
    head = predicate_words(predicate).partition(" of ")[0]
    parts = [word for word in words(head) if word not in _FILLERS]
    return stem(parts[-1]) if parts else ""


def same_predicate(first: str, second: str) -> bool:
    """Whether two wordings mean one relation, in the same direction."""
    (ours, our_short), (theirs, their_short) = _meanings(first), _meanings(second)
    return bool(ours & theirs or ours & their_short or our_short & theirs)


def predicate_keys(predicate: str) -> frozenset[Key]:
    """Two wordings of one predicate share at least one of these."""
    whole, shortened = _meanings(predicate)
    return whole | shortened


@lru_cache(50_000)
def predicate_key(predicate: str) -> Key:
    """Equal for wordings of one relation. One with several meanings, as "born", stays apart."""
    parts = _parts(predicate)
    key = _key(parts[1:] if _begins_with_class(parts) else parts)
    relations = _RELATIONS.get(key, [])
    return relations[0] if len(relations) == 1 else key


def has_one_name(predicate: str) -> bool:
    """Whether a second, different name cannot be true as well."""
    return not _SINGLE_NAMES.isdisjoint(predicate_keys(predicate))


def has_one_figure(predicate: str) -> bool:
    """Whether a second, different date or number cannot be true as well."""
    return not _SINGLE_FIGURES.isdisjoint(predicate_keys(predicate))


def stem(word: str) -> str:
    """A word without its plural ending or British spelling."""
    word = {"children": "child", "spoken": "speak", "count": "number"}.get(word, word)
    word = word.replace("isation", "ization").replace("bour", "bor")
    return re.sub(r"(?<=\w{3})(?:ies|y|(?<!s)s)$", "", word)


def _key(parts: list[str]) -> Key:
    turned = [f"<{parts[-1]}"] if len(parts) > 1 and parts[-1] in ("of", "by") else []
    kept = [stem(word) for word in parts if word not in _FILLERS]
    return frozenset(kept + turned if kept else parts)


@lru_cache(50_000)
def _meanings(predicate: str) -> tuple[frozenset[Key], frozenset[Key]]:
    """Those of the whole wording, and those of its shorter forms."""
    parts = _parts(predicate)
    return _synonyms(parts), frozenset().union(*map(_synonyms, _shortened(parts)))


def _parts(predicate: str) -> list[str]:
    parts = words(predicate_words(predicate)) or [folded(predicate)]
    if len(parts) > 1 and parts[-1] == "to" and parts[-2].endswith(("or", "er")):
        parts = [*parts[:-1], "of"]  # "Successor to" is as much turned round as "successor of".
    if " ".join(parts).removeprefix("is ") in _SYMMETRIC:
        parts = [parts[-2].replace("bordered", "borders")]
    return parts


def _shortened(parts: list[str]) -> Iterator[list[str]]:
    """The wording without what goes without saying: "film has number of sequels" is "sequels"."""
    if _begins_with_class(parts):
        yield (parts := parts[1:])
    if counted := re.fullmatch("(?:has )?number of (.+)", " ".join(parts)):
        yield counted[1].split()
    elif len(parts) == 2 and re.fullmatch(r"\w{3,}s", parts[0]) and parts[1] in _CLASSES:
        yield parts[:1]


def _begins_with_class(parts: list[str]) -> bool:
    """True for "city located in", but not for "city of birth" or "formerly located in"."""
    if len(parts) < 3 or parts[0] not in _CLASSES:
        return False
    return parts[0] == "person" or parts[1].endswith(("s", "ed"))


def _synonyms(parts: list[str]) -> frozenset[Key]:
    key = _key(parts)
    # Without its capitals, a wording is one word.
    whole = "".join(parts)
    run_together = {whole, whole.removeprefix("has") if parts[0] == "has" and parts[1:] else whole}
    return frozenset([*_RELATIONS.get(key, [key]), *(frozenset([stem(x)]) for x in run_together)])


def _relation(wordings: str) -> Key:
    return _key(wordings.split("|")[0].split())


_RELATIONS: dict[Key, list[Key]] = {}
for _wordings in (*_ONE_NAME, *_ONE_FIGURE, *_MANY_VALUES):
    for _wording in _wordings.split("|"):
        _RELATIONS.setdefault(_key(_wording.split()), []).append(_relation(_wordings))
_SINGLE_NAMES = frozenset(map(_relation, _ONE_NAME))
_SINGLE_FIGURES = frozenset(map(_relation, _ONE_FIGURE))

"""The names of things: a bare name, and what is added to tell it from its namesakes."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lmkb.core.names import canonical, folded
from lmkb.text.words import Agreement, joined, usual_forms, vocabulary, words

KINDS = vocabulary(
    "river language mount inc incorporated corp corporation co company ltd limited llc plc "
    "ag se sa nv gmbh kgaa spa ab fc"
)
"""Words that a name may carry or drop: a legal form, or the kind of thing that it is."""

_LEADING_KINDS = vocabulary("river mount fc")
_SMALL_WORDS = vocabulary("the of and for in at on a an de")
_ARTICLES = {
    "en": "a |an ",
    "de": "der |die |das ",
    "fr": "le |la |les |l['’]",
    "es": "el |la |los |las ",
    "it": "il |lo |la |i |gli |le |l['’]",
    "ar": "ال",
}
_BRACKETS = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")
_UMLAUTS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"}
    | {"Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "Ø": "Oe", "Å": "Aa"}
)
# The few names whose short forms are not their initials.
_SHORT_FORMS = {
    "unitedstatesofamerica": "unitedstates",
    "usa": "unitedstates",
    "peoplesrepublicofchina": "china",
    "russianfederation": "russia",
    "czechrepublic": "czechia",
    "ussr": "sovietunion",
}


@dataclass(frozen=True, slots=True)
class Name:
    whole: frozenset[str]
    """Keys of the name with all that was added."""
    bare: frozenset[str]
    """Keys without it. Equal to `whole` where nothing was."""
    added: frozenset[str]
    """The words in brackets, and kinds."""
    words: frozenset[str]
    initials: frozenset[str]
    abbreviation: str

    def against(self, truth: "Name") -> Agreement:
        if self.whole & truth.whole:
            return "same"
        if self.bare & truth.bare:
            nested = self.added <= truth.added or truth.added <= self.added
            return "same" if nested else "unclear"
        if self.abbreviation in truth.initials or truth.abbreviation in self.initials:
            return "same"
        return "unclear" if self.words & truth.words else "different"


def name_key(text: str, language: str = "en") -> str:
    """Equal for names that differ only in case, accents, articles, spacing and punctuation."""
    key = joined(name_words(text, language)) or folded(text)
    return _SHORT_FORMS.get(key, key)


def name_words(text: str, language: str = "en") -> list[str]:
    article = f"(?i)^[\"'“‘«]?(?:{_ARTICLES.get(language, _ARTICLES['en'])})(?=..)"
    found = words(re.sub(article, "", text.strip()))
    return [word for word in found if word != "the"] or found


def without_brackets(text: str) -> str:
    return " ".join(_BRACKETS.sub(" ", text).split()) or text


@lru_cache(50_000)
def read_name(text: str, language: str = "en") -> Name:
    text = usual_forms(canonical(text)).replace("_", " ")
    outside = without_brackets(text)
    core, kinds = _without_kind(outside)
    whole, bare = _keys(text, language), _keys(outside, language) | _keys(core, language)
    initials, added = _initials(outside), set(kinds)
    for inside in _BRACKETS.findall(text):
        # "European Union (EU)" and "EU (European Union)" give two names, and no namesake.
        if _abbreviation(inside) in initials or _abbreviation(outside) in _initials(inside):
            bare |= _keys(inside, language)
        else:
            added.update(words(inside))
    if turned := re.fullmatch(r"([^,]+), ([^,]+)", outside):
        bare |= _keys(f"{turned[2]} {turned[1]}", language)
    return Name(
        whole,
        bare,
        frozenset(added),
        frozenset(words(text)) - _SMALL_WORDS,
        initials,
        _abbreviation(outside),
    )


def _keys(text: str, language: str) -> frozenset[str]:
    return frozenset(name_key(each, language) for each in {text, text.translate(_UMLAUTS)})


def _without_kind(text: str) -> tuple[str, list[str]]:
    parts = text.split()
    if len(parts) > 1:
        first, last = (joined(words(parts[end])) for end in (0, -1))
        if last in KINDS:
            return " ".join(parts[:-1]).rstrip(",&"), [last]
        if first in _LEADING_KINDS:
            return " ".join(parts[1:]), [first]
    return text, []


def _initials(text: str) -> frozenset[str]:
    found = name_words(text)
    spellings = (found, [word for word in found if word not in _SMALL_WORDS])
    return frozenset("".join(word[0] for word in each) for each in spellings if len(each) > 1)


def _abbreviation(text: str) -> str:
    letters = re.sub(r"^[Tt]he |[. ]", "", text)
    return letters.lower() if letters.isupper() and letters.isalpha() else ""

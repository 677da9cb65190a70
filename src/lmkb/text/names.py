"""The names of things: a bare name, and what is added to tell it from its namesakes."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lmkb.core.names import canonical, folded
from lmkb.text.additions import addition_in
from lmkb.text.predicates import stem
from lmkb.text.tokenising import Relation, joined, usual_forms, vocabulary, words

# The Jordan River is not Jordan, unless the predicate says that both are rivers.
_KINDS = {
    "river": "river tributary watercourse",
    "lake": "lake",
    "mount": "mountain peak summit volcano",
    "language": "language speak tongue",
    "fc": "club team member",
    "company": "company employer manufacturer subsidiary organization publisher developer",
}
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
_PLACED = re.compile(r"([^\d,]+), (?!.*(?:&| and ))\D+")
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
# Two or three initials fit many names, so they stand for one only where all the world agrees.
_KNOWN_INITIALS = {
    "us": "United States",
    "uk": "United Kingdom",
    "uae": "United Arab Emirates",
    "prc": "China",
    "eu": "European Union",
    "un": "United Nations",
}
_TELLING_INITIALS = 4


@dataclass(frozen=True, slots=True)
class Name:
    """The keys by which a name is compared."""

    whole: frozenset[str]
    """Keys of the name with all that was added."""
    bare: frozenset[str]
    """Keys without it. Equal to `whole` where nothing was."""
    added: frozenset[str]
    """The words in brackets, a legal form, a title or a kind."""
    place: frozenset[str]
    """Keys of the Ulm in "Ulm, Germany"."""
    words: frozenset[str]
    initials: frozenset[str]
    abbreviation: str

    def against(self, truth: "Name") -> Relation:
        """How this stands to the true name. It is never `narrower`."""
        if self.whole & truth.whole:
            return "same"
        if self.bare & truth.bare:
            nested = self.added <= truth.added or truth.added <= self.added
            return "same" if nested else "unclear"
        if self.whole & truth.place:
            return "broader"
        for short, full in ((self, truth), (truth, self)):
            if short.abbreviation in full.initials:
                return "same" if len(short.abbreviation) >= _TELLING_INITIALS else "unclear"
        return "unclear" if self.words & truth.words else "different"


def name_key(text: str, language: str = "en") -> str:
    """Equal for names that differ only in case, accents, articles, spacing and punctuation."""
    key = joined(_name_words(text, language)) or folded(text)
    return _SHORT_FORMS.get(key, key)


def _name_words(text: str, language: str = "en") -> list[str]:
    article = f"(?i)^[\"'“‘«]?(?:{_ARTICLES.get(language, _ARTICLES['en'])})(?=..)"
    found = words(re.sub(article, "", text.strip()))
    return [word for word in found if word != "the"] or found


def without_brackets(text: str) -> str:
    """The text without what stands in brackets, unless that is all of it."""
    return " ".join(_BRACKETS.sub(" ", text).split()) or text


@lru_cache(20_000)  # Each takes about 2 kB.
def read_name(text: str, language: str = "en", noun: str = "") -> Name:
    """The keys of a name. `noun` is what a predicate calls it, such as "river"."""
    text = usual_forms(canonical(text)).replace("_", " ")
    outside = without_brackets(text)
    core, added = _without_additions(outside, language, noun)
    whole, bare = _keys(text, language), _keys(outside, language) | _keys(core, language)
    initials, abbreviation = _initials(outside), _abbreviation(outside)
    if known := _KNOWN_INITIALS.get(abbreviation):
        bare |= _keys(known, "en")
    for inside in _BRACKETS.findall(text):
        # "European Union (EU)" and "EU (European Union)" give two names, and no namesake.
        if _abbreviation(inside) in initials or abbreviation in _initials(inside):
            bare |= _keys(inside, language)
        else:
            added.update(words(inside))
    if turned := re.fullmatch(r"([^,]+), ([^,]+)", outside):
        bare |= _keys(f"{turned[2]} {turned[1]}", language)
    placed = _PLACED.fullmatch(text)
    place = _keys(placed[1], language) if placed else frozenset()
    telling = frozenset(words(text)) - _SMALL_WORDS
    return Name(whole, bare, frozenset(added), place, telling, initials, abbreviation)


def _keys(text: str, language: str) -> frozenset[str]:
    return frozenset(name_key(each, language) for each in {text, text.translate(_UMLAUTS)})


@lru_cache(1_000)
def optional_words(noun: str) -> frozenset[str]:
    """The words for its kind that a name may carry or drop, where a predicate calls it `noun`."""
    return frozenset(kind for kind, nouns in _KINDS.items() if noun in map(stem, nouns.split()))


def _without_additions(text: str, language: str, noun: str) -> tuple[str, set[str]]:
    addition = addition_in(text, language)
    if addition and addition.kind in ("legal form", "title"):
        return addition.bare, {addition.key}
    if len(parts := text.split()) > 1:
        for word, rest in ((parts[-1], parts[:-1]), (parts[0], parts[1:])):
            if (kind := joined(words(word))) in optional_words(noun):
                return " ".join(rest).rstrip(",&"), {kind}
    return text, set()


def _initials(text: str) -> frozenset[str]:
    found = _name_words(text)
    spellings = (found, [word for word in found if word not in _SMALL_WORDS])
    return frozenset("".join(word[0] for word in each) for each in spellings if len(each) > 1)


def _abbreviation(text: str) -> str:
    letters = re.sub(r"^[Tt]he |[. ]", "", text)
    return letters.lower() if letters.isupper() and letters.isalpha() else ""

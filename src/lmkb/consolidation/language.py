"""The words that the rules need, for each language that has a file in `languages/`."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from lmkb.core.languages import base_language

Words = tuple[str, ...]

_PLURAL_ENDINGS = {"ies": "y", "sses": "ss", "xes": "x", "ches": "ch", "shes": "sh", "s": ""}
_SINGULAR_ENDINGS = ("ss", "us", "is", "ics")


@dataclass(frozen=True, eq=False)
class Language:
    """`languages/en.toml` explains the fields. Without a file they are empty."""

    code: str
    articles: frozenset[str] = frozenset()
    having: frozenset[str] = frozenset()
    being: frozenset[str] = frozenset()
    prepositions: frozenset[str] = frozenset()
    conjunctions: frozenset[str] = frozenset()
    inverting: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    negating_prefixes: frozenset[str] = frozenset()
    tenses: frozenset[str] = frozenset()
    directions: frozenset[str] = frozenset()
    hedges: frozenset[str] = frozenset()
    bygones: frozenset[str] = frozenset()
    numbers: frozenset[str] = frozenset()
    nouns_and_verbs: frozenset[str] = frozenset()
    mutual: frozenset[str] = frozenset()
    plural_only: frozenset[str] = frozenset()
    aliases: frozenset[str] = frozenset()
    firms: frozenset[str] = frozenset()
    endings: frozenset[str] = frozenset()
    labels: frozenset[str] = frozenset()
    value_words: frozenset[str] = frozenset()
    spellings: Mapping[str, str] = field(default_factory=dict)
    singulars: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_english(self) -> bool:
        """Rules of grammar, unlike lists of words, are code, and all of them are English."""
        return self.code == "en"

    def lower(self, text: str) -> str:
        """In lower case. Turkish has two letters i."""
        if self.code in ("tr", "az"):
            text = text.replace("I", "ı")
        return text.replace("İ", "i").lower()

    def singular(self, word: str) -> str:
        """The singular of an English noun, or else the word itself."""
        if not self.is_english or word in self.singulars:
            return self.singulars.get(word, word)
        if len(word) < 4 or word in self.plural_only or word.endswith(_SINGULAR_ENDINGS):
            return word
        for ending, replacement in _PLURAL_ENDINGS.items():
            if word.endswith(ending):
                return word.removesuffix(ending) + replacement
        return word


MIXED = Language("")
"""For a name that runs in several languages share."""


def language_of(code: str | None) -> Language:
    """A run that does not state its language is taken to be in English, as a crawl is."""
    return _load(base_language(code))


@cache
def _load(code: str) -> Language:
    known = {file.name: file for file in files(__package__).joinpath("languages").iterdir()}
    if not (file := known.get(f"{code}.toml")):
        return Language(code)
    lists = tomllib.loads(file.read_text("utf-8"))
    for key, value in lists.items():
        if not isinstance(value, dict):
            lists[key] = frozenset(value.split() if isinstance(value, str) else value)
    return Language(code, **lists)

"""What is known of predicates without a run: the contents of `vocabulary.toml`."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from lmkb.text import name_key, words
from lmkb.text.predicates import stem


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What the vocabulary, or a caller, states about one relation. It outranks what a run shows."""

    name: str
    wordings: Iterable[str]
    inverse: Iterable[str] = ()
    """Wordings that have the subject and the object the other way round."""
    one: Literal["always", "at a time", "never"]
    values: Literal["person", "place", "name", "figure", "any"] = "any"
    is_exact: bool = False
    """The wordings stand for themselves alone, and not for the synonyms that `lmkb.text` knows."""


@dataclass(frozen=True, kw_only=True)
class Order:
    """Relations that together cannot lead back to where they began."""

    name: str
    rule: str
    """Why not, as the end of a sentence."""
    up: list[str]
    down: list[str]


def stems(text: str) -> frozenset[str]:
    """The words of a text, in the form in which the lists below hold them."""
    return frozenset(map(stem, words(text)))


_FILE = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))

DECLARATIONS = [Declaration(name=name, **each) for name, each in _FILE["relations"].items()]
ORDERS = [Order(name=name, **each) for name, each in _FILE["orders"].items()]
MANY = stems(_FILE["words"]["many"])
CHANGING = stems(_FILE["words"]["changing"])
SPANS = stems(_FILE["words"]["spans"])
HEDGES = stems(_FILE["words"]["hedges"])
LASTING = stems(_FILE["words"]["lasting"])
RECURRING = stems(_FILE["words"]["recurring"])
PLACEHOLDERS = frozenset(_FILE["words"]["placeholders"].split())
SAME: list[str] = _FILE["links"]["same"]
WITHIN: list[str] = _FILE["links"]["within"]
DATES_IN_ORDER: list[list[str]] = _FILE["dates"]["in_order"]
START = stems(_FILE["dates"]["start"])
END = stems(_FILE["dates"]["end"])
SIZES = stems(_FILE["places"]["sizes"])
COUNTRIES = frozenset(map(name_key, _FILE["places"]["countries"].split(",")))
REGIONS = frozenset(map(name_key, _FILE["places"]["regions"].split(",")))


def is_placeholder(value: str) -> bool:
    """True for "unknown", "N/A" and "Not recorded", which stand where a value is missing."""
    first, _, rest = value.strip("()[]?-–—. ").partition(" ")
    return not first or (first.lower() in PLACEHOLDERS and (first.islower() or not rest.istitle()))

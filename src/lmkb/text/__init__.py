"""What the words of a name are, what a value is, and how two names relate.

This is looser than the identity of names, and never replaces it.
"""

from lmkb.text.dates import Date, read_dates
from lmkb.text.names import name_key, read_name, without_brackets
from lmkb.text.numbers import Quantity
from lmkb.text.predicates import (
    has_one_figure,
    has_one_name,
    predicate_key,
    predicate_words,
    same_predicate,
)
from lmkb.text.relations import relate, supports
from lmkb.text.series import numerals
from lmkb.text.tokenising import Relation, joined, tokens, words
from lmkb.text.values import is_value, read_span, read_value, value_key

__all__ = [
    "Date",
    "Quantity",
    "Relation",
    "has_one_figure",
    "has_one_name",
    "is_value",
    "joined",
    "name_key",
    "numerals",
    "predicate_key",
    "predicate_words",
    "read_dates",
    "read_name",
    "read_span",
    "read_value",
    "relate",
    "same_predicate",
    "supports",
    "tokens",
    "value_key",
    "without_brackets",
    "words",
]

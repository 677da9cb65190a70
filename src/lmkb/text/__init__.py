"""Whether two spellings name the same date, number, thing or predicate.

This is looser than the identity of names, and never replaces it.
"""

from lmkb.text.dates import Date, read_dates
from lmkb.text.numbers import read_numbers
from lmkb.text.predicates import predicate_words, same_predicate
from lmkb.text.things import name_key
from lmkb.text.values import agreement, is_value, supports, value_key
from lmkb.text.words import Agreement

__all__ = [
    "Agreement",
    "Date",
    "agreement",
    "is_value",
    "name_key",
    "predicate_words",
    "read_dates",
    "read_numbers",
    "same_predicate",
    "supports",
    "value_key",
]

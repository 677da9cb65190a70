"""Reading what models really send: all that is whole in a reply, and nothing that was cut."""

from lmkb.methods.reading.facts import Reading, StatedFact, read_facts
from lmkb.methods.reading.labels import read_labels
from lmkb.methods.reading.reasoning import without_reasoning
from lmkb.methods.reading.subjects import names_for
from lmkb.methods.reading.values import read_json

__all__ = [
    "Reading",
    "StatedFact",
    "names_for",
    "read_facts",
    "read_json",
    "read_labels",
    "without_reasoning",
]

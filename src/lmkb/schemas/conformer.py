"""Putting one triple into a schema's words."""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Literal, NamedTuple

from lmkb.core.records import Triple
from lmkb.core.wording import listed
from lmkb.schemas.outcomes import CAUSES, Fit, Misfit, Note
from lmkb.schemas.schema import Predicate, Schema
from lmkb.schemas.spellings import Spellings
from lmkb.schemas.value_reading import nouns_in, read_typed
from lmkb.text.values import is_only_value

ClassesOf = Callable[[str], Collection[str]]
"""The classes that a run gives a name, in the run's own words."""

_REMEMBERED = 20_000
_MOST_ANCESTORS = 50


class Sense(NamedTuple):
    """The predicate that a wording stands for."""

    name: str
    is_inverse: bool = False


class Conformer:
    """A schema, as it applies to the triples of one run.

    `classes_of` gives the classes of an entity, and `parents_of` those above a class. Where an
    entity has none, its facts are kept, since most objects of a crawl are never asked about.
    """

    def __init__(
        self,
        schema: Schema,
        class_predicate: str = "instanceOf",
        language: str = "en",
        classes_of: ClassesOf = lambda _: (),
        parents_of: ClassesOf = lambda _: (),
    ) -> None:
        self.schema, self._language = schema, language
        self._classes_of, self._parents_of = classes_of, parents_of
        predicates = schema.predicates.values()
        senses = [(x, Sense(each.name)) for each in predicates for x in each.wordings]
        senses += [(x, Sense(each.name, True)) for each in predicates for x in each.inverse]
        listed_as = Spellings(senses).find(class_predicate)
        if listed_as is None or listed_as.is_inverse:
            listed_as = Sense(class_predicate)
        self.class_predicate = listed_as.name
        """As the conformed run has it. A schema lists it to rename it, or to keep all classes."""
        usual = [(x, Sense(self.class_predicate)) for x in (class_predicate, "instance of", "is a")]
        classes = (
            (x, name) for name, each in schema.classes.items() for x in (name, *each.synonyms)
        )
        self.sense_of = lru_cache(_REMEMBERED)(Spellings(usual + senses).find)
        self.class_named = lru_cache(_REMEMBERED)(Spellings(classes).find)
        self._nouns = {
            each.name: nouns_in([*each.wordings, each.description or ""]) for each in predicates
        }
        self._within = lru_cache(_REMEMBERED)(self._classes_above)

    def conform(self, triple: Triple) -> Fit | Misfit:
        """The triple in the schema's words, or else the reason why it does not fit."""
        subject, wording, object = triple
        if (sense := self.sense_of(wording)) is None:
            return Misfit("predicate", CAUSES["predicate"])
        if not object.strip():
            return Misfit("value", "the value is empty")
        notes: list[Note] = []
        if sense.is_inverse:
            if is_only_value(object, self._language):
                return Misfit("value", "a date or a number cannot be turned into a subject")
            subject, object = object, subject
            notes.append("turned")
        if sense.name == self.class_predicate:
            return self._membership(subject, object, notes)
        return self._statement(subject, self.schema.predicates[sense.name], object, notes)

    def _membership(self, subject: str, given: str, notes: list[Note]) -> Fit | Misfit:
        if self.class_named(given):
            name = self.class_named(given)
        elif self.class_predicate in self.schema.predicates:
            name = given
        else:
            name = next(iter(self._within(given)), None)
            notes.append("superclass")
        if name is None:
            return Misfit("class", CAUSES["class"])
        return Fit(Triple(subject, self.class_predicate, name), tuple(notes))

    def _statement(
        self, subject: str, predicate: Predicate, object: str, notes: list[Note]
    ) -> Fit | Misfit:
        if predicate.object_class and is_only_value(object, self._language):
            return Misfit("object", f"the object is a value, not of the class {predicate.type}")
        if misfit := self._outside("subject", subject, predicate.of, notes):
            return misfit
        if misfit := self._outside("object", object, predicate.object_class, notes):
            return misfit
        if predicate.type != "text" and not predicate.object_class:
            read = read_typed(object, predicate.type, self._language, self._nouns[predicate.name])
            if isinstance(read, Misfit):
                return read
            object = read.value.text
            notes += read.notes
        return Fit(Triple(subject, predicate.name, object), tuple(dict.fromkeys(notes)))

    def _outside(
        self, end: Literal["subject", "object"], name: str, wanted: str | None, notes: list[Note]
    ) -> Misfit | None:
        """The misfit of a name whose classes are known, and do not include the wanted one."""
        if wanted is None:
            return None
        if not (given := self._classes_of(name)):
            notes.append("unclassed")
        elif not any(wanted in self._within(each) for each in given):
            return Misfit(end, f"the {end} is of the class {listed(list(given))}, not {wanted}")
        return None

    def _classes_above(self, given: str) -> list[str]:
        """The schema's classes that a class of the run is, or lies under, the nearest first."""
        line = [given]
        for name in line:
            if len(line) < _MOST_ANCESTORS:
                line += [parent for parent in self._parents_of(name) if parent not in line]
        return [found for name in line if (found := self.class_named(name))]

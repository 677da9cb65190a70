"""What a schema has a method ask for, and in which words."""

from collections.abc import Iterable

from lmkb.methods.fewshot import one_line
from lmkb.methods.settings import CrawlSettings
from lmkb.schemas.conformer import Conformer
from lmkb.schemas.schema import Predicate, Schema

_HINTS = {"year": "a year", "date": "a date", "boolean": "yes or no"}


class Outline:
    """A schema, as the methods put it to a model."""

    def __init__(self, schema: Schema, settings: CrawlSettings) -> None:
        self.schema = schema
        self._conformer = Conformer(schema, settings.class_predicate or "instanceOf")
        self.class_predicate = self._conformer.class_predicate
        self.predicates = [x for x in schema.predicates.values() if x.name != self.class_predicate]
        """All but the class predicate."""
        self.classes = list(schema.classes)
        self.takes_any_class = self.class_predicate in schema.predicates
        self.needs_class = bool(self.classes) or self.takes_any_class
        """Whether a subject's class is worth asking for."""

    def suiting(self, classes: Iterable[str]) -> list[Predicate]:
        """The predicates for a subject of these classes. Where none is known, all may suit."""
        named = set(map(self._conformer.class_named, classes))
        return [x for x in self.predicates if not named or x.of is None or x.of in named]

    def described_predicates(self) -> list[str]:
        """Each as in "founded (Company → year, one value: The year of founding)"."""
        return [f"{each.name} ({_summary(each)})" for each in self.predicates]

    def described_classes(self) -> str | None:
        """All classes on one line, each with any description. None where there are none."""
        classes = self.schema.classes.values()
        return ", ".join(with_hint(each.name, each.description) for each in classes) or None


def hint_for(predicate: Predicate) -> str | None:
    """What a question for this predicate alone says beside its name."""
    return predicate.description or _HINTS.get(predicate.type)


def with_hint(words: str, hint: str | None) -> str:
    """Some words, with any hint in brackets."""
    return f"{words} ({one_line(hint).removesuffix('.')})" if hint else words


def _summary(predicate: Predicate) -> str:
    summary = f"{predicate.of} → {predicate.type}" if predicate.of else predicate.type
    if predicate.one:
        summary += ", one value"
    return f"{summary}: {one_line(predicate.description)}" if predicate.description else summary

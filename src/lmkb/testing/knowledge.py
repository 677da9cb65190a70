"""The triples of a fake model, looked up in the ways that prompts ask for them."""

from collections.abc import Iterable, Sequence
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.languages import CLASS_PREDICATES
from lmkb.core.names import bare_name, canonical
from lmkb.core.records import Fact, Triple
from lmkb.methods.fewshot import one_line
from lmkb.methods.lmcrawl.questions import in_words

_GIVES_CLASS = {in_words(each).lower() for each in CLASS_PREDICATES.values()}


class Knowledge:
    """Triples by their subject, in the order in which they were given."""

    def __init__(self, triples: Iterable[Sequence[Any] | Fact], entities: Iterable[str]) -> None:
        self._about: dict[str, list[Triple]] = {_key(name): [] for name in entities}
        self._objects: dict[tuple[str, str], list[str]] = {}
        self._classes: dict[str, list[str]] = {}
        for triple in dict.fromkeys(map(_checked, triples)):
            subject, wording = _key(triple.subject), in_words(triple.predicate).lower()
            self._about.setdefault(subject, []).append(triple)
            self._objects.setdefault((subject, wording), []).append(triple.object)
            if wording in _GIVES_CLASS:
                self._classes.setdefault(subject, []).append(triple.object)

    def about(self, subject: str) -> list[Triple]:
        """The triples of a name, or of the name within a title that a crawl has given it."""
        return self._about.get(self._known_as(subject), [])

    def subjects(self) -> list[str]:
        """The names of all entities."""
        return list(self._about)

    def is_entity(self, name: str) -> bool:
        """Whether it is a subject, or was listed as an entity."""
        return _key(name) in self._about

    def objects(self, subject: str, relation: str) -> list[str]:
        """The objects of a predicate, which is given in words and perhaps with a hint."""
        name, wording = self._known_as(subject), relation.lower()
        without_hint = self._objects.get((name, wording.partition(" (")[0]), [])
        return self._objects.get((name, wording), without_hint)

    def classes(self, subject: str) -> list[str]:
        """The objects of whichever predicate gives a class."""
        return self._classes.get(self._known_as(subject)) or self.objects(subject, "type")

    def predicates(self, subject: str) -> list[str]:
        """The distinct predicates of a subject."""
        return list(dict.fromkeys(each.predicate for each in self.about(subject)))

    def predicates_of_class(self, name: str) -> list[str]:
        """Those that the class's members have, in words, apart from the class itself."""
        members = (x for x in self._about if name.lower() in map(str.lower, self.classes(x)))
        words = (in_words(each) for member in members for each in self.predicates(member))
        return [each for each in dict.fromkeys(words) if each.lower() not in _GIVES_CLASS]

    def _known_as(self, subject: str) -> str:
        return key if self._about.get(key := _key(subject)) else bare_name(key)


def _key(name: str) -> str:
    return one_line(canonical(name))


def _checked(given: Any) -> Triple:
    parts = given.triple if isinstance(given, Fact) else given
    if (
        isinstance(parts, str)
        or not isinstance(parts, Sequence)
        or len(parts) != len(Triple._fields)
    ):
        raise InputError(
            f"FakeModel takes triples, not {given!r:.80}: give (subject, predicate, object)."
        )
    return Triple(*(canonical(str(part)) for part in parts))

"""The facts that an export writes, and the columns that it gives them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from lmkb.core.names import storable
from lmkb.core.progress import Advance
from lmkb.core.records import ANNOTATIONS, Fact, Triple
from lmkb.formats.options import ExportSettings
from lmkb.store import exporting
from lmkb.store.descriptions import description_of, has_descriptions
from lmkb.store.journal import Journal
from lmkb.store.notes import origins_of
from lmkb.store.run import Run

T = TypeVar("T")

PROVENANCE: dict[str, type] = {
    "object_type": str,
    "depth": int,
    "support": int,
    "confidence": float,
    "verdict": str,
    "asked_subject": str,
    "stated_subject": str,
    "reply": int,
    "sources": list,
    "originals": list,
}
"""The columns of the first release. They keep their places, and later annotations follow them."""
DESCRIPTIONS = {"subject": "subject_description", "object": "object_description"}
"""Where a table has the descriptions of a fact's names, since it has no place for a name."""
_FACTS_BETWEEN_REPORTS = 1000


class Selection:
    """The facts of a run that pass an export's filters, as rows."""

    def __init__(
        self, run: Run, settings: ExportSettings, advance: Advance, *, is_table: bool = False
    ) -> None:
        self.run, self.settings = run, settings
        self.count = 0
        """The facts that have been written."""
        self.node_columns = ["description"] if has_descriptions(run) else []
        """What a format with a place for each name says of it, beyond what it says in any run."""
        self.extra_columns: dict[str, type] = {}
        if settings.provenance or settings.reply_text:
            self.extra_columns |= PROVENANCE
            if settings.reply_text:
                self.extra_columns["reply_text"] = str
            self.extra_columns |= {name: each.type for name, each in ANNOTATIONS.items()}
            if is_table and self.node_columns:
                self.extra_columns |= dict.fromkeys(DESCRIPTIONS.values(), str)
        self.columns: dict[str, Any] = dict.fromkeys(Triple._fields, str) | self.extra_columns
        """The type of each column, such as `int` or `list[int]`."""
        self._advance = advance
        self._sources = run.meta.sources
        self._reply_text = lru_cache(16)(self._read_reply)

    def facts(self) -> Iterator[Fact]:
        """By the subject's name, and then in the order in which they were given."""
        return self._counted(self.run.facts(self.settings))

    def rows(self, *, flat: bool = True) -> Iterator[Sequence[Any]]:
        """The values of `columns`. In flat rows, lists are JSON text."""
        if not self.extra_columns:
            return self._counted(exporting.triples(self.run, self.settings))
        return ([*fact.triple, *self.extras(fact, flat=flat)] for fact in self.facts())

    def node_values(self, node: exporting.Node) -> list[str | None]:
        """The values of `node_columns`."""
        return [getattr(node, column) for column in self.node_columns]

    def _counted(self, facts: Iterable[T]) -> Iterator[T]:
        for self.count, fact in enumerate(facts, 1):
            if not self.count % _FACTS_BETWEEN_REPORTS:
                self._advance(_FACTS_BETWEEN_REPORTS)
            yield fact

    def extras(self, fact: Fact, *, flat: bool = True) -> list[Any]:
        """The values of `extra_columns`."""
        if not self.extra_columns:
            return []
        origins = origins_of(self.run, fact.id) if self._sources else []
        found_in = {origin.source for origin in origins}
        lists: list[Any] = [
            [source for at, source in enumerate(self._sources) if at in found_in or not origins],
            list(dict.fromkeys(each.triple for each in origins if each.triple != fact.triple)),
        ]
        if flat:
            lists = [json.dumps(each, ensure_ascii=False) if each else None for each in lists]
        computed = {
            "object_type": "entity" if fact.is_entity else "literal",
            "sources": lists[0],
            "originals": lists[1],
            "reply_text": self._reply_text(fact.reply) if self.settings.reply_text else None,
        }
        for part, column in DESCRIPTIONS.items():
            if column in self.extra_columns:
                computed[column] = description_of(self.run, getattr(fact, part))
        return [
            computed[column] if column in computed else getattr(fact, column)
            for column in self.extra_columns
        ]

    def _read_reply(self, number: int | None) -> str | None:
        exchange = None if number is None else Journal(self.run).exchange(number)
        return storable(exchange.reply.text) if exchange else None

"""A table with a row for each subject and a column for each predicate."""

from collections.abc import Iterator, Mapping
from types import GenericAlias
from typing import Any

from lmkb.core.progress import Advance
from lmkb.formats.exporting.properties import Properties, as_text, by_subject
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.exporting.values import CellReader
from lmkb.formats.options import ExportSettings
from lmkb.store.descriptions import description_of
from lmkb.store.run import Run

_FIRST_COLUMN = "subject"
_EXACT_BELOW = 10**15


class WideSelection(Selection):
    """The facts of a run that pass an export's filters, as a row for each subject."""

    def __init__(
        self, run: Run, settings: ExportSettings, advance: Advance, takes_one: Mapping[str, bool]
    ) -> None:
        super().__init__(run, settings, advance)
        self.columns = dict.fromkeys([_FIRST_COLUMN, *self.node_columns], str)
        self.properties = Properties(
            run.facts(settings), CellReader(run), taken=self.columns, takes_one=takes_one
        )
        self.subjects = 0
        """The rows that have been written."""
        for name, kind, is_list, _ in self.properties.columns:
            self.columns[name] = GenericAlias(list, kind) if is_list else kind

    def rows(self, *, flat: bool = True) -> Iterator[list[Any]]:
        """The values of `columns`. In flat rows, a list of several values is one text."""
        for subject, facts in by_subject(self.facts()):
            self.subjects += 1
            values = self.properties.of(facts)
            described = [description_of(self.run, subject)] if self.node_columns else []
            yield [subject, *described, *(map(_flat, values) if flat else values)]


def _flat(value: object) -> object:
    if isinstance(value, list):
        return _flat(value[0]) if len(value) == 1 else as_text(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT_BELOW:
        return int(value)  # Without ".0".
    return value

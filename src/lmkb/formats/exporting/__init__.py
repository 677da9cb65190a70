"""Writing a run in other formats. Each streams, and leaves its output whole or not at all."""

import io
import sys
from pathlib import Path
from typing import TextIO, cast

from lmkb.core.files import whole_file
from lmkb.core.names import without_controls
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.registry import Exporter


class _Terminal(io.TextIOBase):
    """Standard output, with whatever a terminal would obey spelt out."""

    def write(self, text: str) -> int:
        sys.stdout.write(without_controls(text))
        return len(text)


def standard_output() -> TextIO:
    """Where to print names that a pipe must get whole, but that a terminal must not obey."""
    return cast(TextIO, _Terminal()) if sys.stdout.isatty() else sys.stdout


def write(selection: Selection, exporter: Exporter, target: Path | None) -> None:
    """Write to a path, or without one to standard output."""
    function = exporter.load()
    if target is None:
        function(selection, sys.stdout if selection.settings.raw else standard_output())
    elif exporter.output == "folder":
        function(selection, target)
    elif exporter.output == "file":
        with whole_file(target) as draft:
            function(selection, draft)
    else:
        with whole_file(target) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            function(selection, file)

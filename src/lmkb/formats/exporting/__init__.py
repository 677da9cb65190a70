"""Writing a run in other formats. Each streams, and leaves its output whole or not at all."""

import sys
from pathlib import Path

from lmkb.core.files import whole_file
from lmkb.formats.exporting.selection import Selection
from lmkb.formats.registry import Exporter


def write(selection: Selection, exporter: Exporter, target: Path | None) -> None:
    """Write to a path, or without one to standard output."""
    function = exporter.load()
    if target is None:
        function(selection, sys.stdout)
    elif exporter.output == "folder":
        function(selection, target)
    elif exporter.output == "file":
        with whole_file(target) as draft:
            function(selection, draft)
    else:
        with whole_file(target) as draft, draft.open("w", encoding="utf-8", newline="") as file:
            function(selection, file)

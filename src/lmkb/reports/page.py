"""The parts of a report, and the writing of its one file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from lmkb.core.files import whole_file
from lmkb.core.names import folded, printable
from lmkb.core.templating import environment
from lmkb.core.version import __version__
from lmkb.measure.tables import Table
from lmkb.reports.chart import Drawing


@dataclass(frozen=True)
class Plot:
    """A drawing with its title and caption."""

    title: str
    drawing: Drawing
    sentence: str
    """What it shows, in plain words."""

    @property
    def file_name(self) -> str:
        """The name under which a reader saves it."""
        return re.sub(r"[^a-z0-9]+", "-", folded(self.title)).strip("-")[:80] + ".svg"

    @property
    def address(self) -> str:
        """A link that holds the whole drawing."""
        return "data:image/svg+xml," + quote(self.drawing.svg, safe="/=:,; ")


@dataclass(frozen=True)
class Section:
    """A part of a report, under one heading."""

    title: str
    parts: Sequence[str | Table | Plot | list[Plot]]
    """Text is a paragraph, and the plots of a list stand side by side."""


def write_report(
    target: Path, title: str, sections: Sequence[Section | None], warnings: Sequence[str] = ()
) -> None:
    """Write the page. None stands for a section that has nothing to say."""
    jinja = environment("lmkb.reports")
    jinja.tests.update(table=lambda part: isinstance(part, Table))
    jinja.filters.update(printable=printable)
    page = jinja.get_template("report.html").render(
        title=title,
        sections=[section for section in sections if section],
        warnings=warnings,
        version=__version__,
    )
    with whole_file(target) as draft:
        draft.write_text(page, "utf-8")

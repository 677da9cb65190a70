"""Matplotlib's axes in the reports' style, and their way to SVG that a page can hold."""

import io
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Literal
from urllib.parse import quote, unquote
from xml.etree import ElementTree

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy
from matplotlib.typing import ColorType

from lmkb.core.names import NOT_IN_XML, printable
from lmkb.reports.style import MATPLOTLIB_STYLE

WIDE, NARROW = 860, 350
_PHONE = 330
_POINTS_PER_INCH = 72  # A point of Matplotlib's becomes a pixel of the page.
_LONGEST_LABEL = 26
_CHARACTER_WIDTH = 6.8
_LABEL_GAP = 12


@dataclass(frozen=True)
class Drawing:
    """A plot as SVG, in which all text is escaped."""

    svg: str
    for_phone: str | None = None
    """A wide plot drawn again, since scaling it down would make its text too small."""


class Chart:
    """One pair of axes to draw on. Labels and the legend lie around the size that is given."""

    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = width, height
        self._figure = Figure(dpi=_POINTS_PER_INCH)
        self.axes = self._figure.add_axes((0, 0, 1, 1))
        self.legend: dict[str, ColorType] = {}

    def drawing(self, margin: float = 70) -> Drawing:
        """The finished plot. `margin` is the part of its width that labels need."""
        for_phone = self._svg(_PHONE, margin) if self._width == WIDE else None
        return Drawing(self._svg(self._width, margin), for_phone)

    def _svg(self, width: float, margin: float) -> str:
        self._figure.set_size_inches(
            (width - margin) / _POINTS_PER_INCH, self._height / _POINTS_PER_INCH
        )
        self._thin_labels(width - margin)
        if len(self.legend) > 1:
            self._add_legend(width)
        file = io.StringIO()
        self._figure.savefig(file, format="svg", bbox_inches="tight", pad_inches=0.05)
        return _for_a_page(file.getvalue())

    def _thin_labels(self, width: float) -> None:
        """Show only as many of the labels below the x axis as have room."""
        labels = [tick.label1 for tick in self.axes.xaxis.get_major_ticks()]
        if len(labels) < 2 or not labels[0].get_visible():  # A heat map has its own, on top.
            return
        places = (self.axes.transScale + self.axes.transLimits).transform(
            [(tick, 1) for tick in self.axes.get_xticks()[:2]]
        )
        apart = width * abs(places[1, 0] - places[0, 0])
        texts = self.axes.xaxis.get_major_formatter().format_ticks(list(self.axes.get_xticks()))
        widths = [width_of([text]) + _LABEL_GAP for text in texts]
        step = next(
            step
            for step in count(1)
            if all(a + b <= 2 * step * apart for a, b in pairwise(widths[::step]))
        )
        for at, label in enumerate(labels):
            label.set_visible(at % step == 0)

    def _add_legend(self, width: float) -> None:
        gap = 42 if self.axes.get_xlabel() else 0
        self.axes.legend(
            [Patch(facecolor=colour) for colour in self.legend.values()],
            [short(name) for name in self.legend],
            ncols=max(1, int((max(width, NARROW) - 30) // (width_of(self.legend) + 30))),
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=offset_copy(self.axes.transAxes, y=-gap, units="dots"),
        )


@contextmanager
def chart(width: float, height: float) -> Iterator[Chart]:
    """A new chart in the reports' style, whatever the user's own settings of Matplotlib are."""
    with style.context(MATPLOTLIB_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Chart(width, height)


def number_axis(
    axes: Axes, side: Literal["x", "y"], values: Sequence[float], *, log: bool = False
) -> None:
    """Give an axis a grid and round ticks that cover the values, from 0 or on a log scale 1."""
    if log:
        ticks = [10**at for at in range(1 + math.ceil(math.log10(max([*values, 10]))))]
    else:
        whole = all(value == round(value) for value in values)
        locator = MaxNLocator(4 if side == "x" else 6, steps=[1, 2, 5, 10], integer=whole)
        ticks = list(locator.tick_values(min([*values, 0]), max([*values, 0]) or 1))
    digits = max(0, -math.floor(math.log10(ticks[1] - ticks[0]) + 1e-9))
    labels = [f"{tick:z,.{digits}f}" for tick in ticks]
    axes.set(**{f"{side}scale": "log" if log else "linear", f"{side}lim": (ticks[0], ticks[-1])})
    axes.set(**{f"{side}ticks": ticks, f"{side}ticklabels": labels})
    axes.minorticks_off()
    axes.grid(axis=side)


def tooltip(text: str) -> str:
    """Give this as an artist's URL, which is the one note that Matplotlib writes for each mark."""
    return quote(_clean(text))


def short(label: str) -> str:
    """A name fit for a label. Both ends stay, since runs' names often differ only at one."""
    label, half = _clean(label), _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def width_of(labels: Iterable[str]) -> float:
    """About how wide the longest of these labels is."""
    return _CHARACTER_WIDTH * max((len(short(label)) for label in labels), default=0)


def _clean(text: str) -> str:
    return NOT_IN_XML.sub("", printable(text))


def _for_a_page(svg: str) -> str:
    """Turn links into tooltips, and drop what several plots in one page would repeat."""
    root = ElementTree.fromstring(svg)
    root[:] = root.findall("{*}g") + root.findall("{*}defs")[1:]  # Not the date and global style.
    for element in list(root.iter()):
        element.tag, element.tail = element.tag.partition("}")[2], None
        link = element.attrib.pop("{http://www.w3.org/1999/xlink}href", "")
        if element.tag == "a":
            element.tag, element.attrib = "g", {}
            ElementTree.SubElement(element, "title").text = unquote(link)
        elif element.tag == "use":
            element.set("xlink:href", link)
        elif element.tag == "path":  # A tenth of a pixel is exact enough, and halves the file.
            element.set("d", re.sub(r"(?<=\.\d)\d+|\n", "", element.get("d", "")))
        if element.tag == "g":
            element.text = None
            element.attrib.pop("id", None)
    _, _, width, height = root.attrib["viewBox"].split()
    root.attrib.update(width=width, height=height, xmlns="http://www.w3.org/2000/svg")
    root.set("xmlns:xlink", "http://www.w3.org/1999/xlink")
    return ElementTree.tostring(root, "unicode")

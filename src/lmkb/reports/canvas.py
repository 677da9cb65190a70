"""Drawing SVG. Colours are attributes, so that a saved plot stands alone; a page may restyle it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from lmkb.core.names import printable

INK, MUTED, GRID = "#1f2933", "#5f6b7a", "#e2e6eb"
COLOURS = (
    *("#2b6fd6", "#e07b1a", "#1f9d6b", "#d6455d", "#8b62d9"),
    *("#17a2b8", "#a8742c", "#d35fb7", "#7d9a1e", "#7b8794"),
)
CHARACTER_WIDTH = 6.8
_LONGEST_LABEL = 26
_NOT_XML = str.maketrans("", "", "\ufffe\uffff")


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self._root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg")
        _set(self._root, font_family="system-ui, Helvetica, Arial, sans-serif", font_size=12)
        self.add("rect", class_="paper", width="100%", height="100%", fill="white")

    def add(self, tag: str, tip: str = "", **attributes: str | float) -> ElementTree.Element:
        element = ElementTree.SubElement(self._root, tag)
        _set(element, **attributes)
        if tip:
            ElementTree.SubElement(element, "title").text = _clean(tip)
        return element

    def text(
        self,
        x: float,
        y: float,
        text: str,
        anchor: str = "middle",
        turn: int = 0,
        **style: str | float,
    ) -> None:
        """`y` is the middle of the line."""
        style = {"class_": "muted", "fill": MUTED, **style}
        if turn:
            style["transform"] = f"rotate({turn} {x:.1f} {y:.1f})"
        self.add("text", "", x=x, y=y + 4, text_anchor=anchor, **style).text = _clean(text)

    def rule(self, x1: float, y1: float, x2: float, y2: float) -> None:
        self.add("line", class_="grid", x1=x1, y1=y1, x2=x2, y2=y2, stroke=GRID)

    def legend(self, left: float, entries: Iterable[tuple[str, str]]) -> None:
        """Names with their colours, in rows below all else."""
        x = math.inf
        for name, colour in entries:
            width = 30 + width_of([name])
            if x + width > self.width:
                x, self.height = left, self.height + 19
            self.add("rect", name, x=x, y=self.height - 16, width=10, height=10, rx=2, fill=colour)
            self.text(x + 15, self.height - 11, short(name), "start")
            x += width

    def svg(self) -> str:
        width, height = round(self.width), round(self.height)
        _set(self._root, width=width, height=height, viewBox=f"0 0 {width} {height}")
        return ElementTree.tostring(self._root, "unicode")


@dataclass(frozen=True)
class Axis:
    """A range with round ends, and the labels along it."""

    low: float
    high: float
    ticks: Sequence[tuple[float, str]]
    logarithmic: bool = False

    @classmethod
    def over(cls, values: Iterable[float], most: int = 6) -> "Axis":
        known = [*values, 0]
        low, high = min(known), max(known)
        rough = (high - low or 1) / most
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough)
        if all(isinstance(value, int) for value in known):
            step = max(step, 1)
        first = math.floor(low / step + 1e-9)
        last = max(math.ceil(high / step - 1e-9), first + 1)
        digits = max(0, -math.floor(math.log10(step)))
        ticks = [(at * step, f"{at * step:,.{digits}f}") for at in range(first, last + 1)]
        return cls(first * step, last * step, ticks)

    @classmethod
    def of_decades(cls, values: Iterable[float]) -> "Axis":
        """A value below 1 stands at 1."""
        decades = math.ceil(math.log10(max([*values, 10])))
        return cls(1, 10**decades, [(10**at, f"{10**at:,}") for at in range(decades + 1)], True)

    @classmethod
    def of_labels(cls, labels: Sequence[str], most: int = 16) -> "Axis":
        """The labels stand at 0, 1, 2 and so on."""
        ticks = list(enumerate(labels))[:: math.ceil(len(labels) / most) or 1]
        return cls(-0.5, max(len(labels), 1) - 0.5, ticks)

    def share(self, value: float) -> float:
        if self.logarithmic:
            return math.log(max(value, 1), self.high)
        return (value - self.low) / (self.high - self.low)


class Frame(Canvas):
    """A canvas with two axes."""

    def __init__(
        self, x: Axis, y: Axis, x_title: str, y_title: str, width: float, height: float
    ) -> None:
        super().__init__(width, height)
        self._x, self._y = x, y
        self.left = width_of(label for _, label in y.ticks) + (34 if y_title else 14)
        self._right, self._top, self._bottom = width - 24, 14, height - 48
        for value, label in y.ticks:
            level = self.at(x.low, value)[1]
            self.text(self.left - 8, level, short(label), "end")
            if y_title:
                self.rule(self.left, level, self._right, level)
        for value, label in x.ticks:
            across = self.at(value, y.low)[0]
            self.text(across, self._bottom + 14, label)
            self.rule(across, self._bottom if y_title else self._top, across, self._bottom + 4)
        self.text((self.left + self._right) / 2, height - 14, x_title, class_="ink", fill=INK)
        self.text(10, (self._top + self._bottom) / 2, y_title, turn=-90, class_="ink", fill=INK)

    def at(self, x: float, y: float) -> tuple[float, float]:
        return (
            self.left + self._x.share(x) * (self._right - self.left),
            self._bottom - self._y.share(y) * (self._bottom - self._top),
        )


def short(label: str) -> str:
    """Both ends stay, since runs' names often differ only at one of them."""
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def width_of(labels: Iterable[str]) -> float:
    return CHARACTER_WIDTH * max((len(short(label)) for label in labels), default=0)


def _set(element: ElementTree.Element, **attributes: str | float) -> None:
    for name, value in attributes.items():
        text = value if isinstance(value, str) else f"{round(value, 2):g}"
        element.set(name.rstrip("_").replace("_", "-"), text)


def _clean(text: str) -> str:
    return printable(text).translate(_NOT_XML)

"""An entity's neighbourhood as SVG. It reads from left to right, and nothing in it overlaps.

It is a tree with a row for each leaf and a column for each level. A force layout would place
points, not labels, which would then overlap.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import TextIO

from lmkb.core.errors import InputError
from lmkb.formats.exporting.graphs import xml_text
from lmkb.formats.exporting.neighbourhood import Branch, neighbourhood
from lmkb.formats.exporting.selection import Selection
from lmkb.store.corrections.reading import is_banned
from lmkb.store.exporting import busiest_subject
from lmkb.store.finding import choose_name
from lmkb.store.run import Run

_ROW, _HEIGHT, _GAP, _MARGIN, _PADDING = 30, 24, 38, 24, 10
_WIDEST_TEXT = 250
_FONT_SIZES = {"middle": 16, "predicate": 12, "more": 12}
_FONT_SIZE = 13
_NARROW, _WIDE = set("fijlrtI.,:;'|!()[]- "), set("mwMW@%…")
_STYLE = """
text { font-family: Helvetica, Arial, "Liberation Sans", sans-serif; fill: #1f2933;
       text-anchor: middle; unicode-bidi: plaintext }
.edge { fill: none; stroke: #a5afba; stroke-width: 1.2 }
.middle rect { fill: #1d4e89 } .middle text { fill: #fff; font-weight: bold }
.entity rect { fill: #e1edfb; stroke: #5b8fc9 }
.literal rect { fill: #f7f5f0; stroke: #cfc8b8 }
.predicate rect, .more rect { fill: #fff } .predicate text, .more text { fill: #52606d }
.more text { font-style: italic }
"""


@dataclass
class _Box:
    """A label and its place."""

    branch: Branch
    level: int
    y: float
    parent: "_Box | None" = None
    x: float = 0

    def __post_init__(self) -> None:
        self.size = _FONT_SIZES.get(self.branch.kind, _FONT_SIZE)
        self.text, width = _fitted(self.branch.text, self.size)
        padding = 2 * _PADDING if self.branch.is_name else 6
        self.width = width * (1.1 if self.level == 0 else 1) + padding


def write_svg(selection: Selection, file: TextIO) -> None:
    """Draw the facts around the chosen entity."""
    run, settings = selection.run, selection.settings
    name = _middle(run, settings.around)
    incoming, outgoing = neighbourhood(run, name, settings, settings.hops)
    boxes = [*_arrange(incoming, -1), *_arrange(outgoing, 1)]
    selection.count = sum(box.branch.kind in ("entity", "literal") for box in boxes)
    left = min(box.x for box in boxes) - _MARGIN
    top = min(box.y for box in boxes) - _HEIGHT / 2 - _MARGIN
    width = round(max(box.x + box.width for box in boxes) + _MARGIN - left)
    height = round(max(box.y for box in boxes) + _HEIGHT / 2 + _MARGIN - top)
    file.write(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img">\n'
        f"<title>The neighbourhood of {xml_text(name)}</title>\n<style>{_STYLE}</style>\n"
        '<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6">'
        '<path d="M0 0L8 4L0 8z" fill="#8793a0"/></marker>\n'
        f'<rect width="{width}" height="{height}" fill="#fff"/>\n'
        f'<g transform="translate({-left:.0f} {-top:.0f})">\n'
    )
    file.writelines(_edge(box, box.parent) for box in boxes if box.parent)
    file.writelines(_label(box) for box in boxes if box.branch is not incoming)
    file.write("</g>\n</svg>\n")


def _middle(run: Run, around: str | None) -> str:
    if around is None:
        seeds = (seed for seed in run.meta.seeds if not is_banned(run, seed))
        if (name := next(seeds, None) or busiest_subject(run)) is None:
            raise InputError(f"{run.path} has no facts to draw: give another run.")
        return name
    return choose_name(run, around)


def _arrange(root: Branch, side: int) -> list[_Box]:
    """Leaves take a row each, and a parent stands in the middle of its children."""
    rows = count()

    def place(branch: Branch, level: int) -> Iterator[_Box]:
        below = [box for child in branch.children for box in place(child, level + 1)]
        children = [box for box in below if box.level == level + 1]
        y = (children[0].y + children[-1].y) / 2 if children else next(rows) * _ROW
        this = _Box(branch, level, y)
        for child in children:
            child.parent = this
        yield from (this, *below)

    middle, *others = place(root, 0)
    middle.x = -middle.width / 2
    edge = middle.width / 2 + _GAP  # The fan from the middle needs twice the room.
    for level in sorted({box.level for box in others}):
        column = [box for box in others if box.level == level]
        edge += _GAP
        for box in column:
            box.x = edge if side > 0 else -edge - box.width
            box.y -= middle.y
        edge += max(box.width for box in column)
    middle.y = 0
    return [middle, *others]


def _edge(box: _Box, parent: _Box) -> str:
    start, end = sorted((box, parent), key=lambda each: each.x)
    x1, x2 = start.x + start.width, end.x
    # The bend stays in the gap beside the child's column, clear of the parent's neighbours.
    reach = _GAP * (2 if parent.level == 0 else 1)
    begin, finish = (x2 - reach, x2) if end is box else (x1, x1 + reach)
    half = (begin + finish) / 2
    path = (
        f"M{x1:.0f} {start.y:.0f}H{begin:.0f}"
        f"C{half:.0f} {start.y:.0f} {half - 6:.0f} {end.y:.0f} {finish - 6:.0f} {end.y:.0f}"
        f"H{x2:.0f}"
    )
    arrow = ' marker-end="url(#arrow)"' if end.branch.is_name else ""
    dashes = ' stroke-dasharray="3 3"' if box.branch.kind == "more" else ""
    return f'<path class="edge" d="{path}"{arrow}{dashes}/>\n'


def _label(box: _Box) -> str:
    kind = box.branch.kind
    height = _HEIGHT + 10 if kind == "middle" else _HEIGHT
    radius = 4 if kind == "literal" else height / 2
    return (
        f'<g class="{kind}"><title>{xml_text(box.branch.text)}</title>'
        f'<rect x="{box.x:.0f}" y="{box.y - height / 2:.0f}" width="{box.width:.0f}" '
        f'height="{height}" rx="{radius:g}"/>'
        f'<text x="{box.x + box.width / 2:.0f}" y="{box.y + box.size * 0.35:.0f}" '
        f'font-size="{box.size}">{xml_text(box.text)}</text></g>\n'
    )


def _fitted(name: str, size: int) -> tuple[str, float]:
    """A name on one line, cut to fit, and a generous guess of its width."""
    text, width = " ".join(name.split()), 0.0
    for length, character in enumerate(text):
        if width > _WIDEST_TEXT:
            return text[:length].rstrip() + "…", width + size
        width += size * _ems(character)
    return text, width


def _ems(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.25
    if character in _WIDE:
        return 0.92
    return 0.31 if character in _NARROW else 0.72 if character.isupper() else 0.58

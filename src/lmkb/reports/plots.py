"""Lines, bars, heat maps and scatter plots. A new kind is one more function on a `chart`."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from lmkb.core.statistics import Interval
from lmkb.measure.tables import shown
from lmkb.reports.chart import NARROW, WIDE, Drawing, chart, number_axis, short, tooltip, width_of
from lmkb.reports.style import BLUE, COLOURS, GREY, GRID, INK, MUTED, ORANGE

_MOST_LABELS = 12
_MOST_NUMBERED_CELLS = 12
_WIDEST_BESIDE_A_BAR = 110
_LINE = 17
_NOTE: dict[str, Any] = {"textcoords": "offset points", "color": MUTED}


def line_plot(
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    x_title: str,
    y_title: str,
    *,
    marked: tuple[int, str] | None = None,
    log_y: bool = False,
    width: int = WIDE,
) -> Drawing:
    """A line for each series over the labels. `marked` rings one point of the first series."""
    with chart(width, 240) as plot:
        axes = plot.axes
        plot.legend.update(zip(series, cycle(COLOURS)))
        for name, line in series.items():
            known = {at: value for at, value in enumerate(line) if value is not None}
            x, y, colour = list(known), list(known.values()), plot.legend[name]
            axes.plot(x, y, color=colour, linewidth=2, clip_on=False, url=tooltip(name))
            tips = [tooltip(f"{name}, {labels[at]}: {shown(value)}") for at, value in known.items()]
            axes.scatter(x, y, 25, color=colour, urls=tips, clip_on=False, zorder=3)
        if marked:
            point = marked[0], next(iter(series.values()))[marked[0]] or 0
            axes.scatter(*point, 200, "none", edgecolor=ORANGE, linewidth=2.5, clip_on=False)
            axes.annotate(marked[1], point, (10, 10), textcoords="offset points")
        axes.set(xlabel=x_title, ylabel=y_title, xlim=(-0.5, len(labels) - 0.5))
        step = 1 + (len(labels) - 1) // _MOST_LABELS
        axes.set_xticks(range(len(labels))[::step], labels[::step])
        values = [value for line in series.values() for value in line if value is not None]
        number_axis(axes, "y", values, log=log_y)
        return plot.drawing()


def bar_plot(
    labels: Sequence[str],
    series: Mapping[str, Sequence[float]],
    x_title: str,
    *,
    colours: Sequence[str] = COLOURS,
    up_to: float = 0,
    width: int = WIDE,
) -> Drawing:
    """A level bar for each label, with the series stacked. The axis reaches at least `up_to`."""
    above = width_of(labels) > _WIDEST_BESIDE_A_BAR  # Or a phone has no room left for the bars.
    with chart(width, (40 if above else 24) * len(labels)) as plot:
        axes, rows, ends = plot.axes, range(len(labels)), np.zeros(len(labels))
        plot.legend.update(zip(series, cycle(colours)))
        for name, values in series.items():
            bars = axes.barh(rows, values, 0.4 if above else 0.67, ends, color=plot.legend[name])
            for bar, label, value in zip(bars, labels, values, strict=True):
                bar.set_url(tooltip(f"{label}, {name}: {shown(value)}"))
            ends = ends + values
        if above:
            axes.set_yticks([])
            for row, label in enumerate(labels):
                axes.annotate(short(label), (0, row), (0, 12), **_NOTE)
        else:
            axes.set_yticks(rows, map(short, labels))
        axes.set(xlabel=x_title, ylim=(len(labels) - 0.5, -0.75 if above else -0.5))
        number_axis(axes, "x", [*ends, up_to])
        return plot.drawing(margin=45 if above else width_of(labels) + 45)


def heat_map(
    labels: Sequence[str], matrix: Sequence[Sequence[float | None]], spell: Callable[[float], str]
) -> Drawing:
    """A square for each pair. Shades run from the least to the greatest value off the diagonal."""
    cells = {
        (i, j): value
        for i, row in enumerate(matrix)
        for j, value in enumerate(row)
        if i != j and value is not None
    }
    low, high = min(cells.values(), default=0), max(cells.values(), default=0)

    def shade(value: float) -> tuple[float, float, float, float]:
        """By opacity, so that the weakest is near the paper's colour in either theme."""
        share = (value - low) / (high - low) if high > low else 0.3
        return to_rgba(BLUE, round(0.1 + 0.9 * share, 2))

    count, numbered = len(labels), len(labels) <= _MOST_NUMBERED_CELLS
    # Slanted names stand out to the right, by about 0.7 of their width.
    room, least = NARROW - 1.7 * width_of(labels), 29 if numbered else _LINE
    has_key = room < least * count
    size = min(max((NARROW - 40 if has_key else room) / count, least if numbered else 0), 64)
    with chart(size * count, size * count) as plot:
        axes, places = plot.axes, range(count)
        square: dict[str, Any] = {"s": (size - 1) ** 2, "marker": "s", "lw": 0, "clip_on": False}
        axes.scatter(places, places, color=GRID, **square)
        axes.scatter(
            [j for _, j in cells],
            [i for i, _ in cells],
            color=[shade(value) for value in cells.values()],
            urls=[tooltip(f"{labels[i]} and {labels[j]}: {spell(cells[i, j])}") for i, j in cells],
            **square,
        )
        if numbered:
            font: dict[str, Any] = {"size": min(size / 2.7, 13), "ha": "center", "va": "center"}
            for (i, j), value in cells.items():
                ink = "white" if shade(value)[3] > 0.73 else INK
                axes.text(j, i, spell(value), color=ink, in_layout=False, **font)
        axes.set(xlim=(-0.5, count - 0.5), ylim=(count - 0.5, -0.5))
        axes.tick_params(labeltop=True, labelbottom=False)
        if has_key:
            _number_the_sides(axes, labels, size)
        else:
            slanted: dict[str, Any] = {"rotation": 45, "ha": "left", "rotation_mode": "anchor"}
            axes.set_xticks(places, map(short, labels), **slanted)
            axes.set_yticks(places, map(short, labels))
        plot.legend.update({spell(value): shade(value) for value in (low, (low + high) / 2, high)})
        return plot.drawing(margin=0)


def _number_the_sides(axes: Axes, labels: Sequence[str], size: float) -> None:
    """Where names would make a heat map too wide for a phone, they go to a key below it."""
    ticks = range(0, len(labels), math.ceil(20 / size))
    for set_ticks in (axes.set_xticks, axes.set_yticks):
        set_ticks(ticks, [str(at + 1) for at in ticks])
    column_width = width_of(labels) + 36
    rows = math.ceil(len(labels) / max(1, size * len(labels) // column_width))
    for at, label in enumerate(labels):
        x, y = 14 + at // rows * column_width, -48 - at % rows * _LINE
        axes.annotate(str(at + 1), (0, 0), (x, y), "axes fraction", ha="right", **_NOTE)
        axes.annotate(short(label), (0, 0), (x + 5, y), "axes fraction", **_NOTE)


def scatter_plot(
    points: Iterable[tuple[float, float, str]], x_title: str, y_title: str, *, log_x: bool = False
) -> Drawing:
    """A dot for each (x, y, name). With `log_x`, an x below 1 stands at 1."""
    named = {(max(x, 1) if log_x else x, y): name for x, y, name in points}
    with chart(WIDE, 320) as plot:
        axes = plot.axes
        axes.set(xlabel=x_title, ylabel=y_title)
        number_axis(axes, "x", [x for x, _ in named], log=log_x)
        number_axis(axes, "y", [y for _, y in named])
        # One dot stands for all within a few pixels, so that a large run makes a small file.
        places = np.array(list(named)).reshape(-1, 2)
        shares = (axes.transScale + axes.transLimits).transform(places)
        _, kept = np.unique(np.round(shares * (260, 105)), axis=0, return_index=True)
        tips = [tooltip(name) for name in named.values()]
        dots = axes.scatter(*places[kept].T, color=BLUE, alpha=0.55, linewidth=0, clip_on=False)
        dots.set(sizes=[49], urls=[tips[at] for at in kept])
        return plot.drawing()


def reliability_plot(
    series: Mapping[str, Sequence[tuple[float, float, Interval | None]]], x_title: str, y_title: str
) -> Drawing:
    """A dot for each (forecast, outcome, the outcome's interval), beside the diagonal."""
    with chart(NARROW, NARROW - 70) as plot:
        axes = plot.axes
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=1, linestyle="dashed")
        plot.legend.update(zip(series, cycle(COLOURS)))
        for name, points in reversed(list(series.items())):
            xs, ys, _ = zip(*points, strict=True)
            colour = plot.legend[name]
            tips = [tooltip(f"{name}, {shown(x)}: {shown(y)}") for x, y, _ in points]
            axes.scatter(xs, ys, 36, color=colour, urls=tips, clip_on=False, zorder=3)
            for x, _, interval in points:
                if interval:
                    axes.plot([x, x], interval, color=colour, linewidth=1.5, alpha=0.5)
        axes.set(xlabel=x_title, ylabel=y_title)
        number_axis(axes, "x", [0.5, 1])
        number_axis(axes, "y", [0.5, 1])
        return plot.drawing()

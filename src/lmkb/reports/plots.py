"""Lines, bars, heat maps and scatter plots. Each function returns the text of an SVG image."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle

from lmkb.measure.tables import shown
from lmkb.reports.canvas import COLOURS, GRID, INK, MUTED, Axis, Canvas, Frame, short, width_of

WIDE, NARROW = 860, 380
_HEIGHT = 300
_BAR = 24
_MOST_NUMBERED_CELLS = 12


def line_plot(
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    x_title: str,
    y_title: str,
    *,
    marked: tuple[int, str] | None = None,
    log_y: bool = False,
    width: int = WIDE,
) -> str:
    """A line for each series over the labels. `marked` rings one point of the first series."""
    values = [value for each in series.values() for value in each if value is not None]
    up = Axis.of_decades(values) if log_y else Axis.over(values)
    frame = Frame(Axis.of_labels(labels), up, x_title, y_title, width, _HEIGHT)
    colours = dict(zip(series, cycle(COLOURS)))
    for name, line in series.items():
        known = {at: value for at, value in enumerate(line) if value is not None}
        points = {at: frame.at(at, value) for at, value in known.items()}
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points.values())
        frame.add("polyline", name, points=path, fill="none", stroke=colours[name], stroke_width=2)
        for at, (x, y) in points.items():
            tip = f"{name}, {labels[at]}: {shown(known[at])}"
            frame.add("circle", tip, cx=x, cy=y, r=3, fill=colours[name])
    if marked:
        x, y = frame.at(marked[0], next(iter(series.values()))[marked[0]] or 0)
        frame.add("circle", cx=x, cy=y, r=7, fill="none", stroke=COLOURS[1], stroke_width=2.5)
        frame.text(x + 11, max(y - 14, 7), marked[1], "start", class_="ink", fill=INK)
    if len(series) > 1:
        frame.legend(frame.left, colours.items())
    return frame.svg()


def bar_plot(
    labels: Sequence[str],
    series: Mapping[str, Sequence[float]],
    x_title: str,
    *,
    colours: Sequence[str] = COLOURS,
    up_to: float = 0,
    width: int = WIDE,
) -> str:
    """A level bar for each label, with the series stacked. The axis reaches at least `up_to`."""
    rows = list(zip(*series.values(), strict=True))
    x = Axis.over([*map(sum, rows), up_to], most=width // 95)
    y = Axis.of_labels(labels[::-1], most=len(labels))
    frame = Frame(x, y, x_title, "", width, _BAR * len(labels) + 62)
    for at, (label, row) in enumerate(zip(labels, rows, strict=True)):
        start = 0.0
        for name, value, colour in zip(series, row, cycle(colours)):
            left, level = frame.at(start, len(labels) - 1 - at)
            length = frame.at(start := start + value, 0)[0] - left
            tip = f"{label}, {name}: {shown(value)}"
            frame.add("rect", tip, x=left, y=level - 8, width=length, height=16, fill=colour)
    if len(series) > 1:
        frame.legend(frame.left, zip(series, cycle(colours)))
    return frame.svg()


def heat_map(
    labels: Sequence[str], matrix: Sequence[Sequence[float | None]], spell: Callable[[float], str]
) -> str:
    """Shades run from the least to the greatest value off the diagonal."""
    cells = {
        (i, j): value
        for i, row in enumerate(matrix)
        for j, value in enumerate(row)
        if i != j and value is not None
    }
    low, high = min(cells.values(), default=0), max(cells.values(), default=0)
    numbered = len(labels) <= _MOST_NUMBERED_CELLS
    left, top = width_of(labels) + 12, 0.72 * width_of(labels) + 18
    size = min(max((NARROW - left - top) / len(labels), 30 if numbered else 14), 64)
    side = size * len(labels)
    canvas = Canvas(
        left + side + max(0.72 * width_of(labels[-2:]) - size / 2, 0) + 8, top + side + 30
    )
    for at, label in enumerate(labels):
        middle = (at + 0.5) * size
        canvas.text(left - 6, top + middle, short(label), "end")
        canvas.text(left + middle, top - 8, short(label), "start", turn=-45)
        square = _square(left + at * size, top + at * size, size)
        canvas.add("rect", "", class_="blank", fill=GRID, **square)
    for (i, j), value in cells.items():
        x, y = left + j * size, top + i * size
        share = (value - low) / (high - low) if high > low else 0.3
        tip = f"{labels[i]} and {labels[j]}: {spell(value)}"
        canvas.add("rect", tip, **_shade(share), **_square(x, y, size))
        if numbered:
            ink = {"class_": "", "fill": "white"} if share > 0.7 else {"class_": "ink", "fill": INK}
            canvas.text(
                x + size / 2,
                y + size / 2,
                spell(value),
                "middle",
                0,
                font_size=min(size / 2.8, 13),
                **ink,
            )
    if high > low:
        _scale(canvas, left + side / 2, top + side + 16, spell(low), spell(high))
    return canvas.svg()


def scatter_plot(
    points: Iterable[tuple[float, float, str]], x_title: str, y_title: str, *, log_x: bool = False
) -> str:
    """Points are (x, y, name). With `log_x`, an x below 1 stands at 1."""
    placed = list(points)
    across = (Axis.of_decades if log_x else Axis.over)([x for x, _, _ in placed])
    frame = Frame(across, Axis.over(y for _, y, _ in placed), x_title, y_title, WIDE, 380)
    # One dot stands for all within a few pixels, so that a large run makes a small file.
    dots = {tuple(3 * round(at / 3) for at in frame.at(x, y)): name for x, y, name in placed}
    for (x, y), name in dots.items():
        frame.add("circle", name, cx=x, cy=y, r=3.5, fill=COLOURS[0], fill_opacity=0.55)
    return frame.svg()


def _square(x: float, y: float, size: float) -> dict[str, str | float]:
    return {"x": x + 0.5, "y": y + 0.5, "width": size - 1, "height": size - 1}


def _shade(share: float) -> dict[str, str | float]:
    return {"fill": COLOURS[0], "fill_opacity": 0.1 + 0.9 * share}


def _scale(canvas: Canvas, middle: float, y: float, low: str, high: str) -> None:
    steps, size = 6, 14
    left = middle - steps * size / 2
    for at in range(steps):
        canvas.add("rect", "", **_shade(at / (steps - 1)), **_square(left + at * size, y - 7, size))
    canvas.text(left - 6, y, low, "end", fill=MUTED)
    canvas.text(left + steps * size + 6, y, high, "start", fill=MUTED)

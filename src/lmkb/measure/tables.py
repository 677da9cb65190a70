"""A table of figures, and its forms: cells for people, JSON, CSV, Markdown and LaTeX."""

import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lmkb.core.names import printable
from lmkb.formats.tables.writing import TableWriter, escaped

CONSOLIDATED = "From consolidated runs: these figures are not comparable with the paper's."

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$]")
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # After a line's end they would be its options.
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
    }
)


@dataclass(frozen=True)
class Figure:
    """A number, with its standard deviation if it has one. Only people see it rounded."""

    value: float | None
    std: float | None = None
    digits: int = 3
    unit: str = ""

    def __str__(self) -> str:
        if self.value is None:
            return "-"
        spread = "" if self.std is None else f" ± {self.std:,.{self.digits}f}"
        return f"{self.value:,.{self.digits}f}{spread}{self.unit}"


Cell = str | int | float | Figure | None
Value = str | int | float | None


@dataclass(frozen=True)
class Table:
    """Figures under a title, ready to be shown in any form."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caveat: str = ""
    """What must go wherever the figures go."""

    def cells(self) -> list[list[str]]:
        """The rows as people read them."""
        return [[shown(cell) for cell in row] for row in self.rows]

    def numeric(self) -> list[bool]:
        """For each column, whether it holds no text."""
        columns = range(len(self.header))
        return [
            not any(isinstance(row[at], str) and row[at] for row in self.rows) for at in columns
        ]

    def values(self) -> tuple[list[str], list[list[Value]]]:
        """The header and rows for machines: unrounded, each spread in a column of its own."""
        header, columns = [], []
        for at, title in enumerate(self.header):
            cells = [row[at] for row in self.rows]
            header.append(title)
            columns.append([cell.value if isinstance(cell, Figure) else cell for cell in cells])
            spreads: list[Value] = [getattr(cell, "std", None) for cell in cells]
            if any(std is not None for std in spreads):
                header.append(f"{title} std")
                columns.append(spreads)
        return header, [list(row) for row in zip(*columns, strict=True)]


def shown(cell: Cell) -> str:
    """A cell as people read it."""
    if isinstance(cell, str):
        return printable(cell)
    if isinstance(cell, int):
        return f"{cell:,}"
    return str(cell if isinstance(cell, Figure) else Figure(cell))


def as_json(table: Table) -> str:
    """The table as JSON, unrounded."""
    header, rows = table.values()
    whole = {"title": table.title, "caveat": table.caveat or None, "header": header, "rows": rows}
    return json.dumps(whole, indent=2, allow_nan=False) + "\n"


def as_csv(table: Table) -> str:
    """The table as CSV, unrounded."""
    header, rows = table.values()
    if table.caveat:
        header, rows = [*header, "Caveat"], [[*row, table.caveat] for row in rows]
    text = io.StringIO()
    writer = TableWriter(text, [escaped(printable(title)) for title in header])
    for row in rows:
        writer.write([printable(value) if isinstance(value, str) else value for value in row])
    return text.getvalue()


def csv_line(text: str) -> str:
    """A title, for a CSV file of several tables."""
    return as_csv(Table("", [text], []))


def as_markdown(table: Table) -> str:
    """The table as Markdown."""

    def plain(text: str) -> str:
        return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text))

    rule = ["---:" if numeric else "---" for numeric in table.numeric()]
    header, *body = (list(map(plain, row)) for row in [table.header, *table.cells()])
    lines = [f"**{plain(table.title)}**", ""]
    lines += [f"| {' | '.join(row)} |" for row in [header, rule, *body]]
    if table.caveat:
        lines += ["", plain(table.caveat)]
    return "\n".join(lines) + "\n"


def as_latex(table: Table) -> str:
    """A float that needs no package."""

    def plain(text: str) -> str:
        return printable(text).translate(_LATEX)

    header, *body = (" & ".join(map(plain, row)) + r" \\" for row in [table.header, *table.cells()])
    alignment = "".join("r" if numeric else "l" for numeric in table.numeric())
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        header,
        r"\hline",
        *body,
        r"\hline",
        r"\end{tabular}",
        rf"\caption{{{plain(f'{table.title}. {table.caveat}'.strip())}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


RENDERERS: dict[str, Callable[[Table], str]] = {
    "json": as_json,
    "csv": as_csv,
    "markdown": as_markdown,
    "latex": as_latex,
}

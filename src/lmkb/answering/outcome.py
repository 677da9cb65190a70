"""The two ways in which a question can end."""

from dataclasses import dataclass

from lmkb.core.records import Fact
from lmkb.text import name_key


@dataclass(frozen=True)
class Finding:
    """An answer that the run holds."""

    sparql: str
    rows: list[list[str]]
    """No cell at all where the query asked whether something is so."""
    facts: list[Fact]
    truncated: bool

    @property
    def text(self) -> str:
        """The rows in words. Spellings of one value are given once."""
        distinct: dict[tuple[str, ...], list[str]] = {}
        for row in self.rows:
            distinct.setdefault(tuple(map(name_key, row)), row)
        rows = list(distinct.values())
        if not rows[0]:
            return "Yes"
        if len(rows[0]) == 1:
            return "; ".join(value for (value,) in rows)
        return "\n".join(" | ".join(cell or "-" for cell in row) for row in rows)


@dataclass(frozen=True)
class Declined:
    """No answer was found in the run."""

    sparql: str | None = None
    """The last query that was tried."""
    failure: str | None = None
    """Why the last attempt was of no use, in which case the run may yet hold the answer."""

"""Amounts as people read them, in the terminal and in pages alike."""

from collections.abc import Sequence

_NAMED = 5


def dollars(amount: float | None) -> str:
    """A cost, with four decimals below one dollar."""
    if amount is None:
        return "unknown"
    return f"${amount:,.2f}" if amount >= 1 or not amount else f"${amount:.4f}"


def figure(value: float | None, spec: str) -> str:
    """A number in a format such as `.1%`, or a dash where there is none."""
    return "-" if value is None else format(value, spec)


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun, in the singular or the plural."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], most: int = _NAMED) -> str:
    """The first few names, and the count of the rest."""
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")

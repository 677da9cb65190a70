"""Errors, split by what the caller can do about them.

A message is one sentence that names the cause and the remedy.
"""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


class LmkbError(Exception):
    """The base of every error that lmkb raises on purpose."""


class InputError(LmkbError):
    """An argument, setting or file cannot be used as it is. Exit status 2."""


class NotFound(LmkbError):
    """A run has nothing under the name that was looked for. Exit status 1."""


class CannotPromise(LmkbError):
    """The labels do not show the precision that was asked for. Exit status 1."""

    def __init__(
        self,
        message: str,
        bearable_precision: float | None = None,
        bearable_facts: int = 0,
        more_labels: int | None = None,
    ) -> None:
        super().__init__(message)
        self.bearable_precision, self.bearable_facts = bearable_precision, bearable_facts
        """The highest precision that they do show, and for how many facts."""
        self.more_labels = more_labels
        """About how many more are needed. None where no number would do."""


class Paused(LmkbError):
    """No work is possible until something outside changes, such as credit. Exit status 1."""


@dataclass(frozen=True)
class Limit:
    """A setting that ends a job, such as `max_cost`, with its value. It prints as its flag."""

    setting: str
    value: float

    def __str__(self) -> str:
        unit = "s" if self.setting == "max_time" else ""
        return f"--{self.setting.replace('_', '-')} {self.value:.12g}{unit}"


class LimitReached(LmkbError):
    """The budget of money, tokens or time allows no further request."""

    def __init__(self, limit: Limit) -> None:
        super().__init__(limit)
        self.limit = limit


class RequestFailed(LmkbError):
    """One request cannot be answered; others still can."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a sentence about an unknown word: its nearest match, or else the choices."""
    choices = list(known)
    if near := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"did you mean {near[0]!r}?"
    return f"choose from {', '.join(choices)}."


def unwritable(path: Path, error: OSError) -> InputError:
    """The error to raise for a path that could not be written."""
    return InputError(f"Cannot write {path} ({error.strerror}): choose another place.")


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn the failed import of an optional package into its install command."""
    try:
        yield
    except ModuleNotFoundError as missing:
        raise InputError(
            f"{purpose} needs the {extra!r} extra ({missing.name} is missing): "
            f'run pip install ".[{extra}]" in a clone of lmkb.'
        ) from None

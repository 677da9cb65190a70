"""What a user can say about how a file is read or written."""

import codecs
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.filters import FactFilter
from lmkb.core.languages import LANGUAGE
from lmkb.core.options import (
    SWITCH,
    TEXTS,
    Kind,
    Options,
    flag,
    number,
    option,
    text,
    whole,
)
from lmkb.formats.registry import EXPORTERS, READERS, FormatHandler

log = logging.getLogger(__name__)

DEFAULT_BASE = "https://example.org/kb/"
_SEPARATORS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


class UnclearInput(InputError):
    """A file cannot be read without a decision. `import` has a flag for it; other readers don't."""

    def __init__(self, cause: str, remedy: str, flag: str) -> None:
        super().__init__(f"{cause}: {remedy}.")
        self.with_flag = InputError(f"{cause}: {remedy}, or give lmkb import {flag}.")


def warn_of_unused(settings: Options, name: str, handlers: Mapping[str, FormatHandler]) -> None:
    """Warn of each given setting that some of the formats heed, but not the one of this name."""
    unused = {setting for handler in handlers.values() for setting in handler.settings}
    if name in handlers:
        unused -= set(handlers[name].settings)
    for setting in sorted(unused):
        if getattr(settings, setting) != getattr(type(settings), setting):
            log.warning("%s has no effect on %s.", flag(setting), name)


def _separator(value: Any) -> str:
    separator = _SEPARATORS.get(str.lower(value), str(value))
    if len(separator) != 1 or separator in '"\r\n':
        raise ValueError
    return separator


def _encoding(value: Any) -> str:
    try:
        "".encode(value)
    except LookupError:
        raise ValueError from None
    return codecs.lookup(value).name


def _columns(value: Any) -> tuple[str, ...]:
    parts = value.split(",") if isinstance(value, str) else value
    if len(names := TEXTS.read(map(str, parts))) != len(parts) or len(names) not in (2, 3):
        raise ValueError
    return tuple(names)


@dataclass(frozen=True, kw_only=True)
class Layout(Options):
    """How a file is laid out. Whatever is None is found from the file itself."""

    format: str | None = option(
        None,
        READERS.choice("NAME"),
        f"{', '.join(READERS)}. By default, what the content and the extension say.",
        "Layout",
    )
    columns: tuple[str, ...] | None = option(
        None,
        Kind(_columns, "S,P,O", "three different names or numbers, such as 1,3,2"),
        "The columns of subject, predicate and object, by name or by number from 1. "
        "With --predicate, those of subject and object.",
        "Layout",
    )
    predicate: str | None = option(
        None,
        text("NAME"),
        "The predicate where the file names none, as in a table of one relation.",
        "Layout",
    )
    header: bool | None = option(None, SWITCH, "Whether a table has a header row.", "Layout")
    separator: str | None = option(
        None,
        Kind(_separator, "CHARACTER", "one character, or the word tab"),
        "What stands between cells, such as ';' or tab.",
        "Layout",
    )
    encoding: str | None = option(
        None,
        Kind(_encoding, "NAME", "a text encoding such as utf-8, cp1250 or shift_jis"),
        "The text's encoding, such as cp1250.",
        "Layout",
    )
    sheet: str | None = option(None, text("NAME"), "The sheet of a workbook.", "Layout")
    table: str | None = option(
        None, text("NAME"), "The table of a database, or the list in a JSON file.", "Layout"
    )
    raw: bool = option(
        False, SWITCH, "Take cells exactly as they are: no trimming and no unescaping.", "Layout"
    )


@dataclass(frozen=True, kw_only=True)
class ImportSettings(Layout):
    """A file's layout, and what it does not say about its triples."""

    seed: tuple[str, ...] = option(
        (), TEXTS, "Count depths from this entity. Repeatable.", "Knowledge base"
    )
    language: str | None = option(
        None,
        LANGUAGE,
        "The language of the names. By default, that of the class predicate.",
        "Knowledge base",
    )
    class_predicate: str | None = option(
        None,
        text("NAME"),
        "The predicate that gives an entity's class. By default, instanceOf or the like.",
        "Knowledge base",
    )

    def __post_init__(self) -> None:
        if self.columns and len(self.columns) != (2 if self.predicate else 3):
            raise InputError(
                "--columns takes three columns, such as 1,3,2, or two beside --predicate."
            )


@dataclass(frozen=True, kw_only=True)
class ExportSettings(FactFilter):
    """Which facts are written, and how."""

    precision: float | None = option(
        None,
        number(0.01, 1, "P"),
        "Only the largest set that the labels show, with 95% confidence, to have this precision.",
        "Filters",
    )
    format: str | None = option(
        None,
        EXPORTERS.choice("NAME"),
        f"{', '.join(EXPORTERS)}. By default, what the output's extension says.",
        "Format",
    )
    wide: bool = option(
        False,
        SWITCH,
        "A row for each subject and a column for each predicate.",
        "Format",
    )
    provenance: bool = option(
        False, SWITCH, "Add each fact's depth, support, confidence, verdict and origin.", "Format"
    )
    reply_text: bool = option(
        False, SWITCH, "Add the provenance, and the raw reply behind each fact.", "Format"
    )
    raw: bool = option(
        False,
        SWITCH,
        "Do not escape what a spreadsheet would run or a terminal would obey.",
        "Format",
    )
    base_iri: str = option(DEFAULT_BASE, text("IRI"), "In RDF, how all IRIs begin.", "Format")
    around: str | None = option(
        None, text("NAME"), "In SVG, the entity in the middle. By default, the seed.", "Format"
    )
    hops: int = option(2, whole(1, 2), "In SVG, how far to go from that entity: 1 or 2.", "Format")

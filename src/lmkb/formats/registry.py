"""The file formats. Flags, help, detection and warnings all follow from `FORMATS`."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from lmkb.core.errors import InputError
from lmkb.core.registry import Plugin, Registry


@dataclass(frozen=True)
class FormatHandler:
    """A function that reads or writes a format, and which of the optional settings it heeds."""

    function: str
    """As `module:function`, so that it is imported only when it is used."""
    settings: tuple[str, ...] = ()
    plugin: Plugin | None = field(default=None, kw_only=True)
    """The function's first argument, where it stands between lmkb and a plug-in."""

    def load(self) -> Callable[..., Any]:
        """Import the function."""
        function: Callable[..., Any] = pkgutil.resolve_name(self.function)
        return partial(function, self.plugin) if self.plugin else function


class GraphReader(FormatHandler):
    """Its function takes a file's path and an `ImportTarget`, which it fills."""


@dataclass(frozen=True)
class TableReader(FormatHandler):
    """Its function takes a `TableRequest`, and yields each `Row` as the file has it."""

    escaped: bool = False
    """Whether a cell may have the apostrophe that keeps a spreadsheet from running it."""


@dataclass(frozen=True)
class Exporter(FormatHandler):
    """Its function takes a `Selection`, and an open text file or the path of a file or folder."""

    output: Literal["text", "file", "folder"] = "text"
    """Text can go to standard output. A folder's function must itself leave it whole or absent."""


@dataclass(frozen=True)
class FileFormat:
    """How a format is recognised, read and written."""

    suffixes: tuple[str, ...]
    reader: TableReader | GraphReader | None = None
    exporter: Exporter | None = None
    signatures: tuple[bytes, ...] = ()
    """The first bytes of a binary format."""
    opening: str | None = None
    """A pattern for the start of a text format. Where two match, the later entry wins."""
    content_decides: bool = False
    """Whether files of other formats are given its suffixes too."""


_IN, _OUT, _TABLES = "lmkb.formats.importing", "lmkb.formats.exporting", "lmkb.formats.tables"
_COLUMNS = ("columns", "predicate", "raw")
_PROVENANCE = ("provenance", "reply_text")
_TABLE = (*_PROVENANCE, "wide")
_RDF = (*_PROVENANCE, "base_iri")
_DELIMITED = TableReader(
    f"{_TABLES}.delimited:read_delimited", (*_COLUMNS, "header", "separator", "encoding"), True
)
_TURTLE = GraphReader(f"{_IN}.rdf:read_turtle", ("encoding",))
_NODE = r"(<[^\s>]*>|_:\S+)"
_XML_PROLOG = r"(<[?!].*)?"

_BUILT_IN = {
    "csv": FileFormat(
        (".csv",),
        _DELIMITED,
        Exporter(f"{_OUT}.tables:write_csv", (*_TABLE, "raw")),
        content_decides=True,
    ),
    "tsv": FileFormat(
        (".tsv", ".tab"),
        _DELIMITED,
        Exporter(f"{_OUT}.tables:write_tsv", (*_TABLE, "raw")),
        content_decides=True,
    ),
    "excel": FileFormat(
        (".xlsx",),
        TableReader(f"{_TABLES}.workbook:read_workbook", (*_COLUMNS, "header", "sheet"), True),
        Exporter(f"{_OUT}.workbook:write_workbook", _TABLE, "file"),
        signatures=(b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
        content_decides=True,  # Many programs give their CSV files the name of a workbook.
    ),
    "jsonl": FileFormat(
        (".jsonl", ".ndjson"),
        TableReader(f"{_TABLES}.records:read_json", (*_COLUMNS, "table", "encoding")),
        Exporter(f"{_OUT}.tables:write_jsonl", _TABLE),
        opening=r"""\{\s*["'}]|\[\s*[\[{\]]|\[\s*"[^\n]*\],?\s*(\n|\Z)""",
    ),
    "sparql-json": FileFormat(
        (".srj",),
        TableReader(f"{_TABLES}.sparql_results:read_results", (*_COLUMNS, "encoding")),
        opening=r'\{\s*"(head|results)"\s*:\s*\{[^{]*"(vars|bindings)"\s*:\s*\[',
    ),
    "parquet": FileFormat(
        (".parquet",),
        TableReader(f"{_TABLES}.records:read_parquet", _COLUMNS),
        Exporter(f"{_OUT}.tables:write_parquet", _TABLE, "file"),
        signatures=(b"PAR1\x15",),
    ),
    "sqlite": FileFormat(
        (".db", ".sqlite", ".sqlite3"),
        GraphReader(f"{_IN}.database:read_database", (*_COLUMNS, "table")),
        Exporter(f"{_OUT}.tables:write_sqlite", _PROVENANCE, "file"),
        signatures=(b"SQLite format 3\0",),
    ),
    "ttl": FileFormat(
        (".ttl", ".turtle"),
        _TURTLE,
        Exporter(f"{_OUT}.graphs:write_turtle", _RDF),
        opening=rf"(@prefix|PREFIX)\s+\S*:\s*<|(@base|BASE)\s*<|{_NODE}\s+<[^\s>]*>\s.*\s\.",
    ),
    # Turtle covers N-Triples, and files that only claim to be that.
    "nt": FileFormat((".nt",), _TURTLE, Exporter(f"{_OUT}.graphs:write_ntriples", _RDF)),
    "nq": FileFormat(
        (".nq", ".nquads"),
        GraphReader(f"{_IN}.rdf:read_nquads", ("encoding",)),
        opening=rf'{_NODE}\s+<[^\s>]*>\s+({_NODE}|"([^"\\]|\\.)*+"[^\s,;]*)\s+{_NODE}\s*\.\s',
    ),
    "rdfxml": FileFormat(
        (".rdf", ".owl", ".rdfs"),
        GraphReader(f"{_IN}.rdfxml:read_rdfxml"),
        opening=rf"{_XML_PROLOG}<(\w+:)?RDF\s",
        content_decides=True,
    ),
    "jsonld": FileFormat(
        (".jsonld",),
        GraphReader(f"{_IN}.rdf:read_jsonld", ("encoding",)),
        Exporter(f"{_OUT}.graphs:write_jsonld", _RDF),
        opening=r'[\[{].*"@(context|graph|id)"\s*:',
    ),
    "graphml": FileFormat(
        (".graphml",),
        GraphReader(f"{_IN}.graphml:read_graphml", ("columns", "predicate")),
        Exporter(f"{_OUT}.graphs:write_graphml", _PROVENANCE),
        opening=rf"{_XML_PROLOG}<graphml[\s>]",
    ),
    "neo4j": FileFormat(
        (".neo4j",), None, Exporter(f"{_OUT}.graphs:write_neo4j", (*_PROVENANCE, "raw"), "folder")
    ),
    "svg": FileFormat((".svg",), None, Exporter(f"{_OUT}.picture:write_svg", ("around", "hops"))),
    "html": FileFormat(
        (".html",), None, Exporter("lmkb.web.site.writer:write_site", output="folder")
    ),
}


def _plugged_in(plugin: Plugin) -> FileFormat:
    if plugin.name in _BUILT_IN:  # It may not add the missing half of a built-in format.
        return _BUILT_IN[plugin.name]
    code = plugin.load()
    reader = TableReader("lmkb.formats.plugged:read", _COLUMNS, plugin=plugin)
    exporter = Exporter("lmkb.formats.plugged:write", _TABLE, "file", plugin=plugin)
    if not (hasattr(code, "read") or hasattr(code, "write")):
        raise InputError(f"{plugin} has neither read nor write: mend or uninstall that package.")
    return FileFormat(
        (f".{plugin.name}",),
        reader if hasattr(code, "read") else None,
        exporter if hasattr(code, "write") else None,
    )


FORMATS = Registry("formats", _BUILT_IN, _plugged_in)
DEFAULT_FORMAT = "csv"
READERS = Registry(
    "formats",
    {name: each.reader for name, each in FORMATS.items() if each.reader},
    lambda plugin: _plugged_in(plugin).reader,
)
EXPORTERS = Registry(
    "formats",
    {name: each.exporter for name, each in FORMATS.items() if each.exporter},
    lambda plugin: _plugged_in(plugin).exporter,
)
SUFFIXES = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes}


def format_by_suffix(suffix: str) -> str:
    """The name of the format that has this suffix, or else nothing. A plug-in's is its name."""
    if name := SUFFIXES.get(suffix.lower()):
        return name
    name = suffix.lower().removeprefix(".")
    return name if name in FORMATS.names() and name not in _BUILT_IN else ""

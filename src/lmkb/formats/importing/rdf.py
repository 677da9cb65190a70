"""RDF: lmkb's own exports, which come back exactly, and anybody else's."""

import io
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError, needs_extra
from lmkb.core.names import canonical, storable
from lmkb.core.progress import step
from lmkb.core.records import Claim
from lmkb.formats.detect import readable
from lmkb.formats.importing.target import ImportTarget
from lmkb.formats.rdf import vocabulary as terms
from lmkb.formats.rdf.vocabulary import Vocabulary
from lmkb.formats.tables.text import encoding_of_file

with needs_extra("rdf", "Reading RDF"):
    from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

_LABELS = (terms.LABEL, f"{terms.SKOS}prefLabel")
_ITEM = re.compile(r"https?://www\.wikidata\.org/(?:entity|wiki)/(Q\d+)")
_LOCAL_NAME = re.compile(r"([^/#]+)[/#]*\Z")
_RELEASED = "http://minigptkb/"

Statement = tuple[Any, str, Any]


def read_rdf(file: Path, target: ImportTarget, syntax: RdfFormat) -> None:
    """A first pass finds the labels, or the mark of an export; the second reads the facts."""
    encoding = target.settings.encoding or encoding_of_file(file, target.notes.append)
    statements = partial(_parse, file, syntax, encoding, target)
    with closing(sqlite3.connect("")) as db:
        names = _IriNames(db, target.settings.language or "en")
        for subject, predicate, value in statements():
            if predicate == terms.CONFORMS_TO and value.value == terms.THIS_MAPPING:
                _read_export(statements(), Vocabulary(subject.value), target)
                return
            if predicate in _LABELS and isinstance(value, Literal):
                names.add_label(subject, value)
        _read_foreign(statements(), names, target)


read_turtle = partial(read_rdf, syntax=RdfFormat.TURTLE)
read_jsonld = partial(read_rdf, syntax=RdfFormat.JSON_LD)


def _parse(
    file: Path, syntax: RdfFormat, encoding: str, target: ImportTarget
) -> Iterator[Statement]:
    blanks: dict[str, int] = {}

    def numbered(term: Any) -> Any:
        """The parser names blank nodes at random, and so differently in each pass."""
        if not isinstance(term, BlankNode):
            return term
        return BlankNode(f"b{blanks.setdefault(term.value, len(blanks) + 1)}")

    with (
        readable(file) as data,
        step(f"Reading {target.source.name}", unit="statements") as advance,
    ):
        if encoding == "utf-8-sig":
            data.seek(3)
        elif encoding != "utf-8":
            data = io.BytesIO(data.read().decode(encoding, "replace").encode())
        try:
            for quad in parse(data, syntax, base_iri="file:///", lenient=True):
                if not isinstance(quad.object, NamedNode | BlankNode | Literal):
                    continue  # A statement about a statement.
                yield numbered(quad.subject), quad.predicate.value, numbered(quad.object)
                advance(1)
        except (SyntaxError, ValueError) as error:
            cause = error.args[0] if error.args else error
            raise InputError(
                f"{target.source} is not valid {syntax.file_extension} ({str(cause)[:200]}): "
                "correct it, or give lmkb import the right --format."
            ) from None


def _read_export(
    statements: Iterator[Statement], vocabulary: Vocabulary, target: ImportTarget
) -> None:
    name_of = lru_cache(4096)(vocabulary.name_of)
    settings = {
        terms.LANGUAGE: "language",
        vocabulary.iri("term", "classPredicate"): "class_predicate",
    }
    for subject, predicate, value in statements:
        other = name_of(value.value) if isinstance(value, NamedNode) else None
        text = storable(other[1] if other else value.value)
        if subject.value == vocabulary.base and predicate in settings:
            stated: dict[str, Any] = {settings[predicate]: text}
            target.run.meta = replace(target.run.meta, **stated)
        elif this := name_of(subject.value):
            name = storable(this[1])
            if relation := name_of(predicate):
                target.add_fact(Claim(name, storable(relation[1]), text))
                target.add_label(text, is_entity=bool(other))
            elif predicate == terms.LABEL and this[0] == "entity":
                if not target.run.count_facts(object=name):  # Else its facts label it.
                    target.add_label(name, is_entity=True)
            else:
                _add_note(target, name, predicate, text)


def _add_note(target: ImportTarget, name: str, predicate: str, value: str) -> bool:
    """Store a statement that a run keeps beside its facts, if this is one."""
    if predicate == terms.ALIAS:
        target.add_alias(name, value)
    elif predicate == terms.SUBCLASS_OF:
        target.add_subclass(name, value)
    elif predicate == terms.SAME_AS and (item := _ITEM.fullmatch(value)):
        target.add_link(name, item[1])
    else:
        return False
    return True


def _read_foreign(
    statements: Iterator[Statement], names: "_IriNames", target: ImportTarget
) -> None:
    """IRIs are entities, but for classes. Labels become names, and further labels aliases."""
    class_predicate = target.settings.class_predicate or "instanceOf"
    for subject, predicate, value in statements:
        name = names.of(subject)
        is_text = isinstance(value, Literal)
        text = canonical(value.value) if is_text else names.of(value)
        if predicate in _LABELS and is_text:
            if text != name:
                target.add_alias(name, text)
        elif not _add_note(
            target, name, predicate, value.value if predicate == terms.SAME_AS else text
        ):
            typing = predicate == terms.TYPE
            relation = class_predicate if typing else names.of_predicate(predicate)
            target.add_fact(Claim(name, relation, text))
            target.add_label(name, is_entity=True)
            target.add_label(text, is_entity=not (is_text or typing))
    if names.namesakes:
        target.notes.append(
            f"In {target.source.name}, {names.namesakes:,} of the IRIs would share a name with "
            "another, and so carry their IRI in brackets."
        )


def _identifier(node: Any) -> str:
    return str(node if isinstance(node, BlankNode) else node.value)


class _IriNames:
    """A distinct name for each IRI: its best label, or else its last part. Kept on disk."""

    def __init__(self, db: sqlite3.Connection, language: str) -> None:
        self._db, self._language = db, language
        self.namesakes = 0
        self._db.executescript(
            """CREATE TABLE label (iri TEXT PRIMARY KEY, rank INTEGER, text TEXT) WITHOUT ROWID;
               CREATE TABLE taken (text TEXT PRIMARY KEY, iri TEXT) WITHOUT ROWID;
               CREATE TABLE namesake (iri TEXT PRIMARY KEY) WITHOUT ROWID;"""
        )
        self.of = lru_cache(50_000)(self._distinct_name)
        self.of_predicate = lru_cache(10_000)(self._name)

    def add_label(self, subject: Any, label: Literal) -> None:
        """Keep a label if its language is better than that of any earlier one."""
        language = (label.language or "").partition("-")[0]
        rank = 0 if language == self._language else 1 if language in ("", "mul") else 2
        if text := canonical(label.value):
            self._db.execute(
                """INSERT INTO label (iri, rank, text) VALUES (?, ?, ?) ON CONFLICT DO UPDATE
                   SET rank = excluded.rank, text = excluded.text WHERE excluded.rank < rank""",
                (_identifier(subject), rank, text),
            )

    def _name(self, iri: str) -> str:
        if row := self._db.execute("SELECT text FROM label WHERE iri = ?", (iri,)).fetchone():
            return str(row[0])
        if iri.startswith(_RELEASED):
            return storable(terms.decoded(iri.removeprefix(_RELEASED)))
        if iri.startswith("_:"):
            return iri
        local = _LOCAL_NAME.search(iri[-2000:])
        return canonical(terms.decoded(local[1] if local else iri)) or iri

    def _distinct_name(self, node: Any) -> str:
        name = self._name(iri := _identifier(node))
        self._db.execute("INSERT OR IGNORE INTO taken (text, iri) VALUES (?, ?)", (name, iri))
        if self._db.execute("SELECT iri FROM taken WHERE text = ?", (name,)).fetchone()[0] == iri:
            return name
        added = self._db.execute("INSERT OR IGNORE INTO namesake (iri) VALUES (?)", (iri,))
        self.namesakes += added.rowcount
        return f"{name} ({iri})"

"""RDF: lmkb's own exports, which come back exactly, and anybody else's."""

import io
import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from lmkb.core.errors import InputError, needs_extra
from lmkb.core.names import canonical, storable
from lmkb.core.progress import step
from lmkb.core.records import Claim
from lmkb.formats.detect import readable
from lmkb.formats.importing.target import ImportTarget
from lmkb.formats.rdf import blanks
from lmkb.formats.rdf import vocabulary as terms
from lmkb.formats.rdf.vocabulary import Vocabulary
from lmkb.formats.tables.text import encoding_of_file
from lmkb.schemas.reading import schema_in

with needs_extra("rdf", "Reading RDF"):
    from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

_LABELS = (terms.LABEL, f"{terms.SKOS}prefLabel")
_RELEASED = "http://minigptkb/"


class _Statement(NamedTuple):
    """A statement whose nodes are IRIs, or begin with `_:`."""

    subject: str
    predicate: str
    value: str
    language: str | None
    """None where the value is a node, and empty for text in no language."""


def read_rdf(file: Path, target: ImportTarget, syntax: RdfFormat) -> None:
    """Read RDF in one of the syntaxes that are plain text."""
    encoding = target.settings.encoding or encoding_of_file(file, target.notes.append)
    with readable(file) as data:
        if encoding == "utf-8-sig":
            data.seek(3)
        elif encoding != "utf-8":
            data = io.BytesIO(data.read().decode(encoding, "replace").encode())
        read_statements(data, target, syntax)


read_turtle = partial(read_rdf, syntax=RdfFormat.TURTLE)
read_nquads = partial(read_rdf, syntax=RdfFormat.N_QUADS)
read_jsonld = partial(read_rdf, syntax=RdfFormat.JSON_LD)


def read_statements(data: IO[bytes], target: ImportTarget, syntax: RdfFormat) -> None:
    """Read RDF in UTF-8. It is sorted on disk first, so that its order has no say."""
    db = target.scratch
    db.execute("CREATE TABLE statement (subject TEXT, predicate TEXT, value TEXT, language TEXT)")
    db.executemany(
        "INSERT INTO statement (subject, predicate, value, language) VALUES (?, ?, ?, ?)",
        _with_numbered_blanks(_parse(data, syntax, target)),
    )
    db.execute("CREATE INDEX in_order ON statement (subject, predicate, value, language)")
    query = "SELECT DISTINCT subject FROM statement WHERE predicate = ? AND value = ? ORDER BY 1"
    bases = db.execute(query, (terms.CONFORMS_TO, terms.THIS_MAPPING)).fetchall()
    for (base,) in bases:
        _read_export(_in_order(db, target), Vocabulary(base), target)
    if not bases:
        _read_foreign(_in_order(db, target), _IriNames(target), target)


def _parse(data: IO[bytes], syntax: RdfFormat, target: ImportTarget) -> Iterator[_Statement]:
    def node(term: NamedNode | BlankNode) -> str:
        return term.value if isinstance(term, NamedNode) else str(term)

    with step(f"Reading {target.source.name}", unit="statements") as advance:
        try:
            for subject, predicate, value, _ in parse(
                data, syntax, base_iri="file:///", lenient=True
            ):
                # What is neither is a statement about a statement.
                if isinstance(value, Literal):
                    yield _Statement(
                        node(subject), predicate.value, value.value, value.language or ""
                    )
                elif isinstance(value, NamedNode | BlankNode):
                    yield _Statement(node(subject), predicate.value, node(value), None)
                advance(1)
        except (SyntaxError, ValueError) as error:
            cause = error.args[0] if error.args else error
            raise InputError(
                f"{target.source} is not valid {syntax.file_extension} ({str(cause)[:200]}): "
                "correct it, or give lmkb import the right --format."
            ) from None


def _with_numbered_blanks(statements: Iterable[_Statement]) -> Iterator[_Statement]:
    held = set()
    for each in statements:
        if each.subject.startswith("_:") or (each.language is None and each.value.startswith("_:")):
            held.add(each)
        else:
            yield each
    names = blanks.numbered(held)
    for subject, predicate, value, language in held:
        value = names.get(value, value) if language is None else value
        yield _Statement(names.get(subject, subject), predicate, value, language)


def _in_order(db: sqlite3.Connection, target: ImportTarget) -> Iterator[_Statement]:
    query = "SELECT subject, predicate, value, language FROM statement ORDER BY 1, 2, 3, 4"
    with step(f"Storing {target.source.name}", unit="statements") as advance:
        for row in db.execute(query):
            yield _Statement(*row)
            advance(1)


def _read_export(
    statements: Iterable[_Statement], vocabulary: Vocabulary, target: ImportTarget
) -> None:
    name_of = lru_cache(4096)(vocabulary.name_of)
    settings = {
        terms.LANGUAGE: "language",
        vocabulary.iri("term", "classPredicate"): "class_predicate",
    }
    has_wordings = _gather_wordings(target.scratch, vocabulary)
    for subject, predicate, value, language in statements:
        other = name_of(value) if language is None else None
        text = storable(other[1] if other else value)
        if subject == vocabulary.base and predicate in settings:
            stated: dict[str, Any] = {settings[predicate]: text}
            target.run.meta = replace(target.run.meta, **stated)
        elif subject == vocabulary.base and predicate == vocabulary.iri("term", "schema"):
            _keep_schema(value, target)
        elif this := name_of(subject):
            name = storable(this[1])
            if relation := name_of(predicate):
                stored = _wordings(target, subject, predicate, value) if has_wordings else []
                for each in stored or [text]:
                    target.add_fact(Claim(name, storable(relation[1]), each))
                    target.add_label(each, is_entity=bool(other))
            elif predicate == terms.DESCRIPTION:
                target.add_description(name, text)
            else:
                _add_note(target, name, predicate, text)
    _label_entities(vocabulary, target)


def _label_entities(vocabulary: Vocabulary, target: ImportTarget) -> None:
    query = "SELECT subject FROM statement WHERE predicate = ? ORDER BY 1"
    for (subject,) in target.scratch.execute(query, (terms.LABEL,)):
        if (this := vocabulary.name_of(subject)) and this[0] == "entity":
            name = storable(this[1])
            if not target.run.count_facts(object=name):  # Else its facts have labelled it.
                target.add_label(name, is_entity=True)


def _gather_wordings(db: sqlite3.Connection, vocabulary: Vocabulary) -> bool:
    """Index the texts of the typed values that say more than their literals, if there are any."""
    db.execute("DROP TABLE IF EXISTS wording")
    db.execute(
        """CREATE TABLE wording AS
           SELECT DISTINCT s.value AS subject, p.value AS predicate, o.value, t.value AS text
           FROM statement t
           CROSS JOIN statement s ON s.subject = t.subject AND s.predicate = :rdf || 'subject'
           CROSS JOIN statement p ON p.subject = t.subject AND p.predicate = :rdf || 'predicate'
           CROSS JOIN statement o ON o.subject = t.subject AND o.predicate = :rdf || 'object'
           WHERE t.predicate = :text""",
        {"rdf": terms.RDF, "text": vocabulary.iri("term", "text")},
    )
    db.execute("CREATE INDEX by_statement ON wording (subject, predicate, value, text)")
    return db.execute("SELECT 1 FROM wording").fetchone() is not None


def _wordings(target: ImportTarget, subject: str, predicate: str, value: str) -> list[str]:
    """One literal may stand for several facts, such as 5 EUR and 5 USD."""
    query = "SELECT text FROM wording WHERE subject = ? AND predicate = ? AND value = ? ORDER BY 1"
    return [
        storable(text) for (text,) in target.scratch.execute(query, (subject, predicate, value))
    ]


def _keep_schema(text: str, target: ImportTarget) -> None:
    try:
        schema = schema_in(dict(json.loads(text)), target.source)
    except (ValueError, TypeError, RecursionError, InputError):
        target.notes.append(
            f"The schema in {target.source.name} cannot be read, so the run has none: "
            "give it one with lmkb conform."
        )
    else:
        target.run.meta = replace(target.run.meta, schema=schema.as_tables())


def _add_note(target: ImportTarget, name: str, predicate: str, value: str) -> bool:
    """Store a statement that a run keeps beside its facts, if this is one."""
    if predicate == terms.ALIAS:
        target.add_alias(name, value)
    elif predicate == terms.SUBCLASS_OF:
        target.add_subclass(name, value)
    elif predicate == terms.SAME_AS and (item := terms.wikidata_item(value)):
        target.add_link(name, item)
    else:
        return False
    return True


def _read_foreign(
    statements: Iterable[_Statement], names: "_IriNames", target: ImportTarget
) -> None:
    """IRIs are entities, but for classes. Labels become names, and further labels aliases."""
    class_predicate = target.settings.class_predicate or "instanceOf"
    for subject, predicate, value, language in statements:
        name = names.of(subject)
        is_text = language is not None
        text = canonical(value) if is_text else names.of(value)
        if predicate in _LABELS and is_text:
            if text != name:
                target.add_alias(name, text)
        elif not _add_note(target, name, predicate, value if predicate == terms.SAME_AS else text):
            typing = predicate == terms.TYPE
            relation = class_predicate if typing else names.bare(predicate)
            target.add_fact(Claim(name, relation, text))
            target.add_label(name, is_entity=True)
            target.add_label(text, is_entity=not (is_text or typing))


class _IriNames:
    """A distinct name for each IRI: its best label, or else its last part."""

    def __init__(self, target: ImportTarget) -> None:
        self._target, self._language = target, target.settings.language or "en"
        self.bare = lru_cache(50_000)(self._bare)
        # Of several namesakes, the one that the file says most about keeps the bare name.
        for (iri,) in target.scratch.execute(
            """SELECT subject FROM (SELECT DISTINCT subject, predicate, value FROM statement)
               GROUP BY subject ORDER BY max(predicate NOT IN (:label, :preferred)) DESC,
                   max(predicate IN (:label, :preferred)) DESC, count(*) DESC, subject""",
            {"label": _LABELS[0], "preferred": _LABELS[1]},
        ):
            self.of(iri)

    def of(self, iri: str) -> str:
        """The name of a subject or object."""
        return self._target.distinct(self.bare(iri), iri)

    def _bare(self, iri: str) -> str:
        rows = self._target.scratch.execute(
            """SELECT language, predicate, value FROM statement
               WHERE subject = ? AND predicate IN (?, ?) AND language IS NOT NULL""",
            (iri, *_LABELS),
        )
        if labels := [
            (self._rank(language), predicate == terms.LABEL, language, text)
            for language, predicate, value in rows
            if (text := canonical(value))
        ]:
            return min(labels)[-1]
        if iri.startswith(_RELEASED):
            return storable(terms.decoded(iri.removeprefix(_RELEASED)))
        return iri if iri.startswith("_:") else terms.local_name(iri)

    def _rank(self, tag: str) -> int:
        language = tag.partition("-")[0]
        if language == self._language.partition("-")[0]:
            return 0
        return 1 if language in ("", "mul") else 2

"""A fact as RDF. In a conformed run its value has a datatype, and its predicate a declaration."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from lmkb.core.records import Fact
from lmkb.formats.rdf import datatypes
from lmkb.formats.rdf import vocabulary as terms
from lmkb.formats.rdf.terms import RdfLiteral, Statement
from lmkb.formats.rdf.vocabulary import RDF, RDFS, XSD, Vocabulary
from lmkb.schemas.schema import Predicate, schema_of
from lmkb.schemas.stored import StoredValues
from lmkb.store.run import Run

_DATATYPES = {int: f"{XSD}integer", float: f"{XSD}double"}
_ANY_LITERAL, _ANYTHING = f"{RDFS}Literal", f"{RDFS}Resource"


class FactWriter:
    """Turns the facts of one run into statements."""

    def __init__(self, run: Run, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._iri = vocabulary, vocabulary.iri
        self._schema, self._values = schema_of(run), StoredValues(run)
        self._predicates = self._schema.predicates if self._schema else {}
        self._class_predicate = run.class_predicate
        self._written = defaultdict[str, set[str]](set)
        """The datatypes that each of the schema's predicates has had."""

    def about_one_subject(self, facts: Iterable[Fact]) -> Iterator[Statement]:
        """The facts of a subject, and then what their typed literals leave out."""
        typed: dict[Statement, list[Fact]] = {}
        for fact in facts:
            yield (statement := self._statement(fact))
            if fact.predicate == self._class_predicate:
                yield statement[0], terms.TYPE, self._iri("class", fact.object)
            if self._values.of(fact):
                typed.setdefault(statement, []).append(fact)
        for (_, _, literal), alike in typed.items():
            is_whole = isinstance(literal, RdfLiteral) and literal.value == alike[0].object
            # One literal may stand for several facts, such as 5 and 5 EUR.
            if len(alike) > 1 or not is_whole:
                for fact in alike:
                    yield from self._wording(fact)

    def reified(self, fact: Fact, about: Mapping[str, object]) -> Iterator[Statement]:
        """A fact as an `rdf:Statement`, which can carry what is known about it."""
        this = self._iri("fact", str(fact.id))
        yield this, terms.TYPE, f"{RDF}Statement"
        for role, term in zip(
            ("subject", "predicate", "object"), self._statement(fact), strict=True
        ):
            yield this, RDF + role, term
        for name, value in about.items():
            if value is not None:
                predicate = self._iri("term", name.replace("_", " "))
                yield this, predicate, RdfLiteral(str(value), _DATATYPES.get(type(value)))

    def schema(self) -> Iterator[Statement]:
        """The run's schema, if it has one. Its ranges hold for the facts written so far."""
        if not self._schema:
            return
        for name, each in self._schema.classes.items():
            yield self._iri("class", name), terms.TYPE, f"{RDFS}Class"
            if each.description:
                yield self._iri("class", name), terms.COMMENT, RdfLiteral(each.description)
        for predicate in self._predicates.values():
            yield from self._declaration(predicate)
        tables = json.dumps(self._schema.as_tables(), ensure_ascii=False)
        yield self._vocabulary.base, self._iri("term", "schema"), RdfLiteral(tables)

    def _declaration(self, predicate: Predicate) -> Iterator[Statement]:
        """`one` is no owl:FunctionalProperty, from which a reasoner would equate rival values."""
        this = self._iri("predicate", predicate.name)
        yield this, terms.TYPE, f"{RDF}Property"
        if predicate.description:
            yield this, terms.COMMENT, RdfLiteral(predicate.description)
        if predicate.of:
            yield this, terms.DOMAIN, self._iri("class", predicate.of)
        yield this, terms.RANGE, self._range(predicate)

    def _range(self, predicate: Predicate) -> str:
        if predicate.object_class:
            return self._iri("class", predicate.object_class)
        first, *others = kinds = self._written[predicate.name] or {datatypes.USUAL[predicate.type]}
        if not others:
            return first
        return _ANYTHING if _ANYTHING in kinds else _ANY_LITERAL

    def _wording(self, fact: Fact) -> Iterator[Statement]:
        about = {"text": fact.object}
        if (value := self._values.of(fact)) and value.unit:
            about["unit"] = value.unit
        if value and value.hedge:
            about["qualifier"] = value.hedge
        return self.reified(fact, about)

    def _statement(self, fact: Fact) -> Statement:
        value = self._object(fact)
        if fact.predicate in self._predicates:
            kind = _ANYTHING if isinstance(value, str) else value.datatype
            self._written[fact.predicate].add(kind or datatypes.USUAL["text"])
        return self._iri("entity", fact.subject), self._iri("predicate", fact.predicate), value

    def _object(self, fact: Fact) -> str | RdfLiteral:
        if value := self._values.of(fact):
            return RdfLiteral(*datatypes.lexical_form(value, self._predicates[fact.predicate].type))
        return self._iri("entity", fact.object) if fact.is_entity else RdfLiteral(fact.object)

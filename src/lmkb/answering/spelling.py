"""How SPARQL spells a run's names, and the names behind its terms."""

import json

from lmkb.core.records import Fact
from lmkb.formats.rdf import Vocabulary
from lmkb.formats.rdf.facts import FactWriter
from lmkb.formats.rdf.terms import RdfLiteral
from lmkb.formats.rdf.vocabulary import NameKind
from lmkb.sparql.results import Term
from lmkb.store.run import Run


class Spelling:
    """Goes between the names of one run and the terms of a query."""

    def __init__(self, run: Run, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._writer = vocabulary, FactWriter(run, vocabulary)

    def of(self, kind: NameKind, name: str) -> str:
        """An entity, a predicate or a class, as a query has it."""
        return self._vocabulary.short(self._vocabulary.iri(kind, name))

    def of_object(self, fact: Fact) -> str:
        """A fact's object, as a query has it."""
        if isinstance(value := self.object_in_rdf(fact), str):
            return self._vocabulary.short(value)
        text = json.dumps(value.value, ensure_ascii=False)
        return f"{text}^^{self._vocabulary.short(value.datatype)}" if value.datatype else text

    def object_in_rdf(self, fact: Fact) -> str | RdfLiteral:
        """An IRI or a literal. Under a schema, that may be a number where the fact has words."""
        return next(self._writer.about_one_subject([fact]))[2]

    def name(self, term: Term) -> str:
        """What a person would call a term."""
        if term.type != "uri":
            return term.plain
        named = self._vocabulary.name_of(term.value)
        return named[1] if named else self._vocabulary.short(term.value)

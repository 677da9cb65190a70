"""The statements that a run makes, with those of one subject together where that is cheap."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lmkb.core.filters import FactFilter
from lmkb.core.records import Fact
from lmkb.formats.rdf import vocabulary as terms
from lmkb.formats.rdf.vocabulary import RDF, XSD, NameKind, Vocabulary
from lmkb.store import exporting, notes
from lmkb.store.run import Run

_DATATYPES = {int: f"{XSD}integer", float: f"{XSD}double"}


class RdfLiteral(NamedTuple):
    """A literal. An IRI is a plain string."""

    value: str
    datatype: str | None = None


Statement = tuple[str, str, str | RdfLiteral]


def statements(
    run: Run,
    vocabulary: Vocabulary,
    where: FactFilter | None = None,
    facts: Iterable[Fact] | None = None,
) -> Iterator[Statement]:
    """Each fact once under its own predicate, and all that describes the names around them."""
    iri, class_predicate = vocabulary.iri, run.class_predicate
    yield vocabulary.base, terms.CONFORMS_TO, terms.THIS_MAPPING
    if language := run.meta.language:
        yield vocabulary.base, terms.LANGUAGE, RdfLiteral(language)
    for fact in run.facts(where) if facts is None else facts:
        yield (statement := _plain(fact, vocabulary))
        if fact.predicate == class_predicate:
            yield statement[0], terms.TYPE, iri("class", fact.object)
    for node in exporting.nodes(run, where):
        if node.is_entity or node.is_subject:
            yield from _naming(run, vocabulary, "entity", node.name)
            if item := notes.link_of(run, node.name):
                yield iri("entity", node.name), terms.SAME_AS, terms.WIKIDATA + terms.encoded(item)
    for name in exporting.predicates(run, where):
        yield from _naming(run, vocabulary, "predicate", name)
    yield vocabulary.base, iri("term", "classPredicate"), iri("predicate", class_predicate)
    for name in exporting.classes(run, where):
        yield from _naming(run, vocabulary, "class", name)
    for name, parent in notes.all_subclasses(run):
        yield iri("class", name), terms.SUBCLASS_OF, iri("class", parent)


def reified(fact: Fact, about: Mapping[str, object], vocabulary: Vocabulary) -> Iterator[Statement]:
    """A fact as an `rdf:Statement`, which can carry what is known about it."""
    this = vocabulary.iri("fact", str(fact.id))
    yield this, terms.TYPE, f"{RDF}Statement"
    for role, term in zip(
        ("subject", "predicate", "object"), _plain(fact, vocabulary), strict=True
    ):
        yield this, RDF + role, term
    for name, value in about.items():
        if value is not None:
            predicate = vocabulary.iri("term", name.replace("_", " "))
            yield this, predicate, RdfLiteral(str(value), _DATATYPES.get(type(value)))


def _plain(fact: Fact, vocabulary: Vocabulary) -> Statement:
    iri = vocabulary.iri
    value = iri("entity", fact.object) if fact.is_entity else RdfLiteral(fact.object)
    return iri("entity", fact.subject), iri("predicate", fact.predicate), value


def _naming(run: Run, vocabulary: Vocabulary, kind: NameKind, name: str) -> Iterator[Statement]:
    this = vocabulary.iri(kind, name)
    yield this, terms.LABEL, RdfLiteral(name)
    for alias in notes.aliases_of(run, name, as_predicate=kind == "predicate"):
        yield this, terms.ALIAS, RdfLiteral(alias)

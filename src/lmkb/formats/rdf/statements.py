"""The statements that a run makes, with those of one subject together where that is cheap."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter

from lmkb.core.filters import FactFilter
from lmkb.core.records import Fact
from lmkb.formats.rdf import vocabulary as terms
from lmkb.formats.rdf.facts import FactWriter
from lmkb.formats.rdf.terms import RdfLiteral, Statement
from lmkb.formats.rdf.vocabulary import Vocabulary
from lmkb.store import exporting, notes
from lmkb.store.run import Run


def statements(
    run: Run,
    vocabulary: Vocabulary,
    where: FactFilter | None = None,
    facts: Iterable[Fact] | None = None,
) -> Iterator[Statement]:
    """Each fact once under its own predicate, and all that describes the names around them."""
    iri, class_predicate = vocabulary.iri, run.class_predicate
    aliases_of = partial(notes.aliases_of, run)
    yield vocabulary.base, terms.CONFORMS_TO, terms.THIS_MAPPING
    if language := run.meta.language:
        yield vocabulary.base, terms.LANGUAGE, RdfLiteral(language)
    writer = FactWriter(run, vocabulary)
    for _, own in groupby(run.facts(where) if facts is None else facts, attrgetter("subject")):
        yield from writer.about_one_subject(own)
    yield from writer.schema()
    for node in exporting.entity_nodes(run, where):
        this = iri("entity", node.name)
        yield from _naming(this, node.name, aliases_of(node.name) if node.has_aliases else ())
        if node.description:
            yield this, terms.DESCRIPTION, RdfLiteral(node.description)
        if node.item:
            yield this, terms.SAME_AS, terms.WIKIDATA + terms.encoded(node.item)
    for name in exporting.predicates(run, where):
        yield from _naming(iri("predicate", name), name, aliases_of(name, as_predicate=True))
    yield vocabulary.base, iri("term", "classPredicate"), iri("predicate", class_predicate)
    for name in exporting.classes(run, where):
        yield from _naming(iri("class", name), name, aliases_of(name))
    for name, parent in notes.all_subclasses(run):
        yield iri("class", name), terms.SUBCLASS_OF, iri("class", parent)


def _naming(this: str, name: str, aliases: Iterable[str]) -> Iterator[Statement]:
    yield this, terms.LABEL, RdfLiteral(name)
    for alias in aliases:
        yield this, terms.ALIAS, RdfLiteral(alias)

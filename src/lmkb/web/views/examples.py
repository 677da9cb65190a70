"""Example queries, written with the names of the run in hand so that each finds something."""

import re
from collections.abc import Iterator

from lmkb.formats.rdf import Vocabulary
from lmkb.store import browse
from lmkb.web.views.overview import starting_point
from lmkb.web.views.reader import RunReader

_FACTS_ONLY = "FILTER STRSTARTS(STR(?predicate), STR(p:))"


def examples(reader: RunReader, vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """Pairs of a title and a query."""
    run, short, iri = reader.run, vocabulary.short, vocabulary.iri
    name = starting_point(reader)
    if name is None or not run.count_facts(subject=name):
        anything = f"  ?subject ?predicate ?object\n  {_FACTS_ONLY}\n"
        yield "Some facts", f"SELECT * WHERE {{\n{anything}}}\nLIMIT 100"
        return
    entity = short(iri("entity", name))
    about = f"  {entity} ?predicate ?object\n  {_FACTS_ONLY}\n"
    yield f"Facts about {name}", f"SELECT ?predicate ?object WHERE {{\n{about}}}"
    if classes := reader.cached(browse.class_sizes):
        largest = classes[0].name
        yield (
            f"Members of {largest}",
            f"SELECT ?member WHERE {{\n  ?member a {short(iri('class', largest))}\n}}\nLIMIT 100",
        )
        membership = "?member a ?class"
        if run.meta.schema:  # Its declarations and typed values have classes of RDF's own.
            membership += "\n  FILTER STRSTARTS(STR(?class), STR(c:))"
        yield "The largest classes", _ranking("class", membership, "members")
    for common, _ in reader.cached(browse.predicate_sizes)[:2]:
        if common != run.class_predicate:
            pattern = f"?subject {short(iri('predicate', common))} ?object"
            yield f"Common values of {common}", _ranking("object", pattern, "subjects")
            break
    facts = browse.facts_at(run, "subject", name, 200, 0)
    if any(fact.is_entity and run.count_facts(subject=fact.object) for fact in facts):
        yield (
            f"Two steps from {name}",
            "SELECT ?first ?between ?predicate ?end WHERE {\n"
            f"  {entity} ?first ?between .\n  ?between ?predicate ?end\n  {_FACTS_ONLY}\n"
            "}\nLIMIT 100",
        )
    if word := re.search(r"\w{1,20}", name.lower()):
        yield (
            "Search the labels",
            "SELECT ?thing ?label WHERE {\n  ?thing rdfs:label ?label\n"
            f'  FILTER CONTAINS(LCASE(?label), "{word[0]}")\n}}\nLIMIT 100',
        )
    yield f"{name} as RDF", f"DESCRIBE {entity}"


def _ranking(variable: str, pattern: str, counted: str) -> str:
    return (
        f"SELECT ?{variable} (COUNT(*) AS ?{counted}) WHERE {{\n  {pattern}\n}}\n"
        f"GROUP BY ?{variable}\nORDER BY DESC(?{counted})\nLIMIT 20"
    )

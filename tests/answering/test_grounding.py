"""Which facts a query's answer is traced to, and which answers are refused."""

from pathlib import Path

import pytest

import lmkb
from lmkb.answering.grounding import FromMemory, NothingFound, find
from lmkb.answering.patterns import Untraceable
from tests.support.answers import tracer_of

NUMBER, YEAR = "<urn:lmkb:number>", "<urn:lmkb:year>"
BIRCH = "e:Birch_%26_Co%2E"


def cited(finding):
    return sorted(f"{fact.subject[:5]}>{fact.object}" for fact in finding.facts)


@pytest.mark.parametrize(
    ("query", "answer", "facts"),
    [
        (
            "SELECT ?x { e:Alder_AG p:founded ?x }",
            "1 May 1851; 1847",
            "Alder>1 May 1851|Alder>1847",
        ),
        (
            "PREFIX my: <urn:x:> # a { comment\n"
            "select ?l where { ?c p:headquarters e:Ulm; a c:company;"
            " rdfs:label ?l; . ?c p:founded '1847', \"1 May 1851\". }",
            "Alder AG",
            "Alder>1 May 1851|Alder>1847|Alder>Ulm|Alder>company",
        ),
        (
            "SELECT ?k { e:Cedar p:headquarters ?h.?h p:country ?k }",
            "France",
            "Cedar>Lyon|Lyon>France",
        ),
        (
            f"SELECT ?c ?e {{ ?c p:employees ?e }} ORDER BY DESC({NUMBER}(?e)) LIMIT 1",
            "Alder AG | about 1.2 million",
            "Alder>about 1.2 million",
        ),
        (
            f"SELECT ?c {{ ?c p:founded ?f FILTER({YEAR}(?f)>1850&&{YEAR}(?f)<1900) }}",
            "Alder AG",
            "Alder>1 May 1851",
        ),
        (
            f"SELECT (SUM({NUMBER}(?e)) AS ?n) {{ ?c p:employees ?e }}",
            "1290000",
            "Alder>about 1.2 million|Birch>90,000 (2022)",
        ),
        ("SELECT (COUNT(*) AS ?n) { ?c a c:bank } LIMIT 1", "1", "Cedar>bank"),
        (
            "SELECT ?k (COUNT(?c) AS ?n) { ?c a ?k } GROUP BY ?k HAVING (COUNT(?c) >= 2)",
            "company | 2",
            "Alder>company|Birch>company",
        ),
        (
            "SELECT ?c ?h { ?c a c:company OPTIONAL { ?c p:headquarters ?h } } ORDER BY ?c",
            "Alder AG | Ulm\nBirch & Co. | -",
            "Alder>Ulm|Alder>company|Birch>company",
        ),
        (
            "SELECT ?x { { ?x p:birthPlace e:Lyon } UNION { ?x p:headquarters e:Lyon } }",
            "Cedar; Ida Roth",
            "Cedar>Lyon|Ida R>Lyon",
        ),
        (f"SELECT ?x {{ {BIRCH} p:parent|^(p:subsidiary) ?x }}", "Alder AG", "Alder>Birch & Co."),
        (
            "SELECT ?x { e:Alder_AG p:subsidiary+ ?x . ?x a/rdfs:subClassOf* c:bank }",
            "Cedar",
            "Alder>Birch & Co.|Birch>Cedar|Cedar>bank",
        ),
        (
            "SELECT ?c { ?c a c:company FILTER NOT EXISTS { ?c p:motto ?m } "
            "MINUS { ?c a c:bank } FILTER EXISTS { ?c p:subsidiary ?s } }",
            "Alder AG",
            "Alder>Birch & Co.|Alder>company",
        ),
        (
            f"SELECT ?s {{ {{ SELECT ?c {{ ?c p:employees ?e }} ORDER BY {NUMBER}(?e) LIMIT 1 }} "
            "?c p:subsidiary ?s }",
            "Cedar",
            "Birch>90,000 (2022)|Birch>Cedar",
        ),
        ("SELECT ?k { ?c a ?k } VALUES ?c { e:Alder_AG } # all", "company", "Alder>company"),
        ("SELECT ?p { e:Cedar ?p e:Lyon }", "headquarters", "Cedar>Lyon"),
        ('ASK { e:Ulm p:country "Germany" }', "Yes", "Ulm>Germany"),
    ],
)
def test_an_answer_cites_the_facts_that_gave_it(tracer, query, answer, facts):
    finding = find(tracer, query, "?")
    assert (finding.text, cited(finding)) == (answer, facts.split("|"))


@pytest.mark.parametrize(
    ("query", "error"),
    [
        ('SELECT ?x { VALUES ?x { "Paris" } }', NothingFound),
        ("SELECT ?x { e:Lyon rdfs:label ?x }", NothingFound),
        ("SELECT (COUNT(?x) AS ?n) { e:Cedar p:subsidiary ?x }", NothingFound),
        ("SELECT ?x { e:Cedar a ?k OPTIONAL { e:Cedar p:founded ?x } }", NothingFound),
        ("ASK { e:Cedar p:headquarters e:Ulm }", NothingFound),
        ("ASK { FILTER NOT EXISTS { e:Cedar p:founded ?x } }", NothingFound),
        ('SELECT ?x { e:Cedar a ?k BIND("Paris" AS ?x) }', FromMemory),
        ("SELECT ?k (1863 AS ?year) { e:Cedar a ?k }", FromMemory),
        ("SELECT (1800 + 63 AS ?year) { e:Cedar a ?k }", FromMemory),
        ('SELECT (CONCAT("Par", "is") AS ?x) { e:Cedar a ?k }', FromMemory),
        ("SELECT (COALESCE(?f, 1863) AS ?x) { e:Cedar a ?k OPTIONAL { ?k p:n ?f } }", FromMemory),
        ('SELECT ?c ?boss { ?c a c:bank } VALUES ?boss { "Jo Bloggs" }', FromMemory),
        ("SELECT ?c { ?c a ?k FILTER(?c IN (e:Cedar, e:Alder_AG)) }", FromMemory),
        ("SELECT ?k { e:Cedar p:headquarters/p:country ?k }", Untraceable),
        ("SELECT ?k { e:Cedar p:headquarters [ p:country ?k ] }", Untraceable),
        ("DESCRIBE e:Cedar", Untraceable),
        ("CONSTRUCT { ?s ?p ?o } { { SELECT * { ?s ?p ?o } } }", Untraceable),
        ("SELECT ?x " + "{" * 60 + "?x a c:bank" + "}" * 60, Untraceable),
    ],
)
def test_what_no_fact_bears_out_is_no_answer(tracer, query, error):
    with pytest.raises(error):
        find(tracer, query, "Who makes cars?")


def test_a_name_from_the_question_may_be_the_answer(tracer):
    query = "SELECT ?c { VALUES ?c { e:Cedar e:Alder_AG } ?c a c:bank }"
    assert find(tracer, query, "Is Cedar or Alder a bank?").text == "Cedar"


def test_typed_values_are_traced_and_keep_their_words(firms):
    schema = "[predicates]\nemployees = {type = 'integer'}\nfounded = {type = 'year', one = false}"
    Path("schema.toml").write_text(schema)
    lmkb.conform(firms, "typed.db", schema="schema.toml")
    with tracer_of("typed.db", max_rows=2) as tracer:
        finding = find(tracer, "SELECT ?e { ?c p:employees ?e FILTER(?e > 100000) }", "?")
        assert [fact.object for fact in finding.facts] == [finding.text]
        assert not finding.truncated
        counted = find(tracer, "SELECT (COUNT(*) AS ?n) { ?c p:founded ?f }", "?")
        assert (counted.text, counted.truncated) == ("3", True)

"""What is said of a query that does not parse, or that does not do what it seems to."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lmkb.formats.rdf import Vocabulary
from lmkb.sparql.engine import open_engine
from lmkb.sparql.hints import hints_on
from lmkb.sparql.results import BadQuery
from lmkb.sparql.settings import QuerySettings
from lmkb.sparql.tokens import limit_of
from lmkb.sparql.validation import check_query
from tests.support.cli import cli
from tests.support.runs import small_run

PREFIXES = Vocabulary().prefixes


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("‹SELEC› ?x { ?x ?y ?z }", "Did you mean SELECT?"),
        ("‹who› is Marie Curie?", "Begin with SELECT"),
        ("SELECT ‹{› ?x ?y ?z }", "names no variable"),
        ("SELECT ?x‹,› ?y { ?x ?y ?z }", "no commas"),
        ("SELECT ‹COUNT›(?x) { ?x ?y ?z }", "AS ?n"),
        ("‹SELECT› ?x { ?s ?p ?o } GROUP BY ?s", "unbound"),
        ("ASK WHERE ‹?x› ?y ?z", "needs braces"),
        ("ASK ‹{› ?x ?y ?z", "never closed"),
        ("ASK { ?x ?y ?z }‹}›", "closes nothing"),
        ("ASK { FILTER‹(›?x > 3 }", "never closed"),
        ("ASK { ?x ?y ‹}›", "ends too soon"),
        ("ASK {\n ?x p:a -5, 'a'@en, '''b\nc'''^^xsd:string # }\n ‹?y› p:b ?z }", "a dot"),
        ('ASK { ?x ?y ‹"Ur }›', "never closed"),
        ("ASK { ?x ?y ‹“›Ur” }", "curly"),
        ("PREFIX a: <urn:a> ASK { a:x ‹b:y› ?z }", "b: is not declared"),
        ("ASK { ?x ‹https:›//example.org/a ?z }", "angle brackets"),
        ("ASK { ?x ‹<a>› ?z }", "not a whole IRI"),
        ("ASK { e:Marie ‹Curie› ?y ?z }", "e:Marie_Curie"),
        ("ASK { ‹e:Ur_(›city) ?y ?z }", "rdfs:label"),
        ("ASK { ‹e:O'›Brien ?y ?z }", "rdfs:label"),
        ("ASK { ?x ‹birthPlace› ?z }", "p:birthPlace"),
        ("ASK { FILTER (?x ‹==› 3) }", "Write =."),
        ("ASK { FILTER ‹?x› > 3 }", "round brackets"),
        ("ASK { ?x ?y ?z ‹LIMIT› 3 }", "inside the braces"),
        ("ASK { ?x ?y ?z } ‹FILTER› (?x)", "outside the braces"),
        ("SELECT * {} LIMIT 3 ‹ORDER› BY ?x", "out of order"),
        ("SELECT * {} LIMIT ‹ten›", "whole number"),
        ("SELECT * {} ORDER ‹?x›", "ORDER BY"),
        ("SELECT * {} ORDER BY ?x DESC‹›", "DESC(?x)"),
        ("SELECT ?service { ?service ?y ?z }‹;›", "not expected"),
    ],
)
def test_a_mistake_has_its_place_and_its_cause(marked, cause):
    with pytest.raises(BadQuery) as raised:
        check_query(query := marked.replace("‹", "").replace("›", ""), PREFIXES)
    place, lines = raised.value.place, query.split("\n")
    line, start, end = lines[place.line - 1], place.column - 1, place.column - 1 + place.length
    lines[place.line - 1] = f"{line[:start]}‹{line[start:end]}›{line[end:]}"
    assert "\n".join(lines) == marked
    assert cause in str(raised.value)


@given(st.lists(st.sampled_from([*"{}()[].,;'\"<>#\\\n\r 5-", "ASK", "e:a", "?x", "'''", "^^"])))
def test_any_bad_query_gets_one_line(pieces):
    with pytest.raises(BadQuery) as raised:
        check_query("".join(pieces) + "\n!", PREFIXES)
    assert len(str(raised.value).splitlines()) == 1


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    facts = [("staff", "98,000"), ("founded", "1863"), ("seat", "Leverkusen"), ("on", "1 May 1863")]
    run = small_run(tmp_path_factory.mktemp("hints") / "run.db", {"Bayer": facts})
    with open_engine(run, QuerySettings()) as opened:
        yield opened


@pytest.mark.parametrize(
    ("query", "remedy"),
    [
        ("SELECT * { ?x p:staff ?n FILTER (?n > 1e3) }", "<urn:lmkb:number>(?n)"),
        ("ASK { ?x p:seat ?s ; p:founded ?n FILTER (-5 <= ?n) }", "<urn:lmkb:number>(?n)"),
        ("SELECT * { ?x ?p ?o FILTER (?o IN (1, 2)) }", "Values of ?o"),
        ("SELECT (SUM(?n) AS ?all) { ?x p:staff ?n }", "p:staff"),
        ("SELECT ?x { ?x p:staff ?n } ORDER BY DESC(?n)", "sort"),
        ("SELECT * { ?x p:on ?d FILTER (YEAR(?d) < 1900) }", "<urn:lmkb:year>(?d)"),
        ("SELECT * { ?x p:on ?d FILTER (?d < '1900-01-01'^^xsd:date) }", "<urn:lmkb:year>(?d)"),
        ("PREFIX q: <https://example.org/kb/predicate/> ASK { ?x q:founded 1863 }", '"1863"'),
        ("SELECT * { ?x p:seat ?s } ORDER BY ?s", None),
        ("SELECT * { ?x p:staff ?n FILTER (?n = '98,000' && STRLEN(?n) > 2) } # ?n > 5", None),
        ("SELECT * { ?x p:absent ?n FILTER (?n > 5) }", None),
        ("SELECT ?x ?y ?n { VALUES (?x ?y ?n) { (e:a p:staff 5) } FILTER (?n > 1) }", None),
        ("SELECT ?p (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?p HAVING (?n > 1) ORDER BY ?n", None),
    ],
)
def test_text_that_is_used_as_a_number_gets_a_hint(engine, query, remedy):
    engine.query(query)
    assert [remedy in hint for hint in hints_on(engine, query)] == ([True] if remedy else [])


def test_the_command_gives_the_hint_too(run):
    result = cli("query", run, "ASK { ?x p:birthDate ?born FILTER (?born < 1900) }")
    assert (result.out, "lmkb conform" in result.err) == ("false\n", True)


def test_only_the_limit_of_the_whole_query_counts():
    inner = "SELECT * { { SELECT * { ?s ?p 'LIMIT 1' } LIMIT 2 } } # LIMIT 3\n"
    assert limit_of(inner) is None
    assert limit_of(f"{inner} limit 4 OFFSET 5").text == "4"

"""Noticing a valid query that silently leaves out or misorders what its writer meant."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lmkb.core.wording import listed
from lmkb.sparql.engine import QueryEngine
from lmkb.sparql.results import XSD, BadQuery, QueryFailed
from lmkb.sparql.tokens import Token, in_threes, tokens_of
from lmkb.text import is_value, read_dates

_MOST_CHECKS = 5
_LONGEST_EXAMPLE = 60
_NAMING = ("variable", "name", "iri")
_VARIABLE, _OPERATOR = r"([?$]\w+)", r"(?:[<>!]?=|[-<>+*/])"
_COMPUTED = re.compile(
    rf"{_VARIABLE} (?:{_OPERATOR}|IN \() (?:(?:[-+.] )?number|string \^\^ datatype)"
    rf"|(?:number|datatype) {_OPERATOR} {_VARIABLE}"
    rf"|\b(?:SUM|AVG|ABS|ROUND|CEIL|FLOOR|YEAR|MONTH|DAY) \( (?:DISTINCT )?{_VARIABLE}"
)
_ORDERED = re.compile(rf"\b(?:ORDER BY|(?:ASC|DESC|MIN|MAX) \() {_VARIABLE}")
_DATE_LITERAL = re.compile(r"\^\^\s*(xsd:date|<[^>]*#date>)")
_WITH_COARSE_DATES = """
    SELECT ?predicate {
        VALUES ?range { rdfs:Literal xsd:gYear xsd:gYearMonth }
        ?predicate rdfs:range ?range
        FILTER EXISTS {
            ?subject ?predicate ?value FILTER (DATATYPE(?value) IN (xsd:gYear, xsd:gYearMonth))
        }
    } ORDER BY ?predicate"""


def hints_on(engine: QueryEngine, query: str) -> list[str]:
    """Sentences about a query that was answered, each with a remedy."""
    hints: list[str] = []
    # A check that runs past a limit must not cost the answer.
    with suppress(BadQuery, QueryFailed):
        hints += _coarse_dates(engine, query)
        hints += _text_as_numbers(engine, tokens_of(query))
    return hints


def _coarse_dates(engine: QueryEngine, query: str) -> Iterator[str]:
    if not _DATE_LITERAL.search(query):
        return
    iris = (term.value for (term,) in engine.query(_WITH_COARSE_DATES).rows if term)
    spellings = {engine.vocabulary.short(iri): f"<{iri}>" for iri in iris}
    coarse = [
        short
        for short, full in spellings.items()
        if full in query or re.search(rf"{re.escape(short)}(?!\w)", query)
    ]
    if coarse:
        yield (
            f"Some dates of {listed(coarse)} are only a year or a month, and pass no comparison "
            "with an xsd:date: compare their YEAR() to include them."
        )


def _text_as_numbers(engine: QueryEngine, tokens: list[Token]) -> Iterator[str]:
    computed, ordered = _variables(_COMPUTED, tokens), _variables(_ORDERED, tokens)
    objects = {
        (predicate.text, value.text): value.kind
        for predicate, value in _objects(tokens)
        if value.kind == "number" or value.text in computed or value.text in ordered
    }
    for (predicate, value), kind in list(objects.items())[:_MOST_CHECKS]:
        texts = _some_texts(engine, tokens, predicate)
        values = [text for text in texts if is_value(text)]
        if not texts or (value in ordered - computed and 2 * len(values) <= len(texts)):
            continue  # Names are rightly sorted as text.
        example = (values or texts)[0][:_LONGEST_EXAMPLE]
        owner = value if predicate[0] in "?$" and kind == "variable" else predicate
        cause = f"Values of {owner} are text, such as “{example}”"
        function = "year" if read_dates(example) and not example.isdecimal() else "number"
        if kind == "number":
            yield f'{cause}, and so equal no number: write "{value}" in quotation marks.'
        else:
            yield (
                f"{cause}, which does not compare, add up or sort as a number: write "
                f"<urn:lmkb:{function}>({value}), or give the run types with lmkb conform."
            )


def _objects(tokens: list[Token]) -> Iterator[tuple[Token, Token]]:
    """Pairs of a predicate and its object, where the patterns have both side by side."""
    brackets: list[str] = []
    is_data = False
    for before, token, after in in_threes(tokens):
        if token.key in ("{", "(", "SELECT"):
            brackets.append(token.key)
        if token.key == "{" and brackets[-2:-1] == ["SELECT"]:
            del brackets[-2]
        elif token.key in ("}", ")") and brackets:
            brackets.pop()
        is_data = token.key == "VALUES" or (is_data and token.key != "}")
        follows_subject = before.kind in _NAMING or before.key in (";", "[", "/")
        is_predicate = follows_subject and token.kind in _NAMING
        if is_predicate and brackets[-1:] == ["{"] and not is_data:
            yield token, after


def _shape(token: Token) -> str:
    """A token as `_COMPUTED` and `_ORDERED` see it."""
    if token.text.startswith("xsd:") and token.text != "xsd:string":
        return "datatype"
    return token.text if token.kind == "variable" else token.key or token.kind


def _variables(use: re.Pattern[str], tokens: list[Token]) -> set[str]:
    shapes = " ".join(map(_shape, tokens))
    return {found[found.lastindex or 0] for found in use.finditer(shapes)}


def _some_texts(engine: QueryEngine, tokens: list[Token], predicate: str) -> list[str]:
    """A few of a predicate's values that are plain text. A variable stands for any fact's."""
    prologue = " ".join(
        f"PREFIX {name.text} {iri.text}"
        for keyword, name, iri in in_threes(tokens)
        if keyword.key == "PREFIX"
    )
    facts_only = f'STRSTARTS(STR(?p), "{engine.vocabulary.prefixes["p"]}")'
    pattern = f"?p ?text FILTER {facts_only}" if predicate[0] in "?$" else f"{predicate} ?text"
    query = f"""{prologue} SELECT ?text {{
        {{ SELECT ?text {{ ?s {pattern} }} LIMIT 200 }}
        FILTER (DATATYPE(?text) = <{XSD}string>) }}"""
    return [term.value for (term,) in engine.query(query).rows if term]

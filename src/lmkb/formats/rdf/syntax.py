"""Statements as the lines of N-Triples, Turtle or JSON-LD."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from lmkb.core.iterables import batched
from lmkb.formats.rdf.terms import RdfLiteral, Statement
from lmkb.formats.rdf.vocabulary import TYPE, Vocabulary

# Beside what the grammars demand, whatever some parser takes for the end of a line.
_SPECIAL = re.compile('["\\\\\x00-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_STATEMENTS_IN_A_BLOCK = 10_000


def as_ntriples(given: Iterable[Statement], vocabulary: Vocabulary) -> Iterator[str]:
    """A line for each statement."""
    for subject, predicate, value in given:
        yield f"<{subject}> <{predicate}> {_term(value, '<{}>'.format)} .\n"


def as_turtle(given: Iterable[Statement], vocabulary: Vocabulary) -> Iterator[str]:
    """The prefixes, and then a block for each subject."""
    short = vocabulary.short
    for prefix, namespace in vocabulary.prefixes.items():
        yield f"@prefix {prefix}: <{namespace}> .\n"
    for subject, block in _blocks(given):
        properties = " ;\n    ".join(
            ("a " if predicate == TYPE else f"{short(predicate)} ")
            + ",\n        ".join(_term(value, short) for value in values)
            for predicate, values in block.items()
        )
        yield f"\n{short(subject)} {properties} .\n"


def as_jsonld(given: Iterable[Statement], vocabulary: Vocabulary) -> Iterator[str]:
    """The context, and then a node on a line for each subject."""

    def short(iri: str) -> str:
        return vocabulary.short(iri).strip("<>")

    def plain(value: str | RdfLiteral) -> object:
        if isinstance(value, str):
            return {"@id": short(value)}
        if value.datatype:
            return {"@value": value.value, "@type": short(value.datatype)}
        return value.value

    yield f'{{"@context": {json.dumps(vocabulary.prefixes, indent=2)},\n"@graph": ['
    for number, (subject, block) in enumerate(_blocks(given)):
        node: dict[str, object] = {"@id": short(subject)}
        if types := block.pop(TYPE, None):
            node["@type"] = [short(str(each)) for each in types]
        for predicate, values in block.items():
            node[short(predicate)] = [*map(plain, values)] if values[1:] else plain(values[0])
        yield (",\n" if number else "\n") + json.dumps(node, ensure_ascii=False)
    yield "\n]}\n"


def _blocks(given: Iterable[Statement]) -> Iterator[tuple[str, dict[str, list[str | RdfLiteral]]]]:
    """Neighbouring statements about one subject, by predicate."""
    for subject, group in groupby(given, itemgetter(0)):
        for part in batched(group, _STATEMENTS_IN_A_BLOCK):
            block: dict[str, list[str | RdfLiteral]] = {}
            for _, predicate, value in part:
                block.setdefault(predicate, []).append(value)
            yield subject, block


def _term(term: str | RdfLiteral, spell: Callable[[str], str]) -> str:
    if isinstance(term, str):
        return spell(term)
    text = _SPECIAL.sub(lambda x: _ESCAPES.get(x[0]) or f"\\u{ord(x[0]):04X}", term.value)
    return f'"{text}"^^{spell(term.datatype)}' if term.datatype else f'"{text}"'

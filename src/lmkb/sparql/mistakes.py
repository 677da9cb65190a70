"""The likely cause of a syntax error, from the token at which the parser gave up."""

import difflib
from collections.abc import Collection
from typing import NamedTuple

from lmkb.sparql.tokens import Token, in_threes

_AGGREGATES = ("COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT")
_MODIFIERS = ("GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET")
_KEYWORDS = (
    *_AGGREGATES,
    *_MODIFIERS,
    *"""SELECT ASK CONSTRUCT DESCRIBE PREFIX BASE DISTINCT REDUCED FROM NAMED WHERE OPTIONAL UNION
    MINUS GRAPH FILTER BIND VALUES UNDEF AS BY ASC DESC NOT IN EXISTS SEPARATOR TRUE FALSE STR LANG
    LANGMATCHES DATATYPE BOUND IRI URI BNODE RAND ABS CEIL FLOOR ROUND CONCAT STRLEN UCASE LCASE
    ENCODE_FOR_URI CONTAINS STRSTARTS STRENDS STRBEFORE STRAFTER YEAR MONTH DAY HOURS MINUTES
    SECONDS TIMEZONE TZ NOW UUID STRUUID MD5 SHA1 SHA256 SHA384 SHA512 COALESCE IF STRLANG STRDT
    SAMETERM ISIRI ISURI ISBLANK ISLITERAL ISNUMERIC REGEX SUBSTR REPLACE SERVICE A""".split(),  # noqa: SIM905
)
_FROM_ELSEWHERE = {"==": "=", "AND": "&&", "OR": "||", "LIKE": "CONTAINS(?x, 'text')"}
_OPENERS = {"}": "{", ")": "(", "]": "["}
_TERMS = ("variable", "name", "iri", "string", "number")
_LONGEST_QUOTE = 40
_ALIKE = 0.8


class Mistake(NamedTuple):
    """A part of a query, with what is probably wrong with it and what to do."""

    token: Token
    advice: str


def mistake_at(tokens: list[Token], at: int, prefixes: Collection[str]) -> Mistake:
    """Explain why the token with this index cannot follow. One past the last is the query's end."""
    before = tokens[at - 1] if at else Token("", "", 0)
    token = tokens[at] if at < len(tokens) else Token("end", "", before.end)
    still_open = _still_open(tokens[:at])
    if mistake := _sign_in_a_name(tokens, at) or _bracket(token, still_open):
        return mistake
    declared = {
        *prefixes,
        *(x.text[:-1] for last, x, _ in in_threes(tokens) if last.key == "PREFIX"),
    }
    within = still_open[-1].key if still_open else ""
    advice = (
        _spelling(before, token, declared)
        or _after_a_keyword(before, token)
        or _out_of_place(tokens[:at], token, within)
        or _stray_word(before, token)
        or (within == "{" and _pattern(before, token))
        or f"{_quoted(token) or 'the end'} is not expected here. Check what comes before it."
    )
    return Mistake(token, advice)


def _quoted(token: Token) -> str:
    return token.text and f"“{token.text.splitlines()[0][:_LONGEST_QUOTE]}”"


def _still_open(tokens: list[Token]) -> list[Token]:
    brackets = []
    for token in tokens:
        if token.key in _OPENERS.values():
            brackets.append(token)
        elif token.key in _OPENERS and brackets:
            brackets.pop()
    return brackets


def _bracket(token: Token, still_open: list[Token]) -> Mistake | None:
    if token.key in _OPENERS and not still_open:
        return Mistake(token, f"this {token.key} closes nothing. Remove it.")
    closes_another = token.key in _OPENERS and still_open[-1].key != _OPENERS[token.key]
    if still_open and (closes_another or token.kind == "end"):
        return Mistake(still_open[-1], f"this {still_open[-1].key} is never closed. Close it.")
    return None


def _sign_in_a_name(tokens: list[Token], at: int) -> Mistake | None:
    """As in e:Ur_(city) and e:O'Brien, where the name ends sooner than was meant."""
    for name, sign in zip(tokens[max(at - 2, 0) : at], tokens[max(at - 1, 1) :], strict=False):
        if (
            name.text[:2] in ("e:", "p:", "c:")
            and name.end == sign.start
            and sign.text[0] in "('’&+"
        ):
            remedy = 'Find the name by its label, as in ?x rdfs:label "Ur (city)".'
            marked = Token("name", name.text + sign.text[0], name.start)
            return Mistake(marked, f"a name with a prefix cannot hold {sign.text[0]}. {remedy}")
    return None


def _spelling(before: Token, token: Token, declared: Collection[str]) -> str | None:
    prefix = token.text.partition(":")[0]
    if token.kind == "unclosed":
        return "this quotation mark is never closed. Close it."
    if token.key in tuple("“”„‘’«»"):
        return 'this quotation mark is curly. Use a straight one: ".'
    if token.key in _FROM_ELSEWHERE:
        return f"SPARQL has no {token.key}. Write {_FROM_ELSEWHERE[token.key]}."
    if token.kind == "name" and prefix in ("http", "https"):
        return "an IRI needs angle brackets. Write it as <https://…>."
    if token.kind == "name" and prefix not in (*declared, "_"):
        return (
            f"the prefix {prefix[:_LONGEST_QUOTE]}: is not declared. Declare it with PREFIX, "
            "or use e: for entities, p: for predicates and c: for classes."
        )
    if token.kind == "iri" and ":" not in token.text and before.key != "BASE":
        return f"{_quoted(token)} is not a whole IRI. Use a prefix, such as e: or p:."
    return None


def _after_a_keyword(before: Token, token: Token) -> str | None:
    match before.key:
        case "FILTER" | "HAVING" | "BIND" if token.kind != "word":
            return f"{before.key} needs round brackets. Put them around what follows it."
        case "WHERE" | "OPTIONAL" | "UNION" | "MINUS" | "EXISTS":
            return f"{before.key} needs braces. Put {{ and }} around the patterns that follow it."
        case "LIMIT" | "OFFSET":
            return f"{before.key} needs a whole number. Give one."
        case "ORDER" | "GROUP":
            return f"BY is missing. Write {before.key} BY."
        case "ASC" | "DESC":
            return f"{before.key} comes before its variable. Write {before.key}(?x)."
        case "SELECT" | "DISTINCT" if token.key in ("{", "WHERE"):
            return "SELECT names no variable. Name some, or write SELECT *."
    return None


def _out_of_place(earlier: list[Token], token: Token, within: str) -> str | None:
    clauses = (each.key for each in reversed(earlier) if each.key in ("SELECT", "{", "}"))
    if next(clauses, None) == "SELECT":
        if token.key == "," and within != "(":
            return "the variables of SELECT take no commas. Put spaces between them."
        if token.key in (*_AGGREGATES, ")", "AS"):
            return "a computed column needs brackets and a name. Write (COUNT(?x) AS ?n)."
    if token.key in _MODIFIERS and within:
        return f"{token.key} is inside the braces. Move it after the closing }}."
    if token.key in _MODIFIERS:
        return "the clauses are out of order. Write GROUP BY, HAVING, ORDER BY and then LIMIT."
    if token.key in ("FILTER", "OPTIONAL", "BIND") and not within:
        return f"{token.key} is outside the braces. Move it before the closing }}."
    return None


def _stray_word(before: Token, token: Token) -> str | None:
    if token.kind != "word" or token.key in _KEYWORDS:
        return None
    word = token.text[:_LONGEST_QUOTE]
    if near := difflib.get_close_matches(word.upper(), _KEYWORDS, n=1, cutoff=_ALIKE):
        return f"“{word}” is no keyword. Did you mean {near[0]}?"
    if not before.text:
        return "this is no query. Begin with SELECT, ASK, CONSTRUCT or DESCRIBE."
    if before.text.startswith(("e:", "c:")) and word[0].isupper():
        return f"a name cannot hold a space. Write {before.text[:_LONGEST_QUOTE]}_{word}."
    return (
        f"“{word}” is no keyword. Write ?{word} for a variable, e:{word} for an entity, "
        f'p:{word} for a predicate, or "{word}" for text.'
    )


def _pattern(before: Token, token: Token) -> str | None:
    if before.kind not in _TERMS and before.key != "A":
        return None
    if token.key in ("}", ".", ";", "FILTER", "OPTIONAL"):
        return "a pattern ends too soon. Give it a subject, a predicate and an object."
    if token.kind in _TERMS:
        return "a pattern has more than three parts. End the one before this with a dot."
    return None

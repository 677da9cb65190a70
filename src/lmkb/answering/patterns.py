"""The triple patterns and constants of a query that the engine has found valid.

The engine tells only a query's result. To say which facts gave it, its patterns must be known.
Terms stay as they were written, and the engine is left to work out what they stand for.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lmkb.core.errors import InputError

MAX_NESTING = 50

_NAME = r"(?:[\w:%-]|\\.|\.(?=\.*[\w:%\\-]))*"
_IRI = rf"<[A-Za-z][\w+.-]*:[^<>\s]*>|(?:[^\W\d][\w.-]*)?:{_NAME}"
_TEXT = "|".join(rf"{quote}(?:\\.|[^\\])*?{quote}" for quote in ('"""', "'''", '"', "'"))
_CONSTANT = re.compile(
    rf"(?:{_TEXT})(?:@[A-Za-z0-9-]+|\s*\^\^\s*(?:{_IRI}))?|{_IRI}"
    r"|[+-]?\d*\.?\d+(?:[eE][+-]?\d+)?|(?:true|false)\b",
    re.DOTALL,
)
_VARIABLE = re.compile(r"[?$]\w+")
_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_TOKEN = re.compile(rf"#[^\n]*|{_CONSTANT.pattern}|{_VARIABLE.pattern}|\w+|\S", re.DOTALL)


class Untraceable(InputError):
    """A query does not show which facts its result rests on."""


class Step(NamedTuple):
    """A predicate, as a query spells it, and the direction in which it is followed."""

    predicate: str
    forwards: bool = True


@dataclass(frozen=True)
class Pattern:
    """A triple pattern, whose predicate may be any of several."""

    subject: str
    steps: tuple[Step, ...]
    object: str
    repeats: bool
    """Its two ends may be several steps apart."""
    enclosed: bool
    """It stands in a subquery or an EXISTS, so some of its variables are not seen outside."""


@dataclass
class _Brackets:
    """A pair of brackets, with the tokens and other brackets in it."""

    opening: str
    start: int
    end: int = 0
    items: list["_Item"] = field(default_factory=list)


_Item = str | _Brackets


@dataclass(frozen=True)
class Query:
    """The parts of a SELECT or an ASK."""

    prologue: str
    where: str
    """With its braces, and any VALUES that end the query."""
    patterns: list[Pattern]
    """Those that the facts must match, and so none under MINUS or NOT EXISTS."""
    constants: list[str]
    supplied: list[str]
    """The constants that VALUES or an expression may pass into the result."""
    fixed: list[str]
    """The variables that an expression sets without looking at any fact."""
    is_ordered: bool


def read_query(text: str) -> Query:
    """Take a valid query apart."""
    items = _nested(text)
    forms = (each for each in _TOKEN.finditer(text) if each[0].upper() in _FORMS)
    if (form := next(forms))[0].upper() not in ("SELECT", "ASK"):
        raise Untraceable("The query is neither SELECT nor ASK: use one of those.")
    where = next(item for item in items if _opens(item, "{"))
    assert isinstance(where, _Brackets)
    return Query(
        prologue=text[: form.start()],
        where=f"{text[where.start : where.end]} {_final_values(text[where.end :])}\n",
        patterns=list(_patterns(where, enclosed=False)),
        constants=list(_constants(items)),
        supplied=list(_supplied(items)),
        fixed=list(_fixed(items)),
        is_ordered="ORDER" in map(_keyword, items),
    )


def _final_values(ending: str) -> str:
    found = (token for token in _TOKEN.finditer(ending) if token[0].upper() == "VALUES")
    return next((ending[token.start() :] for token in found), "")


def _nested(text: str) -> list[_Item]:
    still_open = [_Brackets("", 0)]
    for found in _TOKEN.finditer(text):
        if (token := found[0]) in ("(", "{"):
            still_open[-1].items.append(inner := _Brackets(token, found.start()))
            still_open.append(inner)
            if len(still_open) > MAX_NESTING:
                raise Untraceable(f"The query is nested over {MAX_NESTING} deep: simplify it.")
        elif token in (")", "}") and len(still_open) > 1:
            still_open.pop().end = found.end()
        elif not token.startswith("#"):
            still_open[-1].items.append(token)
    return still_open[0].items


def _keyword(item: _Item) -> str:
    return item.upper() if isinstance(item, str) else ""


def _opens(item: _Item, bracket: str) -> bool:
    return isinstance(item, _Brackets) and item.opening == bracket


def _skip_to(rest: deque[_Item], *brackets: str) -> _Brackets:
    """Drop all up to the next brackets of these kinds, and take those."""
    while not (isinstance(item := rest.popleft(), _Brackets) and item.opening in brackets):
        pass
    return item


def _take(rest: deque[_Item], *tokens: str) -> bool:
    """Drop the next item if it is one of these."""
    return bool(rest and rest[0] in tokens and rest.popleft())


def _patterns(group: _Brackets, *, enclosed: bool) -> Iterator[Pattern]:
    rest = deque(group.items)
    while rest:
        match _keyword(rest[0]):
            case "" if _opens(rest[0], "{"):
                yield from _patterns(_skip_to(rest, "{"), enclosed=enclosed)
            case "SELECT":
                yield from _patterns(_skip_to(rest, "{"), enclosed=True)
                return
            case "FILTER" if _keyword(rest[1]) == "EXISTS":
                yield from _patterns(_skip_to(rest, "{"), enclosed=True)
            case "FILTER" | "BIND":
                _skip_to(rest, "(", "{")
            case "MINUS" | "VALUES":
                _skip_to(rest, "{")
            case "." | "OPTIONAL" | "UNION":
                rest.popleft()
            case _:
                yield from _about_one_subject(rest, enclosed=enclosed)


def _about_one_subject(rest: deque[_Item], *, enclosed: bool) -> Iterator[Pattern]:
    subject = _term(rest)
    while True:
        steps, repeats = _path(rest)
        yield Pattern(subject, steps, _term(rest), repeats, enclosed)
        while _take(rest, ","):
            yield Pattern(subject, steps, _term(rest), repeats, enclosed)
        if not (_take(rest, ";") and rest and _begins_path(rest[0])):
            return


def _begins_path(item: _Item) -> bool:
    return item in ("a", "^", "!") or _opens(item, "(") or _is_term(item)


def _path(rest: deque[_Item]) -> tuple[tuple[Step, ...], bool]:
    """The alternatives of a property path, and whether any of them repeats."""
    steps: list[Step] = []
    repeats = False
    while not steps or _take(rest, "|"):
        forwards = not _take(rest, "^")
        if _opens(rest[0], "("):
            inner, inner_repeats = _path(deque(_skip_to(rest, "(").items))
        else:
            inner, inner_repeats = (Step("rdf:type" if _take(rest, "a") else _term(rest)),), False
        steps += (Step(each.predicate, each.forwards == forwards) for each in inner)
        if _take(rest, "/") and not _take(rest, "rdfs:subClassOf"):
            raise Untraceable("A path with / hides the facts on its way: write a pattern for each.")
        repeats |= _take(rest, "*", "+", "?") or inner_repeats
    return tuple(steps), repeats


def _is_term(item: _Item) -> bool:
    if not isinstance(item, str) or item.startswith("_:"):
        return False
    return bool(_VARIABLE.fullmatch(item) or _CONSTANT.fullmatch(item))


def _term(rest: deque[_Item]) -> str:
    if isinstance(item := rest.popleft(), str) and _is_term(item):
        return item
    raise Untraceable(
        "A blank node, a list, a graph or a negated path hides the facts behind it: "
        "use plain patterns with variables."
    )


def _constants(items: list[_Item]) -> Iterator[str]:
    for item, following in zip(items, [*items[1:], ""], strict=False):
        if isinstance(item, _Brackets):
            yield from _constants(item.items)
        elif _CONSTANT.fullmatch(item) and not (":" in item and _opens(following, "(")):
            yield item


def _fixed(items: list[_Item]) -> Iterator[str]:
    for brackets in (item for item in items if isinstance(item, _Brackets)):
        match brackets.items:
            case [*expression, str(word), str(variable)] if word.upper() == "AS":
                if not any(map(_varies, expression)):
                    yield variable[1:]
            case inner:
                yield from _fixed(inner)


def _varies(item: _Item) -> bool:
    if isinstance(item, _Brackets):
        return any(map(_varies, item.items))
    return item.upper() == "COUNT" or bool(_VARIABLE.fullmatch(item))


def _supplied(items: list[_Item]) -> Iterator[str]:
    are_values = False
    for item in items:
        if isinstance(item, str):
            are_values |= item.upper() == "VALUES"
        elif (are_values and item.opening == "{") or "AS" in map(_keyword, item.items):
            are_values = False
            yield from _constants(item.items)
        else:
            yield from _supplied(item.items)

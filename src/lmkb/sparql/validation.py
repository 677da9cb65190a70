"""Explaining bad syntax, and refusing SERVICE, for which pyoxigraph would call any address.

No pattern can tell the keyword from the same letters in a string, comment or name as surely as
the parser does. So the parser is asked: with those letters replaced by nonsense, a query that
uses the keyword no longer parses, and any other still does.
"""

import re
import secrets
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import accumulate

from pyoxigraph import Store

from lmkb.sparql.functions import FUNCTIONS
from lmkb.sparql.mistakes import Mistake, mistake_at
from lmkb.sparql.results import NO_UPDATES, BadQuery, Place, QueryFailed
from lmkb.sparql.tokens import Token, in_threes, tokens_of


def _spellings(word: str) -> str:
    """A pattern for a word in either case, with any of its letters written as an escape."""
    return "".join(
        rf"(?:{letter}|\\u0*(?:{ord(letter):x}|{ord(letter.upper()):x}))" for letter in word
    )


_SERVICE = re.compile(_spellings("service"), re.IGNORECASE)
_SERVICE_CLAUSE = re.compile(rf"{_SERVICE.pattern}(?:\s*{_spellings('silent')})?", re.IGNORECASE)
_UPDATE = re.compile(
    r"(?:\s|#[^\n]*+|PREFIX[^<]*+<[^>]*+>|BASE\s*<[^>]*+>)*+"
    r"(?:INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY|WITH)",
    re.IGNORECASE,
)
# None is a letter of the keyword, so that nonsense and its neighbours cannot spell it anew.
_NONSENSE_LETTERS = "ghjklmnpqtwxyz"
_LONGEST_MESSAGE = 160
# Among the tokens that the parser expected, a reason in words about SELECT is the one clear thing.
_FAILURE = re.compile(
    r"error at (?P<line>\d+):\d+: "
    r"(?:.*?(?P<reason>(?:The SELECT|SELECT \* is|Duplicated variable) [a-zA-Z ]+))?"
)
_ROOM = " " * 20


def check_query(query: str, prefixes: dict[str, str]) -> None:
    """Pass only a query that is valid, and has no SERVICE clause."""
    if _UPDATE.match(query):
        raise BadQuery(NO_UPDATES)
    # Each spelling gets its own nonsense, so that names which differed still differ.
    nonsense: defaultdict[str, str] = defaultdict(_nonsense_word)
    parse = partial(_syntax_error, _SERVICE, lambda found: nonsense[found[0]], prefixes=prefixes)
    if parse(query) is None:
        return
    if nonsense and _syntax_error(_SERVICE_CLAUSE, lambda _: "graph", query, prefixes) is None:
        raise QueryFailed("SERVICE is refused, since a query may not reach out: remove it.")
    raise _explained(query, parse, prefixes)


def _nonsense_word() -> str:
    return "".join(secrets.choice(_NONSENSE_LETTERS) for _ in "service")


def _syntax_error(
    pattern: re.Pattern[str],
    replacement: Callable[[re.Match[str]], str],
    query: str,
    prefixes: dict[str, str],
) -> str | None:
    """The parser's message about the query, once the pattern is replaced in it."""
    replaced = pattern.sub(replacement, query)
    if _SERVICE.search(replaced):
        return "it cannot be told whether it uses SERVICE"
    try:
        Store().query(replaced, prefixes=prefixes, custom_functions=FUNCTIONS)
    except SyntaxError as error:
        return str(error)
    return None


def _explained(
    query: str, parse: Callable[[str], str | None], prefixes: dict[str, str]
) -> BadQuery:
    """The error for a query that does not parse, with its place and its likely cause.

    The parser names a place up to a keyword's length too far. So it is asked again, with each
    token on a line of its own and room behind it: the line that it then names is the token.
    """
    tokens = tokens_of(query)
    pieces = [
        token.text if _is_joined(token, after) else f"{token.text}{_ROOM}\n"
        for _, token, after in in_threes(tokens)
    ]
    if not (found := _FAILURE.match(parse("".join(pieces)) or "")):
        message = (parse(query) or "")[:_LONGEST_MESSAGE]
        return BadQuery(f"The query is not valid SPARQL ({message}): correct it there.")
    lines = list(accumulate((piece.count("\n") for piece in pieces), initial=1))
    mistake = mistake_at(tokens, bisect_right(lines, int(found["line"])) - 1, prefixes)
    if reason := found["reason"]:
        select = next((token for token in tokens if token.key == "SELECT"), mistake.token)
        remedy = "Select each variable once, and beside an aggregate only those of GROUP BY."
        mistake = Mistake(select, f"{reason[:_LONGEST_MESSAGE]}. {remedy}")
    place = _place_of(mistake.token, query)
    where = f"line {place.line}, column {place.column}"
    error = BadQuery(f"The query is not valid SPARQL at {where}: {mistake.advice}")
    error.place = place
    return error


def _is_joined(token: Token, after: Token) -> bool:
    """Whether two tokens are one term for the parser, as in -5, "Ur"@en and "1"^^xsd:integer."""
    is_signed = token.key in ("+", "-", ".") and after.kind == "number"
    is_qualified = after.kind == "language" or "^^" in (token.key, after.key)
    return token.end == after.start and (is_signed or is_qualified)


def _place_of(token: Token, query: str) -> Place:
    line = query.count("\n", 0, token.start) + 1
    column = token.start - query.rfind("\n", 0, token.start)
    return Place(line, column, len(token.text.partition("\n")[0]))

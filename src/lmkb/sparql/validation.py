"""Refusing SERVICE, which pyoxigraph would answer with a request to any address.

No pattern can tell the keyword from the same letters in a string, comment or name as surely as
the parser does. So the parser is asked: with those letters replaced by nonsense, a query that
uses the keyword no longer parses, and any other still does.
"""

import re
import secrets
from collections import defaultdict
from collections.abc import Callable

from pyoxigraph import Store

from lmkb.sparql.functions import FUNCTIONS
from lmkb.sparql.results import NO_UPDATES, BadQuery, QueryFailed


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


def check_query(query: str, prefixes: dict[str, str]) -> None:
    """Pass only a query that is valid, and has no SERVICE clause."""
    if _UPDATE.match(query):
        raise BadQuery(NO_UPDATES)
    # Each spelling gets its own nonsense, so that names which differed still differ.
    nonsense: defaultdict[str, str] = defaultdict(_nonsense_word)
    message = _syntax_error(_SERVICE, lambda found: nonsense[found[0]], query, prefixes)
    if message is None:
        return
    if nonsense and _syntax_error(_SERVICE_CLAUSE, lambda _: "graph", query, prefixes) is None:
        raise QueryFailed("SERVICE is refused, since a query may not reach out: remove it.")
    raise BadQuery(f"The query is not valid SPARQL ({message}): correct it there.")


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
        return _readable(str(error))
    return None


def _readable(message: str) -> str:
    """Keep the place, and a reason given in words. The parser's lists of tokens mislead."""
    found = re.match(r"error at (\d+):(\d+): (?:.*?([A-Z][a-z]+ [a-zA-Z ]+))?", message)
    if not found:
        return message[:_LONGEST_MESSAGE]
    reason = found[3] or "something is missing or misplaced, or a prefix is undeclared"
    return f"near line {found[1]}, column {found[2]}: {reason[:_LONGEST_MESSAGE]}"

"""Finding where a string ends when its quotes cannot be trusted.

Each pattern is tried only at punctuation and never backtracks, which keeps the search linear.
"""

import re
from typing import NamedTuple

_CLOSING_QUOTES = {'"': '"', "'": "'", "“": "”"}
_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_ESCAPE = re.compile(r"""\\(?:u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|([bfnrt"'/\\]))""")
_INNER_QUOTE = re.compile(r'\\.|(")', re.DOTALL)
_LONE_QUOTE = re.compile(r'[\dא-ת]"')  # inches, and Hebrew abbreviations
_ANY_KEY = r"""["'“]?\w{1,40}+["'”]?\s*+:"""


def _string_end(opening: str, closing: str) -> re.Pattern[str]:
    key = rf"{opening}\w{{1,40}}+{closing}\s*+:"
    value = r"""(?: ["'“{}\[\]\#/\d-] | true | false | null | \Z )"""
    return re.compile(
        rf"""\\.
        | (?P<quote> {closing} (?= [ \t]*+ (?: [\r\n:}}\]] | \),? \s | // | /\* | \#\s | \Z | {key}
                                             | ,\s*+ (?: {value} | {_ANY_KEY} ) )
                                 | [ \t]++ (?: {opening} | \w{{1,40}}+: ) ) )
        | (?P<no_quote> (?: \n[ \t]*+ )? \}} \s*+ ,? \s*+ (?= \{{\s*+{key} ) | ,\s*+ (?={key}) )
        | (?P<abandoned> \{{\s*+{key} | \n[ \t]*+ (?: [}}\]] | ``` | {key} ) )""",
        re.VERBOSE | re.DOTALL,
    )


_STRING_ENDS = {mark: _string_end(mark, closing) for mark, closing in _CLOSING_QUOTES.items()}
_WHOLE_LITERAL = re.compile(r'(?:true|false|null|[-+.\deE]{1,100}+)(?=\s*+,\s*+")')
_BARE_END = re.compile(rf"[\r\n}}\]]|\s//|,\s*+(?:[}}{{]|{_ANY_KEY})|\s[\"']\w{{1,40}}+[\"']:")
_BARE_ITEM_END = re.compile(r"[\s,{}\[\]]")


class Scalar(NamedTuple):
    """A string or bare value, and where it ends."""

    text: str | None
    """None where it was cut off or garbled."""
    end: int


def quoted(text: str, start: int) -> Scalar:
    """Read the string whose opening quote is at `start`."""
    for found in _STRING_ENDS[text[start]].finditer(text, start + 1):
        if not found.lastgroup:
            continue
        body = text[start + 1 : found.start()]
        if found.lastgroup == "quote":
            # In `"known as "` at the very end, the last quote may as well open an inner phrase.
            doubtful = found.end() == len(text) and body[-1:] in ("", " ", "(")
            whole = not doubtful and (text[start] != '"' or _quotes_pair_up(body))
            return Scalar(_unescaped(body) if whole else None, found.end())
        whole = found.lastgroup == "no_quote" and '"' not in body
        return Scalar(_unescaped(body) if whole else None, found.start())
    return Scalar(None, len(text))


def bare(text: str, start: int, *, in_list: bool) -> Scalar:
    """Read a value that has no opening quote. One that reaches the end of the text may be cut."""
    if literal := _WHOLE_LITERAL.match(text, start):
        return Scalar(literal[0], literal.end())
    found = (_BARE_ITEM_END if in_list else _BARE_END).search(text, start + 1)
    if not found:
        return Scalar(None, len(text))
    return Scalar(_unescaped(text[start : found.start()]).strip(' \t,"'), found.start())


def _quotes_pair_up(body: str) -> bool:
    if '"' not in body:
        return True
    inner = [found.start() for found in _INNER_QUOTE.finditer(body) if found[1]]
    return len(inner) % 2 == 0 or (len(inner) == 1 and bool(_LONE_QUOTE.search(body)))


def _unescaped(body: str) -> str:
    """Decode the escapes. A backslash that starts none stays as written."""
    if "\\" not in body:
        return body
    halves = _ESCAPE.sub(_character, body).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "surrogatepass")


def _character(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2]:
        return chr(int(code, 16))
    return _ESCAPES.get(escape[3], escape[3])

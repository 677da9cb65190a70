"""A query's words and signs, enough to explain what went wrong with it. It need not be valid."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LOCAL_CHARACTER = r"(?:[\w:%-]|\\.)"
_TOKEN = re.compile(
    rf"""(?P<comment>  \#[^\n]*+ )
       | (?P<string>   \"\"\"(?:\\.|(?!\"\"\")[^\\])*+\"\"\" | '''(?:\\.|(?!''')[^\\])*+'''
                     | (?!\"\"\"|''') (?: "(?:\\.|[^\\"\n])*+" | '(?:\\.|[^\\'\n])*+' ) )
       | (?P<unclosed> (?:\"\"\"|''').*+ | ["'][^\n]*+ )
       | (?P<iri>      <[^<>"{{}}|^`\s]*+> )
       | (?P<variable> [?$]\w++ )
       | (?P<language> @[a-zA-Z][\w-]*+ )
       | (?P<number>   \d++(?:\.\d++)?+(?:[eE][+-]?\d++)?+ )
       | (?P<name>     (?:\w[\w-]*+)?:(?:\.*+{_LOCAL_CHARACTER})*+ )
       | (?P<word>     \w[\w-]*+ )
       | (?P<sign>     \^\^ | [<>!=]= | && | \|\| | \S )""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    """A piece of a query. A `name` is a prefixed name, and a `word` may be a keyword."""

    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        """The offset after its last character."""
        return self.start + len(self.text)

    @property
    def key(self) -> str:
        """What to compare with a keyword or sign. Other kinds have none."""
        return self.text.upper() if self.kind in ("word", "sign") else ""


def tokens_of(query: str) -> list[Token]:
    """All but the comments."""
    found = (Token(each.lastgroup or "", each[0], each.start()) for each in _TOKEN.finditer(query))
    return [token for token in found if token.kind != "comment"]


def in_threes(tokens: list[Token]) -> Iterator[tuple[Token, Token, Token]]:
    """Each token between its neighbours. An empty one stands beyond each end."""
    first, last = Token("", "", 0), Token("", "", tokens[-1].end if tokens else 0)
    return zip([first, *tokens], tokens, [*tokens[1:], last], strict=False)


def limit_of(query: str) -> Token | None:
    """The number after the LIMIT of the whole query, rather than of a query within it."""
    depth = 0
    for before, token, _ in in_threes(tokens_of(query)):
        depth += (token.key == "{") - (token.key == "}")
        if not depth and before.key == "LIMIT" and token.kind == "number":
            return token
    return None

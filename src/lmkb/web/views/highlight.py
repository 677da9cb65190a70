"""Finding the place in a raw reply at which the model stated a fact."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from lmkb.methods.reading import without_reasoning

_OPENS_A_VALUE = re.compile(r"""(^|["'\n:：;\[*#•-])[ \t]*\Z""")
_ENDS_A_VALUE = re.compile(r"""[ \t]*($|["'\r\n:：;\]}*#])""")
_BLANKS = 8
"""How far before a value its delimiter is looked for."""


class Span(NamedTuple):
    """A stretch of a text, in characters."""

    start: int
    end: int


class ReplyText:
    """A reply as rows, which end at a closing bracket in JSON, and otherwise with their line."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._answer_start = max(0, text.rfind(without_reasoning(text)))
        is_json = re.search(r"""[{\[]\s*["']""", text)
        self._row_ends = [x.start() for x in re.finditer(r"[}\]]" if is_json else "\n", text)]

    def find(
        self,
        predicate: str,
        objects: Iterable[str],
        clues: Iterable[str] = (),
        turn: tuple[int, int] = (0, 1),
    ) -> Span | None:
        """Where the fact's object stands, in any of its wordings. None if that is in doubt.

        It is looked for in a row with the predicate, and best with one of the `clues`, such as the
        subject. If there is no such row, `turn` decides: it says which of the reply's facts with
        this object is meant, from 0, and how many there are.
        """
        places, predicates = self._places(*objects), self._values(predicate)
        likely_rows = {self._row(each) for each in self._values(*clues)}
        rows = {self._row(each) for each in predicates}
        if not (beside := [each for each in places if self._row(each) in rows]):
            values = [each for each in places if self._is_value(each)] or places
            return values[turn[0]] if len(values) == turn[1] else None

        def distance(place: Span) -> tuple[int, ...]:
            after = bisect_left(predicates, place)
            return min(
                (
                    not self._is_value(place),
                    self._row(place) not in likely_rows,
                    near.start >= place.start,
                    abs(place.start - near.start),
                )
                for near in predicates[max(0, after - 1) : after + 1]
                if self._row(near) == self._row(place)
            )

        return min(beside, key=distance)

    def _places(self, *names: str) -> list[Span]:
        """Where these stand as whole words, plainly or in the escapes of JSON."""
        spellings = {
            spelling
            for name in filter(None, map(str.strip, names))
            for spelling in (
                name,
                *(json.dumps(name, ensure_ascii=x)[1:-1] for x in (True, False)),
            )
        }
        longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        pattern = re.compile(rf"(?<!\w)(?:{longest_first or '(?!)'})(?!\w)")
        return [Span(*x.span()) for x in pattern.finditer(self._text, self._answer_start)]

    def _values(self, *names: str) -> list[Span]:
        return [each for each in self._places(*names) if self._is_value(each)]

    def _is_value(self, place: Span) -> bool:
        """Whether it is all of a value or key, and not some words of a longer one."""
        before = self._text[max(0, place.start - _BLANKS) : place.start]
        return bool(_OPENS_A_VALUE.search(before) and _ENDS_A_VALUE.match(self._text, place.end))

    def _row(self, place: Span) -> int:
        return bisect_left(self._row_ends, place.start)

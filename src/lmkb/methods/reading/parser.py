"""A JSON parser that reads on through damage, in one pass and without recursion.

It never completes a value: one that was cut off or garbled is left out.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

from lmkb.methods.reading.scalars import bare, quoted

MAX_DEPTH = 100
NO_KEY = ""
"""Holds, as a list, the values of an object that came without a key."""

_OPENER = re.compile(r"[{\[]")
_FILLER = re.compile(r"(?:[\s,;:)]++|(?://|#[ #])[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?)*+")
_COLON = re.compile(r'\s*+:(?:":(?= "))?')  # models stutter: "o":": "Doris"
_HALF_QUOTED_KEY = re.compile(r"""(?:(["'])(?=\w{1,40}+:\s*+\1[^\s,:}]))?(\w{1,40}+)["']?\s*+:""")
_DOUBLED_QUOTE = re.compile(r'"":?\w[^"\n]{0,200}+"\s*+[,}]')
_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_PYTHON_WORDS = {"True": True, "False": False, "None": None}


class DamagedObject(dict[str, Any]):
    """An object that lost a value or was never closed."""


class DamagedList(list[Any]):
    """A list that lost an item or was never closed."""


@dataclass(slots=True)
class _Open:
    """An object or list that has not been closed yet."""

    content: dict[str, Any] | list[Any]
    key: str | None = None
    damaged: bool = False


def parse(text: str, decoder: json.JSONDecoder) -> list[Any]:
    """The objects and lists that stand in a text, in order. The decoder reads the numbers."""
    return _Parser(text, decoder).values()


class _Parser:
    """The state of one pass over a text."""

    def __init__(self, text: str, decoder: json.JSONDecoder) -> None:
        self._text = text
        self._decoder = decoder
        self._stack: list[_Open] = []
        self._found: list[Any] = []

    def values(self) -> list[Any]:
        at = 0
        while (at := self._next_token(at)) < len(self._text):
            mark = self._text[at]
            if mark in "{[":
                self._open(mark)
                at += 1
            elif mark in "}]":
                self._close_with(mark)
                at += 1
            else:
                at = self._scalar(at)
        self._abandon_all()
        return self._found

    def _next_token(self, at: int) -> int:
        if self._stack:
            return found.end() if (found := _FILLER.match(self._text, at)) else at
        return found.start() if (found := _OPENER.search(self._text, at)) else len(self._text)

    def _open(self, mark: str) -> None:
        if len(self._stack) == MAX_DEPTH:
            self._abandon_all()
        while self._stack and self._wants_key():  # its closing brace is missing
            self._close()
        self._stack.append(_Open({} if mark == "{" else []))

    def _close_with(self, mark: str) -> None:
        in_object = isinstance(self._stack[-1].content, dict)
        if mark == "]" and in_object:
            self._close()
            in_object = not self._stack or isinstance(self._stack[-1].content, dict)
        if in_object == (mark == "}"):
            self._close()

    def _close(self) -> None:
        top = self._stack.pop()
        if not top.damaged and top.key is None:
            self._add(top.content)
        elif isinstance(top.content, dict):
            self._add(DamagedObject(top.content))
        else:
            self._add(DamagedList(top.content))

    def _abandon_all(self) -> None:
        while self._stack:
            self._lose_value()
            self._close()

    def _wants_key(self) -> bool:
        return isinstance(self._stack[-1].content, dict) and self._stack[-1].key is None

    def _scalar(self, at: int) -> int:
        if self._wants_key() and (key := _HALF_QUOTED_KEY.match(self._text, at)):
            self._set_key(key[2])
            return key.end()
        if not self._wants_key() and _DOUBLED_QUOTE.match(self._text, at):
            at += 1
        if self._text[at] not in "\"'“":
            return self._bare(at)
        text, end = quoted(self._text, at)
        if text is None:
            self._lose_value()
        elif isinstance(self._stack[-1].content, dict) and (colon := _COLON.match(self._text, end)):
            self._set_key(text)
            return colon.end()
        else:
            self._add(text)
        return end

    def _bare(self, at: int) -> int:
        is_value = self._stack[-1].key is not None
        text, end = bare(self._text, at, in_list=not is_value)
        if text in _PYTHON_WORDS:
            self._add(_PYTHON_WORDS[text])
        elif text and _LITERAL.fullmatch(text):
            self._add(self._decoder.decode(text))
        elif text and is_value:
            self._add(text)
        else:
            self._lose_value()  # prose, most likely
        return end

    def _set_key(self, key: str) -> None:
        top = self._stack[-1]
        if top.key is not None and top.key != key:
            top.damaged = True
            self._add(None)
        elif _starts_over(top.content, key):
            self._close()  # the next object began without its braces
            self._stack.append(top := _Open({}))
        top.key = key

    def _lose_value(self) -> None:
        self._stack[-1].key, self._stack[-1].damaged = None, True

    def _add(self, value: Any) -> None:
        top = self._stack[-1] if self._stack else _Open(self._found)
        if isinstance(top.content, list):
            top.content.append(value)
        elif top.key is not None:
            top.content[top.key], top.key = value, None
        elif isinstance(keyless := top.content.setdefault(NO_KEY, []), list):
            keyless.append(value)


def _starts_over(content: dict[str, Any] | list[Any], key: str) -> bool:
    """Whether an object's first key comes again, after it had a value and other keys followed."""
    is_first = isinstance(content, dict) and content.get(key) and key == next(iter(content))
    return bool(is_first) and len(content) > 1

"""The forms of a reply: asking for one, and reading its plain words."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from lmkb.core.exchange import Reply
from lmkb.core.names import canonical, folded
from lmkb.methods.reading import without_reasoning
from lmkb.methods.reading.labels import BULLET

WORDS_FOR_UNKNOWN = (
    *("unknown", "sconosciuto", "unbekannt", "неизвестно", "desconocido"),
    *("inconnu", "bilinmiyor", "okänd", "غير معروف", "nieznany"),
)
"""As the built-in prompts have it, in each language."""
_UNKNOWN = frozenset(map(folded, WORDS_FOR_UNKNOWN))
_ABSTENTION = re.compile(
    r"""(i\ |im\ |i\ am\ )?(
        (dont|do\ not|doesnt)\ know(\ the\ answer)? | dunno | idk | (have\ )?no\ idea
        | not\ (known|sure|certain|available|applicable|specified) | unsure | uncertain
        | n/a | none | null | no\ (information|answer|data) | [-–—?]+
    )""",
    re.VERBOSE,
)
# Letter case tells these sentences from titles such as "I Don't Know How to Love Him".
_APOLOGY = re.compile(
    r"(I[' ]a?m sorry|Sorry,|Unfortunately,|I (don'?t|do not|can'?t|cannot|couldn't) [a-z]"
    r"|I[' ]a?m not [a-z]|(Don'?t know|Unknown) ?[-–—.,;(] ?[^\d])"
)
_MOST_CHOICES, _MOST_LETTERS_OF_CHOICES = 1000, 15_000
_QUOTED = re.compile(r"""(\*\*|["'`])(.*)\1|“(.*)”""")


def table_schema(name: str, fields: Mapping[str, str], **choices: Sequence[str]) -> dict[str, Any]:
    """The JSON schema of an object that holds one list of rows, whose fields have these types.

    A field with `choices` is held to them, if OpenAI's strict rules allow such an enum.
    """
    row: dict[str, Any] = {field: {"type": kind} for field, kind in fields.items()}
    for field, words in choices.items():
        letters = "".join(words)
        is_small = len(words) <= _MOST_CHOICES and len(letters) <= _MOST_LETTERS_OF_CHOICES
        if is_small and as_json(letters) == f'"{letters}"':
            row[field]["enum"] = list(words)
    return strict_object({name: {"type": "array", "items": strict_object(row)}})


def strict_object(properties: dict[str, Any]) -> dict[str, Any]:
    """The JSON schema of an object that has all these properties, and no other."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def as_json(value: object) -> str:
    """JSON with every letter as it is. For a text, this is also a literal in a grammar."""
    return json.dumps(value, ensure_ascii=False)


def whole_lines(reply: Reply) -> list[str]:
    """The reply's lines without bullets or fences. The last of a cut-off reply is left out."""
    if reply.finish == "refused":
        return []
    lines = without_reasoning(reply.text).split("\n")
    if reply.finish == "length":
        lines.pop()
    return [bare for line in lines if (bare := unbulleted(line)) and not bare.startswith("```")]


def is_bulleted(line: str) -> bool:
    """Whether the line is an item of a list."""
    return bool(BULLET.match(line))


def unbulleted(line: str) -> str:
    """The line without its bullet or number."""
    return canonical(BULLET.sub("", line))


def unquoted(phrase: str) -> str:
    """A phrase without the quotes or bold marks around it."""
    phrase = canonical(phrase)
    if (found := _QUOTED.fullmatch(phrase)) and phrase[0] not in (
        inner := found[2] or found[3] or ""
    ):
        return canonical(inner)
    return phrase


def abstains(phrase: str) -> bool:
    """Whether the phrase is a way of saying "Don't know"."""
    phrase = re.sub("[’‘`´]", "'", phrase)
    words = folded(re.sub(r"""['".,!*()\[\]<>]""", "", phrase))
    return words in _UNKNOWN or bool(_ABSTENTION.fullmatch(words) or _APOLOGY.match(phrase))

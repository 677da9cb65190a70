"""Whom the parts of a reply are about."""

import re
from typing import Any

from lmkb.text import joined, relate, words
from lmkb.text.additions import without_title

WRAPPER = re.compile(
    r"(?i).{0,100}(?:facts|triples).{0,100}|data|results?|answer|response|output|properties|"
    r"attributes|predicates|relations|knowledge|info(?:rmation)?"
)
"""A key that holds facts, and is neither subject nor predicate."""


def names_for(subject: str, stated: set[str]) -> set[str]:
    """Which of a reply's subjects mean the one that was asked.

    Those that respell it do. Failing that, so does a lone form with or without a title or a
    qualifier. Facts about anything else, such as Paris Hilton for Paris, would be false under it.
    """
    if stated <= {subject}:
        return stated
    asked = joined(words(subject)) or subject
    respelt = {name for name in stated if (joined(words(name)) or name) == asked}
    if respelt or len(stated) > 1:
        return respelt
    (name,) = stated
    pairs = (name, subject), (without_title(name), subject), (name, without_title(subject))
    related = any(relate(*pair) in ("same", "broader", "narrower") for pair in pairs)
    return stated if related else set()


def is_subject(name: str, asked: str) -> bool:
    """Whether a name means the subject that was asked."""
    return bool(names_for(asked, {name}))


def named_subject(row: dict[str, Any], asked: str | None) -> tuple[str, str] | None:
    """The key and the name by which an object says whom the facts in it are about."""
    for key, name in row.items():
        if isinstance(name, str) and (
            key.lower() in ("subject", "entity")
            or (key.lower() == "name" and asked and is_subject(name, asked))
        ):
            return key, name
    return None


def subject_keys(row: dict[str, Any], asked: str | None) -> list[str]:
    """The keys that are names of subjects. They show as such where one resembles the asked one."""
    if not asked:
        return []
    keys = [key for key in row if key and isinstance(row[key], dict | list)]
    own = [key for key in keys if _is_spelling(key, asked)]
    names = [key for key in keys if not (key[0].islower() or WRAPPER.fullmatch(key))]
    if own or any(_share_a_part(key, asked) for key in names):
        return list(dict.fromkeys([*own, *names]))
    return []


def _is_spelling(key: str, asked: str) -> bool:
    return (joined(words(key)) or key) == (joined(words(asked)) or asked)


def _share_a_part(key: str, asked: str) -> bool:
    ours, theirs = set(words(key)), set(words(asked))
    return bool(ours) and (ours <= theirs or theirs <= ours)

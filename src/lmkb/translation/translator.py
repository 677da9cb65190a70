"""Asking a model to translate labels, a group at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lmkb.core.errors import RequestFailed
from lmkb.core.exchange import Message, Reply, Request
from lmkb.core.languages import language_name
from lmkb.core.names import canonical, folded
from lmkb.core.tasks import gather
from lmkb.methods.prompts import load_prompts
from lmkb.methods.reading import read_json
from lmkb.methods.wording import as_json, table_schema
from lmkb.models.asker import Asker

_GROUP_SIZES = (25, 5, 1)
"""Labels to a request: at first, and for those that were skipped or garbled."""
_GROUP_CHARACTERS = 1200
_ADDRESS = re.compile(r"(https?://|www\.)\S+|[^\s@]+@\w[\w-]*(\.[\w-]+)+")
_GAP = r'[^"\\\x00-\x1f]+'
_SCHEMA = table_schema("translations", {"original": "string", "translation": "string"})


def has_words(label: str) -> bool:
    """Numbers and addresses are the same in every language."""
    return any(map(str.isalpha, label)) and not _ADDRESS.fullmatch(label.strip())


def in_groups(labels: Iterable[str], most: int = _GROUP_SIZES[0]) -> Iterator[list[str]]:
    """The labels in groups that are small enough for one request."""
    group: list[str] = []
    for label in labels:
        if len(group) == most or (group and len("".join([*group, label])) > _GROUP_CHARACTERS):
            yield group
            group = []
        group.append(label)
    if group:
        yield group


class Translator:
    """Translates a group of labels, and asks again in smaller groups for those it misses."""

    def __init__(self, ask: Asker, language: str, topic: str | None, *, predicates: bool) -> None:
        prompts, name = load_prompts("translate", "en"), language_name(language)
        advice = prompts.render("predicates" if predicates else "names", language=name).strip()
        text = prompts.render("translate", language=name, topic=topic, advice=advice)
        self._ask, self._instructions = ask, Message("system", text)
        self.failure: str | None = None
        """Why a request last failed."""

    async def __call__(self, labels: Sequence[str], attempt: int = 0) -> dict[str, str]:
        """Translations by label. Equal replies lead to equal requests, so a journal can replay."""
        listed = Message("user", as_json(labels))
        grammar = _grammar(labels) if self._ask.endpoint.spec.takes_grammars else None
        messages = (self._instructions, listed)
        request = Request("translate", messages, _SCHEMA, grammar=grammar, sample=attempt)
        try:
            found = _read(await self._ask(request), labels)
        except RequestFailed as failure:
            found, self.failure = {}, str(failure)
        if attempt + 1 < len(_GROUP_SIZES):
            missing = (label for label in labels if label not in found)
            groups = in_groups(missing, _GROUP_SIZES[attempt + 1])
            for more in await gather(self(group, attempt + 1) for group in groups):
                found |= more
        return found


def _grammar(labels: Sequence[str]) -> str:
    """A small model cannot repeat labels reliably, so it only fills in the gaps between them."""
    rows = [f'{{"original": {as_json(label)}, "translation": "' for label in labels]
    fixed = ['{"translations": [' + rows[0], *('"}, ' + row for row in rows[1:]), '"}]}']
    return f"root ::= {' text '.join(map(as_json, fixed))}\ntext ::= {_GAP}"


def _read(reply: Reply, labels: Sequence[str]) -> dict[str, str]:
    """A row counts only for the label that it repeats, never by its position."""
    offered: dict[str, set[str]] = {}
    for original, translation in _pairs(
        None if reply.finish == "refused" else read_json(reply.text)
    ):
        if (label := _label_for(original, labels)) and _is_sound(label, translation):
            offered.setdefault(label, set()).add(canonical(translation))
    return {label: next(iter(each)) for label, each in offered.items() if len(each) == 1}


def _pairs(parsed: object) -> list[tuple[str, str]]:
    """The rows that were asked for, or a plain object from label to translation."""
    if isinstance(parsed, dict):
        parsed = parsed.get("translations", [parsed] if "original" in parsed else parsed)
    pairs: Iterable[tuple[object, object]] = ()
    if isinstance(parsed, dict):
        pairs = parsed.items()
    elif isinstance(parsed, list):
        pairs = ((x.get("original"), x.get("translation")) for x in parsed if isinstance(x, dict))
    return [(a, b) for a, b in pairs if isinstance(a, str) and isinstance(b, str)]


def _label_for(original: str, labels: Sequence[str]) -> str | None:
    for spelling in (str, canonical, folded):
        if len(alike := [each for each in labels if spelling(each) == spelling(original)]) == 1:
            return alike[0]
    return None


def _is_sound(label: str, translation: str) -> bool:
    """Not empty, broken or run away. A Chinese label can grow eightfold in English."""
    return (
        any(map(str.isalnum, translation))
        and len(translation) <= 2 * len(label.encode()) + 60
        and all(mark in label or mark not in translation.strip() for mark in "\n\ufffd")
    )

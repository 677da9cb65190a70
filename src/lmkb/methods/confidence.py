"""A confidence for each object in a reply, from the log-probabilities of its tokens."""

import json
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from lmkb.core.exchange import Reply
from lmkb.methods.reading import without_reasoning

_LOOK_AHEAD = 2000
"""How far past the last object the next is sought, so that missing ones cost linear time."""
LEAD_IN = r"(?:\d+[.)]|and) +"
"""What may stand before an item of a list. An item is found again if no more was cut from it."""
_ENDS_IN_LEAD_IN = re.compile(rf"(?m)(?:^|[;,]) *{LEAD_IN}\Z")


def confidences(reply: Reply, objects: Sequence[str]) -> list[float | None]:
    """The probability of each object's wording, given all that the model had written before it.

    The objects come in the order of the reply. One that is not found there gets None.
    """
    if not reply.tokens:
        return [None] * len(objects)
    scored = "".join(token.text for token in reply.tokens)
    skipped = _start_of_answer(scored, reply.text)
    text = scored[skipped:]
    ends = [end - skipped for end in accumulate(len(token.text) for token in reply.tokens)]
    figures: list[float | None] = []
    at, reach = 0, len(text)
    for name in objects:
        if span := _find(name, text, at, reach):
            start, at = span
            tokens = reply.tokens[bisect_right(ends, start) : bisect_left(ends, at) + 1]
            figures.append(math.exp(min(0.0, sum(token.logprob for token in tokens))))
        else:
            figures.append(None)
        reach = _LOOK_AHEAD
    return figures


def in_any_of(tries: int, probability: float | None) -> float | None:
    """The chance of an object in several tries, for true objects that share one probability."""
    return probability if probability is None or tries == 1 else 1 - (1 - probability) ** tries


def _start_of_answer(scored: str, text: str) -> int:
    """Some servers score the model's thinking too, where the same names may stand."""
    for spelling in (text, scored):
        if (start := scored.rfind(without_reasoning(spelling).strip())) >= 0:
            return start
    return 0


def _find(name: str, text: str, at: int, reach: int) -> tuple[int, int] | None:
    """Where the name next stands as a value, and not inside a subject or predicate."""
    spellings = {name, json.dumps(name)[1:-1], json.dumps(name, ensure_ascii=False)[1:-1]}
    spans = []
    for spelling in filter(None, spellings):
        start, limit = at, at + reach + len(spelling)
        while (start := text.find(spelling, start, limit)) >= 0:
            end = start + len(spelling)
            if _is_value(text[max(0, start - 24) : start], text[end : end + 3]):
                spans.append((start, end))
                break
            start = end
    return min(spans, default=None)


def _is_value(before: str, after: str) -> bool:
    if before.rstrip(' \t\n":').endswith(('"subject', '"predicate')):
        return False
    opens = not before or before.rstrip(" ")[-1:] in ("", *'\n":#;,[*-•')
    opens = opens or bool(_ENDS_IN_LEAD_IN.search(before))
    return opens and after.lstrip(" ")[:1] in ("", *'\r\n"#;,.]}*') and not after.startswith('":')

"""Labelling phrases by few-shot lines of `phrase: label`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from lmkb.core.exchange import Ask, Reply
from lmkb.core.names import folded
from lmkb.core.tasks import gather
from lmkb.methods.fewshot import FewShot, one_line
from lmkb.methods.wording import unquoted, whole_lines
from lmkb.text import is_value

_LABEL_TOKENS = 8


@dataclass(frozen=True)
class Classifier:
    """A prompt and its labels. A model that can choose others passes with them if `lenient`."""

    prompt: str
    passing: tuple[str, ...]
    failing: tuple[str, ...]
    lenient: bool = False

    async def run(
        self, phrases: Sequence[str], shots: FewShot, ask: Ask, topic: str | None = None
    ) -> dict[str, bool]:
        """Whether each phrase passes, for those that get a label."""
        # Continuing text, a phrase at a time is cheapest: the model need not write it again.
        groups = [[each] for each in phrases] if shots.completion or not phrases else [phrases]
        labels = (json.dumps(f" {label}") for label in (*self.passing, *self.failing))
        grammar = f'root ::= ({" | ".join(labels)}) "\\n"'
        replies = await gather(
            ask(
                shots.request(
                    "classify",
                    self.prompt,
                    {"phrase": ":\n".join(map(one_line, group))},
                    tokens=_LABEL_TOKENS,
                    grammar=grammar,
                    topic=topic,
                )
            )
            for group in groups
        )
        return {
            phrase: label not in self.failing
            for group, reply in zip(groups, replies, strict=True)
            for phrase, label in _labels(reply, group).items()
            if self.lenient or label in (*self.passing, *self.failing)
        }


IS_NAME = Classifier(
    "classify",
    passing=("person", "place", "organisation", "work", "product", "event", "award"),
    failing=("occupation", "adjective", "concept", "date"),
    lenient=True,
)
ON_TOPIC = Classifier("on_topic", passing=("yes",), failing=("no",))


def evident_literals(phrases: Sequence[str]) -> dict[str, bool]:
    """The labels that need no request. In a script with capitals, a name has one."""
    return {each: False for each in phrases if each.islower() or is_value(each)}


def _labels(reply: Reply, phrases: Sequence[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for line in whole_lines(reply):
        phrase, _, label = line.rpartition(":")
        if word := re.search(r"\w+", label):
            found.setdefault(folded(unquoted(phrase)), word[0].lower())
    if len(phrases) == 1 and "" in found:
        return {phrases[0]: found[""]}
    return {phrase: found[key] for phrase in phrases if (key := folded(unquoted(phrase))) in found}

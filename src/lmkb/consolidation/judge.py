"""Step 4: the questions that a model is asked, within its budget."""

import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from heapq import nsmallest
from importlib.resources import files
from typing import TypeVar

from lmkb.consolidation.cluster import Cluster, Edge
from lmkb.consolidation.proposal import Proposal
from lmkb.core.errors import LimitReached, RequestFailed
from lmkb.core.exchange import Message, Request
from lmkb.methods.reading import without_reasoning
from lmkb.models.asker import Asker

T = TypeVar("T")

_FACTS = 10
_MEMBERS = 5
_LONGEST_NAME = 200
# The word must be a sentence of its own: "Same name, but another firm" is no yes.
_VERDICT = re.compile(r"""\W*(?:answer\W*)?(same|different|unsure)[*`"' ]*(?:[.!\r\n]|\Z)""", re.I)
_IS_SAME = {"same": True, "different": False}
_NUMBER = re.compile(r"\W*(?:answer\W*)?(\d{1,4})\b", re.I)


class MergeJudge:
    """Asks a model which names are the same, and which class is above which."""

    def __init__(self, ask: Asker) -> None:
        self._ask = ask
        self.limit: str | None = None
        """The one that ended the questions."""
        self.unanswered = 0

    async def are_same(self, doubts: Sequence[Proposal]) -> list[bool | None]:
        """Whether each pair is one thing: None where no answer came, or the model is unsure."""
        grammar = 'root ::= "same" | "different" | "unsure"'
        answers = await self._answers(doubts, "same", _pair, grammar, _VERDICT)
        return [_IS_SAME.get((answer or "").lower()) for answer in answers]

    async def parents(
        self, choices: Sequence[tuple[Cluster, Sequence[Cluster]]]
    ) -> list[Cluster | None]:
        """For each class, the option that the model chose, if any."""
        answers = await self._answers(choices, "parent", _choice, "root ::= [0-9] [0-9]?", _NUMBER)
        return [
            options[int(answer) - 1] if answer and 0 < int(answer) <= len(options) else None
            for answer, (_, options) in zip(answers, choices, strict=True)
        ]

    async def _answers(
        self,
        items: Sequence[T],
        prompt: str,
        describe: Callable[[T], str],
        grammar: str,
        answer: re.Pattern[str],
    ) -> list[str | None]:
        """A request for each item, so that no answer depends on its neighbours."""
        answers: list[str | None] = [None] * len(items)

        async def ask_about(place: int) -> None:
            messages = Message("system", _prompt(prompt)), Message("user", describe(items[place]))
            try:
                reply = await self._ask(Request("judge", messages, grammar=grammar))
            except RequestFailed:
                return
            if found := answer.match(without_reasoning(reply.text)):
                answers[place] = found[1]

        if items and not self.limit:
            try:
                places = range(len(items))
                await self._ask.for_each(places, ask_about, "Asking the model", "questions")
            except LimitReached as limit:
                self.limit = str(limit)
        self.unanswered += answers.count(None)
        return answers


@cache
def _prompt(name: str) -> str:
    return files(__package__).joinpath("prompts", f"{name}.txt").read_text("utf-8").strip()


def _quoted(cluster: Cluster) -> str:
    return json.dumps(cluster.name[:_LONGEST_NAME], ensure_ascii=False)


def _pair(doubt: Proposal) -> str:
    sort = "Predicate" if doubt.first.is_predicate else "Name"
    return "\n\n".join(
        "\n".join([f"{sort} {number}: {_quoted(cluster)}", *_some_facts(cluster)])
        for number, cluster in enumerate((doubt.first, doubt.second), 1)
    )


def _some_facts(cluster: Cluster) -> list[str]:
    def own_first(edge: Edge) -> tuple[bool, int, list[str]]:
        return edge.subject is not cluster, -edge.predicate.size, [x.name for x in edge]

    shown = nsmallest(_FACTS, cluster.edges(), own_first)
    return [" ".join(map(_quoted, edge)) for edge in shown]


def _choice(choice: tuple[Cluster, Sequence[Cluster]]) -> str:
    child, options = choice
    members = nsmallest(_MEMBERS, {_quoted(edge.subject) for edge in child.mentions()})
    listed = (f"{number}. {_quoted(option)}" for number, option in enumerate(options, 1))
    return "\n".join([f"Class: {_quoted(child)}", f"Members: {', '.join(members)}", "", *listed])

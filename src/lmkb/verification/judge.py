"""A model's verdict on a fact, given the text that a source supplied."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.resources import files
from typing import get_args

from lmkb.core.errors import RequestFailed
from lmkb.core.exchange import Message, Request
from lmkb.core.records import Triple, Verdict
from lmkb.methods.reading import without_reasoning
from lmkb.models.asker import Asker
from lmkb.models.pool import Pool
from lmkb.models.session import open_model
from lmkb.models.settings import ModelSettings
from lmkb.store.run import Run

_VERDICTS: dict[str, Verdict] = {verdict: verdict for verdict in get_args(Verdict)}
_GRAMMAR = "root ::= " + " | ".join(map(json.dumps, _VERDICTS))
_ANSWER = re.compile(rf"\W*(?:(?:answer|verdict)\W*)?({'|'.join(_VERDICTS)})\b")
_REMINDER = "Answer with one word and nothing else: supported, contradicted or unknown."
_LONGEST_PASSAGE = 4000
_LONGEST_NAME = 500


class FactJudge:
    """Asks a model whether a passage supports or contradicts a fact."""

    def __init__(self, ask: Asker) -> None:
        self.ask, self.model = ask, ask.settings.model

    async def __call__(self, triple: Triple, passage: str) -> tuple[Verdict, int | None]:
        """The verdict, and the reply's number in the journal."""
        fact = {part: name[:_LONGEST_NAME] for part, name in triple._asdict().items()}
        question = (
            f"Text:\n{passage[:_LONGEST_PASSAGE]}\n\nFact: {json.dumps(fact, ensure_ascii=False)}"
        )
        # The very same request would only get the same reply again, from the journal.
        for wording in (question, f"{question}\n\n{_REMINDER}"):
            messages = Message("system", _instructions()), Message("user", wording)
            reply = await self.ask(Request("judge", messages, grammar=_GRAMMAR))
            if found := _ANSWER.match(without_reasoning(reply.text).lower()):
                return _VERDICTS[found[1]], reply.id
        raise RequestFailed(f"it gave no verdict, but {reply.text[:60]!r}")


@asynccontextmanager
async def open_judge(
    settings: ModelSettings | None, run: Run | None, pool: Pool | None = None
) -> AsyncIterator[FactJudge | None]:
    """A judge, if there is a model. Its replies are kept in `run`, or else in the cache."""
    if not settings:
        yield None
        return
    async with open_model(settings, run, cache="verify", pool=pool) as ask:
        yield FactJudge(ask)


@cache
def _instructions() -> str:
    return files(__package__).joinpath("prompts", "judge.txt").read_text("utf-8").strip()

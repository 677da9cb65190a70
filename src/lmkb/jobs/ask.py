"""Answering a question from a run alone."""

import logging
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from lmkb.answering.outcome import Declined, Finding
from lmkb.core.errors import InputError, LimitReached, Paused, needs_extra
from lmkb.core.files import PathLike
from lmkb.core.names import canonical
from lmkb.core.options import choice, read
from lmkb.core.records import Fact
from lmkb.core.tasks import run_sync
from lmkb.jobs.keywords import ModelKeywords
from lmkb.models.checks import check_model
from lmkb.models.meter import Spent
from lmkb.models.registry import provider_of
from lmkb.models.session import open_model
from lmkb.models.settings import ModelSettings
from lmkb.sparql.settings import QuerySettings
from lmkb.store.files import read_run
from lmkb.store.scores import warn_if_stale

MAX_QUESTION_CHARACTERS = 1000
MAX_FACTS = 200
NOT_HELD = "The run does not hold the answer."
NOT_FOUND = "No answer was found in the run."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Response:
    """What `lmkb ask` reports. The fields are its JSON keys."""

    answer: str
    """Values of the run's facts, or else a sentence that says that there are none."""
    answered: bool
    facts: list[Fact]
    """Those that the answer rests on."""
    sparql: str | None
    """The query that gave the answer, or else the last that was tried."""
    truncated: bool
    """The query has more rows, or the answer rests on more facts, than are given."""
    requests: int
    cost_usd: float | None


def ask(
    run: PathLike, question: str, *, method: str | None = None, **settings: Unpack[ModelKeywords]
) -> Response:
    """Answer a question from a run's facts alone. `settings` choose the model and the budget.

    With the `method` "sparql" the model writes a query, and with "lookup" it chooses among a few
    simple ones. The default is "lookup" for the embedded model, and "sparql" for any other.
    """
    chosen, text = ModelSettings.of(settings), _checked(question)
    check_model(chosen)
    usual = "lookup" if provider_of(chosen.model).slow else "sparql"
    method = read("method", choice("sparql", "lookup"), method or usual)
    with needs_extra("rdf", "Answering a question"):
        from lmkb.answering.choosing import answer_by_lookup
        from lmkb.answering.mentions import Question
        from lmkb.answering.tracing import Tracer
        from lmkb.answering.writing import answer_by_sparql
        from lmkb.sparql.engine import open_engine
    answer = answer_by_lookup if method == "lookup" else answer_by_sparql

    async def work() -> Response:
        with closing(engine):  # Ctrl-C then need not wait for a query.
            async with open_model(chosen, cache="ask") as model:
                outcome = await answer(Question(text), Tracer(opened, engine), model, chosen)
                return _response(outcome, model.spent)

    with open_engine(run, QuerySettings()) as engine, read_run(engine.path) as opened:
        opened.path = Path(run).expanduser()
        warn_if_stale(opened)
        try:
            return run_sync(work())
        except LimitReached as reached:
            raise Paused(f"Stopped at {reached} before there was an answer: raise it.") from None


def _checked(question: str) -> str:
    if not isinstance(question, str) or not (text := " ".join(canonical(question).split())):
        raise InputError('The question is empty or no text: give one, as in "Who founded Ur?".')
    if len(text) > MAX_QUESTION_CHARACTERS:
        raise InputError(
            f"The question is over {MAX_QUESTION_CHARACTERS:,} characters: shorten it."
        )
    return text


def _response(outcome: Finding | Declined, spent: Spent) -> Response:
    if isinstance(outcome, Declined):
        if outcome.failure:
            log.warning(f"No query fits, so the run may yet hold the answer. {outcome.failure}")
        text = NOT_FOUND if outcome.failure else NOT_HELD
        return Response(text, False, [], outcome.sparql, False, spent.requests, spent.cost)
    return Response(
        answer=outcome.text,
        answered=True,
        facts=outcome.facts[:MAX_FACTS],
        sparql=outcome.sparql,
        truncated=outcome.truncated or len(outcome.facts) > MAX_FACTS,
        requests=spent.requests,
        cost_usd=spent.cost,
    )

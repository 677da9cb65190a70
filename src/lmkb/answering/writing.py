"""Having a capable model write SPARQL for a question, and mend it where it fails."""

import asyncio
import re
from unicodedata import normalize

from lmkb.answering.briefing import Briefing
from lmkb.answering.grounding import NothingFound, find
from lmkb.answering.mentions import Question, find_mentions
from lmkb.answering.outcome import Declined, Finding
from lmkb.answering.prompts import PROMPTS
from lmkb.answering.tracing import Tracer
from lmkb.core.errors import InputError
from lmkb.core.exchange import Ask, Message, Request
from lmkb.methods.reading import without_reasoning
from lmkb.models.registry import provider_of
from lmkb.models.settings import ModelSettings
from lmkb.sparql.hints import hints_on

ATTEMPTS = 3

_FENCED = re.compile(r"```(?:[A-Za-z]*\n)?(.*?)(?:```|\Z)", re.DOTALL)
_QUERY = re.compile(
    r"(?:\b(?:PREFIX|BASE|SELECT|ASK|CONSTRUCT|DESCRIBE|INSERT|DELETE)\b|(?i:^\s*(?:prefix|select|ask)\b)).*",
    re.DOTALL | re.MULTILINE,
)
_DECLINES = re.compile(r"\A\W*none\b|^\W*none\W*\Z", re.IGNORECASE | re.MULTILINE)
_NO_QUERY = "The reply holds no query."
_TRY_AGAIN = "Give a mended query. If the knowledge base does not hold the answer, reply NONE."


async def answer_by_sparql(
    question: Question, tracer: Tracer, ask: Ask, settings: ModelSettings
) -> Finding | Declined:
    """The model sees the run's names, and each error, but never words the answer."""
    briefing = Briefing(tracer, question, is_brief=provider_of(settings.model).slow)
    messages = [
        Message("system", PROMPTS["sparql"]),
        Message("user", briefing.opening(find_mentions(tracer.run, question))),
    ]
    outcome = Declined()
    for _ in range(ATTEMPTS):
        reply = await ask(Request("answer", tuple(messages)))
        text = without_reasoning(reply.text)
        if _DECLINES.search(text.strip()):
            return Declined(outcome.sparql)
        if sparql := _query_in(text):
            try:
                return await asyncio.to_thread(_checked_finding, tracer, sparql, question.text)
            except NothingFound as nothing:
                outcome, problem = Declined(sparql), f"{nothing}\n{briefing.names_in(sparql)}"
            except InputError as error:
                outcome = Declined(sparql, failure=(problem := str(error)))
        else:
            problem = (
                "The reply met its limit of tokens." if reply.finish == "length" else _NO_QUERY
            )
            outcome = Declined(outcome.sparql, failure=problem)
        messages += Message("assistant", text or "-"), Message("user", f"{problem}\n{_TRY_AGAIN}")
    return outcome


def _checked_finding(tracer: Tracer, sparql: str, question: str) -> Finding:
    """A query that compares or sorts text as if it were numbers runs, but its answer is wrong."""
    if hints := hints_on(tracer.engine, sparql):
        raise InputError(" ".join(hints))
    return find(tracer, sparql, question)


def _query_in(reply: str) -> str | None:
    """The last block of code that holds a query, or else the query that the text ends in."""
    for text in [*reversed(_FENCED.findall(reply)), reply]:
        if "{" in text and (found := _QUERY.search(text)):
            return normalize("NFC", found[0].strip())
    return None

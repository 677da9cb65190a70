"""Where a fact came from, and what speaks for or against it."""

from lmkb.conflicts.search import conflicts_by_fact
from lmkb.core.errors import NotFound
from lmkb.core.records import Fact, Triple
from lmkb.store import notes, scores
from lmkb.store.corrections.reading import note_on
from lmkb.store.evidence import evidence_of
from lmkb.store.journal import Journal
from lmkb.store.resolutions import resolutions_of
from lmkb.web.views.highlight import ReplyText, Span
from lmkb.web.views.reader import RunReader, View

_MOST_MENTIONS = 1_000


def fact(reader: RunReader, id: int) -> View:
    """One fact, with its evidence, its original wordings and its reply."""
    run = reader.run
    if not (found := list(run.facts(id=id))):
        raise NotFound(f"{reader.name} has no fact {id}: open it from its entity's page.")
    sources, origins = dict(enumerate(run.meta.sources)), notes.origins_of(run, id)
    # A derived fact's reply has the words of its source.
    stated = [(each.reply, each.triple) for each in origins if each.reply]
    own = found[0].triple._replace(subject=found[0].stated_subject)
    number, triple = next(
        (each for each in stated if found[0].reply in (None, each[0])), (found[0].reply, own)
    )
    exchange = _exchange(reader, number or 0)
    return {
        "fact": found[0],
        "note": note_on(run, found[0].triple),
        "assessment": next(iter(scores.assessments_of(run, found)), None),
        "stale_scores": None if found[0].score is None else scores.staleness(run),
        "conflicts": (reader.cached(conflicts_by_fact) or {}).get(id, []),
        "evidence": evidence_of(run, id),
        "origins": [
            {"source": sources.get(each.source, ""), **each.triple._asdict(), "reply": each.reply}
            for each in origins
        ],
        "exchange": exchange,
        "highlight": exchange and _place_in(exchange["text"], reader, found[0], triple),
    }


def _place_in(text: str, reader: RunReader, fact: Fact, stated: Triple) -> Span | None:
    run, name = reader.run, stated.object
    alike = run.facts(subject=fact.subject, object=fact.object)
    ids = [each.id for each in alike if each.reply == fact.reply]
    # The model may have written a second name, or a namesake's name without its qualifier.
    mentions = resolutions_of(run, name, _MOST_MENTIONS)
    wordings = [name, *notes.aliases_of(run, name), *(each.name for each in mentions)]
    clues = [stated.subject, *(each.description for each in mentions)]
    return ReplyText(text).find(stated.predicate, wordings, clues, (ids.index(fact.id), len(ids)))


def reply(reader: RunReader, id: int) -> View:
    """One request and its reply."""
    if not (exchange := _exchange(reader, id)):
        raise NotFound(f"{reader.name} has no reply {id}: open it from a fact.")
    return {"id": id, "exchange": exchange}


def _exchange(reader: RunReader, id: int) -> View | None:
    if not (exchange := Journal(reader.run).exchange(id)):
        return None
    given = exchange.reply
    return {
        "model": exchange.model,
        "served_by": [given.model] if given.model else [],
        "sample": exchange.sample,
        "messages": [message._asdict() for message in exchange.messages],
        "text": given.text,
        "reasoning": given.reasoning,
        "finish": given.finish,
        "repaired": exchange.repaired,
        "input_tokens": given.usage and given.usage.input_tokens,
        "output_tokens": given.usage and given.usage.output_tokens,
    }

"""A fake model's replies to `ask`, where it follows one predicate from one name."""

from lmkb.answering.cues import Cues
from lmkb.answering.prompts import PROMPTS
from lmkb.core.records import Triple
from lmkb.formats.rdf import Vocabulary
from lmkb.methods.fewshot import one_line
from lmkb.testing.knowledge import Knowledge
from lmkb.text import predicate_words, words


def reply(knowledge: Knowledge, messages: list[str]) -> str | None:
    """None for a request that does not come from `ask`."""
    opening, asked = messages[0], messages[-1]
    if opening == PROMPTS["sparql"]:
        # A later message says that the query failed, and there is no other to try.
        _, is_first, question = asked.rpartition("\nQuestion: ")
        triple = _answer_to(knowledge, question) if is_first else None
        return _query_for(triple) if triple else "NONE"
    for prompt in ("relations", "choice", "confirm"):
        if PROMPTS[prompt].partition("\n")[0] == opening.partition("\n")[0]:
            facts, _, question = asked.rpartition("\n")[0].rpartition("Q: ")
            if not (triple := _answer_to(knowledge, question)):
                return "unknown"
            if prompt == "relations":
                return predicate_words(triple.predicate)
            if prompt == "confirm":
                return "yes" if _spaced(triple.object) in _spaced(question) else "unknown"
            about = knowledge.about(triple.subject)
            objects = (each.object for each in about if each.predicate == triple.predicate)
            values = map(one_line, objects)
            return next((each for each in values if f": {each}\n" in facts), "unknown")
    return None


def _answer_to(knowledge: Knowledge, question: str) -> Triple | None:
    """Of the longest name in the question, the triple whose predicate the other words fit best."""
    text = _spaced(question)
    named = [name for name in knowledge.subjects() if _spaced(name) in text]
    subject = max(named, key=len, default="")
    cues = Cues([text.replace(_spaced(subject), " ").split()])
    fitting = [each for each in knowledge.about(subject) if cues.fit(each.predicate)]
    return max(fitting, key=lambda each: cues.fit(each.predicate), default=None)


def _query_for(triple: Triple) -> str:
    names = Vocabulary()
    subject, predicate = (
        names.iri("entity", triple.subject),
        names.iri("predicate", triple.predicate),
    )
    return f"SELECT ?answer WHERE {{ {names.short(subject)} {names.short(predicate)} ?answer }}"


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "

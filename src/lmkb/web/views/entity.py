"""All that a run says about one name."""

from lmkb.conflicts.search import conflicts_by_fact, conflicts_of
from lmkb.core.errors import NotFound
from lmkb.store import browse, notes, scores
from lmkb.web.views.reader import Paging, RunReader, View

FACTS_PER_PAGE = 200
INCOMING_SHOWN = 40
_MOST_CLASSES = 8


def find(reader: RunReader, name: str) -> str:
    """The run's own spelling of an entity, class or literal."""
    if (found := reader.resolve(name, "entity", "class", "literal")) is None:
        raise NotFound(f"{reader.name} has no entity or value named {name!r:.200}: try a search.")
    return found


def entity(reader: RunReader, name: str, page: int = 1) -> View:
    """A page of a name's facts, with all else that is known of it."""
    run, name = reader.run, find(reader, name)
    paging = Paging.of(page, run.count_facts(subject=name), FACTS_PER_PAGE)
    found = run.entity(name)
    facts = browse.facts_at(run, "subject", name, paging.size, paging.offset)
    has_scores = any(fact.score is not None for fact in facts)
    return {
        "name": name,
        "kinds": browse.kinds_of(run, name),
        "state": found and found.state,
        "reason": found and found.reason,
        "depth": found and found.depth,
        "reply": found and found.reply,
        "classes": browse.classes_of(run, name, _MOST_CLASSES),
        "aliases": notes.aliases_of(run, name),
        "wikidata": notes.link_of(run, name),
        "path": run.path_to(name),
        "facts": facts,
        "assessments": scores.assessments_of(run, facts),
        "stale_scores": scores.staleness(run) if has_scores else None,
        "conflicts": conflicts_of(facts, reader.cached(conflicts_by_fact)),
        "paging": paging,
        "incoming": browse.facts_at(run, "object", name, INCOMING_SHOWN, 0),
        "incoming_total": run.count_facts(object=name),
        "about_others": list(run.facts(asked=name)),
        "abstentions": notes.abstentions_of(run, name),
        "rejected": notes.rejected_of(run, name),
    }


def incoming(reader: RunReader, name: str, page: int = 1) -> View:
    """A page of the facts that point to a name."""
    name = find(reader, name)
    paging = Paging.of(page, reader.run.count_facts(object=name))
    facts = browse.facts_at(reader.run, "object", name, paging.size, paging.offset)
    return {"name": name, "incoming": facts, "paging": paging}

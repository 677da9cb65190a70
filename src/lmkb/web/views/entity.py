"""All that a run says about one name."""

from itertools import islice

from lmkb.conflicts.search import conflicts_by_fact, conflicts_of
from lmkb.core.errors import NotFound
from lmkb.core.names import bare_name, canonical
from lmkb.store import browse, notes, scores
from lmkb.store.corrections.reading import is_banned, is_pruned
from lmkb.store.descriptions import description_of, namesakes_of
from lmkb.store.metadata import Metadata
from lmkb.store.resolutions import resolutions_of
from lmkb.web.views.lists import page_of_facts
from lmkb.web.views.reader import Paging, RunReader, View

FACTS_PER_PAGE = 200
INCOMING_SHOWN = 40
_MENTIONS_SHOWN = 5
_MOST_CLASSES = 8
_MOST_NAMESAKES = 100
_UNANSWERED = {
    "waiting": "The model has not been asked about this entity.",
    "held_back": "A guard kept this entity from being asked about.",
    "refused": "The model refused to answer.",
    "failed": "The request failed.",
}


def find(reader: RunReader, name: str) -> str:
    """The run's own spelling of an entity, class or literal, or else the bare name of namesakes."""
    run, tidy = reader.run, canonical(name)
    found = reader.resolve(name, "entity", "class", "literal")
    if found not in (name, tidy) and tidy == bare_name(tidy):
        titles = [title for title, _ in namesakes_of(run, tidy)]
        if titles:
            return tidy if titles[1:] else titles[0]
    if found is not None:
        return found
    if is_banned(run, tidy):
        raise NotFound(f"{tidy!r:.200} is banned from {reader.name}: see its corrections.")
    if is_pruned(run, tidy):
        raise NotFound(f"Corrections keep {tidy!r:.200} out of {reader.name}: see their list.")
    raise NotFound(f"{reader.name} has no entity or value named {name!r:.200}: try a search.")


def entity(reader: RunReader, name: str, page: int = 1, most_steps: int | None = None) -> View:
    """A page of a name's facts, with all else that is known of it. `most_steps` cuts its path."""
    run, name = reader.run, find(reader, name)
    found = run.entity(name)
    facts, paging = page_of_facts(
        reader, browse.list_at(run, "subject", name), page, FACTS_PER_PAGE
    )
    has_scores = any(fact.score is not None for fact in facts)
    decided = resolutions_of(run, name, _MENTIONS_SHOWN + 1)
    conflicts = reader.cached(conflicts_by_fact)
    view: View = {
        "name": name,
        "description": description_of(run, name),
        "namesakes": _other_namesakes(reader, name),
        "mentions": [each._asdict() for each in decided[:_MENTIONS_SHOWN]],
        "more_mentions": len(decided) > _MENTIONS_SHOWN,
        "kinds": browse.kinds_of(run, name),
        "state": found and found.state,
        "reason": found and found.reason,
        "depth": found and found.depth,
        "reply": found and found.reply,
        "classes": browse.classes_of(run, name, _MOST_CLASSES),
        "aliases": notes.aliases_of(run, name),
        "wikidata": notes.link_of(run, name),
        "path": run.path_to(name, most_steps),
        "facts": facts,
        "assessments": scores.assessments_of(run, facts),
        "stale_scores": reader.cached(scores.staleness) if has_scores else None,
        "conflicts": conflicts_of(facts, conflicts),
        "in_conflict": [fact.id for fact in facts if fact.id in (conflicts or ())],
        "paging": paging,
        "incoming": browse.facts_at(run, "object", name, INCOMING_SHOWN, 0),
        "incoming_total": run.count_facts(object=name),
        "about_others": list(run.facts(asked=name)),
        "abstentions": notes.abstentions_of(run, name),
        "rejected": notes.rejected_of(run, name),
    }
    return view | {"why_no_facts": _why_no_facts(run.meta, view) if found and not facts else None}


def _other_namesakes(reader: RunReader, name: str) -> list[View]:
    # The titles of one name share their list, or a site would read it anew for each of them.
    bare = bare_name(name)
    found = namesakes_of(reader.run, bare) if name == bare else reader.cached(namesakes_of, bare)
    others = ({"name": title, "description": text} for title, text in found if title != name)
    return list(islice(others, _MOST_NAMESAKES))


def _why_no_facts(meta: Metadata, view: View) -> str:
    """The cause as far as the run knows it. An empty reply does not say why it is empty."""
    if view["state"] in _UNANSWERED:
        return _UNANSWERED[view["state"]]
    if view["about_others"]:
        return "The model gave facts about other subjects, which are below."
    if view["state"] == "answered":
        return "It was given some, but they were rejected, removed or filtered out."
    if view["rejected"]:
        return "All that the model gave was rejected, for the reasons below."
    if meta.kind != "crawl" and not view["reply"]:
        hint = f" It may be off the topic “{meta.topic}”." if meta.topic else ""
        return f"None came from the files that this run was made from.{hint}"
    if meta.topic:
        return (
            f"This crawl kept to the topic “{meta.topic}”, so the entity may be off topic. "
            "The reply does not show whether the model knows it."
        )
    if view["abstentions"]:
        return "The model said that it does not know the answers."
    return "The model gave none, so it may not know this entity."


def incoming(reader: RunReader, name: str, page: int = 1) -> View:
    """A page of the facts that point to a name."""
    name = find(reader, name)
    facts, paging = page_of_facts(reader, browse.list_at(reader.run, "object", name), page)
    return {"name": name, "incoming": facts, "paging": paging}


def mentions(reader: RunReader, name: str, page: int = 1) -> View:
    """A page of the decisions by which a crawl took names for one entity."""
    name = find(reader, name)
    decided = resolutions_of(reader.run, name)
    paging = Paging.of(page, len(decided))
    return {"name": name, "mentions": [x._asdict() for x in paging.cut(decided)], "paging": paging}

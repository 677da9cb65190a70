"""A fake model's replies in JSON, which it tells apart by the schema that is asked for."""

import json
from collections.abc import Mapping
from typing import Any

from lmkb.methods.wording import as_json
from lmkb.testing.knowledge import Knowledge


def reply(knowledge: Knowledge, schema: Mapping[str, Any], question: str) -> str | None:
    """None for a schema that no built-in method has."""
    lists, lines = schema.get("properties", {}), question.split("\n")
    answer: dict[str, Any]
    if "facts" in lists:
        fields = lists["facts"].get("items", {}).get("properties", {})
        rows = (
            x._asdict() | {"is_ne": knowledge.is_entity(x.object)}
            for x in knowledge.about(question)
        )
        answer = {"facts": [{name: row.get(name) for name in fields} for row in rows]}
    elif "phrases" in lists:
        answer = {"phrases": [{"phrase": x, "is_ne": knowledge.is_entity(x)} for x in lines]}
    elif "links" in lists:
        answer = _links_and_values(knowledge, lines[0])
        if "description" in lists:
            answer = {"description": _description(knowledge, lines[0]), **answer}
    elif "matches" in lists:
        answer = {"matches": [_match(json.loads(line)) for line in lines]}
    elif "translations" in lists:
        answer = {"translations": [{"original": x, "translation": x} for x in json.loads(question)]}
    else:
        return None
    return as_json(answer)


def _links_and_values(knowledge: Knowledge, subject: str) -> dict[str, list[Any]]:
    links, values = [], []
    for _, predicate, name in knowledge.about(subject):
        if knowledge.is_entity(name):
            links.append([predicate, name, _description(knowledge, name)])
        else:
            values.append([predicate, name])
    return {"links": links, "values": values}


def _description(knowledge: Knowledge, name: str) -> str:
    return next(iter(knowledge.classes(name)), "named thing")


def _match(mention: dict[str, Any]) -> dict[str, int]:
    """A name is one thing to a fake model, so the candidate of that very name is the one."""
    names = [each["name"] for each in mention["candidates"]]
    place = names.index(mention["name"]) + 1 if mention["name"] in names else 0
    return {"id": mention["id"], "candidate": place}

"""Stand-ins for Wikidata and Wikipedia on loopback, which keep to the documented limits."""

from urllib.parse import parse_qsl, urlsplit

from tests.support.servers import Server

CONTACT = "auditor@example.org"
ENTITY = "http://www.wikidata.org/entity/"


def fields_of(received):
    if received.method == "POST":
        return received.json
    return dict(parse_qsl(urlsplit(received.path).query))


class Service(Server):
    """`fault(fields)` may give a reply in place of the usual one."""

    def __init__(self, answer, fault=lambda fields: None):
        super().__init__(self._respond)
        self.answer, self.fault = answer, fault
        self.settings = {"source_url": self.url, "source_rate": 600_000, "contact": CONTACT}
        self.flags = [f"--{key.replace('_', '-')}={value}" for key, value in self.settings.items()]

    def _respond(self, received):
        fields = fields_of(received)
        return self.fault(fields) or self.answer(fields)

    def calls(self, action=None):
        every = map(fields_of, self.received)
        return [fields for fields in every if action in (None, fields.get("action"))]


def item(label, *aliases, language="en", description="", **claims):
    """`claims` has a statement, or a list of them, for each property."""
    return {
        "labels": {language: {"language": language, "value": label}},
        "aliases": {language: [{"value": each} for each in aliases]} if aliases else [],
        "descriptions": {"en": {"value": description}} if description else [],
        "claims": {p: each if isinstance(each, list) else [each] for p, each in claims.items()}
        or [],
    }


def statement(kind, value=None, rank="normal"):
    snak = {"snaktype": "value", "datavalue": {"type": kind, "value": value}}
    return {"mainsnak": snak if value else {"snaktype": kind}, "rank": rank}


def to(id, rank="normal"):
    return statement("wikibase-entityid", {"entity-type": "item", "id": id}, rank)


def on(time, precision=11, calendar="Q1985727"):
    value = {
        "time": f"{time}T00:00:00Z",
        "precision": precision,
        "calendarmodel": ENTITY + calendar,
    }
    return statement("time", value)


class Wikidata(Service):
    """`entities` has each entity by id, as `wbgetentities` gives it."""

    def __init__(self, entities, **options):
        super().__init__(lambda fields: getattr(self, f"_{fields['action']}")(fields), **options)
        self.entities = {id: {"id": id, **entity} for id, entity in entities.items()}

    def _wbsearchentities(self, fields):
        hits = []
        for id, entity in self.entities.items():
            names = [
                term["value"]
                for language in (fields["language"], "mul")
                for term in (
                    dict(entity.get("labels", {})).get(language),
                    *dict(entity.get("aliases", {})).get(language, ()),
                )
                if term and term["value"].lower().startswith(fields["search"].lower())
            ]
            if names and id.startswith("Q"):
                description = dict(entity["descriptions"]).get("en", {}).get("value", "")
                hits.append({"id": id, "match": {"text": names[0]}, "description": description})
        start = int(fields.get("continue", 0))
        end = start + int(fields["limit"])
        return {"search": hits[start:end], **({"search-continue": end} if end < len(hits) else {})}

    def _wbgetentities(self, fields):
        if len(ids := fields["ids"].split("|")) > 50:
            return {"error": {"code": "toomanyvalues"}}
        props = ["id", "missing", "redirects", *fields["props"].split("|")]
        found = {id: self.entities.get(id, {"id": id, "missing": ""}) for id in ids}
        return {
            "entities": {
                id: {key: entity[key] for key in props if key in entity}
                for id, entity in found.items()
            }
        }

    def _query(self, fields):
        """Page properties come two pages to a reply."""
        if len(ids := fields["titles"].split("|")) > 50:
            return {"error": {"code": "toomanyvalues"}}
        start, pages, redirects = int(fields.get("ppcontinue", 0)), [], []
        for place, id in enumerate(ids):
            entity = self.entities.get(id, {"id": id, "missing": ""})
            pages.append(page := {"ns": 0, "title": entity["id"]})
            redirects += [entity["redirects"]] if "redirects" in entity else []
            if "missing" in entity:
                page["missing"] = True
            elif start <= place < start + 2:
                count = sum(map(len, dict(entity["claims"]).values()))
                page["pageprops"] = {"wb-claims": str(count)}
        more = {"continue": {"ppcontinue": start + 2, "continue": "||"}}
        body = {"query": {"pages": pages, "redirects": redirects}}
        return body | (more if start + 2 < len(ids) else {"batchcomplete": True})


class Wikipedia(Service):
    """`articles` has the text by title, and None for a disambiguation page."""

    def __init__(self, articles, redirects=(), **options):
        super().__init__(self._query, **options)
        self.articles, self.redirects = articles, dict(redirects)

    def _query(self, fields):
        if "srsearch" in fields:
            titles = [each for each in self.articles if fields["srsearch"] in each.lower()]
            return {"query": {"search": [{"title": title} for title in titles]}}
        asked = fields["titles"]
        title = self.redirects.get(asked, asked)
        page = {"ns": 0, "title": title}
        query = {"pages": [page], "redirects": [{"from": asked, "to": title}] * (asked != title)}
        if title not in self.articles:
            page["missing"] = True
        elif self.articles[title] is None:
            page |= {"pageprops": {"disambiguation": ""}, "extract": f"{title} may refer to:"}
        elif "excontinue" in fields:
            page["extract"] = self.articles[title]
        else:
            return {"query": query, "continue": {"excontinue": 0, "continue": "||pageprops"}}
        return {"query": query, "batchcomplete": True}

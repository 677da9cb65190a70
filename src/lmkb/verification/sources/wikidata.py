"""Wikidata as a source: link each subject to an item, then match that item's statements."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from lmkb.core.errors import RequestFailed
from lmkb.core.tasks import for_each
from lmkb.text import same_predicate
from lmkb.text.predicates import has_one_name
from lmkb.verification.namesakes import Fit, choose, search_names, why_none_fits, with_description
from lmkb.verification.services.client import AT_ONCE, Client
from lmkb.verification.services.snaks import Snak
from lmkb.verification.services.wikidata import Item, Wikidata, wikidata
from lmkb.verification.settings import VerifySettings
from lmkb.verification.source import Assertion, Finding, OnFinding, Prepared, Subject, connected
from lmkb.verification.stated import Stated, Statement
from lmkb.verification.statements import StatementMatcher

_CONTAINING = ("P131", "P17")
"""Administrative area, and country."""
_MOST_HOPS = 4


def prepare(settings: VerifySettings, language: str) -> Prepared:
    """Check the settings for Wikidata."""
    matcher = StatementMatcher(language, settings.is_plain)
    source = partial(WikidataSource, matcher=matcher, for_judge=settings.judge)
    return connected(wikidata(settings), settings, source)


class WikidataSource:
    """Checks facts against the statements of the subject's item."""

    name = "wikidata"

    def __init__(self, client: Client, matcher: StatementMatcher, *, for_judge: bool) -> None:
        self.method = {"url": client.service.address}
        self._wikidata = Wikidata(client, matcher.language)
        self._matcher = matcher
        self._for_judge = for_judge

    async def check(self, subjects: Sequence[Subject], report: OnFinding) -> None:
        """Each step serves all the subjects at once, so that calls are full."""
        ids: dict[str, list[str]] = {}

        async def search(subject: Subject) -> None:
            with suppress(RequestFailed):
                ids[subject.name] = await self._candidates(subject)

        await for_each(subjects, search, AT_ONCE)
        with suppress(RequestFailed):
            items = await self._wikidata.items(chain(*ids.values()), statements=True)
            candidates = [
                (each, _distinct(ids[each.name], items)) for each in subjects if each.name in ids
            ]
            names = await self._names(s["property"] for i in items.values() for s in i["snaks"])
            names |= await self._names(
                snak["item"]
                for subject, found in candidates
                for item in found
                for snak in _about(item, subject.known, names)
            )
            for subject, found in candidates:
                await self._check(subject, found, names, report)

    async def _candidates(self, subject: Subject) -> list[str]:
        if subject.item:
            return [subject.item]
        for name in search_names(subject.name, subject.aliases):
            if found := await self._wikidata.named(name):
                return found
        return []

    async def _names(self, ids: Iterable[str | None]) -> dict[str, list[str]]:
        found = await self._wikidata.items(filter(None, ids), statements=False)
        return {id: item["names"] for id, item in found.items()}

    async def _check(
        self, subject: Subject, found: list[Item], names: dict[str, list[str]], report: OnFinding
    ) -> None:
        fits = (self._fit(subject, each, names) for each in found)
        if not (item := found[0] if subject.item and found else choose(found, fits)):
            for assertion in subject.unchecked:
                report(assertion.fact, Finding("unknown", why_none_fits(found, "item")))
            return
        snaks = item["snaks"] if self._for_judge else _about(item, subject.unchecked, names)
        names |= await self._names(snak["item"] for snak in snaks if snak["item"] not in names)
        stated = self._stated(snaks, names)
        placed: dict[str, Stated] = {}
        label = f"{next(iter(item['names']), subject.name)} ({item['id']})"
        for assertion in subject.unchecked:
            finding = self._matcher.check(assertion, label, stated)
            if finding.verdict != "supported" and _may_be_a_place(assertion):
                if (predicate := assertion.fact.predicate) not in placed:
                    about = [await self._placed(s, names) for s in _about(item, [assertion], names)]
                    placed[predicate] = Stated(about, self._matcher.language)
                second = self._matcher.check(assertion, label, placed[predicate])
                passage = second.passage and (finding.passage or second.passage)
                finding = replace(second, passage=passage)
            url = f"https://www.wikidata.org/wiki/{item['id']}"
            report(assertion.fact, replace(finding, url=url, item=item["id"]))

    def _fit(self, subject: Subject, item: Item, names: Mapping[str, list[str]]) -> Fit:
        stated = self._stated(_about(item, subject.known, names), names)
        fit = self._matcher.fit(subject.known, stated, item["description"])
        return with_description(fit, subject, item["description"], stated.first_values())

    def _stated(self, snaks: Iterable[Snak], names: Mapping[str, list[str]]) -> Stated:
        return Stated([_statement(snak, names) for snak in snaks], self._matcher.language)

    async def _placed(self, snak: Snak, names: Mapping[str, list[str]]) -> Statement:
        """The statement, with the places that its value lies in."""
        within: set[str] = set()
        layer = {snak["item"]} if snak["item"] and not snak["texts"] else set()
        for _ in range(_MOST_HOPS):
            places = await self._wikidata.items(layer, statements=True)
            snaks = (each for place in places.values() for each in place["snaks"])
            layer = {s["item"] for s in snaks if s["item"] and s["property"] in _CONTAINING}
            within |= layer
        named = await self._names(within)
        return replace(_statement(snak, names), within=list(chain(*named.values())))


def _distinct(ids: Iterable[str], items: Mapping[str, Item]) -> list[Item]:
    """Two ids may redirect to one item."""
    return list({items[id]["id"]: items[id] for id in ids if id in items}.values())


def _may_be_a_place(assertion: Assertion) -> bool:
    """Whether the verdict can turn on where the value lies: "England", or "Ulm, Germany"."""
    return has_one_name(assertion.fact.predicate) or ", " in assertion.fact.object


def _about(
    item: Item, assertions: Sequence[Assertion], names: Mapping[str, list[str]]
) -> list[Snak]:
    """The statements on these facts' predicates. Only their values are worth naming."""
    predicates = {each.fact.predicate for each in assertions}
    relevant = {
        id
        for id in {snak["property"] for snak in item["snaks"]}
        if any(same_predicate(ours, name) for name in names.get(id, ()) for ours in predicates)
    }
    return [snak for snak in item["snaks"] if snak["property"] in relevant]


def _statement(snak: Snak, names: Mapping[str, list[str]]) -> Statement:
    values = snak["texts"]
    if snak["item"]:
        named = names.get(snak["item"], [])
        values = [f"{values[0]} {unit}" for unit in named] if values else named
    predicates = names.get(snak["property"]) or [snak["property"]]
    return Statement(predicates, values, deprecated=snak["deprecated"], denied=snak["denied"])

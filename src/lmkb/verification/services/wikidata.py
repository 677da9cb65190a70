"""Wikidata's API: items by name, their names and statements, and how many statements they have."""

import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, TypedDict

from lmkb.core.errors import RequestFailed
from lmkb.core.iterables import batched
from lmkb.core.tasks import for_each
from lmkb.text import read_name
from lmkb.verification.services.client import AT_ONCE, Client, Service
from lmkb.verification.services.mediawiki import call, query_pages, wikimedia
from lmkb.verification.services.snaks import Snak, read_snaks
from lmkb.verification.settings import SourceSettings

MOST_NAMESAKES = 10
_IDS_A_CALL = 50
_HITS_A_PAGE = 20
_MOST_PAGES = 3
_LONGEST_SEARCH = 250
_ID = re.compile(r"[QP][1-9]\d{0,9}")
_NOT_A_THING = re.compile(r"(?i)(?:wikimedia|wikipedia|wikinews) .*(?:page|category|article)")


class Item(TypedDict):
    """A Wikidata item or property."""

    id: str
    """Where a redirect led."""
    names: list[str]
    description: str
    snaks: list[Snak]


def wikidata(settings: SourceSettings) -> Service:
    """Wikidata's API as a service."""
    return wikimedia("Wikidata", "www.wikidata.org", settings)


class Wikidata:
    """Fetches from Wikidata, through the cache."""

    def __init__(self, client: Client, language: str) -> None:
        self._client = client
        self._language = language
        self._languages = list(dict.fromkeys([language, "mul", "en"]))

    async def named(self, name: str) -> list[str]:
        """The items that have this label or alias, in Wikidata's order of prominence."""
        key = f"named {self._language} {name}"
        if (ids := self._client.cache.get(key)) is None:
            ids = await self._search(name) if len(name) <= _LONGEST_SEARCH else []
            self._client.cache.put({key: ids})
        return list(ids)

    async def _search(self, name: str) -> list[str]:
        wanted = read_name(name, self._language).whole

        def read(body: Any) -> tuple[list[str], int | None]:
            # A hit may match by prefix only.
            ids = [
                hit["id"]
                for hit in body["search"]
                if not _NOT_A_THING.fullmatch(hit.get("description", ""))
                and any(wanted & read_name(each, self._language).whole for each in _names(hit))
            ]
            return ids, body.get("search-continue")

        fields = {"search": name, "language": self._language, "type": "item", "uselang": "en"}
        found: list[str] = []
        offset: int | None = 0
        for _ in range(_MOST_PAGES):
            paging = {"limit": _HITS_A_PAGE, "continue": offset}
            ids, offset = await call(
                self._client, read, action="wbsearchentities", **fields, **paging
            )
            found += ids
            if not ids or not offset or len(found) >= MOST_NAMESAKES:
                break
        return list(dict.fromkeys(found))[:MOST_NAMESAKES]

    async def items(self, ids: Iterable[str], *, statements: bool) -> dict[str, Item]:
        """Items and properties by the ids given, without those that do not exist."""
        props = "labels|aliases|descriptions|claims" if statements else "labels|aliases"
        kind = f"{props} {self._language}"
        return await self._cached(kind, ids, lambda some: self._entities(some, props))

    async def statement_counts(self, ids: Iterable[str]) -> dict[str, int]:
        """How many statements each item has."""
        return await self._cached("count", ids, self._counts)

    async def _cached(
        self,
        kind: str,
        ids: Iterable[str],
        fetch: Callable[[Sequence[str]], Awaitable[dict[str, Any]]],
    ) -> dict[str, Any]:
        """`fetch` gives False for an id that does not exist."""
        cache = self._client.cache
        # A malformed id would fail the whole call.
        known = {id: cache.get(f"{kind} {id}") for id in sorted(set(ids)) if _ID.fullmatch(id)}

        async def fill(some: Sequence[str]) -> None:
            known.update(fetched := await fetch(some))
            cache.put({f"{kind} {id}": value for id, value in fetched.items()})

        missing = [id for id in known if known[id] is None]
        await for_each(batched(missing, _IDS_A_CALL), fill, AT_ONCE)
        return {id: value for id, value in known.items() if value is not False}

    async def _entities(self, ids: Sequence[str], props: str) -> dict[str, Any]:
        def read(body: Any) -> dict[str, Any] | None:
            if "error" in body:
                return None if len(ids) > 1 else {ids[0]: False}
            # The last entity of a result that was cut may lack statements, so none is trusted.
            if "result" in body.get("warnings", {}) or set(ids) - set(body["entities"]):
                if len(ids) == 1:
                    raise RequestFailed(f"the reply for {ids[0]} is cut short")
                return None
            entities = {id: body["entities"][id] for id in ids}
            return {id: "missing" not in each and self._item(each) for id, each in entities.items()}

        fields = {"ids": "|".join(ids), "props": props, "languages": "|".join(self._languages)}
        if found := await call(self._client, read, action="wbgetentities", **fields):
            return found
        # The result was too large, or an id that was never issued spoilt it for the others.
        first, second = ids[: len(ids) // 2], ids[len(ids) // 2 :]
        return await self._entities(first, props) | await self._entities(second, props)

    def _item(self, entity: Any) -> Item:
        def terms(kind: str) -> list[Any]:
            given = entity.get(kind) or {}  # An empty map may come as a list.
            return [given[language] for language in self._languages if language in given]

        names = [*terms("labels"), *(alias for each in terms("aliases") for alias in each)]
        return Item(
            id=entity["id"],
            names=list(dict.fromkeys(name["value"] for name in names)),
            description=next((each["value"] for each in terms("descriptions")), ""),
            snaks=list(read_snaks(entity.get("claims") or {})),
        )

    async def _counts(self, ids: Sequence[str]) -> dict[str, Any]:
        fields = {"prop": "pageprops", "ppprop": "wb-claims", "titles": "|".join(ids)}
        pages = await query_pages(self._client, **fields)
        return {
            id: "missing" not in page and int(page.get("pageprops", {}).get("wb-claims", 0))
            for id, page in pages.items()
        }


def _names(hit: Any) -> list[str]:
    return [hit.get("match", {}).get("text", ""), hit.get("label", ""), *hit.get("aliases", ())]

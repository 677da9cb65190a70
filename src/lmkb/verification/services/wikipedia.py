"""Wikipedia's API: an article by title, and titles by search."""

import re
from typing import Any, NamedTuple

from yarl import URL

from lmkb.verification.services.client import Client, Service
from lmkb.verification.services.mediawiki import call, query_pages, wikimedia
from lmkb.verification.settings import SourceSettings

_HITS = 20
_LONGEST_TITLE = 250
_NO_TITLE = re.compile(r"[|#<>\[\]{}\x00-\x1f]")


class Article(NamedTuple):
    """A Wikipedia article as plain text."""

    title: str
    text: str
    url: str


def wikipedia(settings: SourceSettings, language: str) -> Service:
    """One language's Wikipedia as a service."""
    return wikimedia("Wikipedia", f"{language}.wikipedia.org", settings)


class Wikipedia:
    """Fetches from Wikipedia, through the cache."""

    def __init__(self, client: Client) -> None:
        self._client = client

    async def article(self, title: str) -> Article | None:
        """Redirects are followed. A page that only lists namesakes is no article."""
        if _NO_TITLE.search(title) or len(title) > _LONGEST_TITLE:
            return None
        key = f"article {title}"
        if (found := self._client.cache.get(key)) is None:
            fields = {"prop": "extracts|pageprops", "ppprop": "disambiguation", "explaintext": 1}
            page = (await query_pages(self._client, titles=title, **fields))[title]
            is_article = page.get("ns") == 0 and "disambiguation" not in page.get("pageprops", {})
            found = [page["title"], page["extract"]] if is_article and "extract" in page else []
            self._client.cache.put({key: found})
        if not found:
            return None
        title, text = found
        url = URL(self._client.service.address).with_path(f"/wiki/{title.replace(' ', '_')}")
        return Article(title, text, str(url))

    async def titles(self, name: str) -> list[str]:
        """The titles that a search for the name finds."""
        # Operators are live in a query: only lower-case words are safe from them.
        words = " ".join(re.sub(r'["~*?!:\\-]', " ", name).lower().split())[:_LONGEST_TITLE]
        key = f"titles {words}"
        if (titles := self._client.cache.get(key)) is None and words:
            fields = {"list": "search", "srsearch": words, "srlimit": _HITS}
            titles = await call(self._client, _titles, action="query", **fields)
            self._client.cache.put({key: titles})
        return list(titles or [])


def _titles(body: Any) -> list[str]:
    return [hit["title"] for hit in body["query"]["search"]]

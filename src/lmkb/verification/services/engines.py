"""Search engines: how each is asked, and where its reply keeps the hits."""

import html
import logging
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from lmkb.core.errors import InputError
from lmkb.core.wording import listed
from lmkb.models.retry import RetryableError
from lmkb.text.tokenising import vocabulary
from lmkb.verification.services.client import Client, Service, address_of
from lmkb.verification.settings import VerifySettings

log = logging.getLogger(__name__)

WORDS = 40
"""How much of the results the LMCrawl paper reads."""

_MOST_PAGES = 2
_LONGEST_QUERY = 400
_MOST_QUERY_WORDS = 50
_EMPTY_TO_WARN = 10
_BRAVE_CODES = {"pt": "pt-br", "zh": "zh-hans", "ja": "jp", "no": "nb", "nn": "nb"}
_BRAVE_LANGUAGES = vocabulary(
    "ar bg bn ca cs da de el en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl "
    "pa pl ro ru sk sl sr sv ta te th tr uk vi"
)
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
_LINK = re.compile(r"(?:https?://|www\.)\S+")


class Hit(NamedTuple):
    """A piece of a search result's text, and its address."""

    text: str
    url: str | None


class Page(NamedTuple):
    """One page of search results."""

    hits: list[Hit]
    has_more: bool = True
    absent: frozenset[str] = frozenset()
    """The engines behind the service that gave nothing."""
    failed: frozenset[str] = frozenset()
    """Those of them that are not said to be suspended."""


@dataclass(frozen=True)
class SearchEngine:
    """Where a search engine is, and how it is asked and read."""

    name: str
    host: str
    path: str
    per_minute: int
    ask: Callable[[str, str, int], dict[str, Any]]
    """The request's fields, from a query, a language and a page that counts from 0."""
    read: Callable[[Any], Page]
    post: bool = False
    key_variable: str = ""
    key_header: str = ""
    sells_storage_rights: bool = False
    when_limited: str = ""


def _hits(results: Any, url: str, *texts: str) -> list[Hit]:
    return [
        Hit(_bare(result[name]), result.get(url))
        for result in results
        for name in texts
        if result.get(name)
    ]


def _bare(text: str) -> str:
    return " ".join(_LINK.sub(" ", html.unescape(_MARKUP.sub("", text))).split())


def _read_searxng(body: Any) -> Page:
    reasons = {
        name: str(reason).lower() for name, *reason in body.get("unresponsive_engines") or ()
    }
    failed = frozenset(name for name, reason in reasons.items() if "suspend" not in reason)
    hits = _hits(body["results"], "url", "title", "content")
    return Page(hits, absent=frozenset(reasons), failed=failed)


def _read_brave(body: Any) -> Page:
    if body["type"] != "search":
        raise RetryableError("it reports an error")
    hits = _hits((body.get("web") or {}).get("results", []), "url", "title", "description")
    return Page(hits, body.get("query", {}).get("more_results_available", False))


def _read_serper(body: Any) -> Page:
    answer = _hits([body.get("answerBox", {})], "link", "answer", "snippet")
    panel = _hits([body.get("knowledgeGraph", {})], "descriptionLink", "title", "description")
    return Page([*answer, *panel, *_hits(body["organic"], "link", "title", "snippet")])


def _ask_searxng(query: str, language: str, page: int) -> dict[str, Any]:
    return {"q": query, "format": "json", "language": language, "pageno": page + 1}


def _ask_brave(query: str, language: str, page: int) -> dict[str, Any]:
    switches = dict.fromkeys(("spellcheck", "operators", "text_decorations"), "false")
    fields = {"q": query, "count": 10, "offset": page, **switches}
    # Brave refuses a code that it does not know, so other languages go without one.
    if language in _BRAVE_CODES or language in _BRAVE_LANGUAGES:
        fields["search_lang"] = _BRAVE_CODES.get(language, language)
    return fields


def _ask_serper(query: str, language: str, page: int) -> dict[str, Any]:
    return {"q": query, "hl": language, "num": 10, "page": page + 1}


ENGINES = {
    "searxng": SearchEngine(
        "SearXNG",
        "",
        "/search",
        30,
        _ask_searxng,
        _read_searxng,
        when_limited="its limiter blocks programs, so turn off server.limiter in settings.yml",
    ),
    "brave": SearchEngine(
        "Brave",
        "https://api.search.brave.com",
        "/res/v1/web/search",
        60,
        _ask_brave,
        _read_brave,
        key_variable="BRAVE_API_KEY",
        key_header="X-Subscription-Token",
        sells_storage_rights=True,
    ),
    "serper": SearchEngine(
        "Serper",
        "https://google.serper.dev",
        "/search",
        300,
        _ask_serper,
        _read_serper,
        post=True,
        key_variable="SERPER_API_KEY",
        key_header="X-API-KEY",
    ),
}


def search_service(engine: SearchEngine, settings: VerifySettings) -> Service:
    """An engine's address and key, from the settings and the environment."""
    if not (engine.host or settings.source_url):
        raise InputError(f"{engine.name} has no usual address: give yours as --source-url.")
    key = os.environ.get(engine.key_variable, "").strip()
    if engine.key_variable and not (key and key.isascii() and key.isprintable()):
        raise InputError(f"{engine.name} needs a key: set {engine.key_variable}.")
    return Service(
        engine.name,
        address_of(settings, engine.host, engine.path),
        engine.per_minute,
        key=key,
        key_header=engine.key_header,
        when_limited=engine.when_limited,
        when_forbidden=f"check {engine.key_variable}"
        if key
        else "add json to search.formats in its settings.yml",
    )


class Searcher:
    """Asks a search engine, through the cache where results may be stored."""

    def __init__(
        self, client: Client, engine: SearchEngine, language: str, *, may_store: bool
    ) -> None:
        self._client, self._engine, self._language = client, engine, language
        self.may_store = may_store
        self._standing: set[str] = set()
        self._empty_in_a_row = 0

    async def first_words(self, query: str) -> list[Hit]:
        """The start of the results, cut off after `WORDS` words."""
        # At the start of a word, these signs are commands to an engine.
        query = " ".join(word.lstrip("!:-?") for word in query.split()[:_MOST_QUERY_WORDS])
        key = f"search {self._language} {query}"
        if (hits := self._client.cache.get(key)) is None:
            hits = await self._search(query[:_LONGEST_QUERY])
            if self.may_store:
                self._client.cache.put({key: hits})
        return [Hit(*hit) for hit in hits]

    async def _search(self, query: str) -> list[Hit]:
        engine, room = self._engine, WORDS
        kept = []
        for number in range(_MOST_PAGES):
            fields = engine.ask(query, self._language, number)
            page = await self._client.fetch(fields, self._read, post=engine.post)
            for text, url in page.hits:
                if words := text.split()[:room]:
                    kept.append(Hit(" ".join(words), url))
                    room -= len(words)
            if not (room and page.hits and page.has_more):
                break
        return kept

    def _read(self, body: Any) -> Page:
        """An engine that was absent from a good reply too does not explain an empty one."""
        page = self._engine.read(body)
        if page.hits:
            self._standing |= page.absent
            self._empty_in_a_row = 0
        elif page.failed - self._standing:
            raise RetryableError("the engines behind it are unresponsive")
        elif page.absent:
            self._empty_in_a_row += 1
            if self._empty_in_a_row == _EMPTY_TO_WARN:
                log.warning(
                    f"{self._engine.name} has found nothing {_EMPTY_TO_WARN} times in a row, and "
                    f"has suspended {listed(sorted(page.absent))}: if it has no other engine, "
                    "verify again later with --refresh."
                )
        return page

"""What Wikidata and Wikipedia share: rules of access, errors and continued queries."""

import os
import re
import time
from collections.abc import Callable
from typing import Any, TypeVar

from lmkb.core.errors import InputError, RequestFailed
from lmkb.models.retry import RetryableError
from lmkb.verification.services.client import Client, Service, address_of
from lmkb.verification.settings import SourceSettings

T = TypeVar("T")

PER_MINUTE = 200
_MOST_LAG = 5
_SECONDS_WITHOUT_MAXLAG = 300
_MOST_CONTINUATIONS = 100
_RETRYABLE_CODES = ("maxlag", "ratelimited", "readonly", "internal_api_error", "cirrussearch")


def wikimedia(name: str, host: str, settings: SourceSettings) -> Service:
    """A Wikimedia API, with the contact that it requires."""
    contact = settings.contact or os.environ.get("LMKB_CONTACT", "").strip()
    if not (re.search(r"\S@\S|https?://\S|User:\S", contact) and contact.isprintable()):
        raise InputError(
            f"{name} requires each client's contact: give your own e-mail address or web page "
            "as --contact, or set LMKB_CONTACT."
        )
    url = address_of(settings, f"https://{host}", "/w/api.php")
    return Service(name, url, PER_MINUTE, contact, when_forbidden="check --contact")


async def call(client: Client, read: Callable[[Any], T], **fields: Any) -> T:
    """Errors arrive with status 200. `no-such-entity` is an answer, and is left to `read`."""

    def checked(body: Any) -> T:
        error = body.get("error", {"code": None})
        if (code := error["code"]) in (None, "no-such-entity"):
            return read(body)
        if code == "maxlag" and "maxlag" in request and _is_query_service_lag(error):
            raise _QueryServiceLags
        raise (RetryableError if code.startswith(_RETRYABLE_CODES) else RequestFailed)(code[:80])

    request = {**fields, "format": "json"}
    if time.monotonic() >= client.ignores_lag_until:
        request["maxlag"] = _MOST_LAG
    try:
        return await client.fetch(request, checked)
    except _QueryServiceLags:
        client.ignores_lag_until = time.monotonic() + _SECONDS_WITHOUT_MAXLAG
        return await call(client, read, **fields)


class _QueryServiceLags(Exception):
    """A lag that can last for hours. It is meant to slow edits, and reading adds nothing to it."""


def _is_query_service_lag(error: Any) -> bool:
    return "queryservice" in str(error.get("type")) or "queryserviceLag" in error


async def query_pages(client: Client, **fields: Any) -> dict[str, dict[str, Any]]:
    """Pages by the titles that were asked for, each pieced together from all continuations."""
    pages: dict[str, dict[str, Any]] = {}
    renamed: dict[str, str] = {}

    def read(body: Any) -> dict[str, Any]:
        query = body["query"]
        found = query.get("pages", [])
        for page in found.values() if isinstance(found, dict) else found:
            pages.setdefault(page["title"], {}).update(page)
        for change in (*query.get("normalized", ()), *query.get("redirects", ())):
            renamed[change["from"]] = change["to"]
        for elsewhere in query.get("interwiki", ()):
            pages[elsewhere["title"]] = {"missing": True}
        return dict(body.get("continue", {}))

    more: dict[str, Any] = {}
    for _ in range(_MOST_CONTINUATIONS):
        request = {"action": "query", "redirects": 1, "formatversion": 2, **fields, **more}
        if not (more := await call(client, read, **request)):
            return {each: _page(each, pages, renamed) for each in fields["titles"].split("|")}
    raise RequestFailed("the reply never ends")


def _page(title: str, pages: dict[str, dict[str, Any]], renamed: dict[str, str]) -> dict[str, Any]:
    for _ in renamed:
        title = renamed.get(title, title)
    if title not in pages:
        raise RequestFailed("the reply leaves out a page")
    return pages[title]

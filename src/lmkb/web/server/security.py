"""Who may ask, and what a browser may do with the answer."""

import ipaddress
import socket
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lmkb.web.pages import CONTENT_SECURITY_POLICY

_HEADERS = {
    "Content-Security-Policy": f"{CONTENT_SECURITY_POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class SecurityMiddleware:
    """Adds the headers, and refuses a foreign Host, by which a web page could read this server."""

    def __init__(self, app: ASGIApp, names: Collection[str], *, public: bool) -> None:
        self._app = app
        self._public = public
        own = [socket.gethostname()] if public else []
        self._names = {_host_in(name) for name in ("localhost", *names, *own)} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if not self._is_ours(Headers(scope=scope).get("host", "")):
            refusal = "This host name is not ours: use the printed address, or --allow-host.\n"
            app = PlainTextResponse(refusal, 403)
        await app(scope, receive, send_with_headers)

    def _is_ours(self, host: str) -> bool:
        name = "" if set(host) & set("@/?#") else _host_in(host)
        try:
            return name in self._names or ipaddress.ip_address(name).is_loopback or self._public
        except ValueError:  # Neither a name that we know, nor an address.
            return False


def is_loopback(host: str) -> bool:
    """Whether only this machine can reach that name or address."""
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def is_from_our_page(headers: Headers) -> bool:
    """Whether one of this server's own pages sent a POST. No page can forge or drop its Origin."""
    return headers.get("origin") == f"http://{headers.get('host')}"


def _host_in(address: str) -> str:
    """The bare name, also where it comes with a port or as a whole URL."""
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""

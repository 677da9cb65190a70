"""A plain HTTP client, and a reader of the pages that it fetches."""

import json
from dataclasses import dataclass
from email.message import Message
from html.parser import HTMLParser
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin
from urllib.request import Request, urlopen


@dataclass
class Fetched:
    status: int
    headers: Message
    text: str

    @property
    def json(self):
        return json.loads(self.text)


def fetch(explorer, path="", *, status=200, data=None, headers=None, **parameters) -> Fetched:
    """Make a request, and check its status."""
    address = urljoin(explorer.url, path) + (f"?{urlencode(parameters)}" if parameters else "")
    try:
        response = urlopen(Request(address, data, headers or {}), timeout=120)
    except HTTPError as error:
        response = error
    with response:
        fetched = Fetched(response.status, response.headers, response.read().decode())
    assert fetched.status == status, (address, fetched)
    return fetched


class Document(HTMLParser):
    """A page's addresses, tags and pieces of text."""

    def __init__(self, html):
        super().__init__()
        self.addresses, self.tags, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        wanted = ("href", "src", "action")
        self.addresses += [value for key, value in attrs if key in wanted and value[0] != "#"]

    def handle_data(self, data):
        self.texts.append(data)

    @property
    def own_addresses(self):
        return [address for address in self.addresses if not address.startswith("https://")]

    @property
    def runs_inline_code(self):
        return any(
            (tag == "script" and "src" not in attributes)
            or tag in ("img", "style")
            or any(key == "style" or key.startswith("on") for key in attributes)
            for tag, attributes in self.tags
        )

"""The site's addresses, which are also its files."""

import hashlib
import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlencode

from lmkb.core.names import folded

_READABLE_LETTERS = 40


@lru_cache(10_000)
def slug(name: str) -> str:
    """A file name that is safe on every system, and by its digest distinct for each name."""
    words = "-".join(re.findall("[a-z0-9]+", folded(name)))[:_READABLE_LETTERS]
    digest = hashlib.blake2b(name.encode(), digest_size=8).hexdigest()
    return f"{words}-{digest}".lstrip("-")


def file_of(route: str, /, **parameters: str | int | None) -> str:
    """A page's path from the top of the site."""
    name, state, page = (parameters.get(key) for key in ("name", "state", "page"))
    if name is not None:
        route = f"{route}/{slug(str(name))}"
    elif state is not None:
        route = f"{route}-{state}"
    return f"{route}.html" if page in (None, 1) else f"{route}.{page}.html"


@dataclass(frozen=True)
class SiteLinks:
    """The addresses of a site, relative to one of its pages."""

    root: str
    """The way from the page in hand to the top of the site."""
    live: bool = False

    def page(self, route: str, /, **parameters: str | int | None) -> str:
        if route == "graph" and parameters:  # One page draws every entity.
            return f"{self.root}graph.html?{urlencode(parameters)}"
        return self.root + file_of(route, **parameters)

    def asset(self, name: str) -> str:
        return f"{self.root}static/{name}"

"""Turning a view into a page, for the explorer and the static site alike."""

import unicodedata
from pathlib import Path, PureWindowsPath
from typing import Any, Protocol

from lmkb.core.iterables import grouped
from lmkb.core.records import Fact
from lmkb.core.templating import environment
from lmkb.core.version import __version__
from lmkb.crawler import guards, scope
from lmkb.store import browse
from lmkb.web.views.reader import RunReader, View

STATIC = Path(__file__).parent / "static"


def _file_name(path: str) -> str:
    """A published page names a source or a model, but not the folders that it lay in."""
    return PureWindowsPath(path).name


def _direction(text: str) -> str:
    letters = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return "ltr" if next(letters, "L") == "L" else "rtl"


def _by_predicate(facts: list[Fact]) -> dict[str, list[Fact]]:
    return grouped(facts, lambda fact: fact.predicate)


CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)

_JINJA = environment("lmkb.web")
_JINJA.filters.update(file_name=_file_name, direction=_direction, by_predicate=_by_predicate)
_JINJA.globals["meanings"] = {**guards.REASONS, **scope.REASONS}
_JINJA.globals.update(editable=False, in_use=None)  # Only `serve --edit` gives other values.


class Links(Protocol):
    """Where pages lie, as seen from the page in hand."""

    @property
    def live(self) -> bool:
        """Whether a server stands behind the pages."""

    def page(self, route: str, /, **parameters: str | int | None) -> str:
        """The address of a page."""

    def asset(self, name: str) -> str:
        """The address of a file in `static`."""


def compile_templates() -> None:
    """Do now what would otherwise slow the first visit to each page."""
    for name in _JINJA.list_templates():
        _JINJA.get_template(name)


def render(route: str, view: View, reader: RunReader, links: Links, **extras: Any) -> str:
    """The HTML of a view, from the template that is named for its route."""
    return _JINJA.get_template(f"{route}.html").render(
        **view,
        **extras,
        route=route,
        url=links.page,
        asset=links.asset,
        live=links.live,
        run_name=reader.name,
        class_predicate=reader.run.class_predicate,
        has_taxonomy=browse.has_taxonomy(reader.run),
        lmkb_version=__version__,
    )

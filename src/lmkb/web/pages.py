"""Turning a view into a page, for the explorer and the static site alike."""

from pathlib import Path, PureWindowsPath
from typing import Any, Protocol

from lmkb.core.version import __version__
from lmkb.store import browse
from lmkb.web.rendering import environment
from lmkb.web.views.source import Source, View

STATIC = Path(__file__).parent / "static"
_JINJA = environment("lmkb.web")
# A published page names a source, but not the folders of the machine that it lay on.
_JINJA.filters["file_name"] = lambda path: PureWindowsPath(path).name


class Links(Protocol):
    """Where pages lie, as seen from the page in hand."""

    live: bool
    """Whether a server stands behind the pages."""

    def page(self, route: str, /, **parameters: str | int | None) -> str: ...

    def asset(self, name: str) -> str: ...


def render(route: str, view: View, source: Source, links: Links, **extras: Any) -> str:
    return _JINJA.get_template(f"{route}.html").render(
        **view,
        **extras,
        route=route,
        url=links.page,
        asset=links.asset,
        live=links.live,
        run_name=source.name,
        class_predicate=source.run.class_predicate,
        has_taxonomy=browse.has_taxonomy(source.run),
        lmkb_version=__version__,
    )

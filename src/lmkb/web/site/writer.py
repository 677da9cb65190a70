"""The explorer's pages as files, with the data that its scripts would ask a server for."""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lmkb.core import progress
from lmkb.core.filters import FactFilter
from lmkb.core.records import NameKind
from lmkb.formats.exporting.selection import Selection
from lmkb.store import browse, notes
from lmkb.store.narrow import narrowed
from lmkb.web.pages import CONTENT_SECURITY_POLICY, STATIC, render
from lmkb.web.site.folder import whole_folder
from lmkb.web.site.links import SiteLinks, file_of, slug
from lmkb.web.views import entity, overview, vocabulary
from lmkb.web.views.graph import graph
from lmkb.web.views.reader import RunReader, View

# Browsers differ on whether a file beside a page from disk counts as the page's own.
_POLICY = CONTENT_SECURITY_POLICY.replace("'self'", "'self' file:")
_ONLY_FOR_A_SERVER = ("drawer.js", "editor.js", "overview.js")


def write_site(selection: Selection, target: Path) -> None:
    """Write the selected facts as a folder of pages, in the place of any earlier site."""
    run, settings = selection.run, selection.settings
    where = FactFilter(**{name: getattr(settings, name) for name in FactFilter.options()})
    with whole_folder(target) as folder, narrowed(run, where) as chosen:
        _SiteWriter(RunReader(run.path.stem, chosen), folder).write()
        selection.count = chosen.count("triples")


class _SiteWriter:
    """Writes one run's site into a folder."""

    def __init__(self, reader: RunReader, folder: Path) -> None:
        self._reader = reader
        self._folder = folder

    def write(self) -> None:
        """Write every page, script and style sheet."""
        reader = self._reader
        shutil.copytree(
            STATIC,
            self._folder / "static",
            ignore=shutil.ignore_patterns(*_ONLY_FOR_A_SERVER),
            copy_function=shutil.copyfile,
        )
        (self._folder / ".nojekyll").touch()  # GitHub Pages then serves the files as they are.
        self._page("index", overview.overview(reader))
        self._page("search", {})
        self._page("graph", graph(reader))
        self._pages("classes", vocabulary.classes)
        self._pages("taxonomy", vocabulary.taxonomy)
        self._pages("predicates", vocabulary.predicates)
        for state in (None, *overview.STATES):
            self._pages("entities", overview.entities, state=state)
        # The catalogue is written as the pages are, so that it is never held whole.
        with self._file("data/names.js").open("w", encoding="ascii") as catalogue:
            catalogue.write('lmkb.receive("data/names.js", [\n')
            for name, kind, size in self._write_named_pages():
                aliases = notes.aliases_of(reader.run, name, as_predicate=kind == "predicate")
                for alias in (None, *aliases):
                    catalogue.write(f"{json.dumps([name, kind, slug(name), size, alias])},\n")
            catalogue.write("]);\n")

    def _write_named_pages(self) -> Iterator[tuple[str, NameKind, int]]:
        """Write the page of each entity, class and predicate, yielding its name, kind and size."""
        run, hierarchy = self._reader.run, self._reader.cached(vocabulary.Hierarchy)
        with progress.step("Writing pages", run.count("entities"), "entities") as advance:
            for name in browse.entity_names(run):
                view = self._pages("entity", entity.entity, name=name)
                if view["incoming_total"] > entity.INCOMING_SHOWN:
                    self._pages("incoming", entity.incoming, name=name)
                self._data(f"data/{slug(name)}.js", graph(self._reader, name))
                yield name, "entity", view["paging"].total
                advance(1)
        for name in sorted(hierarchy.names):
            self._pages("class", vocabulary.one_class, name=name)
            if name in hierarchy.children:
                self._pages("taxonomy", vocabulary.taxonomy, name=name)
            yield name, "class", hierarchy.members.get(name, 0)
        for name, size in self._reader.cached(browse.predicate_sizes):
            self._pages("predicate", vocabulary.predicate, name=name)
            yield name, "predicate", size

    def _pages(self, route: str, view_of: Callable[..., View], **parameters: Any) -> View:
        """Write every page of a paged view, and return the first."""
        first = view_of(self._reader, **parameters)
        for page in range(1, first["paging"].pages + 1):
            view = first if page == 1 else view_of(self._reader, page=page, **parameters)
            self._page(route, view, page=page, **parameters)
        return first

    def _page(self, route: str, view: View, **parameters: Any) -> None:
        path = file_of(route, **parameters)
        links = SiteLinks("../" * path.count("/"))
        html = render(route, view, self._reader, links, policy=_POLICY)
        self._file(path).write_text(html, "utf-8", "replace", newline="")

    def _data(self, path: str, content: View) -> None:
        script = f"lmkb.receive({json.dumps(path)}, {json.dumps(content)});\n"
        self._file(path).write_text(script, "ascii")

    def _file(self, path: str) -> Path:
        (file := self._folder / path).parent.mkdir(exist_ok=True)
        return file

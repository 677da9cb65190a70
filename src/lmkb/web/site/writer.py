"""The explorer's pages as files, with the data that its scripts would ask a server for."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from lmkb.core import progress
from lmkb.core.filters import FactFilter
from lmkb.core.iterables import batched
from lmkb.core.records import NameKind
from lmkb.formats.exporting.selection import Selection
from lmkb.store import browse, notes
from lmkb.store.descriptions import description_of
from lmkb.store.narrow import narrowed
from lmkb.text.searching import SEARCH_FORMS
from lmkb.web.pages import CONTENT_SECURITY_POLICY, STATIC, render
from lmkb.web.site.filters import filter_notice
from lmkb.web.site.folder import whole_folder
from lmkb.web.site.links import SiteLinks, file_of, slug
from lmkb.web.views import entity, overview, vocabulary
from lmkb.web.views.graph import graph
from lmkb.web.views.reader import RunReader, View

# Browsers differ on whether a file beside a page from disk counts as the page's own.
_POLICY = CONTENT_SECURITY_POLICY.replace("'self'", "'self' file:")
_ONLY_FOR_A_SERVER = ("drawer.js", "query_editor.js", "overview.js", "editing.js", "marking.js")
_LITERALS_IN_A_FILE = 500
_MOST_STEPS = 13
"""Of a path, which is one more than a page shows. Whole paths would take the square of a chain."""


def write_site(selection: Selection, target: Path) -> None:
    """Write the selected facts as a folder of pages, in the place of any earlier site."""
    run, settings = selection.run, selection.settings
    where = FactFilter(**{name: getattr(settings, name) for name in FactFilter.options()})
    with whole_folder(target) as folder, narrowed(run, where) as chosen:
        selection.count = chosen.count("triples")
        filters = filter_notice(settings, selection.count, run.count("triples"))
        _SiteWriter(RunReader(run.path.stem, chosen), folder, filters).write()


class _Listed(NamedTuple):
    """A name as the site's search knows it."""

    name: str
    kind: NameKind
    slug: str | int
    """The name of its page, or for a literal the number of its data file."""
    size: int


class _SiteWriter:
    """Writes one run's site into a folder."""

    def __init__(self, reader: RunReader, folder: Path, filters: str | None) -> None:
        self._reader = reader
        self._folder = folder
        self._filters = filters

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
        self._page("literal", {})
        self._page("graph", graph(reader))
        self._pages("classes", vocabulary.classes)
        self._pages("taxonomy", vocabulary.taxonomy)
        self._pages("predicates", vocabulary.predicates)
        for state in (None, *overview.STATES):
            self._pages("entities", overview.entities, state=state)
        self._write_catalogue(chain(self._write_named_pages(), self._write_literals()))

    def _write_catalogue(self, names: Iterable[_Listed]) -> None:
        """Write what the search needs. The names come as their pages do, and are never all held."""
        run, forms = self._reader.run, {chr(code): form for code, form in SEARCH_FORMS.items()}
        with self._file("data/names.js").open("w", encoding="ascii") as catalogue:
            catalogue.write(f'lmkb.receive("data/names.js", {{forms: {json.dumps(forms)}, rows: [')
            for each in names:
                aliases = notes.aliases_of(run, each.name, as_predicate=each.kind == "predicate")
                description = description_of(run, each.name) if each.kind == "entity" else None
                for alias in (None, *aliases):
                    catalogue.write(f"\n{json.dumps([*each, alias, description])},")
            catalogue.write("]});\n")

    def _write_named_pages(self) -> Iterator[_Listed]:
        """Write the pages of each entity, class and predicate."""
        run, hierarchy = self._reader.run, self._reader.cached(vocabulary.Hierarchy)
        for name in _shown(browse.entity_names(run), run.count("entities"), "entities"):
            view = self._pages("entity", partial(entity.entity, most_steps=_MOST_STEPS), name=name)
            if view["incoming_total"] > entity.INCOMING_SHOWN:
                self._pages("incoming", entity.incoming, name=name)
            self._data(f"data/{slug(name)}.js", graph(self._reader, name))
            yield _Listed(name, "entity", slug(name), view["paging"].total)
        for name in _shown(sorted(hierarchy.names), len(hierarchy.names), "classes"):
            self._pages("class", partial(vocabulary.one_class, most_steps=_MOST_STEPS), name=name)
            if name in hierarchy.children:
                self._pages("taxonomy", vocabulary.taxonomy, name=name)
            yield _Listed(name, "class", slug(name), hierarchy.members.get(name, 0))
        sizes = dict(self._reader.cached(browse.predicate_sizes))
        for name in _shown(sizes, len(sizes), "predicates"):
            self._pages("predicate", vocabulary.predicate, name=name)
            yield _Listed(name, "predicate", slug(name), sizes[name])

    def _write_literals(self) -> Iterator[_Listed]:
        """Write the facts of each literal as data. One page shows them all, which spares files."""
        run = self._reader.run
        literals = _shown(browse.literal_names(run), run.count("literals"), "literals")
        for number, names in enumerate(batched(literals, _LITERALS_IN_A_FILE)):
            facts = {
                name: [(fact.subject, fact.predicate) for fact in run.facts(object=name)]
                for name in names
            }
            self._data(f"data/literals/{number}.js", list(facts.items()))
            yield from (_Listed(name, "literal", number, len(facts[name])) for name in names)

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
        html = render(route, view, self._reader, links, policy=_POLICY, filters=self._filters)
        self._file(path).write_text(html, "utf-8", "replace", newline="")

    def _data(self, path: str, content: object) -> None:
        script = f"lmkb.receive({json.dumps(path)}, {json.dumps(content)});\n"
        self._file(path).write_text(script, "ascii")

    def _file(self, path: str) -> Path:
        (file := self._folder / path).parent.mkdir(parents=True, exist_ok=True)
        return file


def _shown(names: Iterable[str], total: int, unit: str) -> Iterator[str]:
    """The names, with the progress through them shown."""
    with progress.step(f"Writing {unit}", total, unit) as advance:
        for name in names:
            yield name
            advance(1)

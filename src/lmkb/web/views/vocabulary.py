"""Classes, their hierarchy, and predicates."""

from collections import defaultdict, deque

from lmkb.core.errors import NotFound
from lmkb.store import browse, notes
from lmkb.store.run import Run
from lmkb.web.views.lists import page_of_facts
from lmkb.web.views.overview import name_counts
from lmkb.web.views.reader import PAGE_SIZE, Paging, RunReader, View

_MOST_TREE_NODES = 1_500
_DEEPEST_TREE = 12


class Hierarchy:
    """The classes' sizes and their arrangement. It is far smaller than the run."""

    def __init__(self, run: Run) -> None:
        self.members: dict[str, int] = dict(browse.class_sizes(run))
        self.parents: defaultdict[str, list[str]] = defaultdict(list)
        self.children: defaultdict[str, list[str]] = defaultdict(list)
        for child, parent in sorted(notes.all_subclasses(run)):
            self.parents[child].append(parent)
            self.children[parent].append(child)
        self.names = {*self.members, *self.parents, *self.children}
        self.roots = self._roots()

    def _roots(self) -> list[str]:
        """Where to start so as to reach every class: those without a parent, and one of a cycle."""
        reached: set[str] = set()
        roots = []
        for name in sorted(self.names, key=lambda name: (name in self.parents, name)):
            if name not in reached:
                roots.append(top := next(iter(self.ancestors(name)), name))
                waiting = [top]
                while waiting:
                    if (below := waiting.pop()) not in reached:
                        reached.add(below)
                        waiting += self.children.get(below, ())
        return sorted(
            roots,
            key=lambda name: (-len(self.children.get(name, ())), -self.members.get(name, 0), name),
        )

    def ancestors(self, name: str, most: int | None = None) -> list[str]:
        """The chain of first parents from the top down, or the `most` nearest."""
        chain, step = {name: None}, name
        while (parents := self.parents.get(step)) and len(chain) - 1 != most:
            if (step := parents[0]) in chain:
                break
            chain[step] = None
        return list(chain)[:0:-1]

    def tree(self, roots: list[str]) -> list[View]:
        """The branches below these classes, level by level for as long as a page has room."""
        tops = [self._node(name) for name in roots]
        waiting, room = deque((node, 1) for node in tops), _MOST_TREE_NODES
        while waiting and room > 0:
            node, depth = waiting.popleft()
            if depth < _DEEPEST_TREE:
                below = self.children.get(node["name"], [])[:PAGE_SIZE]
                node["children"] = [self._node(name) for name in below]
                waiting.extend((child, depth + 1) for child in node["children"])
                room -= len(below)
        return tops

    def _node(self, name: str) -> View:
        return {
            "name": name,
            "members_total": self.members.get(name, 0),
            "subclasses_total": len(self.children.get(name, ())),
            "children": [],
        }


def classes(reader: RunReader, page: int = 1) -> View:
    """A page of the classes, the largest first."""
    sizes = reader.cached(browse.class_sizes)
    paging = Paging.of(page, len(sizes))
    return {"classes": name_counts(paging.cut(sizes)), "paging": paging}


def taxonomy(reader: RunReader, name: str | None = None, page: int = 1) -> View:
    """The hierarchy from its top, or below one class."""
    hierarchy = reader.cached(Hierarchy)
    name = None if name is None else _find_class(reader, name)
    tops = hierarchy.roots if hierarchy.children else []
    roots = tops if name is None else hierarchy.children.get(name, [])
    paging = Paging.of(page, len(roots))
    return {"name": name, "tree": hierarchy.tree(paging.cut(roots)), "paging": paging}


def one_class(reader: RunReader, name: str, page: int = 1, most_steps: int | None = None) -> View:
    """A class's place in the hierarchy, up to `most_steps` above it, and a page of its members."""
    hierarchy, name = reader.cached(Hierarchy), _find_class(reader, name)
    members, paging = page_of_facts(reader, browse.list_of_members(reader.run, name), page)
    subclasses = hierarchy.children.get(name, [])
    return {
        "name": name,
        "kinds": browse.kinds_of(reader.run, name),
        "aliases": notes.aliases_of(reader.run, name),
        "ancestors": hierarchy.ancestors(name, most_steps),
        "parents": hierarchy.parents.get(name, []),
        "subclasses": subclasses[:PAGE_SIZE],
        "subclasses_total": len(subclasses),
        "members": members,
        "paging": paging,
    }


def _find_class(reader: RunReader, name: str) -> str:
    found = name if name in reader.cached(Hierarchy).names else reader.resolve(name, "class")
    if found is None:
        raise NotFound(f"{reader.name} has no class named {name!r:.200}: try a search.")
    return found


def predicates(reader: RunReader, page: int = 1) -> View:
    """A page of the predicates, the most used first."""
    sizes = reader.cached(browse.predicate_sizes)
    paging = Paging.of(page, len(sizes))
    return {"predicates": name_counts(paging.cut(sizes)), "paging": paging}


def predicate(reader: RunReader, name: str, page: int = 1) -> View:
    """A page of the facts with one predicate."""
    if (found := reader.resolve(name, "predicate")) is None:
        raise NotFound(f"{reader.name} has no predicate named {name!r:.200}: try a search.")
    facts, paging = page_of_facts(reader, browse.list_with(found), page)
    return {
        "name": found,
        "aliases": notes.aliases_of(reader.run, found, as_predicate=True),
        "facts": facts,
        "paging": paging,
    }

"""What every view is made from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from lmkb.core.errors import NotFound
from lmkb.core.lock import is_being_written
from lmkb.core.names import canonical
from lmkb.core.records import NameKind
from lmkb.store import browse, notes
from lmkb.store.run import Run

T = TypeVar("T")
View = dict[str, Any]
PAGE_SIZE = 100


@dataclass(frozen=True)
class RunReader:
    """An open run, with what has been worked out about it since it last changed."""

    name: str
    run: Run
    cache: dict[object, Any] = field(default_factory=dict)

    def cached(self, compute: Callable[..., T], *arguments: object) -> T:
        """`compute(run, *arguments)`, remembered."""
        key = (compute, *arguments)
        if key not in self.cache:
            self.cache[key] = compute(self.run, *arguments)
        result: T = self.cache[key]
        return result

    def why_in_use(self) -> str | None:
        """Why the run cannot be edited just now, if something else is writing it."""
        if not is_being_written(self.run.path):
            return None
        if self.run.ending == "running":
            return (
                f"A crawl is still writing {self.name}, so it cannot be marked or corrected: wait "
                "for the crawl to end, or stop it with Ctrl-C and resume it afterwards."
            )
        return f"Another command is writing {self.name}: wait for it to end, and try again."

    def resolve(self, name: str, *kinds: NameKind) -> str | None:
        """The name under which the run holds something of these kinds, following aliases."""
        tidy = canonical(name)
        for candidate in (name, tidy, *notes.names_with_alias(self.run, tidy)):
            if set(kinds) & set(browse.kinds_of(self.run, candidate)):
                return candidate
        return None


@dataclass(frozen=True)
class Paging:
    """One page of a list."""

    page: int
    pages: int
    size: int
    total: int

    @classmethod
    def of(cls, page: int, total: int, size: int = PAGE_SIZE) -> "Paging":
        """That page of a list of `total` items, which must reach that far."""
        pages = max(1, -(-total // size))
        if page > pages:
            raise NotFound(f"This list ends at page {pages}: go back to that one.")
        return cls(page, pages, size, total)

    @property
    def offset(self) -> int:
        """How many items come before this page."""
        return (self.page - 1) * self.size

    def cut(self, items: list[T]) -> list[T]:
        """The items that are on this page."""
        return items[self.offset : self.offset + self.size]

"""Tables of providers, methods, sources and formats, to which installed packages can add."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from lmkb.core.errors import InputError, LmkbError
from lmkb.core.options import Kind, UnexpectedValue, text

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

T = TypeVar("T")


class Plugin:
    """One entry point of an installed package."""

    def __init__(self, entry: "EntryPoint") -> None:
        self._entry, self.name = entry, entry.name.lower()
        self.package, self.version = (entry.dist.name, entry.dist.version) if entry.dist else "??"

    def __str__(self) -> str:
        kind = self._entry.group.removeprefix("lmkb.").removesuffix("s")
        return f"The {kind} {self.name!r} of the package {self.package}"

    def load(self) -> Any:
        """Import the object that it names."""
        with self.explained("cannot be loaded", "mend or uninstall that package"):
            return self._entry.load()

    @contextmanager
    def explained(self, failure: str, remedy: str) -> Iterator[None]:
        """Turn an error in its code into one sentence. Those of lmkb are sentences already."""
        try:
            yield
        except LmkbError:
            raise
        except Exception as error:
            from lmkb.core.user_code import described

            raise InputError(f"{self} {failure} ({described(error)}): {remedy}.") from error


class Registry(dict[str, T]):
    """The built-in entries by name. A name that it lacks is looked up among the plug-ins.

    Iterating gives only what is built in, so start-up reads no package's metadata, and a broken
    plug-in troubles only those who name it. `adapt` makes a plug-in's entry, if it has one.
    """

    def __init__(
        self, group: str, built_in: Mapping[str, T], adapt: Callable[[Plugin], T | None]
    ) -> None:
        super().__init__(built_in)
        self._group, self._adapt = f"lmkb.{group}", adapt
        self._found: dict[str, T | None] = {}

    def __missing__(self, name: str) -> T:
        if (entry := self._plugged_in(name)) is None:
            raise KeyError(name)
        return entry

    def __contains__(self, name: Any) -> bool:
        return super().__contains__(name) or self._plugged_in(name) is not None

    def names(self) -> list[str]:
        """Those that are built in, and then those of plug-ins, for a message that lists them."""
        return list(dict.fromkeys([*self, *sorted(each.name for each in _installed(self._group))]))

    def plugin(self, name: str) -> Plugin:
        """The plug-in behind one of `names`."""
        plugin, *others = (each for each in _installed(self._group) if each.name == name)
        if others:
            raise InputError(f"{plugin} is in {others[0].package} too: uninstall one of the two.")
        return plugin

    def choice(self, metavar: str) -> Kind:
        """The kind of a setting that names an entry."""

        def parse(value: Any) -> str:
            if (name := str(text().read(value)).lower()) not in self:
                raise UnexpectedValue(f"one of {', '.join(x for x in self.names() if x != name)}")
            return name

        return Kind(parse, metavar, f"one of {', '.join(self)}")

    def _plugged_in(self, name: str) -> T | None:
        # A miss is not kept, so that a notebook finds a package that was installed meanwhile.
        if name and name not in self._found and name in self.names():
            self._found[name] = self._adapt(self.plugin(name))
        return self._found.get(name)


def _installed(group: str) -> list[Plugin]:
    from importlib.metadata import entry_points

    return [Plugin(entry) for entry in entry_points(group=group)]

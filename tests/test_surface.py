"""A program written against a release keeps working: the surface may grow, but never shrink.

After an addition, `make surface` pins it.
"""

import builtins
import dataclasses
import inspect
import json
import typing
from pathlib import Path

import typer

import lmkb
from lmkb.cli.app import build
from lmkb.web.server.routes import VIEWS
from tests.support.keywords import settings_classes

SURFACE = Path(__file__).parent / "fixtures/surface.json"
ERRORS = {"LmkbError", "InputError", "NotFound", "Paused", "CannotPromise"}
SPECIAL = {"__init__", "__call__", "__enter__", "__exit__", "__fspath__", "_repr_html_"}


def surface():
    """Each public name with all that a program can rely on, the defaults, and the routes."""
    commands = typer.main.get_command(build()).commands
    found = {}
    for name in sorted(set(dir(lmkb)) - ERRORS - {"__version__"}):
        public = getattr(lmkb, name)
        if command := commands.get(name.removesuffix("_run")):
            flags = [flag for each in command.params for flag in each.opts + each.secondary_opts]
            found[name] = {
                "arguments": arguments_of(public),
                "flags": " ".join(sorted(flag for flag in flags if flag.startswith("-"))),
                "keys": dict(keys_of(inspect.signature(public).return_annotation, ".")),
            }
        else:
            found[name] = outline(public)
    defaults = {
        f"{name}={getattr(kind, name)!r}" for kind in settings_classes() for name in kind.options()
    }
    return found | {"defaults": sorted(defaults), "routes": sorted(VIEWS)}


def arguments_of(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def outline(public):
    """A module's names, a class's members, or a function's arguments."""
    if inspect.ismodule(public):
        return {name: outline(getattr(public, name)) for name in public.__all__}
    if inspect.isclass(public):
        own = {name: held for base in public.__mro__[::-1] for name, held in own_members(base)}
        return {name: outline(own[name]) for name in sorted(own)}
    return arguments_of(public) if inspect.isfunction(public) else "value"


def own_members(kind):
    """What lmkb's own code gives a class: fields, public members, and Python's special methods."""
    if kind.__module__.startswith("lmkb."):
        for name, held in {**dict.fromkeys(inspect.get_annotations(kind)), **vars(kind)}.items():
            if name[0] != "_" or (name in SPECIAL and inspect.isfunction(held)):
                yield name, held


def keys_of(kind, path):
    """The keys at each level of a result."""
    if not dataclasses.is_dataclass(kind):
        for part in typing.get_args(kind):
            yield from keys_of(part, path)
        return
    fields = {name: held for name, held in typing.get_type_hints(kind).items() if name[0] != "_"}
    yield path, " ".join(sorted(fields))
    for name in sorted(fields):
        yield from keys_of(fields[name], f"{path.rstrip('.')}.{name}")


def test_the_public_surface_is_the_pinned_one():
    assert surface() == json.loads(SURFACE.read_text())


def test_importing_everything_hides_nothing_of_pythons_own():
    assert not set(lmkb.__all__) & set(dir(builtins))


def test_every_error_is_an_lmkb_error():
    assert all(issubclass(getattr(lmkb, name), lmkb.LmkbError) for name in ERRORS)


if __name__ == "__main__":
    SURFACE.write_text(json.dumps(surface(), indent=2) + "\n")

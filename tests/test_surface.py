"""A program written against a release keeps working: the surface may grow, but never shrink.

After an addition, `make surface` pins it.
"""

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


def surface():
    """Each job's arguments, flags and result keys, the settings' defaults, and the routes."""
    commands = typer.main.get_command(build()).commands
    found = {}
    for name in sorted(set(lmkb.__all__) - ERRORS - {"__version__"}):
        signature = inspect.signature(getattr(lmkb, name))
        bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
        command = commands[name.removesuffix("_run")]
        flags = [flag for each in command.params for flag in each.opts + each.secondary_opts]
        found[name] = {
            "arguments": str(inspect.Signature(bare)),
            "flags": " ".join(sorted(flag for flag in flags if flag.startswith("-"))),
            "keys": dict(keys_of(signature.return_annotation, ".")),
        }
    defaults = {
        f"{name}={getattr(kind, name)!r}" for kind in settings_classes() for name in kind.options()
    }
    return found | {"defaults": sorted(defaults), "routes": sorted(VIEWS)}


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


def test_every_error_is_an_lmkb_error():
    assert all(issubclass(getattr(lmkb, name), lmkb.LmkbError) for name in ERRORS)


if __name__ == "__main__":
    SURFACE.write_text(json.dumps(surface(), indent=2) + "\n")

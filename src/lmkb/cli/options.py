"""Flags that several commands share."""

import functools
import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from lmkb.core.options import DURATION, ON_OFF, SWITCH, Option, Options, flag
from lmkb.methods.settings import CrawlSettings

Command = Callable[..., None]

RunPath = Annotated[
    Path, typer.Argument(metavar="RUN", help="A run file, or anything that import reads.")
]
RunPaths = Annotated[
    list[Path], typer.Argument(metavar="RUN...", help="Run files, or anything that import reads.")
]
OutputRun = Annotated[
    Path, typer.Option("--output", "-o", metavar="RUN", help="The run file to write.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace an existing output.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def with_options(
    kind: type[Options],
    into: str = "settings",
    *,
    without: Collection[str] = (),
    hidden: Collection[str] = (),
    defaults: bool = True,
) -> Callable[[Command], Command]:
    """Give a command a flag for each field of `kind`.

    Its parameter `into` receives the flags that were given, as a dict to pass on to the job.
    """
    options = {name: spec for name, spec in kind.options().items() if name not in without}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_flags(**arguments: Any) -> None:
            flags = {name: arguments.pop(name) for name in options}
            given = {name: value for name, value in flags.items() if value not in (None, [])}
            command(**arguments, **{into: given})

        own = inspect.signature(command).parameters
        parameters = [
            *(each.replace(kind=each.KEYWORD_ONLY) for each in own.values() if each.name != into),
            *(
                _parameter(name, spec, getattr(kind, name) if defaults else None, name in hidden)
                for name, spec in options.items()
            ),
        ]
        with_flags.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_flags

    return decorate


def _parameter(name: str, spec: Option, default: object, hidden: bool) -> inspect.Parameter:
    held: Any = str | None
    spelling, help = flag(name), spec.help
    if spec.kind is SWITCH:
        held = bool | None
        # A switch needs its opposite only if a default, a run or a file can have turned it on.
        if default is not False or name in CrawlSettings.options():
            spelling += f"/{flag('no_' + name)}"
    elif spec.kind.repeatable:
        held = list[str] | None
    elif default is not None:
        shown = f"{default:g}" if isinstance(default, float) else default
        shown = {ON_OFF: "on" if default else "off", DURATION: f"{shown}s"}.get(spec.kind, shown)
        help += f"  [default: {shown}]"
    described = typer.Option(
        spelling,
        metavar=spec.kind.metavar or None,
        help=help,
        rich_help_panel=spec.group,
        show_default=False,
        hidden=hidden,
    )
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[held, described]
    )

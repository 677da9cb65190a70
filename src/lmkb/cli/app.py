"""The `lmkb` command: its tree, and how errors become a sentence and an exit status."""

import gc
import logging
import os
import signal
import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from lmkb.cli import output
from lmkb.cli.bars import show_step
from lmkb.cli.commands import SECTIONS
from lmkb.cli.elapsed import showing_time
from lmkb.cli.help import SectionedCommand, SectionedGroup
from lmkb.core import progress
from lmkb.core.errors import InputError, LmkbError
from lmkb.core.version import __version__

INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # At the usual 700, they take a tenth of a crawl.
_RUN_UNTIL_STOPPED = ("serve", "mcp")
# Click leaves a paragraph that begins with \b unwrapped.
_FIRST_STEP = """\b
Each command ends by suggesting the next. This first one needs no API key:
  lmkb crawl "Marie Curie" --max-subjects 20 -o curie.db"""


def build(only: str | None = None) -> typer.Typer:
    """The tree of commands. It is quicker to build with `only` one, if there is such a command."""
    app = typer.Typer(
        name="lmkb",
        cls=SectionedGroup,
        epilog=_FIRST_STEP,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    commands = {name: each for section in SECTIONS.values() for name, each in section.items()}
    for name in [only] if only in commands else commands:
        app.command(name, cls=SectionedCommand)(commands[name])
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        output.say(f"lmkb {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Turn what a language model knows into a knowledge base, and see how far to trust it."""


class _ToStderr(logging.Handler):
    """Prints the library's log as notes and warnings."""

    def emit(self, record: logging.LogRecord) -> None:
        (output.warn if record.levelno >= logging.WARNING else output.note)(record.getMessage())


def run(arguments: list[str]) -> int:
    """Carry out a command line, and return its exit status."""
    logger, handler = logging.getLogger("lmkb"), _ToStderr()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    shown = progress.display.set(show_step)
    try:
        build(*arguments[:1])(arguments, prog_name="lmkb")
    except SystemExit as ending:
        if isinstance(closed := ending.__context__, BrokenPipeError):  # typer calls it a failure
            raise closed from None
        return ending.code if isinstance(ending.code, int) else 0
    except LmkbError as error:
        output.note(f"Error: {error}")
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        progress.display.reset(shown)
        logger.removeHandler(handler)
    return 0


def _terminate(number: int, frame: object) -> None:
    """Act as Ctrl-C, but only once: `timeout` sends a second, which would stop the tidying up."""
    signal.signal(number, lambda *_: None)
    signal.raise_signal(signal.SIGINT)


def main() -> None:
    """The entry point of the `lmkb` program."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A shell's background job begins deaf to SIGINT, and a batch system ends jobs with SIGTERM.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, _terminate)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        signal.signal(signal.SIGHUP, _terminate)
    for stream in (sys.stdout, sys.stderr):
        # A name that the terminal cannot encode is spelt out rather than lost.
        encoding = stream.encoding if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    arguments = sys.argv[1:]
    is_watched = sys.stderr.isatty() and arguments and arguments[0] not in _RUN_UNTIL_STOPPED
    try:
        with showing_time(f"lmkb {arguments[0]}") if is_watched else nullcontext():
            status = run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(0)  # The reader has had enough, as `head` does.
    if status == INTERRUPTED:
        os._exit(status)  # All is saved. Python would wait for threads that still compute.
    gc.freeze()  # Python would search all modules for garbage, which takes a tenth of a short job.
    sys.exit(status)

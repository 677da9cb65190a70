"""Print docs/reference/commands.md from the command line's own help: make docs."""

import typer

from lmkb.cli.app import build
from lmkb.cli.help import SECTIONS

INTRODUCTION = """\
# Commands

This page is the command line's own help; `make docs` writes it.

Results go to standard output, and progress and warnings to standard error. An existing output is
replaced only with `--force`. The exit status is 0 for success, also at a limit; 1 when a job
paused, made a run without triples, or did not find a name; 2 for bad usage or input; and 130 when
interrupted. Ctrl-C and `SIGTERM` stop any command within two seconds, and leave no half-written
file. On a terminal, a command that takes longer than that shows a bar or the time so far.
"""


def reference() -> str:
    group = typer.main.get_command(build())
    root = group.make_context("lmkb", [], resilient_parsing=True, terminal_width=100)
    parts = [INTRODUCTION]
    for name in (name for names in SECTIONS.values() for name in names):
        command = group.commands[name]
        context = command.make_context(name, [], parent=root, resilient_parsing=True)
        parts.append(f"## {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference(), end="")

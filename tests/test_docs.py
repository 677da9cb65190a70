"""The manual holds: its snippets run, its links lead somewhere, and its flags exist."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from lmkb.cli.app import build
from lmkb.cli.help import SECTIONS
from tests.support.reference import reference
from tests.support.runs import CURIE, small_run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMANDS = typer.main.get_command(build()).commands
RUNNER = [sys.executable, str(ROOT / "tests/support/smallest.py")]


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(language, code) for language, code in found if language in languages]


def address(page):
    return page.relative_to(ROOT).as_posix()


def pages(wanted):
    return pytest.mark.parametrize("page", list(filter(wanted, PAGES)), ids=address)


@pages(lambda page: blocks(page, "sh", "python"))
def test_snippets_run(page, real_cache):
    shutil.copytree(ROOT / "examples", "examples")
    small_run(Path("run.db"))
    for name, lost in {"a": None, "b": "Polonium", "c": "Paris"}.items():
        world = {s: [fact for fact in CURIE[s] if fact[1] != lost] for s in CURIE if s != lost}
        small_run(Path(f"{name}.db"), world)
    shell = f'lmkb() {{ {shlex.join(RUNNER)} lmkb "$@"; }}\n'
    for language, code in blocks(page, "sh", "python"):
        command = ["bash", "-ec", shell + code] if language == "sh" else [*RUNNER, "python", code]
        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pages(lambda page: any("lmkb " in code for _, code in blocks(page, "console")))
def test_commands_that_cannot_run_here_at_least_parse(page):
    for _, code in blocks(page, "console"):
        for line in re.findall(r"^(?:\S*/)?lmkb (\w.*)", code.replace("\\\n", " "), re.M):
            name, *arguments = shlex.split(re.split(r" [|>] ", line)[0], comments=True)
            COMMANDS[name].make_context(name, arguments)


@pages(lambda page: "](" in page.read_text("utf-8"))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert anchor in anchors, path


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page for page in map(address, PAGES[1:]) if f"({page})" not in readme] == []


def test_no_page_for_users_needs_the_shared_folder():
    mentions = {address(page) for page in PAGES if "../shared" in page.read_text("utf-8")}
    assert mentions <= {"docs/results.md", "docs/architecture.md"}


def test_help_lists_every_command():
    assert sorted(name for names in SECTIONS.values() for name in names) == sorted(COMMANDS)


def test_the_command_reference_is_fresh():
    assert (ROOT / "docs/reference/commands.md").read_text("utf-8") == reference(), "run make docs"

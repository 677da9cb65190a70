"""Every command that reads or writes a run stops at Ctrl-C, wherever in its SQL that falls."""

import math
import signal
import sqlite3
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

import pytest

import lmkb
from benchmarks.shapes.commands import CALLS, LINES
from benchmarks.shapes.graphs import classes
from benchmarks.shapes.inputs import Inputs
from lmkb.cli.commands import SECTIONS
from tests.support.cli import cli

SHARES_OF_THE_WORK = (0.1, 0.4, 0.7, 1)
IN_A_WORKER = ("query",)


class Countdown:
    """Presses Ctrl-C once SQLite has taken so many steps, on whichever connections."""

    def __init__(self, monkeypatch):
        self.steps, self.press_at = 0, None
        step = self._step

        class Counted(sqlite3.Connection):
            def set_progress_handler(self, handler, n):
                super().set_progress_handler(step, 50)

        monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Counted))

    def _step(self):
        self.steps += 1
        if self.steps == self.press_at:
            signal.raise_signal(signal.SIGINT)


@pytest.fixture
def countdown(monkeypatch):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield Countdown(monkeypatch)
    signal.signal(signal.SIGINT, before)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return Inputs(tmp_path_factory.mktemp("stopping") / "inputs", classes(40))


def test_the_benchmarks_know_every_command():
    commands = {name for section in SECTIONS.values() for name in section}
    assert commands == {name.partition("-")[0] for name in [*LINES, *CALLS]}


@pytest.mark.parametrize("command", [name for name in LINES if name not in IN_A_WORKER])
def test_a_command_stops_anywhere_and_leaves_only_whole_runs(
    command, inputs, countdown, monkeypatch, tmp_path
):
    def files_left(press_at, status):
        monkeypatch.chdir(mkdtemp(dir=tmp_path))
        line = LINES[command](inputs)
        countdown.steps, countdown.press_at = 0, press_at
        cli(*line, status=status)
        return {path for path in Path().rglob("*") if path.is_file()}

    finished = files_left(None, status=0)
    for step in [math.ceil(countdown.steps * share) for share in SHARES_OF_THE_WORK]:
        for path in files_left(step, status=130):
            assert path in finished
            assert lmkb.info(path).triples

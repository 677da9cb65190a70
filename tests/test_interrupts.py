"""Ctrl-C and SIGTERM stop work of any kind, and a terminal shows that work goes on."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from lmkb.core.tasks import for_each, run_sync
from lmkb.store.files import copy_run, read_run, write_run

ENDLESS = "WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
STUCK_IMPORT = f"""
import sys
from lmkb.cli.app import main
from lmkb.store import importing

def stuck(run):
    print("Stuck.", file=sys.stderr)
    run.db.execute({ENDLESS!r})

importing.mark_answered = stuck
main()
"""


@pytest.fixture
def ctrl_c():
    """Presses it shortly after it is called."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    press = threading.Timer(0.1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])
    yield press.start
    press.cancel()
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def test_a_statement_that_writes_is_stopped_and_undone(run, ctrl_c):
    def change(db):
        db.execute("UPDATE fact SET confidence = 0.5")
        ctrl_c()
        db.execute(f"UPDATE fact SET support = ({ENDLESS})")

    before = run.read_bytes()
    with pytest.raises(KeyboardInterrupt), write_run(run) as opened, opened.snapshot():
        change(opened.db)
    assert run.read_bytes()[100:] == before[100:]  # The header counts each opening.
    assert list(run.parent.iterdir()) == [run]


def test_a_writer_that_is_stopped_amid_its_reading_leaves_no_log(run, caplog):
    def read_halfway(opened):
        opened.db.execute("UPDATE fact SET confidence = 0.5")
        opened.commit()
        rows = opened.db.execute("SELECT id FROM fact")
        raise KeyboardInterrupt(next(rows))

    with pytest.raises(KeyboardInterrupt), write_run(run) as opened:
        read_halfway(opened)
    assert (list(run.parent.iterdir()), caplog.text) == ([run], "")


@pytest.mark.parametrize("in_sql", [False, True])
def test_a_loop_that_never_waits_is_stopped(run, ctrl_c, in_sql):
    begun = []

    async def compute(item):
        begun.append(item)
        ctrl_c()
        while True:
            if in_sql:
                opened.db.execute(ENDLESS)

    with pytest.raises(KeyboardInterrupt), read_run(run) as opened:
        run_sync(for_each(range(5), compute, at_once=3))
    assert begun == [0]


def test_work_that_waits_may_take_its_time_to_tidy_up(ctrl_c):
    tidied = []

    async def work():
        try:
            ctrl_c()
            await asyncio.Event().wait()
        finally:
            tidied.append(await asyncio.sleep(0.7, "all"))

    with pytest.raises(KeyboardInterrupt):
        run_sync(work())
    assert tidied == ["all"]


def test_a_copy_in_parts_is_whole(run, monkeypatch):
    monkeypatch.setattr("lmkb.store.files._PAGES_COPIED_AT_ONCE", 1)
    with read_run(run) as source, copy_run(source, Path("copy.db"), force=False) as copy:
        assert list(copy.facts()) == list(source.facts()) != []


def test_a_silent_command_shows_its_time_and_ends_cleanly_at_sigterm():
    Path("in.csv").write_text("subject,predicate,object\nUr,on,Euphrates\n")
    screen, terminal = os.openpty()
    command = [sys.executable, "-c", STUCK_IMPORT, "import", "in.csv", "-o", "out.db"]
    with subprocess.Popen(command, stdout=terminal, stderr=terminal) as process:
        shown = b""
        try:
            while b"lmkb import: working" not in shown.partition(b"Stuck.")[2]:
                shown += os.read(screen, 4096)
        finally:
            process.terminate()
    os.write(terminal, b"$")
    while not shown.endswith(b"$"):
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert process.returncode == 130
    assert shown.endswith(b"  \r$")  # The line was erased.
    assert list(Path().iterdir()) == [Path("in.csv")]

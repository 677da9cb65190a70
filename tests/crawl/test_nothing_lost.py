"""What was paid for outlives other commands, failures, readers and kills."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import lmkb
from lmkb.cli.app import run as run_command
from lmkb.core.files import whole_file
from lmkb.store.files import read_run, write_run
from tests.support.cli import cli, refusal, spawn
from tests.support.runs import CURIE, fake_model, small_run, triples, triples_of
from tests.support.servers import Model, Response, asked, classifies, knowing, wait_until
from tests.support.verdicts import csv_of


def listing(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


@contextmanager
def crawl_waiting_at(subject, *flags):
    """A crawl into live.db, in a process of its own, that waits for a reply until `model.go`."""
    go = threading.Event()

    def script(body):
        if asked(body) == subject and not classifies(body):
            go.wait(120)
        return knowing(CURIE)(body)

    with Model(script) as model:
        model.go = go
        flags = [*model.flags, "--concurrency", 1, *flags]
        crawl = spawn("crawl", "Marie Curie", "-o", "live.db", *flags)
        try:
            wait_until(lambda: subject in model.subjects)
            yield model, crawl
        finally:
            go.set()
            crawl.kill()
            crawl.communicate()


def test_no_output_of_any_command_replaces_a_run_in_use(run):
    other, table = small_run(Path("other.db")), csv_of(triples_of(CURIE))
    with crawl_waiting_at("Paris") as (model, crawl):
        Path("folder").mkdir()
        for link in ("link.db", "folder/nodes.csv", "folder/run.db"):
            Path(link).symlink_to(Path("live.db").resolve())
        commands = [
            *(("export", run, "--format", each, "-o") for each in ("csv", "sqlite", "html")),
            ("compare", run, other, "--lexical", "--report"),
            ("popularity", run, "--against", table, "--report"),
            ("import", table, "-o"),
            ("ensemble", run, other, "-o"),
            ("verify", run, "--against", table, "-o"),
            ("consolidate", run, "--lexical", "-o", "new", "--doubtful"),
            ("crawl", "Rome", *model.flags, "-o"),
        ]
        for target in ("live.db", "link.db", "live.db-wal", "live.db-shm", "live.db.lock"):
            for command in commands:
                assert "Another process is writing" in refusal(*command, target, "--force")
            assert "Another process" in refusal("audit", run, "--sample", 2, "--sheet", target)
        for command in (("export", run, "--format", "neo4j"), ("consolidate", run, "--lexical")):
            assert "Another process" in refusal(*command, "-o", "folder", "--force")
        os.link("live.db", "twin.db")
        assert "Another process" in refusal("resume", "twin.db")
        cli("export", run, "--format", "csv", "-o", "twin.db", "--force")  # Takes only that name.
        model.go.set()
        assert crawl.wait(60) == 0
    assert triples("live.db") == triples_of(CURIE)


def test_a_site_is_not_replaced_while_a_run_in_it_is_written(run):
    lmkb.export(run, "site", format="html")
    with write_run(small_run(Path("site/inside.db"))):
        assert "inside.db" in refusal("export", run, "-o", "site", "--format", "html", "--force")
    lmkb.export(run, "site", format="html", force=True)
    assert triples("site/inside.db") == triples_of(CURIE)
    assert listing() == ["run.db", "site"]


def test_a_run_that_is_taken_up_during_an_export_is_not_replaced(run):
    export = whole_file(run)
    export.__enter__().write_text("an export")
    with write_run(run), pytest.raises(lmkb.InputError, match="Another process"):
        export.__exit__(None, None, None)
    assert triples(run) == triples_of(CURIE)


def test_the_lock_file_of_another_program_is_left_alone(run):
    Path("uv.lock").write_text("pins")
    lmkb.export(run, "uv", format="csv")
    assert Path("uv.lock").read_text() == "pins"


@pytest.mark.parametrize("batch", ["--batch", "--no-batch"])
@pytest.mark.parametrize(
    "response", [Response({}, 401), Response({}, 402), Response({}, 400), Response("", 503), None]
)
def test_force_keeps_the_earlier_run_where_no_reply_comes(run, response, batch, capsys):
    before = run.read_bytes()
    with Model(None) as model:
        model.respond = lambda received: response
        flags = [*model.flags, batch, "--patience=20ms"]
        status = run_command(["crawl", "Ur", "-o", str(run), "--force", *flags])
    assert status in (1, 2)
    assert "lmkb resume" not in capsys.readouterr().err
    assert (run.read_bytes(), listing()) == (before, ["run.db"])


def test_force_keeps_the_earlier_run_after_an_error_that_nobody_foresaw(run, monkeypatch):
    monkeypatch.setattr("lmkb.crawler.running.method_for", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        lmkb.crawl("Ur", run, force=True, model=fake_model(CURIE))
    assert triples(run) == triples_of(CURIE)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_force_keeps_the_earlier_run_when_stopped_before_the_first_reply(stop):
    before = small_run(Path("live.db")).read_bytes()
    with crawl_waiting_at("Marie Curie", "--force") as (_, crawl):
        crawl.send_signal(stop)
        assert "lmkb resume" not in crawl.communicate()[1]
    assert Path("live.db").read_bytes() == before


def test_force_loses_no_reply_to_a_later_kill():
    small_run(Path("live.db"), {"Ur": [("god", "Nanna")]})
    with crawl_waiting_at("Paris", "--force") as (model, crawl):
        crawl.kill()
        crawl.wait()
        model.go.set()
        assert lmkb.resume("live.db").terminated
    assert sorted(model.subjects) == sorted([*CURIE, "Paris"])
    assert (triples("live.db"), listing()) == (triples_of(CURIE), ["live.db"])


def test_output_is_what_a_job_wrote(run):
    with Model(knowing(CURIE)) as model:
        assert cli("crawl", "Paris", "-o", "a.db", *model.flags, "--json").json["output"] == "a.db"
        assert lmkb.resume("a.db").output == Path("a.db")
        assert lmkb.crawl("Paris", "a.db", force=True, **model.settings).output == Path("a.db")
    with Model(lambda body: Response({}, 402)) as model:
        kept = lmkb.crawl("Paris", "a.db", force=True, **model.settings)
    assert (kept.ending, kept.output) == ("paused", None)
    assert lmkb.info("a.db").output == Path("a.db")
    assert lmkb.compare([run, "a.db"], lexical=True, report="a.html").output == Path("a.html")


def test_a_closed_terminal_leaves_one_file():
    earlier = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may run under nohup.
    try:
        with crawl_waiting_at("Paris") as (_, crawl):
            crawl.send_signal(signal.SIGHUP)
            assert crawl.wait(60) == 130
    finally:
        signal.signal(signal.SIGHUP, earlier)
    assert listing() == ["live.db"]


def test_the_last_reader_to_leave_removes_the_log():
    with crawl_waiting_at("Paris") as (model, crawl), read_run("live.db") as reader:
        with reader.snapshot():
            reader.count("triples")
            model.go.set()
            assert "still in live.db-wal" in crawl.communicate()[1]
        assert "live.db-wal" in listing()
    assert listing() == ["live.db"]
    assert triples("live.db") == triples_of(CURIE)


def test_the_file_is_whole_though_another_program_has_it_open():
    with (
        crawl_waiting_at("Paris") as (model, crawl),
        closing(sqlite3.connect("file:live.db?mode=ro", uri=True)) as db,
    ):
        with closing(sqlite3.connect("midway.db")) as copy:
            db.backup(copy)
        model.go.set()
        assert "-wal" not in crawl.communicate()[1]
        assert Path("live.db-wal").stat().st_size == 0
        shutil.copy("live.db", "copy.db")
    assert lmkb.info("copy.db").terminated
    assert lmkb.show("midway.db", "Warsaw").state == "answered"
    lmkb.info("live.db")
    assert listing() == ["copy.db", "live.db", "midway.db"]


READ_ONLY = """
import json, os, sys, lmkb
assert not os.access("shelf", os.W_OK)
found = {}
for run in sys.argv[1:]:
    info = lmkb.info(run)
    assert lmkb.export(run, "out.csv", force=True).triples == info.triples
    assert lmkb.verify(run, "out.csv", "copy.db", force=True).supported == info.triples
    assert lmkb.query(run, "ASK { e:Warsaw ?p ?o }").boolean
    found[run] = info.ending, info.triples
print(json.dumps(found))
"""


def test_a_run_in_a_read_only_folder_opens():
    # Root obeys the permissions of files only without these two capabilities.
    humble = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
    if os.geteuid():
        humble = []
    elif not shutil.which("setpriv") or subprocess.run([*humble, "true"], check=False).returncode:
        pytest.skip("root cannot be kept from writing here")
    (shelf := Path("shelf")).mkdir()
    small_run(shelf / "plain.db")
    with closing(sqlite3.connect(small_run(shelf / "logging.db"))) as db:
        db.execute("PRAGMA journal_mode = WAL")
    with crawl_waiting_at("Paris") as (_, crawl):
        crawl.kill()
        crawl.wait()
    for name, endings in {"killed": ("-wal", "-shm", ".lock"), "copied": ("-wal",)}.items():
        for ending in ("", *endings):
            shutil.copy(f"live.db{ending}", shelf / f"{name}.db{ending}")
    Path("link.db").symlink_to("shelf/copied.db")
    before = {file: file.read_bytes() for file in shelf.iterdir()}
    for file in (*before, shelf):
        file.chmod(0o555)
    runs = [*map(str, shelf.glob("*.db")), "link.db"]
    try:
        found = subprocess.check_output([*humble, sys.executable, "-c", READ_ONLY, *runs])
    finally:
        shelf.chmod(0o755)
    whole, part = ["finished", len(triples_of(CURIE))], ["interrupted", len(triples("live.db"))]
    assert json.loads(found) == {
        run: whole if "plain" in run or "logging" in run else part for run in runs
    }
    assert {file: file.read_bytes() for file in shelf.iterdir()} == before


DRAFTING = """
from pathlib import Path
from lmkb.core.files import whole_file
from lmkb.web.site.folder import whole_folder
with whole_file(Path("out.csv")) as file, whole_folder(Path("site")) as folder:
    file.write_text("theirs")
    (folder / "index.html").write_text("theirs")
    print(flush=True)
    input()
"""


def test_a_killed_process_loses_its_drafts_and_a_living_one_keeps_them(run):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", DRAFTING], **pipes) as killed,
        subprocess.Popen([sys.executable, "-c", DRAFTING], **pipes) as living,
    ):
        assert killed.stdout.readline()
        assert living.stdout.readline()
        assert len(list(Path().glob(".lmkb-*.draft*"))) == 4
        killed.kill()
        killed.wait()
        lmkb.export(run, "out.csv")
        assert len(list(Path().glob(".lmkb-*.draft*"))) == 2
        living.communicate(b"\n")
    assert Path("out.csv").read_text() == Path("site/index.html").read_text() == "theirs"
    assert listing() == ["out.csv", "run.db", "site"]


@pytest.mark.parametrize(
    ("flags", "seed", "status", "expected"),
    [
        (["--predicate", "mayor"], "Ur", 1, "every fact of the seeds. The model used 'god', 'era'"),
        (["--predicate", "mayor"], "Paris", 0, "but their classes. The model used 'river'"),
        (["--topic", "Physics"], "Ur", 0, "or as no entity. The model used 'god', 'era'"),
    ],
)
def test_a_scope_that_rejects_all_facts_of_the_seeds_is_named(flags, seed, status, expected):
    world = CURIE | {"Ur": [("god", "Nanna"), ("god", "Ningal"), ("era", "Bronze Age")]}
    with Model(knowing(world)) as model:
        assert expected in cli("crawl", seed, "-o", "a.db", *flags, *model.flags, status=status).err
        working = cli("crawl", "Paris", "-o", "b.db", "--predicate=river", *flags, *model.flags)
    assert "rejected" not in working.err

"""Starting and stopping, who may ask, and runs that change while they are served."""

import asyncio
import signal
import socket
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

import lmkb
from lmkb.core.records import Claim, Entity
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from lmkb.web.server import listening
from tests.support.cli import refusal, spawn
from tests.support.runs import small_run
from tests.web.client import fetch


def names(explorer, q):
    return [hit["name"] for hit in fetch(explorer, "search.json", q=q).json["results"]]


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 0)])
def test_the_command_prints_its_address_and_leaves_nothing_behind(
    tmp_path, monkeypatch, stop, status
):
    (table := tmp_path / "facts.csv").write_text("subject,predicate,object\nUr,in,Sumer\n")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with spawn("serve", table, "--port", 0) as server:
        try:
            explorer = SimpleNamespace(url=server.stdout.readline().strip())
            assert urlsplit(explorer.url).hostname == "127.0.0.1"
            assert fetch(explorer, "sparql", query="ASK { e:Ur p:in 'Sumer' }").json["boolean"]
        finally:
            server.send_signal(stop)
        assert server.wait(60) == status
        assert "Traceback" not in server.stderr.read()
    assert list(scratch.iterdir()) == []


def test_editing_ends_with_the_next_step(run):
    with spawn("serve", run, "--port", 0, "--edit") as server:
        try:
            fetch(SimpleNamespace(url=server.stdout.readline().strip()), "")
        finally:
            server.terminate()
        assert f"lmkb score {run}" in server.stderr.readlines()[-1]


def test_it_serves_from_inside_an_event_loop_and_never_writes(run):
    before = run.read_bytes()

    async def notebook():
        with lmkb.serve(run, port=0, wait=False) as explorer:
            return names(explorer, "wars"), lmkb.query(run, "ASK { ?s ?p ?o }").boolean

    assert asyncio.run(notebook()) == (["Warsaw"], True)
    assert run.read_bytes() == before
    assert [path.name for path in run.parent.iterdir()] == [run.name]


def test_a_taken_port_is_refused_only_if_it_was_asked_for(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "give another --port" in refusal("serve", run, "--port", port)
        monkeypatch.setattr(listening, "USUAL_PORT", port)
        with lmkb.serve(run, wait=False) as explorer:
            assert urlsplit(explorer.url).port != port


def test_bad_arguments_are_refused(run):
    assert "missing.db" in refusal("serve", "missing.db", "--port", 0)
    assert "--port" in refusal("serve", run, "--port", 70_000)
    assert "--base-iri" in refusal("serve", run, "--port", 0, "--base-iri", "no address")
    with pytest.raises(lmkb.InputError, match="at least one run"):
        lmkb.serve([])


@pytest.mark.parametrize("path", ["", "index.json", "sparql", "static/theme.css"])
@pytest.mark.parametrize(
    "host", ["evil.test", "localhost.evil.test:80", "evil.test@localhost", "192.0.2.1", "[", ""]
)
def test_a_foreign_host_is_refused(explorer, path, host):
    assert "Curie" not in fetch(explorer, path, headers={"Host": host}, status=403).text


@pytest.mark.parametrize("host", ["localhost:9999", "LOCALHOST", "127.0.0.1", "[::1]:8000"])
def test_loopback_names_are_served_under_a_strict_policy(explorer, host):
    headers = fetch(explorer, headers={"Host": host}).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in headers


def test_listening_beyond_loopback_warns_and_still_refuses_foreign_names(run, caplog):
    with lmkb.serve(run, port=0, wait=False):
        assert not caplog.records
    with lmkb.serve(run, port=0, host="0.0.0.0", allow_host="kb.test", wait=False) as explorer:
        assert "anyone who can reach this machine" in caplog.text
        for host, status in {"192.0.2.1:8000": 200, "kb.test": 200, "evil.test": 403}.items():
            fetch(explorer, headers={"Host": host}, status=status)


@pytest.mark.parametrize("given", ["KB.test", "kb.test:8443", "https://kb.test/"])
def test_an_allowed_host_may_come_with_its_port_or_scheme(run, given):
    with lmkb.serve(run, port=0, allow_host=[given, "["], wait=False) as explorer:
        for host, status in {"kb.test:8443": 200, "other.test": 403, "": 403}.items():
            fetch(explorer, headers={"Host": host}, status=status)


def test_a_growing_run_is_followed_and_its_writer_never_waits(run):
    ask = {"query": "ASK { e:Radium p:symbol 'Ra' }"}
    with lmkb.serve(run, port=0, wait=False) as explorer:
        assert names(explorer, "radi") == []
        assert not fetch(explorer, "sparql", **ask).json["boolean"]
        with write_run(run) as growing:
            growing.meta = replace(growing.meta, ending="running")
            writer = Writer(growing)
            writer.add_entity(Entity("Radium", 1, "Marie Curie", "answered"))
            writer.add_fact(Claim("Radium", "symbol", "Ra"))
            assert fetch(explorer, "index.json").json["info"]["triples"] == 16
            growing.commit()
            info = fetch(explorer, "index.json").json["info"]
            assert (info["triples"], info["ending"]) == (17, "running")
            assert names(explorer, "radi") == ["Radium"]
        assert fetch(explorer, "index.json").json["info"]["ending"] == "interrupted"
        assert fetch(explorer, "sparql", **ask).json["boolean"]
        assert [path.name for path in run.parent.iterdir()] == [run.name]


def test_a_replaced_or_removed_run_is_noticed(run, tmp_path):
    with lmkb.serve(run, port=0, wait=False) as explorer:
        assert names(explorer, "marie") == ["Marie Curie"]
        small_run(tmp_path / "new.db", {"Babylon": []}).replace(run)
        assert (names(explorer, "marie"), names(explorer, "baby")) == ([], ["Babylon"])
        run.unlink()
        assert "There is no file" in fetch(explorer, status=503).text
        assert "There is no file" in fetch(explorer, "index.json", status=503).json["error"]

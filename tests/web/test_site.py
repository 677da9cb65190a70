"""The static site, as files."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import lmkb
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from lmkb.web.site import writer
from lmkb.web.site.links import file_of
from tests.support.cli import cli, refusal
from tests.support.runs import small_run
from tests.support.servers import Model, Response, asked, classifies, completion, knowing
from tests.web.client import Document
from tests.web.runs import AWKWARD_NAMES

HTML = ("--format", "html")


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def text_of(folder):
    return "".join(path.read_text("utf-8") for path in folder.rglob("*") if path.is_file())


def documents(site):
    return {path: Document(path.read_text("utf-8")) for path in site.rglob("*.html")}


def check_links(site):
    present = {str(site / name) for name in files(site)}
    for path, document in documents(site).items():
        assert not document.runs_inline_code, path
        for address in document.own_addresses:
            assert os.path.normpath(path.parent / urlsplit(address).path) in present, path


@pytest.mark.parametrize("name", ["rich", "awkward", "crowded", "bare"])
def test_every_link_is_relative_and_leads_to_a_file(runs, name, tmp_path):
    cli("export", runs[name], "-o", "site", *HTML)
    check_links(tmp_path / "site")
    assert [path.name for path in tmp_path.iterdir()] == ["site"]


def test_each_awkward_name_has_its_own_page_with_a_safe_file_name(runs):
    cli("export", runs["awkward"], "-o", "site", *HTML)
    pages = documents(Path("site/entity"))
    assert len({path.name.lower() for path in pages}) == len(AWKWARD_NAMES) + 1
    assert all(len(path.name) < 70 and path.stem.replace("-", "").isalnum() for path in pages)
    for name in AWKWARD_NAMES:
        assert sum(f"{name}!" in document.texts for document in pages.values()) == 1


def test_pages_deep_in_a_chain_show_only_the_last_steps():
    chain = {f"Link {n}": [("next", f"Link {n + 1}"), ("instanceOf", f"k{n}")] for n in range(30)}
    with write_run(run := small_run(Path("chain.db"), chain)) as opened:
        for n in range(29):
            Writer(opened).add_subclass(f"k{n + 1}", f"k{n}")
    lmkb.export(run, "site", format="html")
    for route, name in (("entity", "Link {}"), ("class", "k{}")):
        texts = Document(
            Path("site", file_of(route, name=name.format(29))).read_text("utf-8")
        ).texts
        assert min(n for n in range(30) if name.format(n) in texts) in (17, 18)


def test_nothing_private_is_published(runs):
    cli("export", runs["rich"], "-o", "site", *HTML)
    text = text_of(Path("site"))
    assert "Madame Curie" in text
    assert not [x for x in ("Give facts.", "/home/someone", str(runs["rich"].parent)) if x in text]


def test_nor_is_the_folder_of_a_model_or_what_its_server_said():
    def script(body):
        if asked(body) == "Sumer" and not classifies(body):
            return Response({"error": {"message": "Not allowed for org-secret"}}, 400)
        text = knowing({"Ur": [("in", "Sumer")], "Sumer": []})(body)
        return {**completion(text), "model": "/home/me/m.gguf"}

    with Model(script) as model:
        cli("crawl", "Ur", "-o", "run.db", *model.flags)
    assert "org-secret" in lmkb.show("run.db", "Sumer").reason
    cli("export", "run.db", "-o", "site", *HTML)
    text = text_of(Path("site"))
    assert [each for each in ("m.gguf", "/home/me", "org-secret") if each in text] == ["m.gguf"]


@pytest.mark.parametrize(
    ("flags", "kept", "dropped"),
    [
        (["--verdict", "supported"], "Skłodowska", ["Berlin", "Warsaw", "Einstein", "scientist"]),
        (["--min-support", 2], "Skłodowska", ["Berlin"]),
        (["--max-depth", 1], "Warsaw", ["Poland", "Seine"]),
    ],
)
def test_what_a_filter_drops_appears_nowhere(runs, tmp_path, flags, kept, dropped):
    cli("export", runs["rich"], "-o", "site", *HTML, *flags)
    check_links(site := tmp_path / "site")
    text = text_of(site)
    assert kept in text
    assert [name for name in dropped if name in text] == []


def test_force_replaces_our_pages_and_keeps_the_users_files(run, tmp_path):
    cli("export", run, "-o", site := tmp_path / "site", *HTML)
    theirs = {"CNAME", ".git/HEAD", "entity/notes.txt"}
    for name in theirs:
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text("mine")
    other = small_run(tmp_path / "other.db", {"Ur": [("in", "Sumer")]})
    assert "--force" in refusal("export", other, "-o", site, *HTML)
    cli("export", other, "-o", site, *HTML, "--force")
    cli("export", other, "-o", fresh := tmp_path / "fresh", *HTML)
    assert files(site) == files(fresh) | theirs
    assert not list(tmp_path.glob(".*"))


def test_force_takes_an_empty_folder_but_no_other(run, tmp_path):
    (folder := tmp_path / "folder").mkdir()
    (folder / "index.html").write_text("mine")
    for target in (folder, folder / "index.html"):
        assert "not a site that lmkb wrote" in refusal(
            "export", run, "-o", target, *HTML, "--force"
        )
    assert (folder / "index.html").read_text() == "mine"
    (folder / "index.html").unlink()
    cli("export", run, "-o", folder, *HTML, "--force")
    assert "index.html" in files(folder)


def test_a_failed_export_leaves_the_earlier_site_and_nothing_else(run, tmp_path, monkeypatch):
    lmkb.export(run, site := tmp_path / "site", format="html")
    before = files(tmp_path)

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(writer._SiteWriter, "_data", full_disk)
    for target in (site, tmp_path / "new"):
        assert "No space left" in refusal("export", run, "-o", target, *HTML, "--force")
    assert files(tmp_path) == before
    assert {path.name for path in tmp_path.iterdir()} == {"run.db", "site"}

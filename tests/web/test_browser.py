"""The explorer and the static site in Chromium."""

import re
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import lmkb
from lmkb.core.records import Claim
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.browser import PHONE
from tests.support.servers import Response, Server
from tests.web.browsing import fits, node, visit
from tests.web.runs import AWKWARD_NAMES


@pytest.fixture(scope="module")
def site(runs, tmp_path_factory):
    lmkb.export(runs["rich"], folder := tmp_path_factory.mktemp("site") / "my site", format="html")
    return folder


def search_by_keyboard(page, typed, wanted):
    page.keyboard.press("/")
    page.keyboard.type(typed)
    expect(page.get_by_role("option").first).to_contain_text(wanted)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(wanted)


def walk_the_graph(page):
    expect(node(page, "Warsaw")).to_be_visible()
    expect(node(page, "Poland")).to_have_count(0)
    node(page, "Warsaw").locator(".halo").click(force=True)
    expect(node(page, "Poland")).to_be_visible()
    page.get_by_role("link", name="Open page").click()
    expect(page.locator("h1")).to_have_text("Warsaw")


def test_search_as_you_type(page, explorer):
    visit(page, explorer)
    search_by_keyboard(page, "EMILE", "Émile Borel")
    page.get_by_role("combobox").fill("zzz")
    expect(page.get_by_role("listbox")).to_have_text("Nothing found")
    page.get_by_role("combobox").fill("curie")
    page.keyboard.press("Enter")
    expect(page.locator(".results li")).to_have_count(2)


def test_late_suggestions_keep_the_one_that_was_chosen(page, explorer):
    visit(page, explorer)
    page.get_by_role("combobox").fill("pol")
    expect(page.get_by_role("option")).to_have_count(2)
    page.evaluate(
        """() => {
          const usual = fetch, released = new Promise((release) => (window.release = release));
          window.fetch = (address) => released.then(() => usual(address));
        }"""
    )
    page.keyboard.type("a")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("option", selected=True)).to_contain_text("Poland")
    page.evaluate("release()")
    expect(page.get_by_role("option")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Poland")


def test_entity_page_and_one_click_to_the_reply(page, explorer):
    visit(page, explorer, "entity", name="Marie Curie")
    marks = page.locator("#facts dd", has_text="Skłodowska").locator(".marks span")
    expect(marks).to_have_text(["supported", "×3", "91%"])
    expect(page.locator("#abstentions")).to_contain_text("shoeSize")
    expect(page.locator("#rejected")).to_contain_text("Einstein")
    page.locator("#facts dd", has_text="Polonium").get_by_label("Where this came from").click()
    drawer = page.get_by_role("dialog")
    expect(drawer).to_contain_text("Give facts.")
    expect(drawer.locator("mark")).to_have_text("Polonium")
    page.keyboard.press("Escape")
    page.locator("#facts").get_by_role("link", name="Polonium").click()
    expect(page.locator(".path li")).to_have_text(["Marie Curie", "Polonium"])


def test_the_graph_expands_on_click(page, explorer):
    visit(page, explorer, "graph")
    walk_the_graph(page)


def test_the_graph_works_by_keyboard_and_by_dragging(page, explorer):
    visit(page, explorer, "graph", name="Paris")
    node(page, "Pierre Curie").press("Enter")
    expect(node(page, "Marie Curie")).to_be_visible()
    page.get_by_label("Literals").check()
    expect(node(page, "scientist")).to_be_visible()
    page.get_by_role("button", name="Collapse").press("Enter")
    expect(node(page, "Marie Curie")).to_have_count(0)
    seine = node(page, "Seine").locator(".halo")
    seine.hover(force=True)
    page.mouse.down()
    page.mouse.move(900, 600, steps=3)
    page.mouse.up()
    box = seine.bounding_box()
    assert box["x"] + box["width"] / 2 == pytest.approx(900, abs=2)
    expect(node(page, "Seine")).to_have_attribute("aria-expanded", "false")


def test_the_sparql_editor(page, explorer):
    visit(page, explorer, "sparql")
    page.get_by_role("link", name="Members of city").click()
    expect(page.locator("#result td")).to_have_count(2)
    page.get_by_label("Query").fill("SELECT ?x { ?x }")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("line 1")
    page.get_by_label("Query").fill("SELECT ?x {\n e:Poland p:capital ?x }")
    page.get_by_role("button", name="Run").click()
    page.locator("#result").get_by_role("link", name="Warsaw").click()
    expect(page.locator("h1")).to_have_text("Warsaw")


def test_the_overview_follows_a_crawl(page, run):
    with lmkb.serve(run, port=0, wait=False) as explorer, write_run(run) as growing:
        growing.meta = replace(growing.meta, ending="running")
        growing.commit()
        visit(page, explorer)
        expect(page.locator(".stats strong").first).to_have_text("16")
        Writer(growing).add_fact(Claim("Paris", "country", "France"))
        growing.commit()
        expect(page.locator(".stats strong").first).to_have_text("17")
        page.close()


def test_awkward_names_stay_text_in_what_scripts_draw(page, explorer):
    name = AWKWARD_NAMES[1]
    visit(page, explorer, "runs/awkward/graph", name=name)
    expect(page.locator(".selection h2")).to_have_text(name)
    node(page, "Hub").press("Enter")
    expect(node(page, AWKWARD_NAMES[0])).to_be_visible()
    page.get_by_role("combobox").fill("alert")
    expect(page.get_by_role("option")).to_have_count(6)
    expect(page.locator("img, body script")).to_have_count(0)


def test_a_phone_needs_no_sideways_scrolling(page, explorer):
    page.set_viewport_size(PHONE)
    long_name = urlencode({"name": max(AWKWARD_NAMES, key=len)})
    awkward = ["", "entities", "query", "compare", "fact?id=1", f"entity?{long_name}"]
    for path in ["entity?name=Marie+Curie", *(f"runs/awkward/{each}" for each in awkward)]:
        page.goto(explorer.url + path)
        assert fits(page), path
    visit(page, explorer, "compare", name="Marie Curie")
    expect(page.locator(".matrix th.run").last).to_be_in_viewport(ratio=0.9)
    page.goto(f"{explorer.url}entities?state=failed")
    for link in page.locator(".bar nav a, .tabs a").all():
        expect(link).to_be_in_viewport(ratio=0.99)


def test_dark_follows_the_system_until_the_reader_chooses(page, explorer):
    dark, light = re.compile(r"rgb\(\d\d,"), re.compile(r"rgb\(2\d\d,")
    page.emulate_media(color_scheme="dark")
    visit(page, explorer)
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_the_static_site_from_disk(page, site):
    page.goto((site / "index.html").as_uri())
    search_by_keyboard(page, "mádame", "Marie Curie")
    page.get_by_role("link", name="Show in graph").click()
    walk_the_graph(page)
    page.get_by_role("combobox").fill("pol")
    page.keyboard.press("Enter")
    expect(page.locator(".results .name")).to_have_text(["Poland", "Polonium"])


def test_a_class_in_the_static_sites_graph_opens_like_any_other_literal(page, site):
    page.goto(f"{(site / 'graph.html').as_uri()}?name=Paris")
    page.get_by_label("Literals").check()
    node(page, "city").press("Enter")
    expect(page.locator(".selection h2")).to_have_text("city")


def test_the_static_site_in_a_folder_of_a_web_host(page, site):
    def host(received):
        file = site / (received.path.partition("?")[0].removeprefix("/project/") or "index.html")
        kinds = {".html": "text/html", ".css": "text/css", ".svg": "image/svg+xml"}
        kind = kinds.get(file.suffix, "text/javascript")
        return Response(file.read_bytes(), headers={"Content-Type": kind})

    with Server(host) as server:
        page.goto(f"{server.url}/project/")
        search_by_keyboard(page, "scien", "scientist")
        page.get_by_role("link", name="Pierre Curie").click()
        expect(page.locator("#facts")).to_contain_text("Paris")

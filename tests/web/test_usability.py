"""What a reader needs of the graph, the search, the editor and the static site, in Chromium."""

from dataclasses import replace
from itertools import combinations
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect

import lmkb
from lmkb.store.files import write_run
from lmkb.store.writer import Writer
from tests.support.boxes import overlap
from tests.support.browser import PHONE
from tests.support.runs import CURIE, small_run
from tests.web.browsing import node

SPELLINGS = {
    "O’Brien": "O'Brien",
    "Hawai'i": "Hawaiʻi",
    "Lodz": "Łódź",
    "مدينه الكبري": "مدينة الكبرى",
    "کتاب ایران": "كتاب إيران",
    "بـابـل ٢": "بابل 2",
}
"""What is typed, and the name that it must find."""


def family(name, generations):
    children = [f"{name} {number}" for number in range(8)]
    world = {name: [("child", child) for child in children], **{child: [] for child in children}}
    return world | family(children[0], generations - 1) if generations else world


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    people = [(f"Member {number}", [("instanceOf", "member")]) for number in range(100)]
    first = small_run(folder / "first.db", {**CURIE, **family("Dynasty", 3), **dict(people)})
    second = {"Mercury (god)": [("instanceOf", "deity"), ("worshipped", "since 495 BC")]}
    second |= {name: [("instanceOf", "name")] for name in SPELLINGS.values()}
    second = small_run(folder / "second.db", second)
    with write_run(first) as run:
        for pair in [("city", "place"), ("hen", "egg"), ("egg", "hen"), ("chick", "hen")]:
            Writer(run).add_subclass(*pair)
    with write_run(second) as run:
        Writer(run).add_description("Mercury (god)", "Roman god of <b>trade</b>")
    return first, second


@pytest.fixture(scope="module")
def served(pair):
    with lmkb.serve(pair, port=0, wait=False) as explorer:
        yield explorer.url


@pytest.fixture(scope="module")
def site(pair):
    lmkb.export(pair[1], folder := pair[1].with_name("site"), format="html")
    return f"{folder.as_uri()}/"


@pytest.fixture(params=["served", "static"])
def home(request, served, site):
    """The second run's overview."""
    return f"{served}runs/second/" if request.param == "served" else f"{site}index.html"


def expand(page, name):
    node(page, name).locator(".halo").click(force=True)
    expect(node(page, name)).to_have_attribute("aria-expanded", "true")


def test_labels_around_the_chosen_node_stay_readable_on_a_phone(page, served):
    page.set_viewport_size(PHONE)
    page.goto(f"{served}graph?name=Dynasty")
    for name in ("Dynasty 0", "Dynasty 0 0", "Dynasty 0 0 0"):
        expand(page, name)
    page.mouse.move(0, 0)  # Or it would point at whichever node has moved under it.
    labels = page.locator(".node.near text").all()
    assert len(labels) == 9  # Its own, and those of the eight neighbours that a tap adds.
    for label in labels:
        expect(label).to_be_in_viewport(ratio=0.99)
    # Playwright's own boxes would include the blank outline around the letters.
    boxes = [label.evaluate("(text) => text.getBoundingClientRect().toJSON()") for label in labels]
    assert min(box["height"] for box in boxes) >= 12
    assert not any(overlap(*two) for two in combinations(boxes, 2))


def test_the_graph_keeps_its_zoom_and_is_the_same_on_the_way_back(page, served):
    def scale():
        return page.locator(".scene").evaluate("(scene) => scene.getScreenCTM().a")

    def place(name):
        box = node(page, name).locator(".halo").bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    page.goto(f"{served}graph?name=Marie+Curie")
    expect(node(page, "Warsaw")).to_be_visible()
    page.get_by_label("Zoom out").click()
    zoom, clicked = scale(), place("Warsaw")
    expand(page, "Warsaw")
    assert (scale(), *place("Warsaw")) == pytest.approx((zoom, *clicked), abs=0.01)

    page.get_by_label("Literals").check()
    left = place("Poland")
    page.get_by_role("link", name="Open page").click()
    expect(page.locator("h1")).to_have_text("Warsaw")
    page.go_back()
    expect(page.locator(".selection h2")).to_have_text("Warsaw")
    expect(node(page, "city")).to_be_visible()
    assert (scale(), *place("Poland")) == pytest.approx((zoom, *left), abs=0.01)


def test_the_overview_says_when_its_server_is_gone_and_when_it_is_back(browser, run):
    # A page of its own, since the browser logs each failed request as an error.
    with browser.new_page() as page, write_run(run) as growing:
        growing.meta = replace(growing.meta, ending="running")
        growing.commit()
        badge = page.locator(".hero .badge")
        with lmkb.serve(run, port=0, wait=False) as explorer:
            page.goto(explorer.url)
            expect(badge).to_have_text("Running")
        expect(page.get_by_role("alert")).to_contain_text("connection is lost")
        expect(badge).to_have_text("Not connected")
        with lmkb.serve(run, port=urlsplit(explorer.url).port, wait=False):
            expect(badge).to_have_text("Running")
            expect(page.get_by_role("alert")).to_have_count(0)


def test_the_comparison_searches_all_runs(page, served):
    page.goto(f"{served}compare")
    page.get_by_role("combobox").fill("deity")
    page.get_by_role("option").click()
    expect(page.locator("#members")).to_contain_text("Mercury (god)")
    page.goto(f"{served}compare")
    page.get_by_role("combobox").fill("mercury")
    expect(page.get_by_role("option")).to_contain_text("Mercury (god)")
    page.keyboard.press("Enter")
    page.locator(".results a").click()
    expect(page.locator(".matrix th.run")).to_contain_text(["absent", "2 facts"])


def test_the_class_tree_reaches_every_class(page, served):
    page.goto(f"{served}taxonomy")
    loose = ["member", "scientist", "chemical element", "country"]
    expect(page.locator("#loose a")).to_have_text(loose)
    in_the_tree = set(page.locator(".tree .name").all_text_contents())
    assert in_the_tree == {"place", "city", "hen", "egg", "chick"}


def test_search_takes_any_form_of_an_apostrophe_or_a_letter(page, home):
    page.goto(home)
    for typed, name in SPELLINGS.items():
        page.get_by_role("combobox").fill(typed)
        expect(page.get_by_role("option").locator(".name")).to_have_text([name])


def test_search_shows_descriptions_and_finds_literals(page, home):
    page.goto(home)
    page.get_by_role("combobox").fill("mercury")
    expect(page.get_by_role("option")).to_contain_text("Roman god of <b>trade</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".results .description")).to_have_text("Roman god of <b>trade</b>")
    size = "(text) => parseFloat(getComputedStyle(text).fontSize)"
    name, description = (page.locator(f".results {x}").first for x in ("a", ".description"))
    assert description.evaluate(size) < name.evaluate(size)
    page.get_by_role("combobox").fill("495")
    page.get_by_role("option").filter(has_text="literal · 1 fact").click()
    expect(page.locator("h1")).to_have_text("since 495 BC")
    page.locator("main").get_by_role("link", name="Mercury (god)").click()
    expect(page.locator("#facts")).to_contain_text("worshipped")


def test_a_filtered_site_states_its_filter_on_every_page(page, site, run):
    lmkb.export(run, "part", format="html", max_depth=2, class_="city")
    notice = "2 of the run’s 16 facts: those about members of the class “city”, and within 2 hops"
    page.goto(Path("part/index.html").resolve().as_uri())
    expect(page.get_by_role("note")).to_contain_text(notice)
    assert all(notice in path.read_text("utf-8") for path in Path("part").rglob("*.html"))
    page.goto(f"{site}index.html")
    expect(page.get_by_role("note")).to_have_count(0)


def ask(page, served, query):
    page.goto(f"{served}query?{urlencode({'query': query})}")


def test_the_download_has_names_and_as_a_second_choice_iris(page, served):
    ask(page, served, "SELECT ?x ?y { e:Pierre_Curie p:spouse ?x BIND('=1' AS ?y) }")
    expected = {"Download CSV": "Marie Curie", "IRIs": "https://example.org/kb/entity/Marie_Curie"}
    for link, cell in expected.items():
        with page.expect_download() as saving:
            page.get_by_role("link", name=link).click()
        assert Path(saving.value.path()).read_text("utf-8-sig").splitlines()[1] == f"{cell},'=1"


def test_a_numeric_filter_on_text_gets_a_remedy_that_works(page, served):
    query = "SELECT ?x { ?x p:birthDate ?born FILTER (%s < 1900) }"
    ask(page, served, query % "?born")
    remedy = "<urn:lmkb:year>(?born)"
    expect(page.get_by_role("status")).to_contain_text("are text, such as “7 November 1867”")
    expect(page.get_by_role("status")).to_contain_text(remedy)
    ask(page, served, query % remedy)
    expect(page.locator("#result td")).to_have_text(["Marie Curie"])
    expect(page.get_by_role("status")).to_have_count(0)


def test_a_syntax_error_is_marked_and_explained(page, served):
    ask(page, served, "SELECT ?x {\r\n  ?x p:a '🏺<b>' ; wdt:P31 ?y\r\n}")
    expect(page.get_by_role("alert")).to_contain_text("line 2, column 19: the prefix wdt: is not")
    expect(page.get_by_role("alert").locator("mark")).to_have_text("wdt:P31")
    selection = "(text) => text.value.slice(text.selectionStart, text.selectionEnd)"
    assert page.get_by_label("Query").evaluate(selection) == "wdt:P31"


def test_a_result_that_reaches_its_limit_says_that_there_may_be_more(page, served):
    page.goto(f"{served}query")
    page.get_by_role("link", name="Search the labels").click()
    expect(page.locator("#result td").first).to_be_visible()
    expect(page.get_by_role("status")).to_have_count(0)
    page.get_by_role("link", name="Members of member").click()
    expect(page.get_by_role("status")).to_contain_text("There may be more")
    page.get_by_role("link", name="Raise it to 1000").click()
    expect(page.get_by_label("Query")).to_contain_text("LIMIT 1000")
    expect(page.get_by_role("status")).to_have_count(0)

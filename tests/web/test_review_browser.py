"""Reviewing and editing a run in Chromium."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import lmkb
from lmkb.store.files import write_run
from tests.support.browser import PATIENCE_MS, PHONE
from tests.support.runs import CURIE, small_run, triples
from tests.support.servers import Response, Server
from tests.web.browsing import fits, visit
from tests.web.reviewed import (
    FACTS,
    MARIE,
    disputed_run,
    editing,
    namesakes_run,
    post,
    resolved_run,
)

DUBLIN = (MARIE, "birthPlace", "Dublin")


@pytest.fixture(scope="module")
def disputed(tmp_path_factory):
    return disputed_run(tmp_path_factory.mktemp("review") / "disputed.db")


@pytest.fixture
def editor(disputed):
    with editing(shutil.copy(disputed, "run.db")) as explorer:
        yield explorer


@pytest.fixture
def refused_page(browser):
    """A page that is meant to meet refusals, which Chromium logs as errors."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


def press(page, key):
    page.keyboard.press(key)
    page.wait_for_selector("body:not([aria-busy])")


def click(page, name, *, said, within=None):
    (within or page).get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#notice")).to_contain_text(said)


def test_facts_by_verdict_score_and_predicate(page, editor):
    rows = page.locator(".fact-rows li")
    visit(page, editor, "facts")
    expect(rows).to_have_count(FACTS)
    page.locator("#by-verdict").get_by_role("link", name="Contradicted").click()
    expect(rows).to_have_count(2)
    page.locator("#by-predicate").get_by_role("link", name="birthPlace").click()
    expect(rows).to_have_text([re.compile("Dublin")])
    page.get_by_role("link", name="Clear the filters").click()
    expect(rows).to_have_count(FACTS)
    page.get_by_label("Order").select_option("Worst first")
    page.get_by_role("button", name="Filter").click()
    expect(rows.first).to_contain_text("contradicted")
    page.locator(".histogram a").last.click()
    expect(rows.filter(has_text="contradicted")).to_have_count(0)
    expect(rows.first).to_be_visible()
    page.set_viewport_size(PHONE)
    assert fits(page)


def test_rivals_stand_side_by_side_and_one_can_be_kept(page, editor):
    page.set_viewport_size(PHONE)
    visit(page, editor, "entity", name=MARIE)
    expect(page.get_by_role("link", name="In a conflict")).to_have_count(4)
    page.locator("#facts dd", has_text="Dublin").get_by_role("link", name="In a conflict").click()
    expect(page.get_by_role("dialog").locator("#conflicts")).to_contain_text("Warsaw")
    visit(page, editor, "conflicts")
    rivals = page.locator(".conflict", has_text="Dublin").locator("li")
    expect(rivals.locator(".badge")).to_have_text(["supported", "contradicted"])
    assert rivals.first.bounding_box()["y"] == rivals.last.bounding_box()["y"]
    assert fits(page)
    click(page, "Keep only this", within=rivals.first, said="Removed “Marie Curie · birthPlace · D")
    expect(page.locator(".conflict")).to_have_count(1)
    assert DUBLIN not in triples("run.db")


def test_marking_from_the_keyboard_narrows_the_interval(page, editor):
    def width():
        low, high = map(float, re.findall(r"[\d.]+", page.locator("#interval").inner_text()))
        return high - low

    heading = page.locator("#marking h2")
    visit(page, editor, "audit")
    page.get_by_label("Facts").fill("6")
    page.keyboard.press("Enter")
    expect(heading).to_contain_text("Fact 1 of 6")
    page.wait_for_load_state()
    widths = [width()]
    for key in "tTt":
        press(page, key)
        widths.append(width())
    assert widths == sorted(set(widths), reverse=True)
    expect(page.locator("#marking .badge, #marking .mark")).to_have_count(0)

    press(page, "ArrowLeft")
    press(page, "x")
    expect(page.locator("#progress")).to_have_text("2 of 6 marked")
    press(page, "s")
    expect(heading).to_contain_text("Fact 4 of 6")
    page.keyboard.type("nfut\n")  # The note is "fut", and its letters mark nothing.
    for key in "fut":
        press(page, key)
    expect(heading).to_contain_text("Fact 3 of 6")
    page.set_viewport_size(PHONE)
    assert fits(page)
    page.keyboard.down("t")
    expect(page.locator("#finished")).to_be_visible()

    result = lmkb.audit("run.db").by_run[0]
    assert (result.true, result.false, result.unverifiable) == (4, 1, 1)
    assert ",false,fut" in Path("run.audit.csv").read_text("utf-8")
    expect(page.locator("#interval")).to_have_text(f"{result.accuracy_interval:.1%}")
    click(page, "Calibrate the scores", said="Calibrated on 6 labels")
    expect(page.locator("#notice")).to_contain_text("the calibration is rough")


def test_a_key_that_is_held_down_marks_one_fact(page, editor):
    post(editor, "draw")
    visit(page, editor, "audit")
    for _ in range(3):
        page.keyboard.down("t")
        page.wait_for_selector("body:not([aria-busy])")
    assert lmkb.audit("run.db").marked == 1


def test_remove_add_ban_and_undo(page, editor):
    before = triples("run.db")
    visit(page, editor, "entity", name="Pierre Curie")
    click(page, "Remove Pierre Curie birthPlace Paris", said="Taken out: 3 facts and 2 entities")
    expect(page.locator("#rejected")).to_contain_text("the user removed it")
    click(page, "Undo", said="Put in: 3 facts")
    assert triples("run.db") == before

    page.get_by_text("Add a fact").click()
    page.get_by_label("Predicate").fill("spouze")
    page.get_by_label("Object").fill("Nobody")
    click(page, "Add fact", said="if you meant 'spouse'")
    expect(page.locator("#facts dd", has_text="Nobody")).to_contain_text("user-added")

    page.locator("#facts dd", has_text="Paris").get_by_label("Where this came from").click()
    drawer = page.get_by_role("dialog")
    drawer.get_by_label("Note").fill("Seen in the register")
    click(page, "Confirm as true", within=drawer, said="birthPlace · Paris")

    visit(page, editor, "entity", name="Poland")
    page.get_by_text("Ban this name").click()
    click(page, "Ban", said="Banned “Poland”")
    made = lmkb.correct("run.db").corrections
    assert [(each.action, each.note) for each in made] == [
        ("add", None),
        ("add", "Seen in the register"),
        ("ban", None),
    ]
    rows = page.locator("#corrections li")
    for left in (3, 2, 1):
        expect(rows).to_have_count(left)
        page.wait_for_load_state()
        rows.first.get_by_role("button").click()
    expect(rows).to_have_count(0)
    assert triples("run.db") == before


def test_a_name_with_quotes_or_a_line_break_is_removed_as_it_is(page, runs):
    with editing(shutil.copy(runs["awkward"], "run.db")) as explorer:
        visit(page, explorer, "entity", name="Hub")
        for name, words in [("two\nlines", "lines"), ('it\'s "quoted"', "quoted")]:
            page.locator("#facts dd", has_text=words).get_by_role("button").click()
            expect(page.locator("#notice")).to_contain_text(words)
            assert ("Hub", "knows", name) not in triples("run.db")


def test_a_fact_that_is_opened_from_the_comparison_is_removed_from_its_own_run(page, disputed):
    with editing(*(shutil.copy(disputed, name) for name in ("a.db", "b.db"))) as explorer:
        visit(page, explorer, "runs/a/compare", name=MARIE)
        page.locator("tr", has_text="Dublin").get_by_label("In b").click()
        page.wait_for_url("**/runs/b/fact?*")
        click(page, "Remove", said="Removed")
    assert (DUBLIN in triples("a.db"), DUBLIN in triples("b.db")) == (True, False)


def test_a_refusal_is_shown_and_keeps_what_was_typed(refused_page, editor):
    page = refused_page
    with write_run("run.db") as crawl:
        crawl.meta = replace(crawl.meta, ending="running")
        crawl.commit()
        visit(page, editor, "corrections")
        expect(page.locator("#in-use")).to_contain_text("A crawl is still writing run")
        page.get_by_label("Name").fill("Polan")
        click(page, "Ban", said="wait for the crawl to end")
    click(page, "Ban", said="did you mean 'Poland'")
    editor.close()
    click(page, "Ban", said="does not answer")
    expect(page.get_by_label("Name")).to_have_value("Polan")


def test_another_site_cannot_post(refused_page, editor):
    page, address = refused_page, f"{editor.url}edit/correct"
    with Server(lambda _: Response("", headers={"Content-Type": "text/html"})) as other:
        page.goto(other.url)
        with page.expect_request(address):
            page.evaluate(
                "([to, body]) => fetch(to, {method: 'POST', mode: 'no-cors', body}).catch(() => 0)",
                [address, json.dumps({"ban": "Dublin"})],
            )
        page.set_content(
            f"""<form method="post" enctype="text/plain" action="{address}">
                <input name='{{"ban": "Dublin", "note": "' value='"}}'><button>Go</button></form>"""
        )
        page.get_by_role("button").click()
        expect(page.locator("body")).to_contain_text("own pages")
    assert DUBLIN in triples("run.db")


def test_the_raw_reply_marks_the_fact_and_a_topic_explains_a_gap(page):
    world = {**CURIE, MARIE: [("birthPlace", "Warsaw"), ("school", "Warsaw"), ("x", "Seine")]}
    path = small_run(Path("run.db"), world, topic="Physics")
    with lmkb.serve(path, port=0, wait=False) as explorer:
        visit(page, explorer, "entity", name=MARIE)
        page.locator("#facts dl > div", has_text="school").get_by_label("Where this").click()
        mark = page.get_by_role("dialog").locator("mark")
        expect(mark).to_have_text(["Warsaw"])
        assert mark.evaluate("x => x.previousSibling.data").endswith('"school", "object": "')
        visit(page, explorer, "entity", name="Seine")
        expect(page.locator("#facts")).to_contain_text("may be off topic")
        expect(page.locator("main")).not_to_contain_text("Unknown to the model")


def test_a_bare_name_offers_its_namesakes(page):
    with lmkb.serve(namesakes_run(Path("sky.db")), port=0, wait=False) as explorer:
        visit(page, explorer, "entity", name="Venus")
        expect(page.locator("#namesakes h2")).to_contain_text("Which one")
        page.get_by_role("link", name="Roman goddess of love").click()
        expect(page.locator("h1")).to_have_text("Venus (goddess)")
        visit(page, explorer, "entity", name="Mercury")
        page.locator("#namesakes a").click()
        expect(page.locator("#description")).to_have_text("Roman god of <b>trade</b>")
        expect(page.locator(".aliases")).to_contain_text("Mercurius")


def test_a_namesake_leads_to_its_row_and_to_the_decision_on_its_name(page):
    with lmkb.serve(resolved_run(Path("sky.db")), port=0, wait=False) as explorer:
        drawer = page.get_by_role("dialog")
        visit(page, explorer, "entity", name="Sky")
        page.locator("#facts dd", has_text="Roman god").get_by_label("Where this").click()
        assert (
            drawer.locator("mark").evaluate("x => x.nextSibling.data").startswith('", "Roman god')
        )
        drawer.get_by_role("link", name="Mercury (Roman god)").click()
        expect(page.locator("#mentions")).to_contain_text("told it apart")
        page.locator("#mentions").get_by_role("link", name="Prompt and reply").click()
        expect(drawer).to_contain_text('"matches"')
        visit(page, explorer, "entity", name="Mercury")
        page.get_by_role("link", name="All mentions").click()
        expect(page.locator(".page-mentions .rows li")).to_have_count(7)

from pathlib import Path
from xml.etree import ElementTree

import pytest

import lmkb
from lmkb.measure.tables import CONSOLIDATED
from lmkb.reports.canvas import Axis
from lmkb.reports.plots import scatter_plot
from tests.support.cli import cli, refusal
from tests.support.runs import CURIE, small_run

HOSTILE = "<img src=x onerror=alert(1)> & 'co'"
SVG = "{http://www.w3.org/2000/svg}"


def shown(page, *arguments):
    cli("compare", *arguments, "--report", "report.html")
    page.goto(Path("report.html").resolve().as_uri())
    return page


def test_the_report_in_a_browser(page, run):
    fewer = {name: CURIE[name] for name in list(CURIE)[:4]}
    other = small_run(Path(f"{HOSTILE}.db"), fewer, ending="limit", consolidated=True)
    Path("trusted.csv").write_text("subject,predicate,object\nWarsaw,country,Poland\n")
    Path("counts.csv").write_text("name,count\nParis,900\nWarsaw,500\nMarie Curie,400\nSeine,9\n")
    lmkb.verify(run, "trusted.csv")
    shown(page, run, other, "--popularity", "counts.csv")

    assert page.locator("h2").all_inner_texts() == [
        *("Summary", "Termination", "Growth", "Yields"),
        *("Similarity", "Popularity", "Ensemble", "Verdicts"),
    ]
    text = page.inner_text("main")
    assert CONSOLIDATED in text
    assert f"partial: {HOSTILE}." in text
    assert "1 of the 2 runs terminated" in text
    assert "support 1 of the 16 checked triples" in text
    assert page.locator("img, script").count() == 0
    sentences = page.locator("figure figcaption").all_inner_texts()
    assert len(sentences) == page.locator("svg").count() == 24
    assert all(sentence.endswith(".") for sentence in sentences)

    with page.expect_download() as saving:
        page.get_by_text("Save SVG").first.click()
    assert saving.value.suggested_filename == "new-entities-by-layer.svg"
    saved = ElementTree.parse(saving.value.path())
    assert [line[0].text for line in saved.iter(f"{SVG}polyline")] == ["run", HOSTILE]

    ink = "getComputedStyle(document.querySelector('svg .ink')).fill"
    light = page.evaluate(ink)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(ink) != light
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_empty_runs_have_a_report_too():
    runs = [small_run(Path(name), {}) for name in ("a.db", "b.db")]
    cli("compare", *runs, "--report", "report.html")
    html = Path("report.html").read_text("utf-8")
    assert "Of 0 distinct triples" in html
    assert "nan" not in html.lower()
    assert "--force" in refusal("compare", *runs, "--report", "report.html")


def test_the_report_of_many_runs_stays_small():
    runs = [small_run(Path(f"{at}.db"), {"Ur": [("instanceOf", str(at % 7))]}) for at in range(90)]
    lmkb.compare(runs, lexical=True, report="report.html")
    html = Path("report.html").read_text("utf-8")
    assert "Only the first 30 of the 90 runs are drawn." in html
    assert len(html) < 3_000_000


def test_a_scatter_plot_of_many_points_stays_small():
    points = [(number % 1000, number % 7, f"<{number}>") for number in range(20_000)]
    plot = ElementTree.fromstring(scatter_plot(points, "Statements", "Facts", log_x=True))
    assert 100 < len(plot.findall(f"{SVG}circle")) < 2000
    assert {"1", "10", "100", "1,000"} < {text.text for text in plot.iter(f"{SVG}text")}


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([], "0 1"),
        ([1, 2], "0 1 2"),
        ([0.27], "0.00 0.05 0.10 0.15 0.20 0.25 0.30"),
        ([-0.1, 0.9], "-0.2 0.0 0.2 0.4 0.6 0.8 1.0"),
        ([5999], "0 1,000 2,000 3,000 4,000 5,000 6,000"),
    ],
)
def test_axes_have_round_ticks(values, labels):
    assert [label for _, label in Axis.over(values).ticks] == labels.split()

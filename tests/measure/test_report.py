from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest

import lmkb
from lmkb.measure.tables import CONSOLIDATED
from lmkb.reports.chart import NARROW, chart, number_axis
from lmkb.reports.page import Plot, Section, write_report
from lmkb.reports.plots import bar_plot, heat_map, line_plot, scatter_plot
from tests.support.boxes import overlap
from tests.support.cli import cli, refusal
from tests.support.runs import CURIE, small_run

HOSTILE = "<img src=x onerror=alert(1)> & 'co'"
SVG = "{http://www.w3.org/2000/svg}"


def tooltips(svg):
    return [title.text for title in svg.iter(f"{SVG}title")]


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
        *("Summary", "Forecast", "Termination", "Growth", "Yields"),
        *("Similarity", "Popularity", "Ensemble", "Verdicts"),
    ]
    text = page.inner_text("main")
    assert CONSOLIDATED in text
    assert f"partial: {HOSTILE}." in text
    assert "1 of the 2 runs terminated" in text
    assert "support 1 of the 16 checked triples" in text
    assert page.locator("img, script").count() == 0
    sentences = page.locator("figure figcaption").all_inner_texts()
    assert len(sentences) == page.locator("svg:visible").count() == 24
    assert all(sentence.endswith(".") for sentence in sentences)

    with page.expect_download() as saving:
        page.get_by_text("Save SVG").first.click()
    assert saving.value.suggested_filename == "new-entities-by-layer.svg"
    saved = ElementTree.parse(saving.value.path())
    assert [tip for tip in tooltips(saved) if ": " not in tip] == ["run", HOSTILE]

    inks = "[...document.querySelectorAll('svg text')].map((text) => getComputedStyle(text).fill)"
    light = set(page.evaluate(inks))
    page.emulate_media(color_scheme="dark")
    assert set(page.evaluate(inks)).isdisjoint(light - {"rgb(255, 255, 255)"})
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.locator("svg:visible").count() == 24
    growth = page.locator("svg:visible").first
    assert growth.evaluate("(svg) => svg.getScreenCTM().a") > 0.9


def test_plots_are_readable_on_a_phone(page):
    names = [f"a model with a long name, run {number}" for number in range(14)]
    counts = [123_456 * number for number in range(14)]
    drawings = [
        heat_map(names[:10], [[0.25] * 10] * 10, str),
        heat_map(names, [[0.25] * 14] * 14, str),
        bar_plot(names, {"triples": counts}, "Triples", width=NARROW),
        line_plot([str(hop) for hop in range(100, 124)], {"run": [1] * 24}, "Hops", "Entities"),
        scatter_plot([(10**6, 1, "Ur")], "Statements", "Facts", log_x=True),
    ]
    plots = [Plot("A plot", drawing, "It shows this.") for drawing in drawings]
    write_report(report := Path("report.html").resolve(), "Plots", [Section("All", plots)])
    page.set_viewport_size({"width": 360, "height": 720})
    page.goto(report.as_uri())
    measure = """(svg) => [...svg.querySelectorAll("text")].map((text) => [
        parseFloat(getComputedStyle(text).fontSize) * svg.getScreenCTM().a,
        text.getBoundingClientRect().toJSON(),
    ])"""
    assert page.locator("svg:visible").count() == len(plots)
    for plot in page.locator("svg:visible").all():
        sizes, boxes = zip(*plot.evaluate(measure), strict=True)
        assert min(sizes) >= 10.5
        assert not any(overlap(*two) for two in combinations(boxes, 2))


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
    plot = ElementTree.fromstring(scatter_plot(points, "Statements", "Facts", log_x=True).svg)
    assert 100 < len(tooltips(plot)) < 2000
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
    with chart(NARROW, 240) as plot:
        number_axis(plot.axes, "y", values)
        assert [label.get_text() for label in plot.axes.get_yticklabels()] == labels.split()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "draw",
    [
        lambda names: line_plot(["0"], {name: [1] for name in names}, "x", "y", width=NARROW),
        lambda names: bar_plot(names, {"triples": [1] * len(names)}, "x", width=NARROW),
        lambda names: heat_map(names, [[0.5] * len(names)] * len(names), str),
    ],
)
def test_names_stay_text_and_a_plot_is_the_same_each_time(draw):
    names = ["$x^2$", r"$\nonsense{$", "_hidden", "</text>&amp;", "巴比伦", "بابل", "🏺"]
    drawing = draw([*names, "bell\a\ufffe"])
    texts = {text.text for text in ElementTree.fromstring(drawing.svg).iter(f"{SVG}text")}
    assert {*names, r"bell\x07"} < texts
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert draw([*names, "bell\a\ufffe"]) == drawing


def test_a_scatter_plot_of_nothing_has_its_axes():
    assert ">Facts<" in scatter_plot([], "Statements", "Facts", log_x=True).svg

"""A study's report: the papers' tables, with the plots that go with them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lmkb.core.iterables import grouped
from lmkb.core.wording import listed
from lmkb.measure.tables import CONSOLIDATED, Cell, Table
from lmkb.reports import agreement
from lmkb.reports.chart import NARROW
from lmkb.reports.page import Plot, Section, write_report
from lmkb.reports.plots import bar_plot
from lmkb.reports.runs import growth_section
from lmkb.reports.style import BLUE, GREY, ORANGE
from lmkb.studies.against_base import finding
from lmkb.studies.inventory import Inventory
from lmkb.studies.result import BaseComparison, SettingRow, Study
from lmkb.studies.scores import MOST_PEERS
from lmkb.studies.tables import HOPS, by_group_and_model

Part = str | Table | Plot | list[Plot]
Tables = Mapping[str, Table]

_SCORE_BANDS = {"0.7 or more": slice(7, 10), "0.4 to 0.7": slice(4, 7), "under 0.4": slice(4)}


def write_study(study: Study, tables: Tables, inventory: Inventory) -> None:
    """Write the report into the study's folder."""
    compared = [row.comparison for row in study.by_setting if row.comparison]
    warnings = [CONSOLIDATED] if any(each.consolidated for each in compared) else []
    warnings += study.missing
    warnings += _near_copies(study)
    if study.detail:
        stop = f"Stopped at {study.detail}." if study.ending == "limit" else study.detail
        warnings.append(f"{stop} The study can go on from here, and then renews this report.")
    sections = {
        "Termination": _termination(study, tables),
        "Reproducibility": _reproducibility(study, tables),
        "Against the base": _against_base(study, tables),
        "Robustness": _robustness(study, tables),
        "Yields": _yields(study, tables),
        "Growth": _growth(study, inventory),
        "Popularity": _popularity(study, tables),
        "Ensembles": _ensembles(study, tables),
        "Scores": _scores(study, tables),
        "Precision": _precision(study, tables),
        "Runs": _runs(study),
    }
    filled = [Section(title, list(filter(None, parts))) for title, parts in sections.items()]
    shown = [section for section in filled if section.parts]
    write_report(inventory.folder.report, study.title, shown, warnings)


def _near_copies(study: Study) -> Iterator[str]:
    pairs = [
        f"{first} and {second} in {row.name}"
        for row in study.by_setting
        if row.comparison and row.kind != "translated"
        for first, second in row.comparison.near_copies
    ]
    if pairs:
        yield (
            "These runs are near copies, so their agreement says nothing of what is true: "
            f"{listed(pairs)}."
        )


def _termination(study: Study, tables: Tables) -> Iterator[Part]:
    if table := tables.get("table1"):
        runs = [run for run in study.by_run if run.group_kind != "graphs"]
        ended = sum(run.terminated for run in runs)
        capped = sum(run.complete and run.ending == "limit" for run in runs)
        text = (
            "A run terminates if it ends by itself, with nothing held back, refused or failed. "
            f"Of the {len(runs)} runs, {ended or 'none'} did."
        )
        yield f"{text} A cap on subjects or depth stopped {capped}." if capped else text
        yield table
        yield "Tables carry the numbers that they have in the miniGPTKB paper."


def _reproducibility(study: Study, tables: Tables) -> Iterator[Part]:
    if topics := [row for row in study.by_setting if row.kind == "topic"]:
        text = "How far repeats of one setting agree."
        if study.by_setting[0].kind == "baseline":
            text += " The baseline compares one run of each topic: it is what chance gives."
        yield text
        yield tables["table2"]
        yield next((agreement.legend(row.comparison) for row in topics if row.comparison), "")
        yield _heat_maps(topics)
        yield tables["table5"]


def _against_base(study: Study, tables: Tables) -> Iterator[Part]:
    if table := tables.get("against-base"):
        yield (
            "Each run of a variation is compared with each run of its base. Even repeats differ, "
            "so the base's runs are compared with each other in the same way. A variation that "
            "agrees with the base as well as they do changes no more than a repeat does."
        )
        yield tables["varied"]
        yield table
        yield [
            _base_plot(row.name, row.against_base, category)
            for row in study.by_setting
            for category in ("entities", "triples")
            if row.against_base
        ]
        yield tables["against-base-others"]


def _base_plot(name: str, against: BaseComparison, category: str) -> Plot:
    cases = against.by_case or {"the variation": against.variation}
    own = [each.categories[category].jaccard or 0 for each in cases.values()]
    labels, series = list(cases), {"variation": own}
    if (repeats := against.repeats.categories[category].jaccard) is not None:
        labels.insert(0, "the base's repeats")
        series = {"variation": [0, *own], "base": [repeats, *(0 for _ in own)]}
    drawing = bar_plot(
        labels, series, "Jaccard with the base", colours=(BLUE, GREY), up_to=1, width=NARROW
    )
    return Plot(f"{name}: {category.capitalize()}", drawing, finding(against, category))


def _robustness(study: Study, tables: Tables) -> Iterator[Part]:
    if variations := [row for row in study.by_setting if row.kind in ("variation", "translated")]:
        yield (
            "How far the runs of each variation agree among themselves. This does not say how "
            "near they are to the base: runs may agree with each other, and share nothing with it."
        )
        if "against-base" not in tables:
            yield tables["varied"]
        yield tables["table3"]
        yield _heat_maps(variations)
        yield tables["table6"]


def _heat_maps(rows: list[SettingRow]) -> list[Plot]:
    return [
        plot
        for row in rows
        if row.comparison
        for plot in agreement.heat_plots(row.comparison, "entities", row.name)
    ]


def _yields(study: Study, tables: Tables) -> Iterator[Part]:
    compared = {
        row.name: row.comparison
        for row in study.by_setting
        if row.comparison and row.kind in ("topic", "variation")
    }
    if not compared:
        return
    yield tables["table4"]
    plots = []
    for category in ("entities", "predicates", "triples"):
        means = {name: each.categories[category].yield_mean or 0 for name, each in compared.items()}
        most = max(means, key=means.__getitem__)
        svg = bar_plot(list(means), {category: list(means.values())}, "Per run", width=NARROW)
        sentence = f"The runs of {most} have {means[most]:,.1f} {category} on average"
        sentence += ", and no setting has more." if len(means) > 1 else "."
        plots.append(Plot(f"Mean yield of {category}", svg, sentence))
    yield plots


def _growth(study: Study, inventory: Inventory) -> Iterator[Part]:
    begun = {
        run.name: run.file for run in study.by_run if run.triples and run.group_kind != "graphs"
    }
    for group in inventory.design.groups:
        files = {run.label: begun[run.name] for run in group.runs if run.name in begun}
        with inventory.open_all(files) as runs:
            section = growth_section(runs)
        for part in section.parts if section else ():
            yield _titled(part, group.name) if isinstance(part, Plot) else part


def _popularity(study: Study, tables: Tables) -> Iterator[Part]:
    if table := tables.get("popularity"):
        yield agreement.POPULARITY_LEGEND
        yield agreement.popularity_plots(
            {x.name: x.comparison for x in study.by_setting if x.comparison}
        )
        yield table


def _ensembles(study: Study, tables: Tables) -> Iterator[Part]:
    if study.ensembles:
        yield tables["table12"]
    for each in study.ensembles:
        yield _titled(agreement.elbow_plot(each.curve, each.k), each.group)
    yield from (table for name, table in tables.items() if name.startswith("stability"))


def _scores(study: Study, tables: Tables) -> Iterator[Part]:
    if not (groups := grouped(study.scores, lambda each: each.group)):
        return
    yield (
        f"Each fact is scored from 0 to 1 against up to {MOST_PEERS} other runs of its topic, its "
        "peers. They are chosen to differ in model and setting, and none is a near copy. A peer "
        "that lacks a subject is silent on it. Runs of one model repeat its mistakes, so among "
        "them a high score shows consistency more than truth."
    )
    yield tables["scores"]
    series = {
        band: [
            100 * sum(sum(run.histogram[tenths]) for run in runs) / sum(run.scored for run in runs)
            for runs in groups.values()
        ]
        for band, tenths in _SCORE_BANDS.items()
    }
    band, shares = next(iter(series.items()))
    share, best = max(zip(shares, groups, strict=True))
    sentence = f"In {best}, {share:.0f}% of the facts score {band}"
    sentence += ", and no setting has more." if len(groups) > 1 else "."
    drawing = bar_plot(list(groups), series, "Facts, %", colours=(BLUE, GREY, ORANGE))
    yield Plot("Facts by score", drawing, sentence)
    rows: list[list[Cell]] = [
        [each.run, each.scored, each.mean_score, ", ".join(each.peers)] for each in study.scores
    ]
    where = "The folder scored holds a copy of each run with its scores."
    yield Table("The score of each run", ["Run", "Facts", "Mean score", "Peers"], rows, where)


def _precision(study: Study, tables: Tables) -> Iterator[Part]:
    if study.verification:
        yield (
            "Each seed grows a graph with each method, and all its facts are checked. A fact is "
            "verified if the source supports it. Each figure is a mean over the seeds, "
            "± its standard deviation; a seed with no facts has no precision."
        )
    yield from (table for name, table in tables.items() if name.startswith("lmcrawl"))
    sets: dict[tuple[str, int], dict[str, float]] = {}
    for each in study.verification:
        for average in each.over_seeds:
            if average.precision_mean is not None:
                sets.setdefault((each.group, average.hops), {})[each.case] = average.precision_mean
    yield [
        _precision_plot(f"{name}: Precision after {HOPS[hops]}", shares)
        for (name, hops), shares in sets.items()
    ]


def _precision_plot(title: str, shares: Mapping[str, float]) -> Plot:
    series = {"precision": list(shares.values())}
    svg = bar_plot(list(shares), series, "Precision", up_to=1, width=NARROW)
    best = max(shares, key=shares.__getitem__)
    sentence = f"With {best}, the source supports {shares[best]:.1%} of a graph's facts on average"
    return Plot(title, svg, sentence + (". No method has more." if len(shares) > 1 else "."))


def _runs(study: Study) -> Iterator[Part]:
    if study.requests:
        cost = "at an unknown cost" if study.cost_usd is None else f"for ${study.cost_usd:,.2f}"
        tokens = study.input_tokens + study.output_tokens
        yield f"The study has used {study.requests:,} requests and {tokens:,} tokens, {cost}."
    rows = [
        (run.name, model, run.ending or "not begun", run.entities, run.triples, run.layers)
        for (_, model), runs in by_group_and_model(study.by_run).items()
        for run in runs
    ]
    yield Table("Each run", ["Run", "Model", "Ending", "Entities", "Triples", "Layers"], rows)


def _titled(plot: Plot, name: str) -> Plot:
    return replace(plot, title=f"{name}: {plot.title}")

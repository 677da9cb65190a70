"""A study's figures as tables, numbered as in the miniGPTKB and LMCrawl papers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from lmkb.core.iterables import grouped
from lmkb.core.statistics import spread
from lmkb.measure import tabulate
from lmkb.measure.tables import CONSOLIDATED, Cell, Figure, Table
from lmkb.studies import against_base
from lmkb.studies.against_base import OTHER_CATEGORIES
from lmkb.studies.cases import slug
from lmkb.studies.result import CasePrecision, SettingRow, Study, StudyRun

_CATEGORIES = ("entities", "literals", "predicates", "classes", "triples")
HOPS = {1: "one hop", 2: "two hops"}


def tables_of(study: Study) -> dict[str, Table]:
    """All tables of a study, by file name. One without rows is left out."""
    measured = [row for row in study.by_setting if row.kind != "baseline"]
    topics = [row for row in measured if row.kind == "topic"]
    variations = [row for row in measured if row.kind != "topic"]
    varied = {row.base for row in variations}
    bases = [replace(row, name=f"Base ({row.name})") for row in topics if row.name in varied]
    baseline = [row for row in study.by_setting if row.kind == "baseline"]
    others = "of predicates, classes and literals"
    beside = _caveat_against_base(bases, variations)
    tables = {
        "table1": _termination([run for run in study.by_run if run.group_kind != "graphs"]),
        "table2": _agreement("Table 2: Reproducibility of entities", [*baseline, *topics]),
        "table3": _agreement("Table 3: Robustness of entities", [*bases, *variations]),
        "table4": _yields([row for row in measured if row.kind != "translated"]),
        "table5": _agreement(f"Table 5: Reproducibility {others}", topics, OTHER_CATEGORIES),
        "table6": _agreement(f"Table 6: Robustness {others}", variations, OTHER_CATEGORIES),
        "varied": against_base.varied_table(variations),
        "against-base": against_base.main_table(variations, beside),
        "against-base-others": against_base.others_table(variations, beside),
        "table12": _curves(study, topics),
        "scores": _scores(study),
        **dict(_stabilities(study, topics)),
        "popularity": _popularity(measured),
        **dict(_precision(study.verification)),
    }
    return {name: table for name, table in tables.items() if table.rows}


def plan_table(study: Study) -> Table:
    """The runs that a study has, and those that it has yet to crawl."""
    rows = [
        (
            group,
            runs[0].group_kind,
            model,
            len(runs),
            sum(run.existing for run in runs),
            sum(run.complete and not run.existing for run in runs),
            sum(not run.complete for run in runs),
        )
        for (group, model), runs in by_group_and_model(study.by_run).items()
    ]
    header = ["Setting", "Kind", "Model", "Runs", "Existing", "Crawled", "To crawl"]
    return Table(f"The runs of {study.title}", header, rows)


def by_group_and_model(runs: Iterable[StudyRun]) -> dict[tuple[str, str], list[StudyRun]]:
    """The runs, by the name of their group and their model."""
    return grouped(runs, lambda run: (run.group, run.model or "-"))


def _termination(runs: list[StudyRun]) -> Table:
    counts = ("entities", "predicates", "triples", "layers")
    rows: list[list[Cell]] = []
    for (group, model), planned in by_group_and_model(runs).items():
        begun = [run for run in planned if run.complete or run.triples]
        means = (spread(getattr(run, name) for run in begun)[0] for name in ("seconds", *counts))
        ended = f"{sum(run.terminated for run in planned)}/{len(planned)}"
        rows.append([model, group, ended, *(Figure(mean, digits=1) for mean in means)])
    header = ["Model", "Setting", "Terminated", "Seconds", *map(str.capitalize, counts)]
    caveat = _partial(run.group for run in runs if not run.complete)
    return Table("Table 1: Termination, and the mean run", header, rows, caveat)


def _agreement(
    title: str, rows: list[SettingRow], categories: Sequence[str] = ("entities",)
) -> Table:
    measures = max(
        (tabulate.measures_of(row.comparison) for row in rows if row.comparison),
        key=len,
        default=[tabulate.JACCARD],
    )

    def figures(row: SettingRow, category: str) -> list[Cell]:
        if not row.comparison or len(row.comparison.runs) < 2:
            return [None] * (1 + len(measures))
        scores = row.comparison.categories[category]
        cv = None if row.kind == "baseline" else scores.yield_cv
        return [cv, *(measure.figure(measure.of(scores).value) for measure in measures)]

    header = ["Setting", "Category", "Runs", "Yield CV", *(x.title for x in measures)]
    cells = [
        [row.name, category.capitalize(), _count(row), *figures(row, category)]
        for row in rows
        for category in categories
    ]
    if len(categories) == 1:
        del header[1]
        for line in cells:
            del line[1]
    return Table(title, header, cells, f"{_caveat(rows)} {_embeddings(rows)}".strip())


def _yields(rows: list[SettingRow]) -> Table:
    cells = [
        [
            row.name,
            _count(row),
            *(
                tabulate.yield_of(row.comparison.categories[name]) if row.comparison else None
                for name in _CATEGORIES
            ),
        ]
        for row in rows
    ]
    header = ["Setting", "Runs", *map(str.capitalize, _CATEGORIES)]
    return Table("Table 4: Yield, as mean and standard deviation", header, cells, _caveat(rows))


def _curves(study: Study, topics: list[SettingRow]) -> Table:
    counts = zip_longest(*(each.curve for each in study.ensembles))
    chosen = ", ".join(f"k = {each.k} for {each.group}" for each in study.ensembles)
    return Table(
        "Table 12: Triples in at least k runs",
        ["k", *(each.group for each in study.ensembles)],
        [[k, *row] for k, row in enumerate(counts, 1)],
        f"The ensembles have {chosen}. {_caveat(topics)}".strip(),
    )


def _scores(study: Study) -> Table:
    groups = grouped(study.scores, lambda each: each.group)
    rows: list[list[Cell]] = []
    for group, runs in groups.items():
        facts = sum(run.scored for run in runs)
        heard = sum(run.coverage.get("peers", 0) for run in runs) / facts
        mean = Figure(*spread(run.mean_score for run in runs))
        rows.append([group, len(runs), facts, tabulate.percentage(heard), mean])
    caveats = [
        "No labels were used, so a score ranks facts, and is not the chance that one is true.",
        _partial(run.group for run in study.by_run if run.group in groups and not run.complete),
    ]
    header = ["Setting", "Runs", "Facts", "With a peer", "Mean score"]
    return Table("Scores against the other runs", header, rows, " ".join(filter(None, caveats)))


def _stabilities(study: Study, topics: list[SettingRow]) -> Iterator[tuple[str, Table]]:
    for each in study.ensembles:
        if each.stability:
            table = tabulate.stability_table(each.stability)
            caveat = _caveat([row for row in topics if row.name == each.group])
            title = f"{table.title}, for {each.group}"
            yield f"stability-{slug(each.group)}", replace(table, title=title, caveat=caveat)


def _popularity(rows: list[SettingRow]) -> Table:
    parts = [(x.name, tabulate.popularity_table(x.comparison)) for x in rows if x.comparison]
    header = ["Setting", *parts[0][1].header] if parts else []
    cells = [[name, *row] for name, table in parts for row in table.rows]
    return Table("Agreement on entities by popularity", header, cells, _caveat(rows))


def _precision(found: list[CasePrecision]) -> Iterator[tuple[str, Table]]:
    """A set of graphs with more than two cases is an ablation, as in tables 4 and 5."""
    cases = Counter(each.group for each in found)
    pairs = [each for each in found if cases[each.group] <= 2]
    ablations = [each for each in found if cases[each.group] > 2]
    for number, rows, hops in ((3, pairs, (1, 2)), (4, ablations, (1,)), (5, ablations, (2,))):
        spans = " and ".join(HOPS[each] for each in hops)
        title = f"LMCrawl's table {number}: Precision and verified facts per seed, after {spans}"
        yield f"lmcrawl-table{number}", _over_seeds(title, rows, hops)


def _over_seeds(title: str, found: list[CasePrecision], hops: Sequence[int]) -> Table:
    rows, short = [], []
    for each in found:
        averages = {average.hops: average for average in each.over_seeds}
        if averages and averages.keys().isdisjoint(hops):
            continue
        seeds = averages[hops[0]].seed_count if averages else 0
        cells: list[Cell] = [each.group, each.case, seeds]
        for average in map(averages.get, hops):
            if average is None:
                cells += [None, None]
                continue
            cells += [
                Figure(average.precision_mean, average.precision_std),
                Figure(average.verified_facts_mean, average.verified_facts_std, 1),
            ]
        rows.append(cells)
        if seeds < each.planned_seed_count:
            short.append(each.group)
    figures = [f"{name}, {HOPS[each]}" for each in hops for name in ("Precision", "Verified facts")]
    caveats = [
        *{f"Checked against {each.source}." for each in found if each.source},
        "Precision is supported over all checked facts, so a lower bound.",
        "The verdicts are model-labelled." if any(each.model_labelled for each in found) else "",
        _partial(short),
    ]
    caveat = " ".join(filter(None, caveats))
    return Table(title, ["Graphs", "Method", "Seeds", *figures], rows, caveat)


def _count(row: SettingRow) -> int:
    return len(row.comparison.runs) if row.comparison else 0


def _caveat(rows: list[SettingRow]) -> str:
    filtered = ", ".join(row.name for row in rows if row.terminated_only)
    caveats = [
        CONSOLIDATED if any(x.comparison.consolidated for x in rows if x.comparison) else "",
        _partial(row.name for row in rows if row.partial),
        f"Only runs that terminated count in: {filtered}." if filtered else "",
    ]
    return " ".join(filter(None, caveats))


def _caveat_against_base(bases: list[SettingRow], variations: list[SettingRow]) -> str:
    models = {x.name: x.against_base.embedding_model for x in variations if x.against_base}
    return f"{_caveat([*bases, *variations])} {_embedded_by(models)}".strip()


def _partial(names: Iterable[str]) -> str:
    listed = ", ".join(dict.fromkeys(names))
    return f"Provisional, since work remains: {listed}." if listed else ""


def _embeddings(rows: list[SettingRow]) -> str:
    return _embedded_by({x.name: x.comparison.embedding_model for x in rows if x.comparison})


def _embedded_by(models: Mapping[str, str | None]) -> str:
    """Cosines from two models are on two scales."""
    usual = next(iter(models.values()), None)
    unusual = [f"{name} by {model}" for name, model in models.items() if model != usual]
    return f"Names are embedded by {', and those of '.join([usual, *unusual])}." if usual else ""

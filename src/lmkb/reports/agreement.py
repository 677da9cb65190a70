"""The sections that set runs against each other: yields, similarity, forecast and the elbow."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from lmkb.core.wording import counted
from lmkb.measure import tabulate
from lmkb.measure.compare import CategoryFigures, Comparison
from lmkb.measure.metrics import elbow
from lmkb.measure.popularity import BUCKETS
from lmkb.measure.tabulate import Measure, measures_of
from lmkb.reports.chart import NARROW
from lmkb.reports.page import Plot, Section
from lmkb.reports.plots import bar_plot, heat_map, line_plot

_HEAT_LEGEND = "Each square is a pair of runs. The stronger its colour, the more alike they are."
POPULARITY_LEGEND = (
    "Each run's entities are split by their count of Wikidata statements. Jaccard sets a "
    "bucket against the same bucket of each other run; the other measures set it against "
    "each other run as a whole."
)
_FORECAST_LEGEND = (
    "The forecast is a Chao2 extrapolation: the more items only one run has, against those that "
    "two have, the more remain to be found. It takes the runs for independent repeats of one "
    "setting. A new spelling counts as a new item, and a new item need not be true."
)

_MOST_RUNS_DRAWN = 30  # One heat map of 200 runs would take 13 MB.
_MEANINGS = {
    "jaccard": "Of the {things} in either of two runs, {share:.0%} are in both",
    "hausdorff": "The {things} of one run and the nearest in another have a cosine of {share:.2f}",
    "match_pct": "Of the {things} of one run, {share:.0%} have a close match in another",
}


def legend(comparison: Comparison) -> str:
    """What the figures of a comparison mean."""
    text = (
        "Yield is a run's count of items, and CV is its standard deviation over its mean. "
        "Jaccard is the share of two runs' items that both have, letter for letter. "
    )
    if comparison.embedding_model:
        text += (
            "Hausdorff similarity is the mean cosine between an item and its nearest in the other "
            f"run, and a semantic match is a cosine of at least {comparison.threshold:g}. "
        )
    return f"{text}Each figure is a mean over runs or pairs of runs, and ± is a standard deviation."


def summary_section(comparison: Comparison) -> Section:
    """The table of all measures."""
    return Section("Summary", [tabulate.summary_table(comparison), legend(comparison)])


def forecast_section(comparison: Comparison) -> Section:
    """What more runs would add."""
    table = tabulate.forecast_table(comparison)
    return Section("Forecast", [_forecast_sentence(comparison), table, _FORECAST_LEGEND])


def _forecast_sentence(comparison: Comparison) -> str:
    ahead, runs = comparison.categories["triples"].forecast, len(comparison.runs)
    if ahead.next_run_seen is None:
        return "The runs have no triples to make a forecast from."
    together = f"The {runs} runs have {counted(ahead.seen, 'distinct triple')}."
    if ahead.at_twice_the_runs == ahead.seen:
        return f"{together} Nothing in them suggests that more runs would add any."
    return (
        f"{together} One more run would add about {ahead.next_run_new:,}, and "
        f"{ahead.next_run_seen:.0%} of its triples would have been seen before. "
        f"With {2 * runs} runs there would be about {ahead.at_twice_the_runs:,}."
    )


def yields_section(comparison: Comparison) -> Section:
    """How many items of each category the runs have."""
    plots = [
        Plot(
            f"Yield of {category}",
            bar_plot(
                comparison.runs, {category: scores.yields}, category.capitalize(), width=NARROW
            ),
            _yield_sentence(category, scores),
        )
        for category, scores in comparison.categories.items()
    ]
    return Section("Yields", [plots])


def similarity_section(comparison: Comparison) -> Section:
    """How alike each pair of runs is."""
    plots = [
        plot
        for category in comparison.categories
        for plot in heat_plots(comparison, category, category.capitalize())
    ]
    return Section("Similarity", [_HEAT_LEGEND, plots])


def heat_plots(comparison: Comparison, category: str, name: str) -> list[Plot]:
    """A heat map for each measure that is defined, with `name` in its title."""
    scores = comparison.categories[category]
    return [
        _heat_plot(f"{name}: {measure.title}", comparison.runs, category, scores, measure)
        for measure in measures_of(comparison)
        if measure.of(scores).value is not None
    ]


def elbow_plot(curve: Sequence[int], k: int | None = None) -> Plot:
    """The triples that k runs share, for each k. `k` is that of an ensemble that was made."""
    usual = elbow(curve)
    k, labels = k or usual, [str(at + 1) for at in range(len(curve))]
    choice = "The curve's elbow is at" if len(curve) > 3 else "With so few runs the default is"
    return Plot(
        "Triples in at least k runs",
        line_plot(labels, {"triples": curve}, "k", "Triples", marked=(k - 1, f"k = {k}")),
        f"Of {curve[0]:,} distinct triples, {curve[-1]:,} are in every run. "
        f"{choice} k = {usual}. An ensemble with k = {k} keeps {curve[k - 1]:,}.",
    )


def popularity_plots(settings: Mapping[str, Comparison]) -> list[Plot]:
    """The paper's figure 3: a plot for each measure, with a line for each setting."""
    plots = []
    for measure in (tabulate.JACCARD, *tabulate.SEMANTIC):
        series = {
            name: values
            for name, comparison in settings.items()
            if (values := [measure.of(bucket).value for bucket in comparison.popularity or []])
            and any(value is not None for value in values)
        }
        if series:
            x_title = "Popularity, by quartile of statements"
            y_title = f"{measure.title}, {measure.unit}" if measure.unit else measure.title
            drawing = line_plot(BUCKETS, series, x_title, y_title, width=NARROW)
            plots.append(Plot(f"{measure.title} by popularity", drawing, _trend(measure, series)))
    return plots


def popularity_section(comparison: Comparison) -> Section | None:
    """Agreement by how well known the entities are. None if that was not measured."""
    if not comparison.popularity:
        return None
    plots = popularity_plots({"entities": comparison})
    return Section("Popularity", [POPULARITY_LEGEND, tabulate.popularity_table(comparison), plots])


def _yield_sentence(category: str, scores: CategoryFigures) -> str:
    least, most = min(scores.yields), max(scores.yields)
    if least == most:
        return f"Every run has the same count of {category}: {most:,}."
    return (
        f"The runs have from {least:,} to {most:,} {category}, with a CV of {scores.yield_cv:.2f}."
    )


def _heat_plot(
    title: str, runs: Sequence[str], category: str, scores: CategoryFigures, measure: Measure
) -> Plot:
    matrix, mean = measure.pairwise(scores), measure.of(scores).value or 0
    sentence = _MEANINGS[measure.key].format(
        things=category, share=mean / 100 if measure.unit else mean
    )
    pairs = sorted(
        (value, f"{runs[i]} and {runs[j]}")
        for i, j in combinations(range(len(runs)), 2)
        if (value := matrix[i][j]) is not None
    )
    if pairs[0][0] < pairs[-1][0]:
        sentence += f", on average; {pairs[-1][1]} are the most alike, {pairs[0][1]} the least"
    if len(runs) > _MOST_RUNS_DRAWN:
        sentence += f". Only the first {_MOST_RUNS_DRAWN} of the {len(runs)} runs are drawn"
    drawn = [row[:_MOST_RUNS_DRAWN] for row in matrix[:_MOST_RUNS_DRAWN]]
    spell = "{:.0f}%" if measure.unit else "{:.2f}"
    return Plot(title, heat_map(runs[: len(drawn)], drawn, spell.format), f"{sentence}.")


def _trend(measure: Measure, series: Mapping[str, Sequence[float | None]]) -> str:
    lines = [
        [(bucket, value) for bucket, value in zip(BUCKETS, line, strict=True) if value is not None]
        for line in series.values()
    ]
    if len(lines) > 1:
        rising = sum(line[-1][1] > line[0][1] for line in lines)
        return f"In {rising} of {len(lines)} settings, runs agree more on the best known entities."
    (first, low), (last, high) = lines[0][0], lines[0][-1]
    if first == last:
        return f"All entities are in one bucket, “{first}”, so there is no trend to see."
    return (
        f"Agreement goes from {measure.figure(low)} in the bucket “{first}” "
        f"to {measure.figure(high)} in the bucket “{last}”."
    )

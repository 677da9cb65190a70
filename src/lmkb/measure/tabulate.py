"""The results of compare, diff and ensemble, as tables."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from lmkb.measure.compare import CategoryFigures, Comparison, Matrix
from lmkb.measure.diff import OneSided, SharedTriples
from lmkb.measure.popularity import Bucket
from lmkb.measure.stability import Stability
from lmkb.measure.tables import CONSOLIDATED, Cell, Figure, Table

_FEW_RUNS = 5


class Measurement(Protocol):
    """Any result that knows whether it comes from consolidated runs."""

    @property
    def consolidated(self) -> bool: ...


class Measure(NamedTuple):
    """A measure of similarity: its key in a result, and how it is shown."""

    key: str
    title: str
    digits: int
    unit: str = ""

    def figure(self, value: float | None, std: float | None = None) -> Figure:
        """A value of this measure as a cell."""
        return Figure(value, std, self.digits, self.unit)

    def of(self, scores: CategoryFigures | Bucket) -> Figure:
        """This measure's mean and spread as a cell."""
        return self.figure(getattr(scores, self.key), getattr(scores, f"{self.key}_std"))

    def pairwise(self, scores: CategoryFigures) -> Matrix:
        """This measure for each pair of runs."""
        matrix: Matrix = getattr(scores, f"{self.key}_matrix")
        return matrix


JACCARD = Measure("jaccard", "Jaccard", 4)
EXACT = Measure("exact_pct", "Exact matches", 2, "%")
SEMANTIC = (
    Measure("hausdorff", "Hausdorff similarity", 4),
    Measure("match_pct", "Semantic matches", 2, "%"),
)


def measures_of(comparison: Comparison) -> list[Measure]:
    """The measures that a comparison has."""
    return [JACCARD, *(SEMANTIC if comparison.embedding_model else ())]


def caveat_of(result: Measurement) -> str:
    """What must be said beside a result's figures, if anything."""
    return CONSOLIDATED if result.consolidated else ""


def yield_of(scores: CategoryFigures | Bucket) -> Figure:
    """The mean yield and its spread as a cell."""
    return Figure(scores.yield_mean, scores.yield_std, digits=2)


def percentage(share: float | None) -> Figure:
    """A share from 0 to 1 as a cell."""
    return Figure(None if share is None else 100 * share, digits=1, unit="%")


def summary_table(comparison: Comparison) -> Table:
    """A row to a category, a column to a measure."""
    title = f"Agreement of {len(comparison.runs)} runs"
    if comparison.embedding_model:
        title += f" ({comparison.embedding_model}, threshold {comparison.threshold:g})"
    rows = [
        [category.capitalize(), *_figures(comparison, category)]
        for category in comparison.categories
    ]
    return Table(title, ["Category", *_titles(comparison)], rows, caveat_of(comparison))


def forecast_table(comparison: Comparison) -> Table:
    """A row to a category: what the runs have together, and what more of them would add."""
    runs = len(comparison.runs)
    rows: list[list[Cell]] = []
    for category, scores in comparison.categories.items():
        ahead = scores.forecast
        share = percentage(ahead.next_run_seen)
        rows.append(
            [category.capitalize(), ahead.seen, share, ahead.next_run_new, ahead.at_twice_the_runs]
        )
    header = ["Category", f"In {runs} runs", "Next run: seen", "Next run: new"]
    caveats = ["This is an estimate, for further runs that are made just as these were."]
    if runs < _FEW_RUNS:
        caveats.append(f"From only {runs} runs it is rough, and tends to be too low.")
    if comparison.near_copies:
        caveats.append("The near copies among the runs make it too low.")
    if comparison.unfinished:
        caveats.append("It holds only for runs that stop as early as the unfinished ones.")
    caveat = " ".join([*caveats, caveat_of(comparison)]).strip()
    return Table("What more runs would add", [*header, f"In {2 * runs} runs"], rows, caveat)


def yields_table(comparison: Comparison) -> Table:
    """A row to a run, a column to a category."""
    columns = (scores.yields for scores in comparison.categories.values())
    header = ["Run", *map(str.capitalize, comparison.categories)]
    rows = list(zip(comparison.runs, *columns, strict=True))
    return Table("Yield of each run", header, rows, caveat_of(comparison))


def pairwise_tables(comparison: Comparison) -> Iterator[Table]:
    """A matrix of the runs for each category and measure."""
    for category, scores in comparison.categories.items():
        for measure in measures_of(comparison):
            if measure.of(scores).value is not None:
                cells = [list(map(measure.figure, row)) for row in measure.pairwise(scores)]
                title = f"{category.capitalize()}: {measure.title}"
                yield matrix_table(title, comparison.runs, cells, caveat_of(comparison))


def matrix_table(
    title: str, runs: Sequence[str], matrix: Sequence[Sequence[Cell]], caveat: str
) -> Table:
    """A row and a column to each run."""
    rows = [[run, *row] for run, row in zip(runs, matrix, strict=True)]
    return Table(title, ["Run", *runs], rows, caveat)


def popularity_table(comparison: Comparison) -> Table:
    """A row to each range of popularity."""
    lexical, *semantic = measures_of(comparison)
    measures = [lexical, EXACT, *semantic]
    rows: list[list[Cell]] = [
        [bucket.bucket, yield_of(bucket), *(measure.of(bucket) for measure in measures)]
        for bucket in comparison.popularity or []
    ]
    header = ["Popularity", "Entities", *(measure.title for measure in measures)]
    return Table("Agreement on entities by popularity", header, rows, caveat_of(comparison))


def curve_table(curve: Sequence[int], chosen: int, caveat: str) -> Table:
    """How many triples each number of votes would keep."""
    rows = [(k, count, "yes" if k == chosen else "") for k, count in enumerate(curve, 1)]
    return Table("Triples in at least k runs", ["k", "Triples", "Chosen"], rows, caveat)


def stability_table(stability: Stability) -> Table:
    """Agreement among single runs, beside that among ensembles."""
    single, groups = stability.single, stability.groups
    rows = [
        [category.capitalize(), among, *_figures(comparison, category)]
        for category in single.categories
        for among, comparison in (("single runs", single), ("ensembles", stability.ensembled))
    ]
    title = f"Stability of {len(groups)} ensembles of {len(groups[0])} runs each"
    return Table(title, ["Category", "Among", *_titles(single)], rows, caveat_of(single))


def reasons_table(sides: Sequence[OneSided], caveat: str) -> Table:
    """How many entities each run lacks, by reason."""
    rows: list[list[Cell]] = [
        [reason, *counts]
        for reason in sides[0].reasons
        if any(counts := [side.reasons[reason] for side in sides])
    ]
    rows.append(["all", *(len(side.absences) for side in sides)])
    header = ["Reason", *(f"Only in {side.run}" for side in sides)]
    return Table("Entities that one run lacks", header, rows, caveat)


def absences_table(side: OneSided, caveat: str, limit: int | None) -> Table:
    """Each entity that one run lacks, with the reason."""
    rows = [(each.entity, each.reason, each.detail) for each in side.absences[:limit]]
    title = f"In {side.run} and not in {side.other}"
    if len(rows) < len(side.absences):
        title += f" (the {len(rows):,} shallowest of {len(side.absences):,})"
    return Table(title, ["Entity", "Reason", "Detail"], rows, caveat)


def held_table(about: SharedTriples, runs: Sequence[str], caveat: str, limit: int | None) -> Table:
    """One entity's triples, with the runs that hold each."""
    rows = [
        (each.predicate, each.object, "all" if each.runs == runs else ", ".join(each.runs))
        for each in about.by_triple[:limit]
    ]
    title = f"Triples about {about.entity}"
    if len(rows) < len(about.by_triple):
        title += f" (the {len(rows):,} most shared of {len(about.by_triple):,})"
    return Table(title, ["Predicate", "Object", "Runs"], rows, caveat)


def _titles(comparison: Comparison) -> list[str]:
    return ["Yield", "Yield CV", *(measure.title for measure in measures_of(comparison))]


def _figures(comparison: Comparison, category: str) -> list[Cell]:
    scores = comparison.categories[category]
    similarities = (measure.of(scores) for measure in measures_of(comparison))
    return [yield_of(scores), scores.yield_cv, *similarities]

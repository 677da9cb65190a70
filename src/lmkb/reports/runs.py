"""The sections that describe runs one by one: termination, growth and verdicts."""

import statistics
from collections.abc import Mapping
from typing import get_args

from lmkb.core.records import Verdict
from lmkb.measure.tables import Cell, Table
from lmkb.reports.page import Plot, Section
from lmkb.reports.plots import bar_plot, line_plot
from lmkb.reports.style import GREEN, GREY, RED
from lmkb.store.evidence import verdict_counts
from lmkb.store.run import Run
from lmkb.store.summary import layers_of, summarise


def termination_section(runs: Mapping[str, Run]) -> Section:
    """How each run ended."""
    infos = {name: summarise(run) for name, run in runs.items()}
    header = ["Run", "Ending", "Entities", "Triples", "Layers", "Waiting", "Held back", "Failed"]
    rows = [
        (name, i.ending, i.entities, i.triples, i.layers, i.waiting, i.held_back, i.failed)
        for name, i in infos.items()
    ]
    ended = sum(info.terminated for info in infos.values())
    sentence = (
        f"{ended} of the {len(runs)} runs terminated: they ended by themselves, "
        "with nothing held back, refused or failed."
    )
    return Section("Termination", [Table("How each run ended", header, rows), sentence])


def growth_section(runs: Mapping[str, Run]) -> Section | None:
    """New entities by layer. None if no run knows its layers, as a table with no seed does not."""
    sizes = {
        name: {layer.depth: layer.entities for layer in layers}
        for name, run in runs.items()
        if (layers := layers_of(run))
    }
    if not sizes:
        return None
    depths = sorted(set().union(*sizes.values()))
    series = {name: [layers.get(depth) for depth in depths] for name, layers in sizes.items()}
    widest = statistics.mode(max(layers, key=layers.__getitem__) for layers in sizes.values())
    peaks = [max(layers.values()) for layers in sizes.values()]
    dwarfed = max(peaks) > 10 * min(peaks)  # as the other runs are by a runaway
    y_title = "New entities, log scale" if dwarfed else "New entities"
    plot = Plot(
        "New entities by layer",
        line_plot(list(map(str, depths)), series, "Hops from the seed", y_title, log_y=dwarfed),
        "Each line is a run. It falls as the run exhausts its topic, or where it was stopped. "
        f"The widest layer is most often at hop {widest}, and the deepest is at hop {depths[-1]}.",
    )
    return Section("Growth", [plot])


def verdicts_section(runs: Mapping[str, Run]) -> Section | None:
    """The verdicts on each run. None if no run has been verified."""
    counts = {
        name: found for name, run in runs.items() if any((found := verdict_counts(run)).values())
    }
    if not counts:
        return None
    series = {verdict: [each[verdict] for each in counts.values()] for verdict in get_args(Verdict)}
    rows: list[list[Cell]] = [
        [name, *each.values(), each["supported"] / sum(each.values())]
        for name, each in counts.items()
    ]
    checked = sum(sum(each.values()) for each in counts.values())
    plot = Plot(
        "Verdicts",
        bar_plot(list(counts), series, "Checked triples", colours=(GREEN, RED, GREY)),
        f"The sources support {sum(series['supported']):,} of the {checked:,} checked triples. "
        "Unknown is not false, so precision is a lower bound.",
    )
    header = ["Run", *map(str.capitalize, series), "Precision"]
    return Section("Verdicts", [Table("Checked triples", header, rows), plot])

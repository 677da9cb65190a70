"""The course of a study: check its folder, do what remains, and write what is known."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from lmkb.core.errors import InputError, LimitReached, LmkbError
from lmkb.core.files import whole_file
from lmkb.measure.inputs import embedder_for
from lmkb.measure.tables import RENDERERS
from lmkb.studies.design import BUDGETS, Design, Group, PlannedRun
from lmkb.studies.inventory import Inventory
from lmkb.studies.measurements import Measurements
from lmkb.studies.precision import is_verified, precision_of
from lmkb.studies.report import write_study
from lmkb.studies.result import Study, StudyRun
from lmkb.studies.runner import StudyRunner
from lmkb.studies.scores import StudyScores
from lmkb.studies.tables import tables_of
from lmkb.verification.popularity import statement_counts
from lmkb.verification.report import Verification

_SUFFIXES = {"csv": "csv", "json": "json", "markdown": "md", "latex": "tex"}
_FROM_INFO = ("ending", "terminated", "entities", "predicates", "triples", "layers", "seconds")


def plan_study(design: Design, root: Path | None, *, force: bool) -> Study:
    """The study as it stands in the folder `root`, or before it has one. Nothing is written."""
    with ExitStack() as stack:
        place = root or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        result = _current_state(Inventory(design, place, stack, force=force))
    if root:
        return result
    runs = [x if x.existing else replace(x, file=x.file.relative_to(place)) for x in result.by_run]
    return replace(result, output=None, by_run=runs)


def run_study(design: Design, root: Path, *, crawl: bool, retry_failed: bool, force: bool) -> Study:
    """Do what remains of a study in the folder `root`, and write its tables and report."""
    with ExitStack() as stack:
        inventory = Inventory(design, root, stack, force=force)
        runner = StudyRunner(inventory, crawl=crawl, retry_failed=retry_failed)
        runner.check_keys()
        _try_measures(design)
        stack.enter_context(inventory.folder.locked())
        inventory.clear_mismatches()
        runner.run()
        refusal = next((x for x in runner.stops.values() if isinstance(x, InputError)), None)
        if refusal and not inventory.bills():
            raise refusal
        result = _measure_and_write(inventory, runner)
    if refusal:
        raise InputError(f"{refusal} What could be done without it is in {result.report}.")
    return result


def _try_measures(design: Design) -> None:
    """Learn now, and not after the money is spent, that a measure cannot be taken."""
    if popularity := design.popularity:
        statement_counts([], popularity.against, popularity)
    if any(group.kind != "graphs" for group in design.groups):
        with embedder_for({}, design.similarity) as embedder:
            if embedder:
                embedder(["study"])


def _current_state(inventory: Inventory) -> Study:
    design, bills = inventory.design, inventory.bills()
    costs = [bill.cost for bill in bills if bill.cost is not None]
    return Study(
        title=design.title,
        output=inventory.folder.root,
        ending="planned",
        detail=None,
        by_run=[_run(inventory, group, x) for group in design.groups for x in group.runs],
        requests=sum(bill.requests for bill in bills),
        input_tokens=sum(bill.usage.input_tokens for bill in bills),
        output_tokens=sum(bill.usage.output_tokens for bill in bills),
        cost_usd=sum(costs, 0.0) if len(costs) == len(bills) else None,
        budget={key: cap for key in BUDGETS if (cap := getattr(design.budget, key)) is not None},
    )


def _run(inventory: Inventory, group: Group, planned: PlannedRun) -> StudyRun:
    info, path = inventory.info(planned), inventory.folder.run(planned)
    model = planned.model or (info.settings.get("model") if info else None) or planned.case or None
    existing, complete = not planned.crawl, planned.is_complete(info)
    run = StudyRun(planned.name, group.name, group.kind, path, existing, model, complete)
    if not info:
        return run
    return replace(run, failed=info.failed, **{key: getattr(info, key) for key in _FROM_INFO})


def _measure_and_write(inventory: Inventory, runner: StudyRunner) -> Study:
    folder, result = inventory.folder, _current_state(inventory)
    folder.set_aside_verified()
    measurements = Measurements(inventory, result.by_run)
    measurements.measure()
    scores = StudyScores(inventory, result.by_run)
    if inventory.design.score:
        scores.score()
    graphs = inventory.design.graphs
    result = replace(
        _ended(result, [*runner.stops.values(), *measurements.stops]),
        missing=[*_gaps(result.by_run, runner.verified), *measurements.missing, *scores.missing],
        by_setting=measurements.rows,
        ensembles=measurements.ensembles,
        verification=[x for group in graphs for x in precision_of(group, runner.verified)],
        scores=scores.by_run,
        report=folder.report,
    )
    tables = tables_of(result)
    written = [*measurements.written, *(each.output for each in scores.by_run)]
    for name, table in tables.items():
        for form, suffix in _SUFFIXES.items():
            written.append(folder.output("tables", f"{name}.{suffix}"))
            with whole_file(written[-1]) as draft:
                draft.write_text(RENDERERS[form](table), "utf-8", newline="")
    write_study(result, tables, inventory)
    folder.keep_only(written)
    return result


def _ended(result: Study, stops: list[LmkbError]) -> Study:
    if pause := next((stop for stop in stops if not isinstance(stop, LimitReached)), None):
        return replace(result, ending="paused", detail=str(pause))
    if reached := next((stop for stop in stops if isinstance(stop, LimitReached)), None):
        return replace(result, ending="limit", detail=str(reached), limit=reached.limit.setting)
    if not all(run.complete for run in result.by_run):
        return replace(result, ending="limit", detail="--no-crawl", limit="no_crawl")
    return replace(result, ending="finished")


def _gaps(runs: list[StudyRun], verified: Mapping[str, Verification]) -> Iterator[str]:
    crawls = [run for run in runs if not run.existing]
    done = [run for run in crawls if run.complete]
    graphs = [run for run in done if run.group_kind == "graphs"]
    gaps = {
        "Not crawled to their end": [run for run in crawls if not run.complete],
        "Not wholly verified": [x for x in graphs if not is_verified(verified.get(x.name))],
        "With failed subjects, which --retry-failed asks again": [x for x in done if x.failed],
        "Given, but not finished": [x for x in runs if x.existing and x.ending != "finished"],
        "Ended with no triple": [run for run in done if not run.triples],
    }
    for gap, affected in gaps.items():
        if groups := ", ".join(dict.fromkeys(run.group for run in affected)):
            yield f"{gap}: {len(affected):,} of the {len(runs):,} runs, in {groups}."

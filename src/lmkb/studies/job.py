"""A whole study in one call: check its file, do what remains, and write what is known."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from lmkb.core.errors import InputError, LimitReached, LmkbError
from lmkb.core.files import PathLike, whole_file
from lmkb.core.settings import ModelSettings
from lmkb.jobs.keywords import ModelKeywords
from lmkb.measure.inputs import embedder_for
from lmkb.measure.tables import RENDERERS
from lmkb.studies.design import BUDGETS, Design, Group, Member
from lmkb.studies.folder import Folder
from lmkb.studies.holdings import Holdings
from lmkb.studies.measuring import Measuring
from lmkb.studies.precision import is_verified, precision_of
from lmkb.studies.reading import read_design
from lmkb.studies.report import write_study
from lmkb.studies.result import Study, StudyRun
from lmkb.studies.standing import is_complete
from lmkb.studies.tables import tables_of
from lmkb.studies.work import Outcome, Work
from lmkb.verification.popularity import statement_counts

_SUFFIXES = {"csv": "csv", "json": "json", "markdown": "md", "latex": "tex"}
_FROM_INFO = ("ending", "terminated", "entities", "predicates", "triples", "layers", "seconds")


def study(
    file: PathLike,
    output: PathLike | None = None,
    *,
    plan: bool = False,
    crawl: bool = True,
    retry_failed: bool = False,
    force: bool = False,
    **settings: Unpack[ModelKeywords],
) -> Study:
    """Carry out the study that a TOML file describes, or go on with it, in the folder `output`.

    `settings` are model settings, which override the file's [base] and [budget]. With `plan`,
    nothing is asked or written. Look at the result's `ending` and `missing`: a study that met its
    budget or had to pause returns like any other, and the same call goes on.
    """
    given = {key.replace("-", "_"): value for key, value in settings.items() if value is not None}
    ModelSettings.of(given)
    design = read_design(path := Path(file).expanduser(), given)
    with ExitStack() as stack:
        if output is None and not plan:
            raise InputError("A study needs a folder: add -o DIR, or --plan to see it first.")
        place = stack.enter_context(tempfile.TemporaryDirectory()) if output is None else output
        folder = Folder(Path(place).expanduser())
        folder.check([path, *design.existing], force=force)
        holdings = Holdings(design, folder, stack)
        holdings.check_fit(force=force)
        if plan:
            return _planned(holdings, has_folder=output is not None)
        work = Work(holdings, crawl=crawl, retry_failed=retry_failed)
        work.check_keys()
        _try_measures(design)
        stack.enter_context(folder.claimed())
        holdings.clear_misfits()
        outcome = work.carry_out()
        refusals = [stop for stop in outcome.stops if isinstance(stop, InputError)]
        if refusals and not holdings.bills():
            raise refusals[0]
        result = _concluded(holdings, outcome)
        if refusals:
            raise InputError(f"{refusals[0]} What could be done without it is in {folder.report}.")
        return result


def _try_measures(design: Design) -> None:
    """Learn now, and not after the money is spent, that a measure cannot be taken."""
    if popularity := design.popularity:
        statement_counts([], popularity.against, popularity)
    if any(group.kind != "graphs" for group in design.groups):
        with embedder_for({}, design.similarity) as embedder:
            if embedder:
                embedder(["study"])


def _planned(holdings: Holdings, *, has_folder: bool) -> Study:
    result = _standing(holdings)
    if has_folder:
        return result
    root = holdings.folder.root
    runs = [x if x.existing else replace(x, file=x.file.relative_to(root)) for x in result.by_run]
    return replace(result, output=None, by_run=runs)


def _standing(holdings: Holdings) -> Study:
    design, bills = holdings.design, holdings.bills()
    costs = [bill.cost for bill in bills if bill.cost is not None]
    return Study(
        title=design.title,
        output=holdings.folder.root,
        ending="planned",
        detail=None,
        by_run=[_run(holdings, group, x) for group in design.groups for x in group.members],
        requests=sum(bill.requests for bill in bills),
        input_tokens=sum(bill.usage.input_tokens for bill in bills),
        output_tokens=sum(bill.usage.output_tokens for bill in bills),
        cost_usd=sum(costs, 0.0) if len(costs) == len(bills) else None,
        budget={key: cap for key in BUDGETS if (cap := getattr(design.budget, key)) is not None},
    )


def _run(holdings: Holdings, group: Group, member: Member) -> StudyRun:
    info, path = holdings.info(member), holdings.folder.run(member)
    model = member.model or (info.settings.get("model") if info else None) or member.case or None
    existing, complete = not member.crawl, is_complete(member, info)
    run = StudyRun(member.name, group.name, group.kind, path, existing, model, complete)
    if not info:
        return run
    return replace(run, failed=info.failed, **{key: getattr(info, key) for key in _FROM_INFO})


def _concluded(holdings: Holdings, outcome: Outcome) -> Study:
    folder, result = holdings.folder, _standing(holdings)
    folder.spare_verified()
    measuring = Measuring(holdings, result.by_run)
    measuring.measure()
    graphs = [group for group in holdings.design.groups if group.kind == "graphs"]
    result = replace(
        _ended(result, [*outcome.stops, *measuring.stops]),
        missing=[*_gaps(result.by_run, outcome), *measuring.missing],
        by_setting=measuring.rows,
        ensembles=measuring.ensembles,
        verification=[x for group in graphs for x in precision_of(group, outcome.verified)],
        report=folder.report,
    )
    tables, written = tables_of(result), measuring.written
    for name, table in tables.items():
        for form, suffix in _SUFFIXES.items():
            written.append(folder.made_room_for(folder.root / "tables" / f"{name}.{suffix}"))
            with whole_file(written[-1]) as draft:
                draft.write_text(RENDERERS[form](table), "utf-8", newline="")
    write_study(result, tables, holdings)
    folder.keep_only(written)
    return result


def _ended(result: Study, stops: list[LmkbError]) -> Study:
    if pause := next((stop for stop in stops if not isinstance(stop, LimitReached)), None):
        return replace(result, ending="paused", detail=str(pause))
    if stops:
        return replace(result, ending="limit", detail=str(stops[0]))
    if not all(run.complete for run in result.by_run):
        return replace(result, ending="limit", detail="--no-crawl")
    return replace(result, ending="finished")


def _gaps(runs: list[StudyRun], outcome: Outcome) -> Iterator[str]:
    crawls = [run for run in runs if not run.existing]
    done = [run for run in crawls if run.complete]
    graphs = [run for run in done if run.group_kind == "graphs"]
    gaps = {
        "Not crawled to their end": [run for run in crawls if not run.complete],
        "Not wholly verified": [x for x in graphs if not is_verified(outcome.verified.get(x.name))],
        "With failed subjects, which --retry-failed asks again": [x for x in done if x.failed],
        "Given, but not finished": [x for x in runs if x.existing and x.ending != "finished"],
        "Ended with no triple": [run for run in done if not run.triples],
    }
    for gap, affected in gaps.items():
        if groups := ", ".join(dict.fromkeys(run.group for run in affected)):
            yield f"{gap}: {len(affected):,} of the {len(runs):,} runs, in {groups}."

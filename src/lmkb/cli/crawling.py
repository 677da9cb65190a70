"""A crawl on the command line: its progress, its summary, and what to do next."""

import math
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import typer

from lmkb.cli import next_step, output
from lmkb.cli.live import showing_progress
from lmkb.cli.summary import print_info
from lmkb.core.errors import Limit, Paused
from lmkb.core.options import flag
from lmkb.core.wording import counted, dollars, listed
from lmkb.crawler.plan import chosen_settings
from lmkb.crawler.scope import OTHER_PREDICATE
from lmkb.methods.settings import CrawlSettings
from lmkb.store import under_floor
from lmkb.store.files import is_run_file, read_run, stamp_of
from lmkb.store.notes import rejected_of
from lmkb.store.run import Run
from lmkb.store.summary import Info

# A run file alone is not trusted with these, so the command to resume repeats them.
_REPEATED = ("base_url", "classifier_base_url", "cluster")
_PREDICATES_NAMED = 20


def run_and_report(
    job: Callable[[], Info], run: Path, config: Path | None, flags: Mapping[str, Any], *, json: bool
) -> None:
    """Run a crawl with its progress shown, then print its figures and how to go on."""
    # A pipe can be read only once, and that is for the job to do.
    given = chosen_settings(config if config and config.is_file() else None, flags)
    repeated = [word for name in _REPEATED if name in given for word in (flag(name), given[name])]
    resume = shlex.join(map(str, ["lmkb", "resume", run, *repeated]))
    before = stamp_of(run.expanduser())

    def was_written() -> bool:
        return is_run_file(run) and stamp_of(run.expanduser()) != before

    try:
        with showing_progress():
            info = job()
    except KeyboardInterrupt:
        output.note(f"Interrupted. Go on with: {resume}" if was_written() else "Interrupted.")
        raise
    except Paused as pause:
        raise Paused(f"{pause} Then go on with: {resume}" if was_written() else pause) from None
    (output.say_json if json else print_info)(info)
    if not info.output:
        failures = [each.reason for each in info.failed_by_reason]
        cause = info.detail or listed(failures) or info.ending
        raise Paused(
            f"No reply came ({cause.rstrip('.')}), so {run} is as it was: run the command again."
        )
    problems = list(_problems(info, run, resume))
    for problem in problems:
        output.warn(problem)
    if advice := _advice(info, resume):
        output.note(advice)
    elif info.triples and not problems and not json:
        next_step.suggest_check(run)
    if info.ending == "paused" or not info.triples:
        raise typer.Exit(1)


def _problems(info: Info, path: Path, resume: str) -> Iterator[str]:
    with read_run(path) as run:
        seeds = [seed for seed in map(run.entity, info.seeds) if seed]
        if problem := _all_rejected(run, info):
            yield problem
        guessed = under_floor.subjects_among(run, info.seeds)
    unsure = [repr(seed.name) for seed in seeds if seed.state == "empty" and seed.name in guessed]
    if unsure:
        yield (
            f"The model only guesses about {listed(unsure)}: check the spelling, or take in its "
            f"guesses with: {resume} --min-confidence 0"
        )
    seeds = [seed for seed in seeds if seed.name not in guessed]
    unknown = [repr(seed.name) for seed in seeds if seed.state in ("empty", "refused")]
    if unknown:
        refused = "refused or " if any(seed.state == "refused" for seed in seeds) else ""
        within = " within this topic" if info.topic else ""
        yield (
            f"The model {refused}does not know {listed(unknown)}{within}: "
            "check the spelling, or try another seed."
        )
    if info.refused:
        yield f"The model or a filter refused {counted(info.refused, 'subject')}."
    retry = f"Try again with: {resume} --retry-failed"
    if info.failed:
        why = info.failed_by_reason[0].reason
        yield f"{counted(info.failed, 'subject')} failed ({why}). {retry}"
    if info.unlabelled and info.ending == "finished":
        yield f"Classification failed for {counted(info.unlabelled, 'phrase')}. {retry}"


def _all_rejected(run: Run, info: Info) -> str | None:
    """Why a crawl ended at its seeds, if the model knew them but its scope kept all facts out."""
    if info.ending != "finished" or info.layers > 1:
        return None
    kept = Counter(fact.predicate for fact in run.facts())
    rejected = [claim for seed in info.seeds for claim in rejected_of(run, seed)]
    unwanted = Counter(claim.predicate for claim in rejected if claim.reason == OTHER_PREDICATE)
    if unwanted and kept.keys() <= {run.class_predicate}:
        return (
            f"--predicate rejected every fact of the seeds{' but their classes' if kept else ''}. "
            f"The model used {_commonest(unwanted)}: name some of those, or leave the flag out."
        )
    if run.meta.schema:
        if not rejected or kept.keys() - {run.class_predicate}:
            return None
        reason, _ = Counter(claim.reason for claim in rejected).most_common(1)[0]
        return (
            f"No fact of the seeds{' but their classes' if kept else ''} was kept, most often "
            f"because {reason}: lmkb show lists them, each with its reason."
        )
    if info.topic and kept and not info.unlabelled:
        return (
            f"The crawl ended at the seeds, since --topic {info.topic!r} rejected the object of "
            f"every fact as off the topic or as no entity. The model used {_commonest(kept)}: "
            "widen the topic, or try another seed."
        )
    return None


def _commonest(predicates: Counter[str]) -> str:
    return listed([repr(name) for name, _ in predicates.most_common()], _PREDICATES_NAMED)


def _advice(info: Info, resume: str) -> str | None:
    if info.ending == "paused":
        return f"Paused. {info.detail} Then go on with: {resume}"
    if info.ending == "runaway":
        return f"Stopped a runaway. {info.detail} To go on anyway: {resume} --overrule-runaway"
    if not info.limit:
        return None
    waiting = (
        f"Stopped at {info.detail}, with {counted(info.waiting, 'entity', 'entities')} waiting"
    )
    if info.frontier_cost_usd:
        waiting += f", which would cost about {dollars(info.frontier_cost_usd)} to ask"
    if info.unlabelled:
        waiting += f", and {counted(info.unlabelled, 'object')} still to classify"
    return f"{waiting}. Go on with: {resume} {_raised(info.limit, info)}"


def _raised(setting: str, info: Info) -> Limit:
    """A limit that lets the crawl go on, also where the run is far past the one that it met."""
    value = getattr(CrawlSettings.of(info.settings).with_default_limits(), setting)
    if setting == "max_time":
        return Limit(setting, value)
    if setting == "max_depth":
        return Limit(setting, max(value + 1, info.layers))
    if setting == "max_cost":
        cents = math.ceil(round(200 * max(value, info.cost_usd or 0), 6))
        return Limit(setting, cents / 100 or 1)
    asked = info.entities - info.waiting - info.held_back
    used = asked if setting == "max_subjects" else info.input_tokens + info.output_tokens
    return Limit(setting, 2 * max(value, used))

"""From one table of a study's file to its runs: a run for each case, value and repeat."""

import glob
import itertools
import math
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.names import folded
from lmkb.core.options import PRICE, TEXTS, Kind, read, text, whole
from lmkb.crawler.plan import CrawlPlan, plan_crawl, settings_in
from lmkb.crawler.seeds import gather_seeds
from lmkb.measure.inputs import MAX_RUNS, short_names
from lmkb.methods.choice import method_for
from lmkb.methods.registry import METHODS
from lmkb.methods.settings import CrawlSettings
from lmkb.models.checks import checked_endpoint
from lmkb.models.prices import pricing_for
from lmkb.models.settings import ModelSettings
from lmkb.studies.design import SHARED, GroupKind, PlannedRun
from lmkb.studies.study_table import StudyTable

MAX_GRAPHS = 5000
REPEATS = whole(1, MAX_RUNS)
RUN_KEYS = ("seed", *(x for x in CrawlSettings.options() if x not in (*SHARED, "lockstep")))

_CASE_KEYS = (*RUN_KEYS, "name", "repeats", "runs")
_LISTS = [name for name, spec in CrawlSettings.options().items() if spec.kind in (TEXTS, PRICE)]
_OF_A_PROVIDER = ("base_url", "batch", "reasoning_effort", "extra")
_KNOWN_BY_THEIR_END = ("model", "classifier_model", "prompts", "examples")
_LONGEST_NAME = 60

Settings = Mapping[str, Any]


def overlaid(inherited: Settings, own: Settings) -> dict[str, Any]:
    """Another model does not inherit a price, nor another provider an address."""
    before, after = str(inherited.get("model", "")), str(own.get("model", ""))
    dropped: list[str] = []
    if before and after and before != after:
        same_provider = before.partition("/")[0] == after.partition("/")[0]
        dropped = ["price", *(() if same_provider else _OF_A_PROVIDER)]
    return {**{key: value for key, value in inherited.items() if key not in dropped}, **own}


def checked_settings(table: StudyTable, values: Settings) -> dict[str, Any]:
    """The settings of a run among `values`, each checked by itself."""
    options, chosen = CrawlSettings.options(), {}
    with table.locating_errors():
        for key, value in settings_in(values, table.file.parent).items():
            if key in RUN_KEYS:
                chosen[key] = read(key, _SEED if key == "seed" else options[key].kind, value)
    return chosen


def check_without_key(settings: ModelSettings) -> None:
    """What can be known of a model without its key."""
    endpoint = checked_endpoint(settings)
    if settings.max_cost is not None and not pricing_for(endpoint, settings.price):
        raise InputError(
            f"{endpoint.model} has no known price, so max_cost cannot hold: give one as "
            "price = [IN, OUT] in dollars per million tokens, or [0, 0] if it is free."
        )


def slug(name: str) -> str:
    """A name that is safe for a file on any disk."""
    return "-".join(re.findall(r"\w+(?:\.\d+)*", folded(name)))[:_LONGEST_NAME] or _digest(name)


@dataclass(frozen=True)
class _Case:
    """One combination of a table's values, with the words that name it."""

    table: StudyTable
    label: str
    seed_label: str
    """Set among graphs, where the seed is no part of the case."""
    own: Settings


def planned_runs(
    name: str, kind: GroupKind, table: StudyTable, inherited: Settings, repeats: int
) -> list[PlannedRun]:
    """A table of cases or lists has one run of each, unless it says otherwise."""
    most = MAX_GRAPHS if kind == "graphs" else MAX_RUNS
    cases = list(_cases(table, kind, most))
    one_each = kind == "graphs" or any(case.label for case in cases)
    repeats = table.get("repeats", REPEATS, 1 if one_each else repeats)
    if kind == "graphs":  # Seed by seed, so that a budget leaves the cases comparable.
        seeds = {seed: at for at, seed in enumerate(dict.fromkeys(x.seed_label for x in cases))}
        cases.sort(key=lambda case: seeds[case.seed_label])
    runs: dict[str, PlannedRun] = {}
    for case in cases:
        for planned in _runs(case, inherited, case.table.get("repeats", REPEATS, repeats)):
            stem = planned.name
            if stem in runs:  # Such as C and C++. The name must outlast a change of repeats.
                file = "" if planned.crawl else planned.source
                stem += f"-{_digest(f'{case.label} {case.seed_label} {file}')}"
            runs[stem] = replace(planned, name=f"{slug(name)}/{stem}")
        if len(runs) > most:
            raise _too_many(table, most)
    files = [each.source.resolve() for each in runs.values() if isinstance(each.source, Path)]
    if twice := next((file for file in files if files.count(file) > 1), None):
        raise table.error(f"{twice} is among the runs twice: keep one.")
    return list(runs.values())


def _cases(table: StudyTable, kind: GroupKind, most: int) -> Iterator[_Case]:
    seen: set[tuple[str, str]] = set()
    for case in table.cases(_CASE_KEYS):
        values = table.among((*RUN_KEYS, "runs")) | dict(case.values)
        varied = {} if kind == "topic" else _varied(case, values, most)
        if "runs" in values and (varied or "repeats" in case.values or _repeats_runs(table)):
            raise case.error("runs stands in for crawls, so it takes no repeats or lists.")
        for combination in itertools.product(*varied.values()):
            choice = dict(zip(varied, combination, strict=True))
            seed = spelt("seed", choice["seed"]) if kind == "graphs" and "seed" in choice else ""
            apart = [spelt(key, x) for key, x in choice.items() if not (seed and key == "seed")]
            label = " ".join([*_own_label(case, varied), *apart])
            if (label, seed) in seen:
                remedy = "give each value once, or use cases with a name each"
                raise case.error(f"{f'{label} {seed}'.strip()!r} comes twice: {remedy}.")
            seen.add((label, seed))
            if len(seen) > most:
                raise _too_many(table, most)
            yield _Case(case, label, seed, values | choice)


def _repeats_runs(table: StudyTable) -> bool:
    return "runs" in table.values and "repeats" in table.values


def _varied(table: StudyTable, values: Settings, most: int) -> dict[str, list[Any]]:
    varied = {
        key: value
        for key, value in values.items()
        if key in RUN_KEYS and key not in _LISTS and isinstance(value, list)
    }
    if empty := next((key for key, value in varied.items() if not value), None):
        raise table.error(f"The list for {empty} is empty: give a value, or leave it out.")
    if math.prod(map(len, varied.values())) > most:
        raise _too_many(table, most)
    return varied


def _own_label(table: StudyTable, varied: Settings) -> list[str]:
    """A case's name, or else its first value."""
    if name := table.get("name", text()):
        return [name]
    own = [key for key in table.values if key in RUN_KEYS and key not in varied]
    return [spelt(key, table.values[key]) for key in own[:1]]


def _runs(case: _Case, inherited: Settings, repeats: int) -> Iterator[PlannedRun]:
    """Under their names within the group."""
    own = checked_settings(case.table, case.own)
    chosen = overlaid(inherited, own)
    label = f"{case.label} {case.seed_label}".strip()
    if "runs" in case.own:
        language = chosen.get("language", "en").lower()
        paths = _existing(replace(case.table, values=case.own))
        for short, path in zip(short_names(paths), paths, strict=True):
            stem = slug(short if folded(label) in folded(short) else f"{label} {short}")
            yield PlannedRun(stem, case.label, path, own.get("model"), language, own)
        return
    with case.table.locating_errors():
        crawl = _crawl(chosen)
    model, language = crawl.settings.model, crawl.settings.language
    for repeat in range(1, repeats + 1):
        stem = f"{slug(label or 'run')}-{repeat:02}"
        yield PlannedRun(stem, case.label, crawl, model, language, own)


def _crawl(chosen: dict[str, Any]) -> CrawlPlan:
    if not (seeds := chosen.pop("seed", None)):
        raise InputError('There is nothing to start from: add seed = "NAME", or existing runs.')
    plan = plan_crawl(seeds, {**chosen, "lockstep": True})
    # The caps are spelt out, so that a run that met one can be told from one that must go on.
    depth = plan.settings.max_depth or METHODS[plan.settings.method].max_depth
    plan = replace(plan, settings=replace(plan.settings, max_depth=depth).with_default_limits())
    method_for(plan.settings, plan.prompts)
    for model, _ in plan.models():
        check_without_key(model)
    return plan


def _existing(table: StudyTable) -> list[Path]:
    paths = []
    for pattern in table.get("runs", TEXTS):
        folder, whole_path = table.file.parent, table.path(pattern)
        expanded = str(Path(pattern).expanduser())
        matches = glob.iglob(expanded, root_dir=folder, recursive=True)  # noqa: PTH207
        found = [whole_path] if whole_path.exists() else [folder / each for each in matches]
        if not found:
            raise table.error(f"There is no file {whole_path}: check the path in runs.")
        paths += sorted(found, key=_in_counting_order)
    if not paths:
        raise table.error("The list for runs is empty: give a path, or leave it out.")
    return paths


def _in_counting_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), str(path))


def spelt(key: str, value: Any) -> str:
    """A setting's value, as short as it is in the name of a case."""
    if isinstance(value, list):
        return " ".join(spelt(key, each) for each in value)
    if key in _KNOWN_BY_THEIR_END:
        return Path(str(value)).name
    return f"{value:g}" if isinstance(value, float) else str(value).strip()


def _digest(name: str) -> str:
    return f"{zlib.crc32(name.encode(errors='replace')):08x}"


def _too_many(table: StudyTable, most: int) -> InputError:
    return table.error(f"This gives over {most:,} runs: split it, or lower repeats.")


_SEED = Kind(lambda x: tuple(gather_seeds(TEXTS.read(x), None)), "", "a name in quotes")

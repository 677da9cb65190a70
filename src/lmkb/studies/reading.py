"""Reading a study's file, and finding every fault in it that can be found without a request."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lmkb.core.files import read_toml
from lmkb.core.options import PATH, SWITCH, text
from lmkb.measure.settings import SimilaritySettings
from lmkb.measure.stability import disjoint_groups
from lmkb.models.settings import ModelSettings
from lmkb.studies.cases import (
    REPEATS,
    RUN_KEYS,
    Settings,
    check_without_key,
    checked_settings,
    overlaid,
    planned_runs,
    slug,
)
from lmkb.studies.design import (
    SHARED,
    Design,
    EnsembleSettings,
    Group,
    PopularitySettings,
    TranslationPlan,
    VerificationPlan,
)
from lmkb.studies.study_table import StudyTable
from lmkb.verification.settings import VerifySettings
from lmkb.verification.sources.registry import SERVICES, service_or_file

_GRAPH_HOPS = 2
_TOP_KEYS = (
    *(
        "title",
        "repeats",
        "consolidate",
        "score",
        "base",
        "budget",
        "topics",
        "variations",
        "graphs",
    ),
    *("translate", "compare", "ensemble", "popularity", "verify"),
)
_TOPIC_KEYS = (*RUN_KEYS, "repeats", "runs")
_VARIATION_KEYS = (*_TOPIC_KEYS, "cases", "of", "translate", "terminated_only")
_MODEL_KEYS = [name for name in ModelSettings.options() if name not in SHARED]
# A count of verified facts needs every fact, and a study that goes on must not begin again.
_CHECK_KEYS = [x for x in VerifySettings.options() if x not in ("sample", "random_seed", "refresh")]


def read_design(file: Path, given: Settings) -> Design:
    """`given` are model settings, which take the place of those in [base] and [budget]."""
    top = StudyTable(file, "", read_toml(file))
    if stray := next((key for key in top.values if key.replace("-", "_") in RUN_KEYS), None):
        raise top.error(f"{stray} is a setting of the runs: move it to [base].")
    top = top.with_known_keys(_TOP_KEYS)
    base, budget = top.table("base", (*RUN_KEYS, "runs")), top.table("budget", SHARED)
    budget.read_as(ModelSettings)
    common = overlaid({**budget.values, **checked_settings(base, base.values)}, given)
    groups = list(_groups(top, base, common))
    _check_names(top, groups)
    return Design(
        file=file,
        title=top.get("title", text(), file.stem),
        groups=groups,
        budget=ModelSettings.of({key: common[key] for key in SHARED if key in common}),
        consolidate=top.get("consolidate", SWITCH, False),
        score=_score(top, groups),
        similarity=top.table("compare", SimilaritySettings.options()).read_as(SimilaritySettings),
        ensemble=_ensemble(top, groups),
        popularity=_popularity(top),
        verification=_verification(top, groups, common),
    )


def _groups(top: StudyTable, base: StudyTable, common: Settings) -> Iterator[Group]:
    repeats = top.get("repeats", REPEATS, 1)
    topics = top.named_tables("topics", _TOPIC_KEYS)
    if topics and "runs" in base.values:
        raise base.error("runs belong to one topic: move them to its table.")
    if not topics and base.among(("seed", "runs")):
        topics = {"base": base}
    settings_of = {}
    for name, table in topics.items():
        own = replace(table, values=table.among(("runs",))) if table is base else table
        settings_of[name] = overlaid(common, checked_settings(own, own.values))
        yield Group(name, "topic", planned_runs(name, "topic", own, common, repeats))
    for name, table in top.named_tables("variations", _VARIATION_KEYS).items():
        topic = table.get("of", text(), next(iter(topics), None))
        if topic and topic not in topics:
            remedy = f"choose from {', '.join(topics)}" if topics else "leave out of"
            raise table.error(f"There is no topic {topic!r}: {remedy}.")
        yield _variation(top, name, table, topic, settings_of.get(topic, common), repeats)
    for name, table in top.named_tables("graphs", (*RUN_KEYS, "cases")).items():
        runs = planned_runs(name, "graphs", table, {"max_depth": _GRAPH_HOPS, **common}, 1)
        if not all(run.crawl for run in runs):
            raise table.error("Graphs are crawled: check existing runs with lmkb verify.")
        yield Group(name, "graphs", runs)


def _variation(
    top: StudyTable,
    name: str,
    table: StudyTable,
    topic: str | None,
    inherited: Settings,
    repeats: int,
) -> Group:
    runs = planned_runs(name, "variation", table, inherited, repeats)
    language = inherited.get("language", "en").lower()
    if table.get("translate", SWITCH, any(run.language != language for run in runs)):
        model = _helper_model(top.table("translate", _MODEL_KEYS), inherited)
        runs = [replace(run, translation=TranslationPlan(language, model)) for run in runs]
    several_models = len({run.model for run in runs} - {None}) > 1
    terminated_only = table.get("terminated_only", SWITCH, several_models)
    return Group(name, "variation", runs, topic, terminated_only)


def _helper_model(table: StudyTable, inherited: Settings) -> ModelSettings:
    """The model that translates or judges: by default the base's, at temperature 0."""
    known = ModelSettings.options().keys() - {"temperature"}
    usual = {key: value for key, value in inherited.items() if key in known}
    with table.locating_errors():
        settings = ModelSettings.of(overlaid(usual, table.among(_MODEL_KEYS)))
        check_without_key(settings)
    return settings


def _check_names(top: StudyTable, groups: list[Group]) -> None:
    if not groups:
        raise top.error('There are no runs: add a table [topics.NAME] with seed = "NAME".')
    names = [slug(group.name) for group in groups]
    if twice := next((group for group in groups if names.count(slug(group.name)) > 1), None):
        raise top.error(f"Two tables would share the folder {slug(twice.name)!r}: rename one.")
    translate = top.table("translate", _MODEL_KEYS)
    if translate.values and not any(run.translation for x in groups for run in x.runs):
        raise translate.error("No variation is translated: set translate = true in one.")


def _ensemble(top: StudyTable, groups: list[Group]) -> EnsembleSettings:
    table = top.table("ensemble", EnsembleSettings.options())
    settings = table.read_as(EnsembleSettings)
    for group in (each for each in groups if each.kind == "topic"):
        names = [run.name for run in group.runs]
        if settings.k and settings.k > len(names):
            raise table.error(f"k is over the {len(names)} runs of {group.name}: lower it.")
        if settings.stability:
            with table.locating_errors():
                disjoint_groups(names, settings.k or 2)
    return settings


def _score(top: StudyTable, groups: list[Group]) -> bool:
    score: bool = top.get("score", SWITCH, False)
    topics = [x.topic or x.name for x in groups if x.kind != "graphs" for _ in x.runs]
    if score and len(set(topics)) == len(topics):
        raise top.error("score needs two runs of one topic: add repeats, or a variation.")
    return score


def _popularity(top: StudyTable) -> PopularitySettings | None:
    if "popularity" not in top.values:
        return None
    table = top.table("popularity", PopularitySettings.options())
    settings = table.read_as(PopularitySettings)
    return replace(settings, against=os.fspath(_source(table, settings.against, ("wikidata",))))


def _verification(
    top: StudyTable, groups: list[Group], common: Settings
) -> VerificationPlan | None:
    table = top.table("verify", ("against", *_CHECK_KEYS, *_MODEL_KEYS))
    if not any(group.kind == "graphs" for group in groups):
        if "verify" in top.values:
            raise table.error("Only graphs are verified: add a table [graphs.NAME].")
        return None
    if not (against := table.get("against", PATH)):
        raise table.error('Graphs need a source: add against = "wikidata", or another.')
    with table.locating_errors():
        settings = VerifySettings.of({"judge": "model" in table.values} | table.among(_CHECK_KEYS))
    if not settings.judge and (unused := next(iter(table.among(_MODEL_KEYS)), None)):
        raise table.error(f"{unused} is for a model, and none is asked: add judge = true.")
    source = _source(table, against, tuple(SERVICES.names()))
    takes_engine = isinstance(source, str) and "engine" in SERVICES[source].own_settings
    if takes_engine != bool(settings.engine):
        raise table.error('against = "search" and an engine go together: give both or neither.')
    return VerificationPlan(
        source, settings, _helper_model(table, common) if settings.judge else None
    )


def _source(table: StudyTable, given: str, services: tuple[str, ...]) -> str | Path:
    with table.locating_errors():
        file = table.path(given)
        is_file = given.lower() not in services and (file.exists() or Path(given).exists())
        return service_or_file(file.absolute() if is_file else given, services)

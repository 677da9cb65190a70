"""From what a user gives to what a crawl needs: seeds, settings and prompts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, read_toml
from lmkb.core.options import PATH, flag
from lmkb.crawler.schema import given_schema, schema_on_resume
from lmkb.methods.choice import matcher_for, method_for, prompts_for, resolved
from lmkb.methods.method import Matcher
from lmkb.methods.outline import Outline
from lmkb.methods.prompts import Prompts
from lmkb.methods.settings import CrawlSettings
from lmkb.models.checks import check_model
from lmkb.models.endpoint import Endpoint
from lmkb.models.functions import going_on_as
from lmkb.schemas.schema import Schema
from lmkb.store.journal import Journal
from lmkb.store.metadata import Metadata
from lmkb.store.run import Run


@dataclass(frozen=True)
class CrawlPlan:
    """All that is needed to start a crawl, or to go on with one."""

    seeds: list[str]
    settings: CrawlSettings
    prompts: Prompts
    given: frozenset[str]
    """The settings that the user has just chosen, as opposed to those from the run file."""
    schema: Schema | None = None

    def check(self, run: Run | None = None) -> None:
        """Refuse what cannot work before a file is touched. This also loads the SDK."""
        method_for(self.settings, self.prompts, schema=self.schema)
        self.matcher()
        for name in ("classifier_base_url", "classifier_price"):
            if getattr(self.settings, name) and not self.settings.classifier_model:
                raise InputError(f"{flag(name)} needs its model too: add --classifier-model.")
        for settings, trusted in self.models():
            check_model(settings, run, trusted=trusted)

    def matcher(self) -> Matcher | None:
        """The method's way of matching mentions, if it has one. The model that labels does it."""
        settings, _ = self.models()[-1]
        return matcher_for(settings, self.prompts)

    def models(self) -> list[tuple[CrawlSettings, bool]]:
        """The model that gives facts, then any other that labels, each with whether its address
        came from the user."""
        settings = self.settings
        models = [(settings, "base_url" in self.given)]
        if name := settings.classifier_model:
            same_provider = name.partition("/")[0] == settings.model.partition("/")[0]
            own_address = settings.classifier_base_url or not same_provider
            classifier = replace(
                settings,
                model=name,
                base_url=settings.classifier_base_url if own_address else settings.base_url,
                price=settings.classifier_price,
                reasoning_effort=None,
                extra=None,
            )
            address = "classifier_base_url" if own_address else "base_url"
            models.append((classifier, address in self.given))
        return models

    def metadata(self, earlier: Metadata | None = None) -> Metadata:
        """The metadata of a new run, or a run's `earlier` one, with how it is now crawled."""
        settings = self.settings
        return replace(
            earlier or Metadata(seeds=self.seeds),
            ending="running",
            detail=None,
            limit=None,
            settings=asdict(settings),
            prompts=dict(self.prompts),
            address=Endpoint.of(settings.model, settings.base_url).address or None,
            topic=settings.topic,
            language=settings.language,
            class_predicate=settings.class_predicate,
            schema=self.schema.as_tables() if self.schema else None,
        )


def plan_crawl(seeds: Sequence[str], chosen: Mapping[str, Any]) -> CrawlPlan:
    """The plan of a new crawl with the settings that were chosen."""
    settings = resolved(CrawlSettings.of(chosen))
    if schema := given_schema(settings):
        settings = replace(settings, class_predicate=Outline(schema, settings).class_predicate)
    return CrawlPlan(list(seeds), settings, prompts_for(settings), frozenset(chosen), schema)


def plan_resumption(run: Run, seeds: Sequence[str], chosen: Mapping[str, Any]) -> CrawlPlan:
    """The plan for going on with a run, whose own settings hold where `chosen` is silent."""
    if not run.can_resume:
        raise InputError(f"{run.path} was not made by a crawl, so there is nothing to resume.")
    stored = stored_settings(run.meta)
    # Talking to a scheduler can run its code here, so only the user may name one.
    cluster = stored.get("cluster")
    if cluster and not cluster.startswith("local:") and "cluster" not in chosen:
        raise InputError(
            f"{run.path} was crawled on the cluster {cluster}: pass --cluster again, "
            "or --cluster off to go on without one."
        )
    models = chosen.keys() & {"model", "classifier_model"}
    chosen = {**chosen, **{name: going_on_as(stored.get(name), chosen[name]) for name in models}}
    before, settings = (resolved(CrawlSettings.of(each)) for each in (stored, {**stored, **chosen}))
    if (settings.min_confidence or 0) > (before.min_confidence or 0):
        raise InputError(
            f"--min-confidence can only be lowered within a run "
            f"(it was {before.min_confidence:g}): "
            "give it to export to leave out weaker facts, or start a new crawl."
        )
    has_answered = {bill.model for bill in Journal(run).spending()}
    if before.classifier_model and before.classifier_model not in has_answered:
        before = replace(before, classifier_model=settings.classifier_model)  # It may be a typo.
    for name, spec in CrawlSettings.options().items():
        if spec.fixed and getattr(before, name) != getattr(settings, name):
            raise InputError(
                f"{flag(name)} shapes the result, so it cannot change within a run "
                f"(it was {getattr(before, name)!r}): leave it out, or start a new crawl."
            )
    schema = schema_on_resume(run, settings, is_given="schema" in chosen)
    return CrawlPlan(list(seeds), settings, Prompts(run.meta.prompts), frozenset(chosen), schema)


def stored_settings(meta: Metadata) -> dict[str, Any]:
    """The settings of a run. One that records no floor was made without one."""
    return {"min_confidence": 0, **meta.settings}


def chosen_settings(config: PathLike | None, given: Mapping[str, Any]) -> dict[str, Any]:
    """What a TOML file says, overridden by what was given directly."""
    from_file = settings_in(read_toml(config), Path(config).parent) if config else {}
    return from_file | {name: value for name, value in given.items() if value is not None}


def settings_in(table: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The settings of a TOML table. Its paths are relative to its file."""
    options = CrawlSettings.options()
    settings = {key.replace("-", "_"): value for key, value in table.items()}
    for name, value in settings.items():
        if name in options and options[name].kind is PATH and isinstance(value, str):
            settings[name] = folder / Path(value).expanduser()
    return settings

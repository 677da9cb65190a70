"""From what a user gives to what a crawl needs: seeds, settings and prompts."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, read_toml
from lmkb.core.names import canonical
from lmkb.core.options import PATH
from lmkb.crawler.sitting import Sitting
from lmkb.formats.seeds import read_seeds
from lmkb.methods.choice import prompts_for, resolved
from lmkb.methods.settings import CrawlSettings
from lmkb.models.endpoint import Endpoint
from lmkb.store.metadata import Metadata

MAX_SEED_CHARACTERS = 1000
_FILE_ENDINGS = (".db", ".txt", ".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".toml")


def gather_seeds(seeds: str | Iterable[str], file: PathLike | None) -> list[str]:
    named = [seeds] if isinstance(seeds, str) or not isinstance(seeds, Iterable) else list(seeds)
    for seed in named:
        if not isinstance(seed, str):
            raise InputError(
                f"A seed is a name, not {seed!r:.80}: give text, or () and a seeds_file."
            )
        # As in `lmkb resume *.db`. A seed is paid for, and can never be taken out of a run.
        # Path.is_file would raise for a name that is too long for a file.
        if seed.lower().endswith(_FILE_ENDINGS) and os.path.isfile(seed):  # noqa: PTH113
            raise InputError(
                f"{seed} is a file, where a seed was expected: name one run only, and give a "
                "file of seeds as --seeds-file."
            )
    given = [*named, *(read_seeds(file) if file else ())]
    for seed in given:
        if not canonical(seed):
            raise InputError('A seed is empty: give the name of an entity, such as "Marie Curie".')
        if len(seed) > MAX_SEED_CHARACTERS:
            raise InputError(f"A seed is over {MAX_SEED_CHARACTERS:,} characters: give a name.")
    return list(dict.fromkeys(map(canonical, given)))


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


def plan_crawl(chosen: Mapping[str, Any]) -> Sitting:
    settings = resolved(CrawlSettings.of(chosen))
    sitting = Sitting(settings, prompts_for(settings), frozenset(chosen))
    sitting.check()
    return sitting


def meta_of(sitting: Sitting, meta: Metadata) -> Metadata:
    """A run's metadata, with how it is crawled."""
    settings = sitting.settings
    return replace(
        meta,
        settings=asdict(settings),
        prompts=dict(sitting.prompts),
        address=Endpoint.of(settings.model, settings.base_url).address or None,
        topic=settings.topic,
        language=settings.language,
        class_predicate=settings.class_predicate,
    )

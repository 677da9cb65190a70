"""Which settings a variation's runs differ in from those of its base."""

from collections.abc import Iterable, Iterator
from typing import Any

from lmkb.studies.cases import spelt
from lmkb.studies.design import Group, PlannedRun
from lmkb.studies.inventory import Inventory
from lmkb.studies.mismatch import SHAPING
from lmkb.studies.result import VariedSetting

# Addresses and prices shape no reply, and have no place in a report that may be published.
_REPORTED = ("seed", *SHAPING, "prompts", "examples", "schema", "max_subjects", "max_depth")


def varied_settings(
    variation: Group, base: Group | None, inventory: Inventory
) -> Iterator[VariedSetting]:
    """The settings that the design varies, and any other in which a given run is seen to differ."""
    base_runs = base.runs if base else []
    ours = [_known_settings(planned, inventory) for planned in variation.runs]
    theirs = [_known_settings(planned, inventory) for planned in base_runs]
    stated = {key for planned in variation.runs for key in planned.stated}
    any_given = not all(planned.crawl for planned in [*variation.runs, *base_runs])
    for key in _REPORTED:
        values, base_values = _values(key, ours), _values(key, theirs)
        is_seen = any_given and (len(values) > 1 or bool(values and base_values))
        if (key in stated or is_seen) and set(values) != set(base_values):
            yield VariedSetting(key, values, base_values)


def _known_settings(planned: PlannedRun, inventory: Inventory) -> dict[str, Any]:
    if crawl := planned.crawl:
        return {**vars(crawl.settings), "seed": crawl.seeds}
    recorded: dict[str, Any] = {"language": planned.language}
    if info := inventory.info(planned):
        if info.kind == "crawl":
            recorded |= info.settings
        about = {"seed": info.seeds, "topic": info.topic, "language": info.language}
        recorded |= {key: value for key, value in about.items() if value}
    return {**recorded, **planned.stated}


def _values(key: str, runs: Iterable[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(_shown(key, settings[key]) for settings in runs if key in settings))


def _shown(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple):
        return " + ".join(spelt(key, each) for each in value) or "not set"
    if value is None:
        return "not set"
    return str(value) if key.endswith("model") else spelt(key, value)

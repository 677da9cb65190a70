"""Settings that cannot work together, refused before any request."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.options import flag
from lmkb.models.endpoint import Endpoint
from lmkb.models.prices import pricing_for
from lmkb.models.providers import provider_for
from lmkb.models.settings import ModelSettings
from lmkb.store.batches import count_open_batches
from lmkb.store.run import Run

_OWN_FIELDS = re.compile(r"model|messages|prompt|stream|n|max_(completion_)?tokens|temperature")
_SECRET_FIELDS = re.compile(
    r"(.*[_-])?(api.?key|secret|password|authorization|(access|auth|api|bearer).?token)|token", re.I
)


def check_model(settings: ModelSettings, run: Run | None = None, *, trusted: bool = True) -> None:
    """Refuse a model that cannot work, or lacks its key, before any file is touched."""
    endpoint = checked_endpoint(settings, trusted=trusted)
    if not settings.cluster:
        provider_for(endpoint)
    elif run and count_open_batches(run):
        raise InputError("The run has open batches: collect them first, without --cluster.")
    if settings.max_cost is not None:
        check_price(settings, endpoint)


def judge_settings(given: Mapping[str, Any], *, wanted: bool, remedy: str) -> ModelSettings | None:
    """The model of a job that can do without one. `remedy` is the flag that asks for it."""
    settings = ModelSettings.of(given)
    if wanted:
        checked_endpoint(settings)
        return settings
    for name, value in given.items():
        if value is not None:
            raise InputError(f"{flag(name)} is for a model, and none is asked: add {remedy}.")
    return None


def check_price(settings: ModelSettings, endpoint: Endpoint) -> None:
    """Refuse a model whose price is unknown, for a job that has a cap on cost."""
    if not pricing_for(endpoint, settings.price):
        labels_only = getattr(settings, "classifier_model", None) == settings.model
        setting = "classifier_price" if labels_only else "price"
        raise InputError(
            f"The price of {endpoint.model} is unknown, so --max-cost cannot hold: give it as "
            f"{flag(setting)} IN,OUT in dollars per million tokens."
        )


def checked_endpoint(settings: ModelSettings, *, trusted: bool = True) -> Endpoint:
    """The settings' endpoint, once it is clear that they suit it."""
    endpoint = Endpoint.of(settings.model, settings.base_url, trusted=trusted)
    if settings.batch and not endpoint.spec.batches:
        raise InputError(f"{endpoint.provider} has no batch API: leave out --batch.")
    if settings.batch and settings.cluster:
        raise InputError("--batch and --cluster exclude each other: leave one out.")
    if settings.cluster and endpoint.function:
        raise InputError("A function runs in this process: leave out --cluster.")
    if settings.extra and endpoint.spec.is_function:
        raise InputError(f"{endpoint.model} writes its own requests: leave out --extra.")
    for name in filter(_OWN_FIELDS.fullmatch, settings.extra or ()):
        raise InputError(f"--extra may not set {name!r}, which lmkb manages: leave it out.")
    for name in filter(_SECRET_FIELDS.fullmatch, _field_names(settings.extra)):
        raise InputError(
            f"--extra is kept in the run file, so {name!r} may not be in it: "
            f"put the key in {endpoint.key_variable}."
        )
    return endpoint


def _field_names(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        if isinstance(value := waiting.pop(), dict):
            yield from value
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value

"""Settings that cannot work together, refused before any request."""

import re
from collections.abc import Iterator
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.settings import ModelSettings
from lmkb.models.endpoint import Endpoint

_OWN_FIELDS = re.compile(r"model|messages|prompt|stream|n|max_(completion_)?tokens|temperature")
_SECRET_FIELDS = re.compile(
    r"(.*[_-])?(api.?key|secret|password|authorization|(access|auth|api|bearer).?token)|token", re.I
)


def checked_endpoint(settings: ModelSettings, *, trusted: bool = True) -> Endpoint:
    """The settings' endpoint, once it is clear that they suit it."""
    endpoint = Endpoint.of(settings.model, settings.base_url, trusted=trusted)
    if settings.batch and not endpoint.dialect.has_batches:
        raise InputError(f"{endpoint.provider} has no batch API: leave out --batch.")
    if settings.batch and settings.cluster:
        raise InputError("--batch and --cluster exclude each other: leave one out.")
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

"""The sources of evidence, and the way from what the user names to an open one."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lmkb.core.errors import InputError, suggestion
from lmkb.core.files import PathLike
from lmkb.core.options import flag
from lmkb.core.registry import Registry
from lmkb.store.run import Run
from lmkb.verification.settings import VerifySettings
from lmkb.verification.source import Prepared
from lmkb.verification.sources import plugged, search, wikidata, wikipedia
from lmkb.verification.sources.reference import open_reference
from lmkb.verification.statements import StatementMatcher


class ServiceSource(NamedTuple):
    """A source that `--against` names: how to prepare it, and the settings that only it takes."""

    prepare: Callable[[VerifySettings, str], Prepared]
    own_settings: tuple[str, ...] = ()


SERVICES = Registry(
    "sources",
    {
        "wikidata": ServiceSource(wikidata.prepare),
        "wikipedia": ServiceSource(wikipedia.prepare),
        "search": ServiceSource(search.prepare, own_settings=("engine",)),
    },
    lambda plugin: ServiceSource(partial(plugged.prepare, plugin)),
)


def service_or_file(source: PathLike, services: Collection[str] | None = None) -> str | Path:
    """The name of a service, or else a path that exists."""
    services = SERVICES.names() if services is None else services
    if isinstance(source, str) and source.strip().lower() in services:
        return source.strip().lower()
    if os.fspath(source) and os.path.exists(path := Path(source).expanduser()):  # noqa: PTH110
        return path
    raise InputError(
        f"The source {os.fspath(source)!r} is neither a file nor a service: check the path, or "
        + suggestion(os.fspath(source), services)
    )


@contextmanager
def prepare_source(
    against: PathLike, settings: VerifySettings, language: str, checked: Run | None = None
) -> Iterator[Prepared]:
    """Check the settings and read a file, which is all that needs no event loop."""
    source = service_or_file(against)
    for name, service in SERVICES.items():
        for setting in service.own_settings:
            if source != name and getattr(settings, setting):
                raise InputError(f"{flag(setting)} belongs to --against {name}: leave it out.")
    if isinstance(source, Path):
        matcher = StatementMatcher(language, settings.is_plain)
        with open_reference(source, matcher, checked) as reference:
            yield nullcontext(reference)
    else:
        yield SERVICES[source].prepare(settings, language)

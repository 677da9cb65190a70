"""Serving runs in the explorer."""

import logging
import threading
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, Unpack

from lmkb.core.errors import InputError, needs_extra
from lmkb.core.files import PathLike, paths_of
from lmkb.formats.open import run_file
from lmkb.jobs.keywords import ServeKeywords
from lmkb.web.settings import ServeSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Explorer:
    """A running explorer. It stops at `close`, or at the end of a `with` block."""

    url: str
    sparql: str
    """The address of the first run's SPARQL endpoint."""
    _parts: ExitStack = field(repr=False)
    _closed: threading.Event = field(repr=False, default_factory=threading.Event)

    def wait(self) -> None:
        """Serve until interrupted, or until another thread closes it."""
        with self:
            while not self._closed.wait(0.5):  # On Windows an endless wait would not hear Ctrl-C.
                pass

    def close(self) -> None:
        self._parts.close()
        self._closed.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def serve(
    runs: PathLike | Iterable[PathLike], *, wait: bool = True, **settings: Unpack[ServeKeywords]
) -> Explorer:
    """Serve runs until interrupted, or with `wait=False` in the background.

    `settings` are `port`, `host`, `allow_host`, `timeout`, `max_rows` and `base_iri`.
    """
    chosen = ServeSettings.of(settings)
    if not (paths := paths_of(runs)):
        raise InputError("There is nothing to serve: name at least one run.")
    explorer = _start(paths, chosen)
    if wait:
        explorer.wait()
    return explorer


def _start(paths: list[Path], settings: ServeSettings) -> Explorer:
    with needs_extra("web", "The explorer"):
        from lmkb.sparql.engine import Engine
        from lmkb.web.server import listening
        from lmkb.web.server.app import build_app
        from lmkb.web.server.exhibit import Exhibit, names_for
        from lmkb.web.server.security import Gate

    with ExitStack() as parts:
        listener = parts.enter_context(listening.listen(settings.host, settings.port))
        exhibits = []
        for name, path in zip(names_for(paths), paths, strict=True):
            file = parts.enter_context(run_file(path))
            engine = Engine(file.absolute(), settings, temporary=file != path)
            exhibits.append(exhibit := parts.enter_context(closing(Exhibit(name, engine))))
            exhibit.index.refresh()
        if public := listening.is_public(listener):
            log.warning(
                f"Listening on {settings.host}: anyone who can reach this machine can read "
                "these runs, with their prompts and replies, and can run queries."
            )
        app = Gate(build_app(exhibits), [settings.host, *settings.allow_host], public=public)
        parts.enter_context(listening.serving(app, listener))
        for exhibit in exhibits:  # First of all, so that the server has no query to wait for.
            parts.callback(exhibit.engine.close)
        url = listening.url_of(listener)
        return Explorer(url, f"{url}sparql", parts.pop_all())

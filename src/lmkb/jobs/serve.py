"""Serving runs in the explorer."""

import threading
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Self, Unpack

from lmkb.core.errors import InputError, needs_extra
from lmkb.core.files import PathLike, paths_of
from lmkb.jobs.keywords import ServeKeywords
from lmkb.web.settings import ServeSettings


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
        """Stop serving."""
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

    `settings` are `port`, `host`, `allow_host`, `edit`, `sheet`, `timeout`, `max_rows` and
    `base_iri`.
    """
    chosen = ServeSettings.of(settings)
    if not (paths := paths_of(runs)):
        raise InputError("There is nothing to serve: name at least one run.")
    with needs_extra("web", "The explorer"):
        from lmkb.web.server.editing import Jobs
        from lmkb.web.server.start import running_server

    jobs = None
    if chosen.edit:
        from lmkb.jobs.correct import correct
        from lmkb.jobs.score import score

        jobs = Jobs(correct, score)
    parts = ExitStack()
    url = parts.enter_context(running_server(paths, chosen, jobs))
    explorer = Explorer(url, f"{url}sparql", parts)
    if wait:
        explorer.wait()
    return explorer

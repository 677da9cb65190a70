"""Starting and stopping the explorer."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from lmkb.sparql.engine import open_engine
from lmkb.web.name_index import NameIndex
from lmkb.web.server import listening
from lmkb.web.server.app import build_app
from lmkb.web.server.runs import ServedRun, names_for
from lmkb.web.server.security import SecurityMiddleware
from lmkb.web.settings import ServeSettings

log = logging.getLogger(__name__)


@contextmanager
def running_server(paths: list[Path], settings: ServeSettings) -> Iterator[str]:
    """Serve these runs in the background, and yield the address."""
    with listening.listen(settings.host, settings.port) as listener, ExitStack() as stack:
        runs = []
        for name, path in zip(names_for(paths), paths, strict=True):
            engine = stack.enter_context(open_engine(path, settings))
            index = stack.enter_context(closing(NameIndex(engine.path)))
            index.refresh()
            runs.append(ServedRun(name, engine, index))
        if public := listening.is_public(listener):
            log.warning(
                f"Listening on {settings.host}: anyone who can reach this machine can read "
                "these runs, with their prompts and replies, and can run queries."
            )
        hosts = [settings.host, *settings.allow_host]
        app = SecurityMiddleware(build_app(runs), hosts, public=public)
        stack.enter_context(listening.serving(app, listener))
        for run in runs:  # These close first, so that the server has no query to wait for.
            stack.callback(run.engine.close)
        yield listening.url_of(listener)

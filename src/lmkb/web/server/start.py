"""Starting and stopping the explorer."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.files import check_output
from lmkb.sparql.engine import open_engine
from lmkb.store.files import is_run_file
from lmkb.verification.audit.marking import default_sheet
from lmkb.verification.audit.sheet import WRITABLE
from lmkb.web.name_index import NameIndex
from lmkb.web.server import listening
from lmkb.web.server.app import build_app
from lmkb.web.server.editing import Jobs
from lmkb.web.server.runs import ServedRun, names_for
from lmkb.web.server.security import SecurityMiddleware, is_loopback
from lmkb.web.settings import ServeSettings

log = logging.getLogger(__name__)


@contextmanager
def running_server(paths: list[Path], settings: ServeSettings, jobs: Jobs | None) -> Iterator[str]:
    """Serve these runs in the background, and yield the address. Only `jobs` let it edit them."""
    names = names_for(paths)
    sheets = _sheets_for_editing(paths, names, settings)
    with listening.listen(settings.host, settings.port) as listener, ExitStack() as stack:
        runs = []
        for name, path in zip(names, paths, strict=True):
            engine = stack.enter_context(open_engine(path, settings))
            index = stack.enter_context(closing(NameIndex(engine.path)))
            index.refresh()
            runs.append(ServedRun(name, engine, index, sheets.get(name)))
        if public := listening.is_public(listener):
            log.warning(
                f"Listening on {settings.host}: anyone who can reach this machine can read "
                "these runs, with their prompts and replies, and can run queries."
            )
        hosts = [settings.host, *settings.allow_host]
        app = SecurityMiddleware(build_app(runs, jobs), hosts, public=public)
        stack.enter_context(listening.serving(app, listener))
        for run in runs:  # These close first, so that the server has no query to wait for.
            stack.callback(run.engine.close)
        yield listening.url_of(listener)


def _sheets_for_editing(
    paths: list[Path], names: list[str], settings: ServeSettings
) -> dict[str, Path]:
    """Where each run's marks are kept. This refuses all that must not be edited."""
    if not settings.edit:
        if settings.sheet:
            raise InputError("--sheet takes the marks that you make in the explorer: add --edit.")
        return {}
    if settings.allow_host or not is_loopback(settings.host):
        wider = "--allow-host" if settings.allow_host else f"--host {settings.host}"
        raise InputError(
            f"--edit has no login, so it works only on loopback: leave out {wider}, and reach it "
            "from another machine through an SSH tunnel."
        )
    if settings.sheet and len(paths) > 1:
        raise InputError("--sheet holds the marks of one run: serve only that one.")
    if settings.sheet and not settings.sheet.lower().endswith(WRITABLE):
        raise InputError(f"Marks cannot be written to {settings.sheet}: name a .csv or .tsv file.")
    for path in paths:
        if path.exists() and not (path.is_file() and is_run_file(path)):
            raise InputError(f"--edit needs a run file, not {path}: make one with lmkb import.")
    sheets = {name: settings.sheet or default_sheet(name) for name in names}
    return {
        name: check_output(sheet, force=True, sources=paths).absolute()
        for name, sheet in sheets.items()
    }

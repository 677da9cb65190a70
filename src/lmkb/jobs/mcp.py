"""Serving runs to an assistant."""

import threading
from collections.abc import Iterable
from typing import Unpack

from lmkb.core.errors import InputError, needs_extra
from lmkb.core.files import PathLike, paths_of
from lmkb.jobs.keywords import QueryKeywords
from lmkb.sparql.settings import QuerySettings


def mcp(runs: PathLike | Iterable[PathLike], **settings: Unpack[QueryKeywords]) -> None:
    """Serve runs as MCP tools on standard input and output, until the client closes the input.

    `settings` are those of SPARQL: `timeout`, `max_rows` and `base_iri`.
    """
    chosen = QuerySettings.of(settings)
    if not (paths := paths_of(runs)):
        raise InputError("There is nothing to serve: name at least one run.")
    with needs_extra("mcp", "The MCP server"):
        from lmkb.assistant.server import open_server

    with open_server(paths, chosen) as server:
        # The SDK cannot be stopped while it waits for a line, so it does not get this thread.
        serving = threading.Thread(target=server.run, daemon=True)
        serving.start()
        while serving.is_alive():
            serving.join(0.5)

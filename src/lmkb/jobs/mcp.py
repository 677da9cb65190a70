"""Serving runs to an assistant."""

from collections.abc import Iterable
from typing import Unpack

from lmkb.core.errors import InputError, needs_extra
from lmkb.core.files import PathLike, paths_of
from lmkb.core.tasks import run_sync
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
        run_sync(server.run_stdio_async())

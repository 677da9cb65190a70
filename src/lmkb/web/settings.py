"""What a user can say about the server."""

from dataclasses import dataclass, replace

from lmkb.core.options import PATH, SWITCH, TEXTS, option, text, whole
from lmkb.sparql.settings import QuerySettings


@dataclass(frozen=True, kw_only=True)
class ServeSettings(QuerySettings):
    """Where the explorer listens, whether it may edit, and the limits of its queries."""

    port: int | None = option(
        None,
        whole(0, 65_535),
        "Listen on this port; 0 takes any free one. By default, 8000 if it is free.",
        "Server",
    )
    host: str = option(
        "127.0.0.1",
        text("ADDRESS"),
        "Listen here. With 0.0.0.0, anyone on the network can read the runs.",
        "Server",
    )
    allow_host: tuple[str, ...] = option(
        (), TEXTS, "Also answer to this host name, as behind a proxy. Repeatable.", "Server"
    )
    edit: bool = option(
        False,
        SWITCH,
        "Let the browser on this machine mark a sample and correct the runs.",
        "Editing",
    )
    sheet: str | None = option(
        None,
        replace(PATH, metavar="FILE"),
        "The table of marks, as for audit. By default, RUN.audit.csv here.",
        "Editing",
    )

"""The explorer's addresses. A name is always a parameter, since no path can hold every name."""

from dataclasses import dataclass
from urllib.parse import urlencode

OVERVIEW = "index"


@dataclass(frozen=True)
class ServerLinks:
    """The addresses of one served run."""

    prefix: str
    live: bool = True

    def page(self, route: str, /, **parameters: str | int | None) -> str:
        given = {
            key: value
            for key, value in parameters.items()
            if value is not None and (key, value) != ("page", 1)
        }
        path = f"{self.prefix}/{'' if route == OVERVIEW else route}"
        return f"{path}?{urlencode(given)}" if given else path

    def asset(self, name: str) -> str:
        return f"/static/{name}"

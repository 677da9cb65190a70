"""Run `lmkb ARGUMENTS` or `python CODE` with the smallest embedded model for the usual one."""

import sys
from dataclasses import replace

from lmkb.cli.app import main
from lmkb.models.embedded import provider


class Smallest(provider.EmbeddedProvider):
    def __init__(self, endpoint):
        super().__init__(replace(endpoint, name=endpoint.name.replace("1.7B", "135M")))

    async def send(self, call):
        """It is too small to judge what it knows, so it must answer, and the same each time."""
        grammar = call.request.grammar and call.request.grammar.replace('unknown "\\n" | ', "")
        request = replace(call.request, grammar=grammar)
        return await super().send(replace(call, request=request, temperature=0))


if __name__ == "__main__":
    provider.EmbeddedProvider = Smallest
    if sys.argv.pop(1) == "lmkb":
        main()
    else:
        exec(sys.argv[1], {})

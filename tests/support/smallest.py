"""Run `lmkb ARGUMENTS` or `python CODE` with the smallest embedded model for the usual one."""

import sys
from dataclasses import replace

from lmkb.cli.app import main
from lmkb.models.embedded import provider


class Smallest(provider.EmbeddedProvider):
    def __init__(self, endpoint):
        super().__init__(replace(endpoint, name="HuggingFaceTB/SmolLM2-135M-Instruct"))

    async def send(self, call):
        """It is too small to judge what it knows, so it must answer, surely and always alike."""
        grammar = call.request.grammar and call.request.grammar.replace('unknown "\\n" | ', "")
        if call.request.messages[-1].content.endswith("\ntype:"):
            grammar = 'root ::= (" person" | " city" | " company") "\\n"'
        request = replace(call.request, grammar=grammar)
        reply = await super().send(replace(call, request=request, temperature=0))
        surer = tuple(each._replace(logprob=each.logprob / 10) for each in reply.tokens or ())
        return replace(reply, tokens=surer or None)


if __name__ == "__main__":
    provider.EmbeddedProvider = Smallest
    if sys.argv.pop(1) == "lmkb":
        main()
    else:
        exec(sys.argv[1], {})

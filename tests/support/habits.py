"""A model server that keeps a true bill, and habits of real services to give it.

A habit takes the server, a request's body and `answer`, which has the model write and bills that.
"""

import json
import random
import threading
from functools import partial

from tests.support.servers import Model, Response, asked, classifies, completion, knowing

CAPS = ("max_tokens", "max_completion_tokens")


def towns(size):
    """A world in which each town names the next three."""
    names = [f"{a}{b}ford".title() for a in ("al", "bri", "cor", "dun") for b in "aeiouy"]
    names = [f"{name} {end}" for end in ("Hill", "Vale", "Cross", "Green") for name in names][:size]
    return {
        name: [
            *(("near", other) for other in names[3 * number + 1 : 3 * number + 4]),
            *((f"trade{each}", f"craft {number * each}") for each in range(1, 9)),
        ]
        for number, name in enumerate(names)
    }


class Service(Model):
    """It takes a token for every `density` characters, and keeps to the output cap."""

    def __init__(self, world, *habits, density=4):
        self.bills, self.density, self._knows = [], density, knowing(world)
        self.in_flight, self._lock = 0, threading.Lock()
        self._answer = self._write
        for habit in reversed(habits):
            self._answer = partial(habit, self, answer=self._answer)
        super().__init__(self._counted)

    def cost(self, price_in, price_out):
        return sum(read * price_in + written * price_out for read, written in self.bills) / 1e6

    def _counted(self, body):
        with self._lock:
            self.in_flight += 1
        try:
            return self._answer(body)
        finally:
            with self._lock:
                self.in_flight -= 1

    def _write(self, body, thinking=0):
        task = {"role": "user", "content": asked(body).rpartition("\n\n")[2]}
        text = self._knows({**body, "messages": [task], "all": body["messages"]})
        read = sum(len(message["content"]) for message in body["messages"]) // self.density
        wanted = len(text) // self.density + thinking
        written = min(wanted, cap_of(body) or wanted)
        self.bills.append((read, written))
        if written < wanted:
            return completion(text[: max(written - thinking, 0)], "length", (read, written))
        return completion(text, "stop", (read, written))


def cap_of(body):
    return next((body[name] for name in CAPS if name in body), None)


def error(status, message, **fields):
    return Response({"error": {"message": message, **fields}}, status)


def refuses(when, response):
    return lambda server, body, answer: response if when(body) else answer(body)


def reports(change):
    """`change` turns the true usage into the one that is reported."""

    def habit(server, body, answer):
        reply = answer(body)
        if isinstance(reply, dict):
            reply["usage"] = change(reply["usage"])
        return reply

    return habit


def at_first_try(trouble, share=0.3):
    """Some requests meet `trouble(body, answer)` the first time that they come."""

    def habit(server, body, answer):
        seen = vars(server).setdefault("seen", set())
        key = habit, asked(body)
        if key in seen or random.Random(asked(body)).random() > share:
            return answer(body)
        seen.add(key)
        return trouble(body, answer)

    return habit


def billed_as(status, **fields):
    """Trouble: the model writes, and all that comes back is these fields and the usage."""

    def trouble(body, answer):
        reply = answer(body)
        usage = reply["usage"] if isinstance(reply, dict) else None
        return Response({**fields, "usage": usage}, status)

    return trouble


def own_price(field):
    """It bills 20 and 60 dollars a million tokens, and says so in `field(dollars)`."""
    return reports(
        lambda usage: (
            usage | field((20 * usage["prompt_tokens"] + 60 * usage["completion_tokens"]) / 1e6)
        )
    )


def answers_in(field):
    def habit(server, body, answer):
        reply = answer(body)
        if isinstance(reply, dict) and reply["choices"][0]["finish_reason"] == "stop":
            text = reply["choices"][0].pop("text")
            reply["choices"][0]["message"] = {"content": None, field: text}
        return reply

    return habit


def has_system(body):
    return body["messages"][0]["role"] == "system"


def is_hard(body):
    """A few subjects take a reasoning model 1,500 tokens."""
    return not classifies(body) and "Bri" in json.dumps(asked(body))

"""Every command on six shapes of graph, at one size and at ten times that.

LMKB_BENCH_COMMANDS and LMKB_BENCH_SHAPES choose some, as in "check,score".
"""

import gc
import logging
import os
import signal
import tempfile
import time
from contextlib import chdir
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Result, childrens_time, chosen
from benchmarks.shapes.commands import CALLS, LINES, work_of
from benchmarks.shapes.graphs import SHAPES
from benchmarks.shapes.inputs import Inputs

FEWEST_FACTS, SIZES = 20, (500, 5000, 50_000)
MOST_TIMES = 15
GIVE_UP_AT_TIMES = 25
TELLING_SECONDS = 0.25
"""A command that is quicker than this goes on to the next size."""
SHORTEST_SECONDS, NOISE_OF_START_UP = 0.02, 0.2
"""Anything quicker than either counts as that, since it cannot be told from noise."""
SQUARE_OUTPUTS = {("export-wide", "predicates")}
"""A wide table has a cell for each subject and each predicate."""


class Growth(NamedTuple):
    """How many times as long a command takes as on a tenth of the facts, start-up aside."""

    times: float
    seconds: float
    facts: int

    def __str__(self):
        if self.times >= GIVE_UP_AT_TIMES:
            return f"over {GIVE_UP_AT_TIMES}× at {self.facts:,}"
        return f"{self.times:.0f}× ({self.seconds:.1f} s at {self.facts:,})"


def run(scratch):
    logging.getLogger("lmkb").addHandler(logging.NullHandler())

    @cache
    def inputs(shape, facts):
        return Inputs(scratch / f"{shape}-{facts}", SHAPES[shape](facts))

    for command in chosen("COMMANDS", [*LINES, *CALLS]):
        shapes = [x for x in chosen("SHAPES", SHAPES) if (command, x) not in SQUARE_OUTPUTS]
        found = {shape: growth(command, partial(inputs, shape)) for shape in shapes}
        yield Result(
            command,
            ", ".join(f"{shape} {each}" for shape, each in found.items()),
            f"at most {MOST_TIMES} times",
            all(each.times <= MOST_TIMES for each in found.values()),
        )


def growth(command, inputs_of):
    start_up = min(seconds_of(command, inputs_of(FEWEST_FACTS)) for _ in range(2))  # One imports.
    noise = max(SHORTEST_SECONDS, start_up * NOISE_OF_START_UP)

    def timed(facts, on_a_tenth=None):
        limit = start_up + on_a_tenth * GIVE_UP_AT_TIMES if on_a_tenth else 0
        return max(seconds_of(command, inputs_of(facts), limit) - start_up, noise)

    long = timed(SIZES[0])
    for facts in SIZES[1:]:
        short, long = long, timed(facts, long)
        if long >= TELLING_SECONDS:
            break
    if long > MOST_TIMES * short:  # It may have been noise.
        short = timed(facts // 10)
        long = timed(facts, short)
    return Growth(long / short, long, facts)


def seconds_of(command, inputs, limit=0):
    """Processor time, in an empty folder with an empty cache. At the limit, Ctrl-C is pressed."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["LMKB_CACHE"] = str(Path(folder, "cache"))
        work = work_of(command, inputs)
        gc.collect()
        gc.freeze()  # The inputs of other commands must not slow this one's collections.
        began = time.process_time() + childrens_time()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGPROF, lambda *_: signal.raise_signal(signal.SIGINT))
        signal.setitimer(signal.ITIMER_PROF, limit * 1.05)
        try:
            work()
        except (KeyboardInterrupt, AssertionError):
            if not limit or signal.getitimer(signal.ITIMER_PROF)[0]:
                raise
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        return time.process_time() + childrens_time() - began

"""How soon every command ends at Ctrl-C or SIGTERM, and how long it leaves a terminal silent.

LMKB_BENCH_COMMANDS chooses some, as in "check,score".
"""

import io
import math
import os
import select
import signal
import subprocess
import tempfile
import time
from contextlib import chdir, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Result, chosen
from benchmarks.shapes.commands import LINES, OUT
from benchmarks.shapes.graphs import classes
from benchmarks.shapes.inputs import Inputs
from lmkb.cli.app import INTERRUPTED
from tests.support.cli import spawn
from tests.support.servers import Model, replay

FACTS = int(os.environ.get("LMKB_BENCH_FACTS", 400_000))
MOMENTS = {signal.SIGINT: 2.5, signal.SIGTERM: 6}
"""Seconds after the start."""
MOST_SECONDS = 2
SERVERS = {"serve": lambda x: ["serve", x.run, "--port", 0], "mcp": lambda x: ["mcp", x.run]}
"""They wait in silence, and to be stopped is their ordinary end."""


class Stop(NamedTuple):
    """What one start of a command showed, in seconds."""

    delay: float | None
    """From the signal to the end. None where the command ended first."""
    silence: float


def run(scratch):
    inputs = Inputs(scratch / "inputs", classes(FACTS))
    slow = Model(lambda _: time.sleep(30))
    with replay("--synthetic", 100_000, "--latency", 0.05) as server, slow:
        lines = LINES | with_a_model(server, slow) | SERVERS
        for command in chosen("COMMANDS", lines):
            line = partial(lines[command], inputs)
            yield result(command, [stopped(line, *moment) for moment in MOMENTS.items()])


def with_a_model(server, slow):
    """The replay `server` can only be crawled. The other commands wait for the `slow` one."""

    def crawl(_):
        return ["crawl", server.seed, *OUT, "--max-subjects", 10**6, *server.flags]

    def resume(x):
        spawn(*crawl(x), "--max-subjects", 1).communicate()
        return ["resume", "out.db", "--max-subjects", 10**6, *server.flags]

    return {
        "crawl": crawl,
        "resume": resume,
        "study": lambda x: ["study", x.design_for(server.seed), "-o", "out", *server.flags],
        "translate": lambda x: ["translate", x.run, "--to", "de", *OUT, *slow.flags],
        "probe": lambda x: ["probe", x.table, *slow.flags],
        "ask": lambda x: ["ask", x.run, f"When was {x.seed} founded?", *slow.flags],
    }


def result(command, stops):
    delay = max((each.delay for each in stops if each.delay is not None), default=0)
    silence = 0 if command in SERVERS else max(each.silence for each in stops)
    ending = f"ends {delay:.1f} s after a signal" if delay else "done before a signal"
    figure = f"{ending}, silent for {silence:.1f} s" if silence else ending
    return Result(command, figure, f"{MOST_SECONDS} s", max(delay, silence) <= MOST_SECONDS)


def stopped(line, number, moment):
    """Start a command on a terminal, in an empty folder with an empty cache, and signal it."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["LMKB_CACHE"] = str(Path(folder, "cache"))
        screen, terminal = os.openpty()
        streams = {"stdin": subprocess.PIPE, "stdout": terminal, "stderr": terminal}
        with io.FileIO(screen) as shown, spawn(*line(), **streams, process_group=0) as process:
            os.close(terminal)
            silence, signalled = longest_silence(shown, moment), None
            if process.poll() is None:
                # A terminal sends Ctrl-C to a command's workers too.
                (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
                signalled = time.monotonic()
            longest_silence(shown, math.inf)
            assert process.wait() in (0, INTERRUPTED, -number), process
            return Stop(signalled and time.monotonic() - signalled, silence)


def longest_silence(screen, seconds):
    """Watch for so long, or until the command and all its workers have ended."""
    times = [began := time.monotonic()]
    with suppress(OSError):  # That is how Linux tells of the end.
        while (left := began + seconds - time.monotonic()) > 0:
            if select.select([screen], [], [], min(left, 60))[0]:
                if not (text := screen.read(2**16)):
                    break
                assert b"Traceback" not in text, text
                times.append(time.monotonic())
    times.append(time.monotonic())
    return max(later - earlier for earlier, later in pairwise(times))

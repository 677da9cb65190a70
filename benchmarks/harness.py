"""What every benchmark shares: a result, and a measured command."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass


@dataclass
class Result:
    name: str
    figure: str
    target: str = ""
    met: bool = True


@dataclass
class Measured:
    seconds: float
    megabytes: float
    """Peak resident memory."""
    out: str
    processor_seconds: float

    @property
    def json(self):
        return json.loads(self.out)


def chosen(kind, names):
    """Those that LMKB_BENCH_`kind` lists, or else all."""
    given = os.environ.get(f"LMKB_BENCH_{kind}")
    return given.split(",") if given else list(names)


def measure(*command, env=None) -> Measured:
    """Run a command that must succeed, start-up included."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        began, spent = time.perf_counter(), childrens_time()
        process = subprocess.Popen(
            list(map(str, command)), stdout=out, stderr=err, env={**os.environ, **(env or {})}
        )
        megabytes = peak_megabytes(process)
        seconds = time.perf_counter() - began
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{err.read()}")
        return Measured(seconds, megabytes, out.read(), childrens_time() - spent)


def childrens_time() -> float:
    """The processor time of all commands that have ended."""
    times = os.times()
    return times.children_user + times.children_system


def peak_megabytes(process) -> float:
    """Wait for a process to end."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def lmkb(*arguments, env=None) -> Measured:
    return measure(sys.executable, "-m", "lmkb", *arguments, env=env)

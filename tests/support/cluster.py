"""A Dask scheduler and workers on loopback, each started as a user would start it."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.support.servers import wait_until

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(ExitStack):
    def __enter__(self):
        note = Path(self.enter_context(tempfile.TemporaryDirectory())) / "scheduler.json"
        self._start("scheduler", "--port", 0, "--scheduler-file", note)
        wait_until(lambda: note.exists() and note.read_text().endswith("}"))
        self.address = json.loads(note.read_text())["address"]
        return self

    def add_worker(self, threads, **environment):
        return self._start(
            "worker", self.address, "--no-nanny", "--nthreads", threads, **environment
        )

    def _start(self, *arguments, **environment):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *_LOOPBACK]
        process = subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.DEVNULL)
        self.callback(process.wait)
        self.callback(process.kill)
        return process

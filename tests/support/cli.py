"""The command line, in this process or in one of its own."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

from lmkb.cli.app import run


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments, status=0) -> Result:
    """Run a command, and check its exit status."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        result = Result(run([str(each) for each in arguments]), out.getvalue(), err.getvalue())
    assert result.status == status, result
    return result


def refusal(*arguments) -> str:
    """Run a command that must end with status 2, and return its one-line message."""
    errors = [x for x in cli(*arguments, status=2).err.splitlines() if x.startswith("Error: ")]
    assert len(errors) == 1, errors
    return errors[0]


def spawn(*arguments, **options) -> subprocess.Popen:
    """Start a command that can be killed."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    return subprocess.Popen([sys.executable, "-m", "lmkb", *map(str, arguments)], **options)

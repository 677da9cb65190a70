"""Run the benchmarks that are named, or all: python -m benchmarks [NAME...]."""

import pkgutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.support.servers import SHARED


def run_one(name):
    missed = False
    print(f"\n{name}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for result in import_module(f"benchmarks.{name}").run(Path(scratch)):
            verdict = f"  [{result.target}: {'met' if result.met else 'MISSED'}]"
            print(f"  {result.name}: {result.figure}{verdict * bool(result.target)}", flush=True)
            missed |= not result.met
    return missed


def main(names):
    if not SHARED.is_dir():
        print("Skipped: the benchmarks need the published data and replay server at ../shared.")
        return 0
    if len(names) == 1:
        return int(run_one(names[0]))
    found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    names = names or [name for name in found if name not in ("__main__", "harness")]
    # A process each, because a child's peak memory starts from its parent's.
    return max(subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in names)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

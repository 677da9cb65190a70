"""The last line of a command, which suggests the next one."""

import shlex
from pathlib import Path

from lmkb.cli import output

# About as many labels as a promise of 0.9 takes.
_SAMPLE = 300
_ANY_PEER = Path("OTHER.db")


def suggest(purpose: str, *command: object) -> None:
    """Print what to do next, with a command that can be pasted."""
    output.note(f"Next, {purpose}: {shlex.join(['lmkb', *map(str, command)])}")


def suggest_check(run: Path) -> None:
    """Suggest the first step for a run that has just been made."""
    suggest("find the facts that cannot all be true", "check", run)


def suggest_serve(*runs: Path) -> None:
    """Suggest the explorer."""
    suggest("explore the facts in a browser", "serve", *runs)


def suggest_towards_export(path: Path, *others: Path) -> None:
    """Suggest the first step that a run lacks on the way to a promised precision.

    `others` are runs that could be its peers.
    """
    from lmkb.scoring.signal import WEAK_SIGNALS
    from lmkb.store.files import is_run_file, read_run
    from lmkb.store.scores import staleness

    if not is_run_file(path):
        suggest("make a run file of it", "import", path, "-o", f"{path.stem}.run.db")
        return
    with read_run(path) as run:
        meta, stale = run.meta, staleness(run)
    if stale or not meta.scoring:
        earlier = [Path(each["path"]) for each in meta.scoring["peers"]] if meta.scoring else []
        peers = others or earlier
        if meta.kind == "import" and not peers:  # It has no replies to be scored by.
            peers = [_ANY_PEER]
        flags = [word for peer in peers for word in ("--peer", peer)]
        suggest("give each fact a score", "score", path, *flags)
    elif not meta.labels and WEAK_SIGNALS.issuperset(meta.scoring["signals"]):
        suggest("score it against another model's run", "score", path, "--peer", _ANY_PEER)
    elif not meta.labels:
        suggest("mark a sample, to learn what the scores mean", "audit", path, "--sample", _SAMPLE)
    else:
        command = ["export", path, "-o", path.with_suffix(".csv"), "--precision", 0.9]
        suggest("export the facts that are 90% right", *command)

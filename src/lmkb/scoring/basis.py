"""What a run's scores rest on, and whether that has changed since."""

from pathlib import Path

from lmkb.formats.open import open_run
from lmkb.store import marks, scores
from lmkb.store.run import Run


def what_changed(run: Run) -> str | None:
    """Why the scores are stale, as a sentence without its remedy. None if they are fresh.

    This reads all facts of the run, and of each peer that is still where it was.
    """
    if (basis := run.meta.scoring) is None:
        return scores.staleness(run) or "The run has no scores"
    if basis["digest"] != scores.digest_of_facts(run):
        return "The facts have changed since they were scored"
    if basis["verdicts"] != marks.digest_of_verdicts(run):
        return "The verdicts have changed since the facts were scored"
    for peer in basis["peers"]:
        if Path(peer["path"]).exists():
            with open_run(peer["path"], quiet=True) as opened:
                if scores.digest_of_facts(opened) != peer["digest"]:
                    return f"The peer {peer['path']} has changed since the run was scored"
    return None

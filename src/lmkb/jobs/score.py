"""Give each fact of a run one figure for how likely it is to be true."""

import logging
import os
import shlex
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output, paths_of
from lmkb.core.options import flag, split
from lmkb.core.records import Ending
from lmkb.formats.open import check_run_output, files_of, run_file
from lmkb.jobs.keywords import ModelKeywords
from lmkb.models.settings import ModelSettings
from lmkb.scoring.basis import what_changed
from lmkb.scoring.independence import open_peers
from lmkb.scoring.labels.applying import Calibration, calibrate
from lmkb.scoring.labels.reading import read_labels
from lmkb.scoring.reasking import Reasked, ask_again, choose_model
from lmkb.scoring.scorer import Scorer
from lmkb.scoring.second_answers import SecondAnswers
from lmkb.store.files import copy_run, read_run, write_run
from lmkb.store.run import Run

log = logging.getLogger(__name__)

MOST_PEERS = 100


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """What `lmkb score` reports. The fields are its JSON keys."""

    scored: int
    calibrated: bool
    """Whether labels have made each score the chance that the fact is true."""
    labels: int
    """How many were used."""
    signals: list[str]
    coverage: dict[str, int]
    """For each signal, the number of facts that it spoke on."""
    histogram: list[int]
    """The number of facts in each tenth of the scale, from 0 to 0.1 upwards."""
    peers: list[str]
    ending: Ending
    """`limit` where a budget ran out, so that only some facts were asked again."""
    detail: str | None
    requests: int
    cost_usd: float | None
    output: Path | None
    """The run that holds the scores."""
    calibration: Calibration | None


def score(
    run: PathLike,
    output: PathLike | None = None,
    *,
    peer: PathLike | Iterable[PathLike] = (),
    reask: bool = False,
    labels: PathLike | None = None,
    report: PathLike | None = None,
    force: bool = False,
    **settings: Unpack[ModelKeywords],
) -> Scoring:
    """Score each fact from 0 to 1, by whatever signals are at hand.

    `peer` names other runs on the same subjects. `reask` puts each question again in other words,
    by default to the run's own model. A run file takes the scores itself, unless `output` names a
    copy. Any other file is only read.

    `labels` is a marked audit sheet or a table like it, and makes each score a probability. Without
    `peer` or `reask`, it calibrates the scores that the run has. `report` takes the plot of that.
    """
    (given,) = split(settings, ModelSettings)
    path, peer_paths = Path(run).expanduser(), paths_of(peer)
    _check_signals(peer_paths, given, reask=reask)
    inputs = [path, *peer_paths, *paths_of(labels or ())]
    target = None if output is None else check_run_output(output, force=force, sources=inputs)
    page = _check_report(report, labels, [*inputs, *paths_of(target or ())], force=force)
    with ExitStack() as stack:
        file = stack.enter_context(run_file(path))
        kept_in = target or (path if file == path else None)
        if kept_in == path and not os.access(path, os.W_OK):
            raise InputError(f"{path} is read-only: save a scored copy with -o.")
        opened = stack.enter_context(read_run(file) if target else write_run(file))
        opened.path = path
        if target:
            stack.enter_context(opened.snapshot())  # A crawl may still be writing it.
        if not opened.count("triples"):
            raise InputError(f"{path} has no triples to score: give a run that has some.")
        marked = None if labels is None else read_labels(Path(labels).expanduser(), opened)
        model = choose_model(opened, given) if reask else None
        scorer = None
        if not marked or peer_paths or reask or not _can_keep_scores(opened):
            scorer = Scorer(opened, stack.enter_context(open_peers(opened, peer_paths)))
            if not model:
                scorer.check_usable()
            _warn_of_losses(opened, peer_paths, reask=reask, has_labels=marked is not None)
        if target:
            opened = stack.enter_context(copy_run(opened, target, force=force))
        asked, calibration = Reasked(), None
        if scorer:
            if model:
                answers = stack.enter_context(closing(SecondAnswers()))
                asked = ask_again(opened, model, answers, journal_in_run=kept_in is not None)
                scorer.signals.append(answers)
            histogram = scorer.write_to(opened)
        if marked:
            calibration, histogram = calibrate(opened, marked)
        basis = opened.meta.scoring
        assert basis
    if page and calibration:
        from lmkb.reports.calibration import write_calibration

        write_calibration(page, path.name, calibration)
    return Scoring(
        scored=basis["facts"],
        calibrated=marked is not None,
        labels=len(marked.marks) if marked else 0,
        signals=list(basis["signals"]),
        coverage=basis["signals"],
        histogram=histogram,
        peers=[each["name"] for each in basis["peers"]],
        **vars(asked),
        output=kept_in,
        calibration=calibration,
    )


def _check_signals(peers: list[Path], model_settings: Mapping[str, Any], *, reask: bool) -> None:
    if model_settings and not reask:
        raise InputError(
            f"{flag(next(iter(model_settings)))} is for a model, and none is asked: add --reask."
        )
    if len(peers) > MOST_PEERS:
        raise InputError(f"score takes up to {MOST_PEERS} peers, not {len(peers):,}.")


def _check_report(
    report: PathLike | None, labels: PathLike | None, taken: list[Path], *, force: bool
) -> Path | None:
    if report is None:
        return None
    if labels is None:
        raise InputError("--report shows how the scores fit the labels: add --labels.")
    return check_output(report, force=force, sources=files_of(*taken))


def _can_keep_scores(run: Run) -> bool:
    """Whether they are fresh. Stale ones are refused if scoring anew would lose their signals."""
    if run.meta.scoring is None:
        return False
    if (why := what_changed(run)) and (flags := _flags_left_out(run, [], reask=False)):
        raise InputError(f"{why}: add {flags} to score it anew.")
    return why is None


def _warn_of_losses(run: Run, peers: list[Path], *, reask: bool, has_labels: bool) -> None:
    if flags := _flags_left_out(run, peers, reask=reask):
        log.warning(f"The new scores lack signals that the old ones had: add {flags}.")
    if not has_labels and (earlier := run.meta.labels):
        log.warning(f"The new scores are not calibrated: add --labels {earlier['file']}.")


def _flags_left_out(run: Run, peers: list[Path], *, reask: bool) -> str:
    """Those that the run's present scores were made with, as they would be typed."""
    if (basis := run.meta.scoring) is None:
        return ""
    given = {peer.resolve() for peer in peers}
    earlier = [each["path"] for each in basis["peers"]]
    flags = [f"--peer {shlex.quote(path)}" for path in earlier if Path(path).resolve() not in given]
    if "reask" in basis["signals"] and not reask:
        flags.append("--reask")
    return " ".join(flags)

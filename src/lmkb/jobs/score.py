"""Give each fact of a run one figure for how likely it is to be true."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, paths_of
from lmkb.core.options import flag, split
from lmkb.core.records import Ending
from lmkb.formats.open import check_run_output, run_file
from lmkb.jobs.keywords import ModelKeywords
from lmkb.models.settings import ModelSettings
from lmkb.scoring.reasking import Reasked, ask_again, choose_model
from lmkb.scoring.scorer import Scorer, open_peers
from lmkb.scoring.second_answers import SecondAnswers
from lmkb.store.files import copy_run, read_run, write_run

MOST_PEERS = 100


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """What `lmkb score` reports. The fields are its JSON keys."""

    scored: int
    calibrated: bool = False
    """Whether labels have made each score the chance that the fact is true."""
    labels: int = 0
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


def score(
    run: PathLike,
    output: PathLike | None = None,
    *,
    peer: PathLike | Iterable[PathLike] = (),
    reask: bool = False,
    force: bool = False,
    **settings: Unpack[ModelKeywords],
) -> Scoring:
    """Score each fact from 0 to 1, by whatever signals are at hand.

    `peer` names other runs on the same subjects. `reask` puts each question again in other words,
    by default to the run's own model. A run file takes the scores itself, unless `output` names a
    copy. Any other file is only read.
    """
    (given,) = split(settings, ModelSettings)
    if given and not reask:
        raise InputError(
            f"{flag(next(iter(given)))} is for a model, and none is asked: add --reask."
        )
    path, peer_paths = Path(run).expanduser(), paths_of(peer)
    if len(peer_paths) > MOST_PEERS:
        raise InputError(f"score takes up to {MOST_PEERS} peers, not {len(peer_paths):,}.")
    inputs = [path, *peer_paths]
    target = None if output is None else check_run_output(output, force=force, sources=inputs)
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
        model = choose_model(opened, given) if reask else None
        peers = stack.enter_context(open_peers(opened, peer_paths))
        scorer = Scorer(opened, peers)
        if not model:
            scorer.check_usable()
        if target:
            opened = stack.enter_context(copy_run(opened, target, force=force))
        asked = Reasked()
        if model:
            answers = stack.enter_context(closing(SecondAnswers()))
            asked = ask_again(opened, model, answers, journal_in_run=kept_in is not None)
            scorer.signals.append(answers)
        tally = scorer.write_to(opened)
    return Scoring(
        scored=sum(tally.histogram),
        signals=list(tally.coverage),
        coverage=tally.coverage,
        histogram=tally.histogram,
        peers=[each.name for each in peers],
        **vars(asked),
        output=kept_in,
    )

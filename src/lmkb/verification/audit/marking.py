"""An audit under way: the facts that were drawn, their sheet, and what its marks show so far."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lmkb.core.errors import InputError
from lmkb.core.options import read, whole
from lmkb.core.records import Fact
from lmkb.core.statistics import prediction_powered
from lmkb.store.corrections.reading import all_corrections
from lmkb.store.marks import SampleScores, scores_of_sample
from lmkb.store.run import Run
from lmkb.verification.audit.results import Audit, RunAudit, audit_of, difference_of
from lmkb.verification.audit.sheet import Sheet, key_of, read_sheet
from lmkb.verification.sample import sample_of

DEFAULT_SAMPLE = 100
MAX_SAMPLE = 100_000


class Sample(NamedTuple):
    """What was drawn from one run."""

    run: Path
    facts: dict[str, Fact]
    """By their keys in the sheet."""
    scores: SampleScores | None


class OtherSample(InputError):
    """A sheet has rows that the runs, as they are now, do not draw."""


class Marking:
    """A sheet, with the facts that its rows stand for."""

    def __init__(self, sheet: Sheet, samples: Sequence[Sample]) -> None:
        self.sheet, self._samples = sheet, samples
        # In the order of their keys, the rows of two runs are shuffled together.
        self.triples = dict(
            sorted((key, fact.triple) for each in samples for key, fact in each.facts.items())
        )
        if strangers := sheet.marks.keys() - self.triples:
            raise OtherSample(
                f"{len(strangers):,} rows of {sheet.path} are not in this sample: give the runs "
                "that it was drawn from, as they were then, or name another --sheet and "
                "--random-seed."
            )

    def unmarked(self) -> list[str]:
        """The keys of the facts that have no mark yet, in the order of the sheet."""
        return [key for key in self.triples if not self.sheet.marks.get(key)]

    def save(self) -> None:
        """Write the sheet, with a row for each fact of the sample."""
        self.sheet.save(self.triples)

    def result(self) -> Audit:
        """What the marks show."""
        sheet, left = self.sheet, len(self.unmarked())
        by_run = [self._sum_up(each) for each in self._samples]
        marked = len(self.triples) - left
        return Audit(
            sheet.path, sheet.size, sheet.random_seed, marked, left, by_run, *difference_of(by_run)
        )

    def _sum_up(self, sample: Sample) -> RunAudit:
        marks = [(self.sheet.marks.get(key), fact) for key, fact in sample.facts.items()]
        result = audit_of(str(sample.run), [(mark, fact.verdict) for mark, fact in marks])
        if not (sample.scores and result.marked):
            return result
        share, interval = prediction_powered(
            [(sample.scores.of_fact[fact.id], mark == "true") for mark, fact in marks if mark],
            sample.scores.mean_of_run,
        )
        return replace(result, accuracy_with_scores=share, accuracy_with_scores_interval=interval)


def default_sheet(*stems: str) -> str:
    """The file name of the sheet for runs with these names."""
    return "-".join(sorted(stems)) + ".audit.csv"


def default_seed(*runs: Run) -> int:
    """After corrections the old seed would draw the old sample again, less its false facts."""
    return sum(len(all_corrections(run)) for run in runs)


def open_sheet(path: Path, sample: int | None, random_seed: int | None, default_seed: int) -> Sheet:
    """The sheet at this path, enlarged to `sample`, or else a new one that is not yet written."""
    size = None if sample is None else read("sample", whole(1, MAX_SAMPLE), sample)
    random_seed = None if random_seed is None else read("random_seed", whole(0), random_seed)
    if not path.exists():
        return Sheet(
            path, size or DEFAULT_SAMPLE, default_seed if random_seed is None else random_seed
        )
    sheet = read_sheet(path)
    if random_seed not in (None, sheet.random_seed) or (size and size < sheet.size):
        raise InputError(
            f"{path} holds a sample of {sheet.size} with random seed {sheet.random_seed}, which "
            "can only grow: leave out --sample and --random-seed, or name another --sheet."
        )
    sheet.size = size or sheet.size
    return sheet


def draw(run: Run, size: int, random_seed: int) -> Sample:
    """A run's sample. This reads all of its facts."""
    if not (facts := sample_of(run, min(size, MAX_SAMPLE), random_seed)):
        raise InputError(f"{run.path} has no triples to audit: give a run that has some.")
    by_key = {key_of(fact.triple, random_seed): fact for fact in facts}
    return Sample(run.path, by_key, scores_of_sample(run, facts))

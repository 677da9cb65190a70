"""The steps from a crawl to an export work in any order, or are refused with a sentence."""

import csv
import random
from contextlib import suppress
from pathlib import Path

import pytest

import lmkb
from lmkb.testing import FakeModel
from tests.support.runs import CURIE, triples, triples_of

WORLD = sorted(
    triples_of(CURIE)
    | {("Marie Curie", "placeOfBirth", "Krakow"), ("Marie Curie", "workedIn", "PARIS")}
    | {("PARIS", "river", "Seine"), ("Pierre Curie", "birthDate", "1859")}
)


class Project:
    """A user's run, and each thing that the user may do to it next."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.model = FakeModel(WORLD)
        self.names = (Path(f"{number}.db") for number in range(1000))
        self.run, self.peer = next(self.names), next(self.names)
        self.corrections = []
        method = self.random.choice(["gptkb", "resolve"])
        lmkb.crawl("Marie Curie", self.run, model=self.model, method=method, max_subjects=3)
        lmkb.crawl("Marie Curie", self.peer, model=FakeModel(WORLD[:-4]))

    def resume(self):
        lmkb.resume(self.run, model=self.model, max_subjects=self.random.randint(4, 9))

    def score(self):
        lmkb.score(self.run, peer=self.peer)

    def label(self):
        def mark(triple, left):
            return self.random.choice(["true", "true", "true", "false"])

        self.score()
        audit = lmkb.audit(self.run, sheet=next(self.names).with_suffix(".csv"), ask=mark)
        lmkb.score(self.run, labels=audit.output)
        lmkb.export(self.run, "trusted.csv", precision=0.3, force=True)

    def verify(self):
        lmkb.verify(self.run, self.peer)

    def add(self):
        fact = self._any_fact()
        added = self.random.choice([fact, (fact[0], "visited", "New York")])
        self._correct(add=[added])
        assert added in triples(self.run)

    def remove(self):
        removed = self._any_fact()
        self._correct(remove=[removed])
        assert removed not in triples(self.run)

    def ban(self):
        name = self._any_fact()[2]
        self._correct(ban=[name])
        assert not any(name in (s, o) for s, _, o in triples(self.run))

    def undo(self):
        if self.corrections:
            lmkb.correct(self.run, **self.corrections.pop(), undo=True)

    def conform(self):
        lmkb.schema(self.run, "schema.toml", force=True)
        lmkb.conform(self.run, output := next(self.names), schema="schema.toml")
        self.run = output

    def consolidate(self):
        lmkb.consolidate(self.run, folder := next(self.names).stem, lexical=True)
        self.run = Path(folder, self.run.name)

    def ensemble(self):
        lmkb.ensemble([self.run, self.peer], output := next(self.names), k=1)
        self.run = output

    def _any_fact(self):
        return self.random.choice(sorted(triples(self.run)) or WORLD)

    def _correct(self, **correction):
        lmkb.correct(self.run, **correction)
        self.corrections.append(correction)


STEPS = [step for name, step in vars(Project).items() if callable(step) and name[0] != "_"]


def assert_that_all_readers_agree(run):
    stored = triples(run)
    assert {fact.triple for fact in lmkb.facts(run).facts} == stored
    assert lmkb.info(run).triples == len(stored)
    lmkb.export(run, "all.csv", provenance=True, raw=True, force=True)
    with Path("all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {(x["subject"], x["predicate"], x["object"]) for x in csv.DictReader(file)} == stored
    for conflict in lmkb.check(run).conflicts:
        assert {(x.subject, x.predicate, x.object) for x in conflict.facts} <= stored
    assert not list(Path().glob("*-wal"))


@pytest.mark.parametrize("seed", range(4))
def test_steps_in_any_order(seed):
    project = Project(seed)
    for step in project.random.choices(STEPS, k=12):
        print(step.__name__)
        with suppress(lmkb.LmkbError):
            step(project)
        assert_that_all_readers_agree(project.run)


def test_a_corrected_run_is_scored_again_and_calibrated():
    project = Project(0)
    lmkb.score(project.run)
    lmkb.correct(project.run, ban="Warsaw")
    project.label()
    assert set(Path("trusted.csv").read_text().splitlines()[1:]) <= {
        ",".join(triple) for triple in triples(project.run)
    }

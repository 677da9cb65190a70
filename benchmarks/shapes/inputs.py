"""The files that commands need, for one graph. Each is made when it is first wanted."""

import random
from functools import cached_property
from shutil import copyfile

import lmkb
from lmkb.formats.tables import write_table
from lmkb.testing import FakeModel

TRIPLE = ("subject", "predicate", "object")
_DESIGN = """
repeats = 2
base = {{max_subjects = 1_000_000, max_output_tokens = 1_000_000}}
compare.lexical = true
topics.shape.seed = "{seed}"
"""


class Inputs:
    def __init__(self, folder, triples):
        folder.mkdir()
        self.folder, self.triples = folder, list(dict.fromkeys(triples))
        self.seed = self.triples[0][0]
        self.subjects = list(dict.fromkeys(subject for subject, _, _ in self.triples))
        self.tenth = random.Random(0).sample(self.triples, len(self.triples) // 10 + 1)

    @cached_property
    def table(self):
        return self._written("run.csv", TRIPLE, self.triples)

    @cached_property
    def run(self):
        return self._imported(self.table)

    @cached_property
    def peer(self):
        """The same shape, in which half of the names are others."""
        chance = random.Random(0)
        names = dict.fromkeys(name for s, _, o in self.triples for name in (s, o))
        other = {x: x.swapcase()[::-1].title() if chance.random() < 0.5 else x for x in names}
        other[self.seed] = self.seed
        triples = [(other[s], p, other[o]) for s, p, o in self.triples]
        return self._imported(self._written("peer.csv", TRIPLE, triples))

    @cached_property
    def schema(self):
        lmkb.schema(self.run, path := self.folder / "schema.toml")
        return path

    @cached_property
    def labels(self):
        rows = [(*each, "true" if at % 4 else "false") for at, each in enumerate(self.tenth)]
        return self._written("labels.csv", (*TRIPLE, "mark"), rows)

    @cached_property
    def corrections(self):
        """Many of each action. The bans are of late subjects, so that most of the run stays."""
        rows = [("remove", *each) for each in self.tenth]
        rows += [("add", subject, "seeAlso", value) for subject, _, value in self.tenth]
        banned = self.subjects[1:][-len(self.subjects) // 10 :]
        rows = [row for row in rows if not {row[1], row[3]} & set(banned)]
        rows += [("ban", name, "", "") for name in banned]
        return self._written("corrections.csv", ("action", *TRIPLE), rows)

    @cached_property
    def corrected(self):
        lmkb.correct(path := copyfile(self.run, self.folder / "corrected.db"), self.corrections)
        return path

    @cached_property
    def popularity(self):
        rows = [(name, at % 90) for at, name in enumerate(self.subjects)]
        return self._written("popularity.csv", ("entity", "statements"), rows)

    @cached_property
    def model(self):
        return FakeModel(self.triples)

    def design_for(self, seed):
        (path := self.folder / "study.toml").write_text(_DESIGN.format(seed=seed))
        return path

    def exported(self, suffix):
        if not (path := self.folder / f"run{suffix}").exists():
            lmkb.export(self.run, path)
        return path

    def _written(self, name, header, rows):
        write_table(path := self.folder / name, header, rows)
        return path

    def _imported(self, table):
        lmkb.import_run(table, path := table.with_suffix(".db"), seed=[self.seed], language="en")
        return path

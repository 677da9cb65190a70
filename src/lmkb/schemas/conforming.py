"""Conforming a whole run: what would become of its facts, and the run that results."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path

from lmkb.core import progress
from lmkb.core.languages import base_language
from lmkb.core.records import Triple
from lmkb.schemas.conformer import Conformer, Sense
from lmkb.schemas.outcomes import Cause, Fit, Misfit, Note
from lmkb.schemas.schema import Schema
from lmkb.store import checking, conforming
from lmkb.store.deriving.derivation import Derivation, Rejection, Renaming, inherited_metadata
from lmkb.store.deriving.rules import derive
from lmkb.store.files import build_run
from lmkb.store.run import Run
from lmkb.store.writer import Writer

_REMEMBERED = 20_000


def conformer_for(run: Run, schema: Schema) -> Conformer:
    """A schema as it applies to a finished run, with the classes and the taxonomy of that run."""
    language = base_language(run.meta.language)
    wordings = Conformer(schema, run.class_predicate)
    gives_class = Sense(wordings.class_predicate)
    given = [each for each in checking.predicates(run) if wordings.sense_of(each) == gives_class]
    return Conformer(
        schema,
        run.class_predicate,
        language,
        lru_cache(_REMEMBERED)(partial(conforming.classes_of, run, class_predicates=given)),
        partial(conforming.parents_of, run),
    )


@dataclass
class Survey:
    """What a schema makes of the facts of a run, in counts."""

    kept: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each predicate of the schema, the facts that fit by their wording in the run."""
    examples: dict[str, Triple] = field(default_factory=dict)
    """The first fact that fits each predicate, in the schema's words."""
    members: Counter[str] = field(default_factory=Counter)
    notes: Counter[Note] = field(default_factory=Counter)
    causes: Counter[Cause] = field(default_factory=Counter)
    predicates_left_out: Counter[str] = field(default_factory=Counter)
    classes_left_out: Counter[str] = field(default_factory=Counter)

    @property
    def fitting(self) -> int:
        """The number of facts that fit."""
        return sum(wordings.total() for wordings in self.kept.values())


def survey(run: Run, conformer: Conformer) -> Survey:
    """Try each fact of a run, and write nothing."""
    found = Survey()
    with progress.step("Reading", run.count("triples"), "triples") as advance:
        for old in conforming.all_triples(run):
            advance(1)
            outcome = conformer.conform(old)
            if isinstance(outcome, Misfit):
                found.causes[outcome.cause] += 1
                if outcome.cause == "predicate":
                    found.predicates_left_out[old.predicate] += 1
                elif outcome.cause == "class":
                    found.classes_left_out[old.object] += 1
                continue
            new = outcome.triple
            found.kept[new.predicate][old.predicate] += 1
            found.examples.setdefault(new.predicate, new)
            for note in outcome.notes:
                found.notes[note] += 1
            if new.predicate == conformer.class_predicate:
                found.members[new.object] += 1
    return found


class _InSchema(Renaming):
    """Facts take the schema's words. Entities keep their names, and misfits their wording."""

    is_one_to_one = True  # An entity stays where the crawl found it, by whatever fact.

    def __init__(self, conformer: Conformer) -> None:
        self._conformer = conformer

    def predicate(self, text: str) -> str:
        sense = self._conformer.sense_of(text)
        return sense.name if sense and not sense.is_inverse else text

    def triple(self, old: Triple) -> Triple | Rejection:
        outcome = self._conformer.conform(old)
        return outcome.triple if isinstance(outcome, Fit) else Rejection(outcome.reason)

    def each_name(self, old: Triple) -> Triple:
        return old


def write_conformed(source: Run, conformer: Conformer, target: Path, *, force: bool) -> int:
    """Write a run in a schema, and return the number of its triples."""
    renaming = _InSchema(conformer)
    meta = inherited_metadata(source, "conformation", renaming)
    with build_run(target, replace(meta, schema=conformer.schema.as_tables()), force=force) as run:
        derive(Derivation([source], renaming), run)
        conforming.drop_unused_vocabulary(run)
        writer = Writer(run)
        for wording in checking.predicates(source):
            name = renaming.predicate(wording)
            if name != wording and run.count_facts(predicate=name):
                writer.add_alias(name, wording)
        return run.count("triples")

"""Write a run in a schema."""

import logging
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from lmkb.core.files import PathLike
from lmkb.formats.open import check_run_output, open_run
from lmkb.schemas.conforming import conformer_for, survey, write_conformed
from lmkb.schemas.outcomes import CAUSES, NOTES, Cause, Note
from lmkb.schemas.reading import read_schema

log = logging.getLogger(__name__)

_MOST_LEFT_OUT = 50


@dataclass(frozen=True)
class Conformation:
    """What `lmkb conform` reports. The fields are its JSON keys."""

    output: Path
    triples_before: int
    kept: int
    rejected: int
    triples: int
    """Fewer than were kept, where several wordings became one fact."""
    reasons: dict[Cause, int]
    notes: dict[Note, int]
    """Of the kept facts, those that were more than respelt, or could not be checked."""
    wordings: dict[str, dict[str, int]]
    """For each predicate of the schema, the wordings that were taken for it, with their facts."""
    predicates_left_out: dict[str, int]
    classes_left_out: dict[str, int]
    """The largest, with their facts."""


def conform(
    run: PathLike, output: PathLike, *, schema: PathLike, force: bool = False
) -> Conformation:
    """Write a copy of a run in the schema of a TOML file. What does not fit is kept as rejected."""
    wanted = read_schema(schema)
    target = check_run_output(output, force=force, sources=[run, schema])
    with open_run(run) as source, source.snapshot():
        conformer = conformer_for(source, wanted)
        found = survey(source, conformer)
        triples = write_conformed(source, conformer, target, force=force)
    if not triples:
        log.warning(f"No fact fits the schema, so {target} has only rejected ones.")
    return Conformation(
        output=target,
        triples_before=found.fitting + found.causes.total(),
        kept=found.fitting,
        rejected=found.causes.total(),
        triples=triples,
        reasons={cause: found.causes[cause] for cause in CAUSES},
        notes={note: found.notes[note] for note in NOTES},
        wordings={name: _largest(found.kept[name], None) for name in wanted.predicates},
        predicates_left_out=_largest(found.predicates_left_out),
        classes_left_out=_largest(found.classes_left_out),
    )


def _largest(counts: Counter[str], most: int | None = _MOST_LEFT_OUT) -> dict[str, int]:
    return dict(counts.most_common(most))

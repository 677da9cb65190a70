"""Propose a schema for a run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output, whole_file
from lmkb.core.wording import counted, listed
from lmkb.formats.open import files_of, open_run
from lmkb.induction.proposal import propose
from lmkb.schemas.conforming import Survey, conformer_for, survey
from lmkb.schemas.schema import Schema
from lmkb.schemas.writing import as_toml

_LONGEST_EXAMPLE = 80


@dataclass(frozen=True)
class SchemaProposal:
    """What `lmkb schema` reports. The fields are its JSON keys."""

    classes: dict[str, dict[str, Any]]
    predicates: dict[str, dict[str, Any]]
    """Each by its name, with the keys that it has in the file."""
    triples: int
    kept: int
    """Of the run's triples, those that fit the schema."""
    toml: str
    """The file, with its comments."""
    output: Path | None

    def __str__(self) -> str:
        return self.toml


def schema(run: PathLike, output: PathLike | None = None, *, force: bool = False) -> SchemaProposal:
    """Propose a schema from a run's own evidence, with no model. `output` is a file for it."""
    target = None if output is None else check_output(output, force=force, sources=files_of(run))
    with open_run(run) as source, source.snapshot():
        triples = source.count("triples")
        if not triples or not (proposed := propose(source)).predicates:
            raise InputError(f"{run} has no facts to learn predicates from: give a larger run.")
        found = survey(source, conformer_for(source, proposed))
    text = _commented(proposed, found, Path(run).name, triples)
    if target:
        with whole_file(target) as draft:
            draft.write_text(text, "utf-8")
    tables = proposed.as_tables()
    return SchemaProposal(
        tables["classes"], tables["predicates"], triples, found.fitting, text, target
    )


def _commented(proposed: Schema, found: Survey, name: str, triples: int) -> str:
    head = [
        f"A schema for {name}, from its own facts. Edit it, and give it to lmkb conform.",
        f"As it stands, it keeps {found.fitting:,} of {counted(triples, 'fact')} "
        f"({found.fitting / triples:.0%}).",
    ]
    if left_out := [f"{each} ({n:,})" for each, n in found.predicates_left_out.most_common()]:
        head.append(f"Left out: {listed(left_out)}.")
    classes = {each: [counted(found.members[each], "member")] for each in proposed.classes}
    predicates = {
        each: [f"{counted(found.kept[each].total(), 'fact')}, such as: {_shortened(example)}"]
        for each, example in found.examples.items()
    }
    return as_toml(proposed, head, classes, predicates)


def _shortened(triple: tuple[str, ...]) -> str:
    text = " · ".join(triple)
    return text if len(text) <= _LONGEST_EXAMPLE else f"{text[: _LONGEST_EXAMPLE - 1]}…"

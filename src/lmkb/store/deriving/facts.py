"""Copying facts, each with its origins and its evidence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lmkb.core import progress
from lmkb.core.annotations import agreed_verdict
from lmkb.core.records import ANNOTATIONS, Claim, Fact, Origin, Triple
from lmkb.store import evidence
from lmkb.store.deriving.copier import Copier, Row
from lmkb.store.deriving.derivation import Rejection
from lmkb.store.notes import origins_of
from lmkb.store.run import Run, fact_of


class _Original(NamedTuple):
    """A fact as one source has it."""

    position: int
    run: Run
    fact: Fact


def copy_facts(copier: Copier) -> None:
    """Write a subject at a time. Its facts stay in their order, unless several runs vote."""
    min_votes = copier.derivation.min_votes
    total = sum(run.count("triples") for run in copier.sources)
    subjects = copier.by_name(lambda run: _renamed_rows(copier, run))
    with progress.step(f"Writing {copier.target.path.name}", total, "triples") as advance:
        for _, rows_by_source in subjects:
            advance(sum(map(len, rows_by_source.values())))
            if min_votes and len(rows_by_source) < min_votes:
                continue
            alike: dict[Row, dict[int, list[Row]]] = defaultdict(dict)
            for source, rows in rows_by_source.items():
                for row in rows:
                    alike[row[:3]].setdefault(source, []).append(row[3:])
            for names in sorted(alike) if min_votes else alike:
                if len(alike[names]) >= (min_votes or 1):
                    _merge(copier, Triple(*names), alike[names])
    copier.target.commit()


def _renamed_rows(copier: Copier, run: Run) -> Iterator[Row]:
    """Each fact's new triple, followed by its row. A fact that gets none is rejected here."""
    renaming = copier.derivation.renaming
    for row in run.fact_rows(copier.derivation.where, -1, 0, {}):
        new = renaming.triple(Triple(*row[1:4])) if renaming else row[1:4]
        if isinstance(new, Rejection):
            fact = fact_of(row)
            reply = copier.reply(run, fact.reply)
            claim = Claim(*copier.renaming.each_name(fact.triple), reply=reply)
            copier.writer.add_rejected(claim, new.reason, **fact.annotations())
        else:
            yield new + row


def _merge(copier: Copier, triple: Triple, rows_by_source: Mapping[int, list[Row]]) -> None:
    wordings = {source: list(map(fact_of, rows)) for source, rows in rows_by_source.items()}
    originals = [
        _Original(at, copier.sources[at], fact) for at, facts in wordings.items() for fact in facts
    ]
    annotations = _combined(list(wordings.values()), voted=bool(copier.derivation.min_votes))

    def distance(original: _Original) -> tuple[bool, ...]:
        # The best witness has a reply, was asked about this very subject, and has this wording.
        fact = original.fact
        return fact.reply is None, fact.asked_subject != fact.subject, fact.triple != triple

    _, run, witness = min(originals, key=distance)
    name = copier.renaming.name
    is_turned = name(witness.subject) != triple.subject
    stated = None if is_turned else witness.stated_subject
    claim = Claim(*triple, stated_subject=stated, reply=copier.reply(run, witness.reply))
    number = copier.writer.add_fact(claim, asked=name(witness.asked_subject), **annotations)
    if triple.object not in (name(witness.object), name(witness.subject)):
        copier.writer.add_literal(triple.object)  # It was rewritten, so no source has its label.
    for original in originals:
        for origin in _origins(copier, *original):
            copier.writer.add_origin(number, origin)
    if annotations["verdict"]:
        _copy_evidence(copier, originals, number)


def _combined(wordings: Sequence[Sequence[Fact]], *, voted: bool) -> dict[str, Any]:
    """First each source's wordings of a fact become one, and then the sources vote."""
    combined = {}
    for name, annotation in ANNOTATIONS.items():
        values = [
            annotation.of_wordings([getattr(fact, name) for fact in facts])
            if len(facts) > 1
            else getattr(facts[0], name)
            for facts in wordings
        ]
        combined[name] = annotation.of_votes(values) if voted or len(values) > 1 else values[0]
    return combined


def _origins(copier: Copier, position: int, run: Run, fact: Fact) -> Iterator[Origin]:
    """A derived run lists several sources, or else one source and then that one's own."""
    if copier.derivation.through:
        for older in origins_of(run, fact.id):
            if older.source == 0:
                yield Origin(position, older.triple, copier.reply(run, older.reply))
        return
    yield Origin(position, fact.triple, copier.reply(run, fact.reply))
    if len(copier.sources) == 1 and run.meta.sources:
        for older in origins_of(run, fact.id):
            yield Origin(older.source + 1, older.triple, copier.reply(run, older.reply))


def _copy_evidence(copier: Copier, originals: Sequence[_Original], fact: int) -> None:
    """Keep one item for each source of evidence. One that said both yes and no is left out."""
    by_name = defaultdict(list)
    for _, run, old in originals:
        for item in evidence.stored_evidence(run, old.id):
            by_name[item.source].append(item._replace(reply=copier.reply(run, item.reply)))
    for items in by_name.values():
        verdict = agreed_verdict([item.verdict for item in items])
        if kept := next((item for item in items if item.verdict == verdict), None):
            evidence.store_evidence(copier.target, fact, kept)
    if by_name:
        # Sources that cancelled out in one run still do so when another run asked only one of them.
        verdicts = [item.verdict for items in by_name.values() for item in items]
        evidence.set_verdict(copier.target, fact, [*verdicts, *(x.fact.verdict for x in originals)])

"""Copying facts, each with its origins and its evidence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import Any

from lmkb.core import progress
from lmkb.core.annotations import agreed_verdict
from lmkb.core.records import ANNOTATIONS, Claim, Origin, Triple
from lmkb.store import evidence
from lmkb.store.corrections.reading import all_corrections
from lmkb.store.deriving.copier import Copier, SqlRow
from lmkb.store.deriving.derivation import Rejection
from lmkb.store.notes import origins_of
from lmkb.store.run import Run, conditions
from lmkb.store.sql import all_of

_FACTS = f"""
    SELECT s.text, p.text, o.text, f.id, f.reply + ?,
           (SELECT text FROM name WHERE id = f.asked), (SELECT text FROM name WHERE id = f.stated),
           {", ".join(f"f.{name}" for name in ANNOTATIONS)}
    FROM name s CROSS JOIN fact f ON f.subject = s.id
    CROSS JOIN name p ON p.id = f.predicate CROSS JOIN name o ON o.id = f.object
    LEFT JOIN entity e ON e.id = coalesce(f.asked, f.subject)
    WHERE {{tests}} ORDER BY {{order}}
"""


@dataclass(slots=True)
class _Original:
    """A fact as the source at some position has it. Its reply has its number in the target."""

    position: int
    triple: Triple
    id: int
    reply: int | None
    asked: str | None
    stated: str | None
    annotations: Sequence[Any]


def copy_facts(copier: Copier) -> None:
    """Write a subject at a time. Its facts stay in their order, unless several runs vote."""
    min_votes = copier.derivation.min_votes or 0
    added = _added_by_the_user(copier) if min_votes else set()
    added_to = {triple.subject for triple in added}
    total = sum(run.count("triples") for run in copier.sources)
    with progress.step(f"Writing {copier.target.path.name}", total, "triples") as advance:
        for subject, rows_by_source in copier.by_name(lambda run: _rows(copier, run)):
            advance(sum(map(len, rows_by_source.values())))
            if len(rows_by_source) < min_votes and subject not in added_to:
                continue
            alike = defaultdict(list)
            for position, rows in rows_by_source.items():
                for row in rows:
                    alike[row[:3]].append((position, row))
            kept = [
                new for new, found in alike.items() if len(dict(found)) >= min_votes or new in added
            ]
            for new in sorted(kept) if min_votes else kept:
                triple = Triple(*new)
                _merge(copier, triple, [_original(copier, triple, *each) for each in alike[new]])
    copier.target.commit()


def _added_by_the_user(copier: Copier) -> set[Triple]:
    """These need no votes."""
    corrections = (each for run in copier.sources for each in all_corrections(run))
    return {copier.renaming.each_name(x.triple()) for x in corrections if x.action == "add"}


def _rows(copier: Copier, run: Run) -> Iterable[SqlRow]:
    """A source's chosen facts. Under a renaming, each row has its new triple put before it."""
    tests = conditions(copier.derivation.where)
    order = "s.text" if copier.derivation.min_votes else "s.text, f.id"
    query = _FACTS.format(tests=all_of(tests), order=order)
    rows = run.db.execute(query, [copier.reply(run, 0), *tests.values()])
    return _renamed(copier, rows) if copier.derivation.renaming else rows


def _renamed(copier: Copier, rows: Iterable[SqlRow]) -> Iterator[SqlRow]:
    for row in rows:
        old = Triple(*row[:3])
        if isinstance(new := copier.renaming.triple(old), Rejection):
            claim = Claim(*copier.renaming.each_name(old), reply=row[4])
            annotations = dict(zip(ANNOTATIONS, row[7:], strict=True))
            copier.writer.add_rejected(claim, new.reason, **annotations)
        else:
            yield new + row


def _original(copier: Copier, triple: Triple, position: int, row: SqlRow) -> _Original:
    if copier.derivation.renaming:
        triple, row = Triple(*row[3:6]), row[3:]
    return _Original(position, triple, row[3], row[4], row[5], row[6], row[7:])


def _merge(copier: Copier, triple: Triple, originals: Sequence[_Original]) -> None:
    # The best witness has a reply, was asked about this very subject, and has this wording.
    witness = min(originals, key=lambda x: (not x.reply, bool(x.asked), x.triple != triple))
    name, old = copier.renaming.name, witness.triple
    subject = name(old.subject)
    stated = (witness.stated or old.subject) if subject == triple.subject else None
    claim = Claim(*triple, stated_subject=stated, reply=witness.reply)
    annotations = _combined(originals, voted=bool(copier.derivation.min_votes))
    number = copier.writer.add_fact(claim, asked=name(witness.asked or old.subject), **annotations)
    if triple.object not in (name(old.object), subject):
        copier.writer.add_literal(triple.object)  # It was rewritten, so no source has its label.
    copier.writer.add_origins(number, _origins(copier, originals))
    if annotations["verdict"]:
        _copy_evidence(copier, originals, number, annotations["verdict"])


def _combined(originals: Sequence[_Original], *, voted: bool) -> dict[str, Any]:
    """First each source's wordings of a fact become one, and then the sources vote."""
    votes = [original.annotations for original in originals]
    if len({original.position for original in originals}) < len(originals):
        votes = [
            _each_combined([original.annotations for original in wordings], voted=False)
            for _, wordings in groupby(originals, attrgetter("position"))
        ]
    values = _each_combined(votes, voted=True) if voted or len(votes) > 1 else votes[0]
    return dict(zip(ANNOTATIONS, values, strict=True))


def _each_combined(rows: Sequence[Sequence[Any]], *, voted: bool) -> list[Any]:
    columns = zip(ANNOTATIONS.values(), zip(*rows, strict=True), strict=True)
    return [
        each.of_votes(values) if voted else each.of_wordings(values) for each, values in columns
    ]


def _origins(copier: Copier, originals: Sequence[_Original]) -> Iterator[Origin]:
    """A derived run lists several sources, or else one source and then that one's own."""
    for original in originals:
        run = copier.sources[original.position]
        if copier.derivation.through:
            for source, triple, reply in origins_of(run, original.id):
                if source == 0:
                    yield Origin(original.position, triple, copier.reply(run, reply))
            continue
        yield Origin(original.position, run.in_own_words(original.triple), original.reply)
        if len(copier.sources) == 1 and run.meta.sources:
            for source, triple, reply in origins_of(run, original.id):
                yield Origin(source + 1, triple, copier.reply(run, reply))


def _copy_evidence(
    copier: Copier, originals: Sequence[_Original], fact: int, combined: str
) -> None:
    """Keep one item for each source of evidence. One that said both yes and no is left out."""
    by_name = defaultdict(list)
    for original in originals:
        run = copier.sources[original.position]
        for item in evidence.stored_evidence(run, original.id):
            by_name[item.source].append(item._replace(reply=copier.reply(run, item.reply)))
    for items in by_name.values():
        verdict = agreed_verdict([item.verdict for item in items])
        if kept := next((item for item in items if item.verdict == verdict), None):
            evidence.store_evidence(copier.target, fact, kept)
    if by_name:
        # Sources that cancelled out in one run still do so when another run asked only one of them.
        verdicts = [item.verdict for items in by_name.values() for item in items]
        evidence.set_verdict(copier.target, fact, [*verdicts, combined])

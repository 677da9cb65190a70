"""Claims that are rejected only for their confidence, and that a lower floor takes in."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from lmkb.core.records import Claim
from lmkb.store.corrections.reading import IS_TRIPLE
from lmkb.store.run import NAME_ID, Run
from lmkb.store.sql import text_of

_PASSES = "asked IN (SELECT id FROM entity) AND coalesce(confidence, 0) >= :floor"


def mark(run: Run, asked: str, position: int, claim: Claim) -> None:
    """Keep with a claim that has just been rejected all that a fact needs."""
    if claim.stated_subject:
        run.db.execute("INSERT OR IGNORE INTO name (text) VALUES (?)", (claim.stated_subject,))
    kept = asked, position, claim.stated_subject, claim.is_entity, claim.description
    run.db.execute(
        f"""UPDATE rejected
            SET asked = {NAME_ID}, position = ?, stated = {NAME_ID}, is_entity = ?, description = ?
            WHERE {IS_TRIPLE} AND reply IS ?""",
        (*kept, *claim.triple, claim.reply),
    )


def subjects_among(run: Run, names: Iterable[str]) -> set[str]:
    """Those of the names that have a claim under the floor."""
    query = f"SELECT 1 FROM rejected WHERE subject = {NAME_ID} AND asked IS NOT NULL"
    return {name for name in names if run.db.execute(query, (name,)).fetchone()}


def take_out(run: Run, floor: float) -> Iterator[tuple[str, list[Claim]]]:
    """Remove the claims that reach a floor, and give them by the subject that was asked."""
    run.db.execute(
        f"CREATE TEMP TABLE passing AS SELECT * FROM rejected WHERE {_PASSES}", {"floor": floor}
    )
    run.db.execute(f"DELETE FROM rejected WHERE {_PASSES}", {"floor": floor})
    rows = run.db.execute(
        f"""SELECT {text_of("asked")}, {text_of("subject")}, {text_of("predicate")},
                   {text_of("object")}, {text_of("stated")}, is_entity, reply, support, confidence,
                   description
            FROM passing ORDER BY asked, position"""
    )
    for asked, group in groupby(rows, key=itemgetter(0)):
        yield asked, [_claim(*row[1:]) for row in group]
    run.db.execute("DROP TABLE passing")


def _claim(subject: str, predicate: str, name: str, stated: str | None, *rest: Any) -> Claim:
    is_entity, reply, support, confidence, description = rest
    label = None if is_entity is None else bool(is_entity)
    return Claim(subject, predicate, name, stated, label, reply, support, confidence, description)

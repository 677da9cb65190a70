"""Holding the replies of a crawl to the run's corrections."""

from collections.abc import Sequence
from dataclasses import replace

from lmkb.core.records import Claim
from lmkb.store.corrections.moving import NEXT_FACT, restore_facts
from lmkb.store.corrections.reading import IS_TRIPLE, is_allowed
from lmkb.store.writer import Writer


def corrected(writer: Writer, asked: str, claims: Sequence[Claim]) -> Sequence[Claim]:
    """The claims that may be stored for a subject, followed by the user's own about it.

    The others go among the pruned facts, from where an undo takes them.
    """
    db = writer.db
    if not db.execute("SELECT 1 FROM correction UNION ALL SELECT 1 FROM pruned_name").fetchone():
        return claims
    _recall_label(writer, asked)
    kept = []
    for claim in claims:
        if _is_allowed(writer, claim):
            restore_facts(writer.run, IS_TRIPLE, claim.triple)
            _confirm(writer, asked, claim)
            kept.append(claim)
        else:
            _set_aside(writer, asked, claim)
    added = db.execute(
        """SELECT p.text, o.text FROM fact f
           CROSS JOIN name p ON p.id = f.predicate CROSS JOIN name o ON o.id = f.object
           WHERE subject = ? AND asked IS NULL AND correction IS NOT NULL""",
        (writer.id_of(asked),),
    )
    given = {claim.object for claim in kept}
    kept += [Claim(asked, predicate, name) for predicate, name in added if name not in given]
    labels = {name: _recall_label(writer, name) for name in {claim.object for claim in kept}}
    return [_labelled(claim, labels[claim.object]) for claim in kept]


def note_restatement(writer: Writer, fact: int, asked: str, claim: Claim) -> None:
    """Keep both statements of a fact, so that it stays while either subject does."""
    number = writer.id_of(asked)
    writer.db.execute(
        """INSERT OR IGNORE INTO restatement (fact, asked, reply, stated)
           SELECT id, coalesce(asked, subject), reply, stated FROM fact
           WHERE id = :fact AND coalesce(asked, subject) != :asked
           UNION ALL SELECT id, :asked, :reply, NULL FROM fact
           WHERE id = :fact AND coalesce(asked, subject) != :asked""",
        {"fact": fact, "asked": number, "reply": claim.reply},
    )


def _is_allowed(writer: Writer, claim: Claim) -> bool:
    query = f"SELECT {is_allowed('f')} FROM (SELECT ? AS subject, ? AS predicate, ? AS object) f"
    return bool(writer.db.execute(query, list(map(writer.id_of, claim.triple))).fetchone()[0])


def _statement(writer: Writer, asked: str, claim: Claim) -> tuple[float | None, ...]:
    """The columns asked, stated, reply, support and confidence of a claim."""
    names = (asked, claim.stated_subject or claim.subject)
    numbers = [None if name == claim.subject else writer.id_of(name) for name in names]
    return *numbers, claim.reply, claim.support, claim.confidence


def _confirm(writer: Writer, asked: str, claim: Claim) -> None:
    """A fact that the user added, and the model then gives, outlasts an undo."""
    writer.db.execute(
        f"""UPDATE fact SET correction = 'user-confirmed',
            (asked, stated, reply, support, confidence) = (?, ?, ?, ?, ?)
            WHERE {IS_TRIPLE} AND correction = 'user-added'""",
        (*_statement(writer, asked, claim), *claim.triple),
    )


def _set_aside(writer: Writer, asked: str, claim: Claim) -> None:
    writer.db.execute(
        f"""INSERT OR IGNORE INTO pruned_fact (
                id, subject, predicate, object, asked, stated, reply, support, confidence)
            VALUES ({NEXT_FACT}, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (*map(writer.id_of, claim.triple), *_statement(writer, asked, claim)),
    )
    writer.db.execute(
        """INSERT INTO pruned_name (id, is_entity) SELECT id, ? FROM name
           WHERE id = ? AND is_entity IS NULL AND id NOT IN (SELECT name FROM pending)
           ON CONFLICT DO UPDATE SET is_entity = coalesce(is_entity, excluded.is_entity)""",
        (claim.is_entity, writer.id_of(claim.object)),
    )


def _labelled(claim: Claim, label: bool | None) -> Claim:
    """A pruned name that is found again needs no second label."""
    return claim if label is None else replace(claim, is_entity=claim.is_entity or label)


def _recall_label(writer: Writer, name: str) -> bool | None:
    query = "DELETE FROM pruned_name WHERE id = ? RETURNING is_entity"
    rows = writer.db.execute(query, (writer.id_of(name),)).fetchall()
    return next((bool(label) for (label,) in rows if label is not None), None)

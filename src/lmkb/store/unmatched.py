"""The mentions that wait for a model to match them, and the claims that wait with them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import NamedTuple

from lmkb.core.mentions import Doubt, Mention
from lmkb.core.records import Claim
from lmkb.store.resolutions import key_of
from lmkb.store.run import NAME_ID, Run
from lmkb.store.sql import read_number, text_of

_RESOLUTION = "(SELECT id FROM resolution WHERE name = ? AND wording = ?)"
_values_of = attrgetter(*(field.name for field in fields(Claim)))


class Unmatched(NamedTuple):
    """A doubt with its place in the line."""

    position: int
    round: int
    """How often the mention has been put to the model before."""
    doubt: Doubt
    ruled_out: dict[str, bool]
    """The candidates of those rounds, each with whether the model was sure."""


class WaitingClaim(NamedTuple):
    """A claim from the reply about a subject, with the entity that its mention was taken for."""

    asked: str
    claim: Claim
    entity: str


def enqueue(run: Run, doubt: Doubt, round: int, ruled_out: Mapping[str, bool]) -> None:
    """Put a doubt at the end of the line."""
    key = key_of(doubt.mention)
    run.db.execute(
        "INSERT OR IGNORE INTO resolution (name, wording, description) VALUES (?, ?, ?)",
        (*key, doubt.mention.description),
    )
    run.db.execute(
        f"""INSERT INTO unmatched (resolution, round, candidates, ruled_out)
            VALUES ({_RESOLUTION}, ?, ?, ?)""",
        (*key, round, json.dumps(doubt.candidates), json.dumps(ruled_out)),
    )


def dequeue(run: Run, waiting: Unmatched) -> None:
    """Take a doubt out of the line."""
    run.db.execute("DELETE FROM unmatched WHERE position = ?", (waiting.position,))


def count_unmatched(run: Run) -> int:
    """How many doubts are in the line."""
    return read_number(run.db, "SELECT count(*) FROM unmatched")


def has_in_line(run: Run, after: int, count: int) -> bool:
    """Whether at least this many doubts stand behind a position."""
    query = "SELECT 1 FROM unmatched WHERE position > ? ORDER BY position LIMIT 1 OFFSET ?"
    return run.db.execute(query, (after, count - 1)).fetchone() is not None


def in_line(run: Run, after: int, count: int) -> list[Unmatched]:
    """The next doubts behind a position."""
    rows = run.db.execute(
        """SELECT position, round, name, description, candidates, ruled_out
           FROM unmatched CROSS JOIN resolution ON resolution.id = resolution
           WHERE position > ? ORDER BY position LIMIT ?""",
        (after, count),
    )
    return [
        Unmatched(
            position,
            round,
            Doubt(Mention(*mention), tuple(map(Mention._make, json.loads(candidates)))),
            json.loads(ruled_out),
        )
        for position, round, *mention, candidates, ruled_out in rows
    ]


def keep_claim(run: Run, mention: Mention, asked: str, claim: Claim) -> None:
    """Keep a claim until its mention, which is in the line, is decided."""
    run.db.execute(
        f"""INSERT INTO unmatched_claim (resolution, asked, claim)
            VALUES ({_RESOLUTION}, {NAME_ID}, ?)""",
        (*key_of(mention), asked, json.dumps(_values_of(claim))),
    )


def take_claims(run: Run, mentions: Sequence[Mention] | None = None) -> list[WaitingClaim]:
    """Remove the claims whose mentions are decided, of these or of all, and give them in order.

    Those about a subject that corrections keep out stay, in case it comes back.
    """
    query = f"""DELETE FROM unmatched_claim AS c WHERE {{which}}
                AND EXISTS (SELECT 1 FROM entity WHERE id = c.asked)
                AND (SELECT entity FROM resolution WHERE id = c.resolution) IS NOT NULL
                RETURNING id, {text_of("asked")}, claim,
                (SELECT text FROM resolution r JOIN name ON name.id = r.entity
                 WHERE r.id = resolution)"""
    if mentions is None:
        rows = run.db.execute(query.format(which="TRUE")).fetchall()
    else:
        query = query.format(which=f"resolution = {_RESOLUTION}")
        rows = [row for mention in mentions for row in run.db.execute(query, key_of(mention))]
    return [
        WaitingClaim(asked, Claim(*json.loads(claim)), entity)
        for _, asked, claim, entity in sorted(rows)
    ]

"""Each fact's score with its reasons, and what scoring needs to know of a run."""

import hashlib
import json
import logging
from collections.abc import Iterable
from dataclasses import dataclass

from lmkb.core.records import Fact
from lmkb.store.run import NAME_ID, Run
from lmkb.store.sql import read_number

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 5000


@dataclass(frozen=True)
class Reason:
    """What one signal did to a fact's score."""

    signal: str
    effect: float
    """In log-odds: above 0 it speaks for the fact, and 1 multiplies the odds by 2.7."""
    text: str


@dataclass(frozen=True)
class Rival:
    """Another value that peers give in a fact's place."""

    object: str
    peers: tuple[str, ...]


@dataclass(frozen=True)
class Assessment:
    """Why a fact has its score."""

    fact: int
    raw_score: float
    """What labels are set against. It has seen none of them, nor verdicts on only some facts."""
    reasons: list[Reason]
    rivals: list[Rival]


@dataclass(frozen=True)
class PredicateUse:
    """How a run uses its predicates."""

    subjects: int
    subjects_with: dict[str, int]
    with_many_values: frozenset[str]
    """Those for which more than about a fifth of the subjects have several values."""


def save_assessment(run: Run, assessment: Assessment, score: float) -> None:
    """Give a fact its score, in place of any earlier one."""
    fact = assessment.fact
    reasons = [(each.signal, each.effect, each.text) for each in assessment.reasons]
    rivals = [(each.object, each.peers) for each in assessment.rivals]
    run.db.execute(
        "INSERT OR REPLACE INTO assessment (fact, raw_score, reasons, rivals) VALUES (?, ?, ?, ?)",
        (fact, assessment.raw_score, _packed(reasons), _packed(rivals)),
    )
    run.db.execute("UPDATE fact SET score = ? WHERE id = ?", (score, fact))


def _packed(rows: object) -> str:
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))


def assessments_of(run: Run, facts: Iterable[Fact]) -> list[Assessment]:
    """Those of these facts that were scored in this run, and that the user has not made certain."""
    rows = run.db.execute(
        """SELECT fact, raw_score, reasons, rivals FROM assessment
           WHERE fact IN (SELECT value FROM json_each(?))""",
        (json.dumps([fact.id for fact in facts if not fact.correction]),),
    )
    return [
        Assessment(
            fact,
            raw_score,
            [Reason(*each) for each in json.loads(reasons)],
            [Rival(name, tuple(peers)) for name, peers in json.loads(rivals)],
        )
        for fact, raw_score, reasons, rivals in rows
    ]


def staleness(run: Run) -> str | None:
    """Why the scores no longer fit the run, as far as that is seen without reading every fact."""
    if basis := run.meta.scoring:
        if basis["facts"] == run.count("triples"):
            return None
        return "The run has gained or lost facts since it was given its scores"
    if run.db.execute("SELECT 1 FROM fact WHERE score IS NOT NULL").fetchone():
        return "The scores were carried over from the file that this run was made from"
    return None


def warn_if_stale(run: Run) -> None:
    """For whoever is about to show scores, or to choose facts by them."""
    if why := staleness(run):
        log.warning(f"{why}: run lmkb score on {run.path} for fresh ones.")


def digest_of_facts(run: Run) -> str:
    """Equal for runs with the same triples in the same order, and the same ones corrected."""
    rows = run.db.execute(
        """SELECT s.text || char(31) || p.text || char(31) || o.text
                  || coalesce(char(31) || f.correction, '') || char(30)
           FROM fact f CROSS JOIN name s ON s.id = f.subject
           CROSS JOIN name p ON p.id = f.predicate CROSS JOIN name o ON o.id = f.object
           ORDER BY f.id"""
    )
    digest = hashlib.blake2b(digest_size=16)
    while page := rows.fetchmany(_ROWS_AT_ONCE):
        digest.update("".join(text for (text,) in page).encode())
    return digest.hexdigest()


def predicate_use(run: Run) -> PredicateUse:
    """Tally it in one pass over the facts."""
    rows = run.db.execute(
        """SELECT text, count(*), total(objects > 1) FROM name JOIN (
               SELECT predicate, count(*) AS objects FROM fact GROUP BY subject, predicate
           ) ON id = predicate GROUP BY predicate"""
    ).fetchall()
    (subjects,) = run.db.execute("SELECT count(DISTINCT subject) FROM fact").fetchone()
    return PredicateUse(
        subjects,
        {predicate: count for predicate, count, _ in rows},
        frozenset(predicate for predicate, count, several in rows if several > 1 + count / 5),
    )


def most_support(run: Run) -> int:
    """The most votes that any fact has, or 0 where there was no vote."""
    return read_number(run.db, "SELECT coalesce(max(support), 0) FROM fact")


def first_objects(run: Run) -> dict[str, str]:
    """Each predicate, with the object of its first fact."""
    query = """SELECT p.text, o.text FROM fact f
               JOIN name p ON p.id = f.predicate JOIN name o ON o.id = f.object
               WHERE f.id IN (SELECT min(id) FROM fact GROUP BY predicate) ORDER BY f.id"""
    return dict(run.db.execute(query))


def count_pairs(run: Run) -> int:
    """The number of different pairs of a subject and a predicate."""
    query = "SELECT count(*) FROM (SELECT DISTINCT subject, predicate FROM fact)"
    return read_number(run.db, query)


def statements_about(run: Run, subject: str) -> list[tuple[str, str]]:
    """A subject's predicates and objects, in the order given."""
    query = f"""SELECT p.text, o.text FROM fact f
                CROSS JOIN name p ON p.id = f.predicate CROSS JOIN name o ON o.id = f.object
                WHERE f.subject = {NAME_ID} ORDER BY f.id"""
    return run.db.execute(query, (subject,)).fetchall()


def was_asked_about(run: Run, subject: str) -> bool:
    """Whether any of a subject's facts came from a question about it."""
    query = f"SELECT 1 FROM fact WHERE subject = {NAME_ID} AND asked IS NULL"
    return run.db.execute(query, (subject,)).fetchone() is not None

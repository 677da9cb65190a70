"""The labels that a run's scores were calibrated on, and the label-free scores beneath them."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from lmkb.core.filters import FactFilter
from lmkb.core.records import Fact
from lmkb.store.corrections.reading import count_models_facts
from lmkb.store.run import Run, conditions
from lmkb.store.scores import assessments_of
from lmkb.store.sql import all_of

_SCORED_FACTS = """assessment a JOIN fact f ON f.id = a.fact
                   LEFT JOIN entity e ON e.id = coalesce(f.asked, f.subject)"""


class SampleScores(NamedTuple):
    """The raw scores of a sample of facts, and the mean of all."""

    of_fact: dict[int, float]
    mean_of_run: float


def save_marks(run: Run, marks: Mapping[int, str]) -> None:
    """Keep the mark of each fact, in place of all earlier ones."""
    run.db.execute("DELETE FROM mark")
    run.db.executemany("INSERT INTO mark (fact, mark) VALUES (?, ?)", marks.items())


def calibrate_scores(run: Run, chance: Callable[[float], float]) -> None:
    """Make each fact's score this function of its raw score."""
    raw = run.db.execute("SELECT raw_score, fact FROM assessment JOIN fact ON id = fact")
    scores = ((chance(raw_score), fact) for raw_score, fact in raw)
    run.db.executemany("UPDATE fact SET score = ? WHERE id = ?", scores)


def score_for(run: Run, raw_score: float) -> float:
    """The score of the facts that have this raw score."""
    query = "SELECT score FROM assessment JOIN fact ON id = fact WHERE raw_score = ? LIMIT 1"
    return float(run.db.execute(query, (raw_score,)).fetchone()[0])


def drop_reasons(run: Run, signal: str) -> None:
    """For a signal that has no part in the scores any more."""
    run.db.execute(
        """UPDATE assessment SET reasons = (
               SELECT json_group_array(json(value)) FROM json_each(reasons)
               WHERE json_extract(value, '$[0]') != :signal)
           WHERE instr(reasons, json_quote(:signal))""",
        {"signal": signal},
    )


def raw_score_counts(run: Run, where: FactFilter | None = None) -> dict[float, int]:
    """How many of the facts that pass a filter have each raw score."""
    tests = conditions(where)
    query = f"SELECT raw_score, count(*) FROM {_SCORED_FACTS} WHERE {all_of(tests)} GROUP BY 1"
    return dict(run.db.execute(query, list(tests.values())))


def marked_scores(run: Run, where: FactFilter | None = None) -> list[tuple[float, str]]:
    """The raw score and the mark of each labelled fact that passes a filter."""
    tests = conditions(where)
    query = f"""SELECT raw_score, mark FROM {_SCORED_FACTS} JOIN mark m ON m.fact = f.id
                WHERE {all_of(tests)} ORDER BY f.id"""
    return run.db.execute(query, list(tests.values())).fetchall()


def scores_of_sample(run: Run, sample: Iterable[Fact]) -> SampleScores | None:
    """None unless every fact was scored in this run."""
    query = "SELECT count(*), avg(raw_score) FROM assessment JOIN fact ON id = fact"
    scored, mean = run.db.execute(query).fetchone()
    if scored < run.count("triples"):
        return None
    return SampleScores({each.fact: each.raw_score for each in assessments_of(run, sample)}, mean)


def places_of_marked(run: Run) -> list[float]:
    """How late each labelled fact came among the model's facts, from 0 to 1."""
    query = """SELECT place FROM (
                   SELECT id, row_number() OVER (ORDER BY id) AS place
                   FROM fact WHERE correction IS NULL
               ) WHERE id IN (SELECT fact FROM mark)"""
    facts = count_models_facts(run)
    return [(place - 0.5) / facts for (place,) in run.db.execute(query)]


def digest_of_verdicts(run: Run) -> str:
    """It changes with any fact's verdict."""
    digest = hashlib.blake2b(digest_size=16)
    query = "SELECT id || verdict FROM fact WHERE verdict IS NOT NULL ORDER BY id"
    for (text,) in run.db.execute(query):
        digest.update(text.encode())
    return digest.hexdigest()


def is_partly_verified(run: Run) -> bool:
    """Whether some facts were checked against a source, or in a way, that others were not."""
    counts = run.db.execute(
        """SELECT count(*) FROM evidence JOIN fact ON id = fact WHERE correction IS NULL
           GROUP BY against UNION SELECT count(verdict) FROM fact"""
    )
    whole = count_models_facts(run)
    return any(0 < count < whole for (count,) in counts)

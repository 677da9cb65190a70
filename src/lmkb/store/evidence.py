"""What sources of evidence say about a run's facts."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple, get_args

from lmkb.core.annotations import agreed_verdict
from lmkb.core.names import storable
from lmkb.core.records import Verdict
from lmkb.store.run import Run
from lmkb.store.sql import read_number
from lmkb.store.writer import insertion

_PAGE = 1000


@dataclass(frozen=True)
class Evidence:
    """What one source says about a fact."""

    source: str
    """`wikidata`, `wikipedia`, `search` or the name of a file."""
    verdict: Verdict
    text: str
    """The statement or passage, or why there is none."""
    url: str | None
    model_labelled: bool
    judge: str | None
    """The model that gave the verdict."""
    reply: int | None
    date: str


class EvidenceRow(NamedTuple):
    """A row of the table `evidence`, after the source and method that it refers to."""

    source: str
    method: str
    verdict: Verdict
    text: str
    url: str | None
    judge: str | None
    reply: int | None
    date: str


_ADD_EVIDENCE = insertion("evidence", "fact", "against", *EvidenceRow._fields[2:])


def evidence_of(run: Run, fact: int) -> list[Evidence]:
    """One item for each source that the fact was checked against."""
    return [
        Evidence(source, verdict, text, _link(url), judge is not None, judge, reply, date)
        for source, _, verdict, text, url, judge, reply, date in stored_evidence(run, fact)
    ]


def _link(url: str | None) -> str | None:
    """The address came from a search engine or a stranger's file, and pages link to it."""
    return url if url and url.startswith(("https://", "http://")) else None


def verdict_counts(run: Run) -> dict[Verdict, int]:
    """How many facts have each verdict. All are 0 in a run that was never verified."""
    query = "SELECT verdict, count(*) FROM fact WHERE verdict IS NOT NULL GROUP BY verdict"
    counts = dict(run.db.execute(query))
    return {verdict: counts.get(verdict, 0) for verdict in get_args(Verdict)}


def subjects_of(run: Run) -> Iterator[str]:
    """The subjects of all facts. No cursor stays open, so the caller may write meanwhile."""
    query = """SELECT id, text FROM name WHERE id IN (
                   SELECT DISTINCT subject FROM fact WHERE subject > ? ORDER BY subject LIMIT ?)
               ORDER BY id"""
    last = -1
    while page := run.db.execute(query, (last, _PAGE)).fetchall():
        last = page[-1][0]
        yield from (text for _, text in page)


class EvidenceWriter:
    """The verdicts of one source, reached by one method."""

    def __init__(self, run: Run, source: str, method: Mapping[str, Any]) -> None:
        self._run, self._db, self._source = run, run.db, storable(source)
        self._id = _method_id(run, self._source, json.dumps(method, sort_keys=True))
        self._today = datetime.now(UTC).date().isoformat()

    def find(self, fact: int) -> tuple[Verdict, bool] | None:
        """The verdict that is on record, and whether a model gave it."""
        query = "SELECT verdict, judge IS NOT NULL FROM evidence WHERE fact = ? AND against = ?"
        row = self._db.execute(query, (fact, self._id)).fetchone()
        return (row[0], bool(row[1])) if row else None

    def record(
        self,
        fact: int,
        verdict: Verdict,
        text: str,
        url: str | None,
        judge: str | None = None,
        reply: int | None = None,
    ) -> None:
        """Replace this source's evidence, and sum up all sources in the fact's verdict."""
        self._db.execute(
            """DELETE FROM evidence
               WHERE fact = ? AND against IN (SELECT id FROM checked_against WHERE source = ?)""",
            (fact, self._source),
        )
        found = storable(text), url and storable(url)
        row = fact, self._id, verdict, *found, judge, reply, self._today
        self._db.execute(_ADD_EVIDENCE, row)
        set_verdict(self._run, fact, [row.verdict for row in stored_evidence(self._run, fact)])


def stored_evidence(run: Run, fact: int) -> list[EvidenceRow]:
    """A fact's evidence as the file holds it."""
    query = f"""SELECT {", ".join(EvidenceRow._fields)}
                FROM evidence JOIN checked_against ON id = against WHERE fact = ? ORDER BY source"""
    return list(map(EvidenceRow._make, run.db.execute(query, (fact,))))


def store_evidence(run: Run, fact: int, row: EvidenceRow) -> None:
    """Give a fact the evidence that another run had for it."""
    run.db.execute(_ADD_EVIDENCE, (fact, _method_id(run, row.source, row.method), *row[2:]))


def set_verdict(run: Run, fact: int, verdicts: Sequence[str | None]) -> None:
    """Sum up several verdicts as the fact's own, unless the user has settled it."""
    query = "UPDATE fact SET verdict = ? WHERE id = ? AND correction IS NULL"
    run.db.execute(query, (agreed_verdict(verdicts), fact))


def _method_id(run: Run, source: str, method: str) -> int:
    run.db.execute(insertion("checked_against", "source", "method"), (source, method))
    query = "SELECT id FROM checked_against WHERE source = ? AND method = ?"
    return read_number(run.db, query, source, method)

"""The batches that have been sent, or are about to be, and whose results are still to come."""

import json
from dataclasses import dataclass
from typing import Any

from lmkb.store.journal import pack, unpack
from lmkb.store.run import Run


@dataclass
class Batch:
    key: str
    model: str
    created: float
    lines: list[Any]
    """For each request, what is needed to journal its reply."""
    file_id: str | None = None
    remote_id: str | None = None


def add_batch(run: Run, batch: Batch) -> None:
    row = batch.key, batch.model, batch.created, batch.file_id, pack(json.dumps(batch.lines))
    run.db.execute("INSERT INTO batch VALUES (?, ?, ?, ?, NULL, ?)", row)
    run.commit()


def note_remote_id(run: Run, batch: Batch) -> None:
    run.db.execute("UPDATE batch SET remote_id = ? WHERE key = ?", (batch.remote_id, batch.key))
    run.commit()


def drop_batch(run: Run, batch: Batch) -> None:
    run.db.execute("DELETE FROM batch WHERE key = ?", (batch.key,))
    run.commit()


def abandon_batches(run: Run) -> None:
    run.db.execute("DELETE FROM batch")


def open_batches(run: Run, model: str) -> list[Batch]:
    query = "SELECT key, created, lines, file_id, remote_id FROM batch WHERE model = ?"
    return [
        Batch(key, model, created, json.loads(unpack(lines)), file_id, remote_id)
        for key, created, lines, file_id, remote_id in run.db.execute(query, (model,))
    ]


def count_open_batches(run: Run) -> int:
    return int(run.db.execute("SELECT count(*) FROM batch").fetchone()[0])

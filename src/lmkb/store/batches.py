"""The batches that have been sent, or are about to be, and whose results are still to come."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from lmkb.store.journal import Entry, pack, unpack
from lmkb.store.run import Run
from lmkb.store.sql import read_number


@dataclass(frozen=True, slots=True)
class PendingRequest:
    """All that it takes to journal a request's reply, even in a later process."""

    entry: Entry
    purpose: str
    estimated_input: int
    provisional: bool = False
    """Its output cap can be raised, so a reply that meets the cap is not the model's answer."""
    max_tokens: int | None = None
    features: Sequence[str] = ()
    """What it asks for that the server could refuse."""


@dataclass
class Batch:
    """Requests that go to the provider together. `key` is our name for them."""

    key: str
    model: str
    created: float
    requests: list[PendingRequest]
    file_id: str | None = None
    remote_id: str | None = None

    @property
    def custom_ids(self) -> list[str]:
        """The names under which the provider knows the requests."""
        return [f"{self.key}-{index}" for index in range(len(self.requests))]


def add_batch(run: Run, batch: Batch) -> None:
    """Commit a batch, before it is sent."""
    lines = pack(json.dumps(list(map(astuple, batch.requests)), default=bytes.hex))
    run.db.execute(
        "INSERT INTO batch (key, model, created, file_id, lines) VALUES (?, ?, ?, ?, ?)",
        (batch.key, batch.model, batch.created, batch.file_id, lines),
    )
    run.commit()


def note_remote_id(run: Run, batch: Batch) -> None:
    """Commit the provider's name for a batch."""
    run.db.execute("UPDATE batch SET remote_id = ? WHERE key = ?", (batch.remote_id, batch.key))
    run.commit()


def drop_batch(run: Run, batch: Batch) -> None:
    """Forget a batch, and commit that together with its replies."""
    run.db.execute("DELETE FROM batch WHERE key = ?", (batch.key,))
    run.commit()


def abandon_batches(run: Run) -> None:
    """Forget all open batches, so that their requests are sent again."""
    run.db.execute("DELETE FROM batch")


def open_batches(run: Run, model: str) -> list[Batch]:
    """A model's batches whose results are not in the journal yet."""
    query = "SELECT key, created, lines, file_id, remote_id FROM batch WHERE model = ?"
    return [
        Batch(key, model, created, _requests(lines), file_id, remote_id)
        for key, created, lines, file_id, remote_id in run.db.execute(query, (model,))
    ]


def count_open_batches(run: Run) -> int:
    """The number of open batches, of all models."""
    return read_number(run.db, "SELECT count(*) FROM batch")


def _requests(lines: bytes) -> list[PendingRequest]:
    return [
        PendingRequest(Entry(bytes.fromhex(key), *entry), *rest)
        for (key, *entry), *rest in json.loads(unpack(lines))
    ]

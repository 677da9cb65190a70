"""The journal of requests and replies, and what they cost."""

import hashlib
import json
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.exchange import Message, Purpose, Reply, Request, Token, Usage
from lmkb.core.names import storable
from lmkb.store.run import Run
from lmkb.store.sql import read_number

MAX_UNPACKED_BYTES = 256 * 2**20
_RECENT_REPLIES = 1000


@dataclass(frozen=True, slots=True)
class Entry:
    """A request as the journal knows it."""

    key: bytes
    prompt: str
    """JSON of all that it shares with other requests."""
    asked: str
    sample: int

    @classmethod
    def of(cls, request: Request, model: str, settings: Mapping[str, Any]) -> "Entry":
        """The key covers the model, the messages, the settings and the sample number."""
        shared = {
            "purpose": request.purpose,
            "model": model,
            "messages": request.messages[:-1],
            "schema": request.schema,
            "completion": request.completion,
            "stop": request.stop,
            "grammar": request.grammar,
            **settings,
        }
        prompt = json.dumps({key: value for key, value in shared.items() if value is not None})
        asked = storable(request.messages[-1].content)
        return cls(_digest(f"{prompt}\0{asked}\0{request.sample}"), prompt, asked, request.sample)


@dataclass(frozen=True)
class Exchange:
    """A journalled request and its reply, for a person to read."""

    model: str
    messages: tuple[Message, ...]
    sample: int
    reply: Reply
    repaired: bool


@dataclass(frozen=True)
class Spending:
    """What was billed for one purpose and model. The purpose is empty in files of format 1."""

    purpose: str
    model: str
    served_by: str
    batched: bool
    requests: int
    usage: Usage
    cost: float | None


class Journal:
    """The replies and costs that a run holds."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._db = run.db
        self._prompt_id = lru_cache(256)(self._intern_prompt)

    def find(self, key: bytes) -> Reply | None:
        """The reply to the request with this key."""
        return self._reply("key", key)

    def record(self, entry: Entry, reply: Reply, *, final: bool = True) -> int:
        """Keep a reply, and return its number. One that is not `final` answers no request."""
        extras = {"reasoning": reply.reasoning, "tokens": reply.tokens}
        usage = reply.usage
        added = self._db.execute(
            """INSERT INTO reply (key, prompt, asked, sample, text, finish, extras, input_tokens,
                                  output_tokens) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT DO NOTHING""",
            (
                entry.key if final else None,
                self._prompt_id(entry.prompt, reply.model),
                entry.asked,
                entry.sample,
                pack(reply.text),
                reply.finish,
                pack(json.dumps(extras)) if any(extras.values()) else None,
                usage and usage.input_tokens,
                usage and usage.output_tokens,
            ),
        )
        if not added.rowcount:  # Another process that shares the cache was first.
            query = "SELECT id FROM reply WHERE key = ?"
            return read_number(self._db, query, entry.key)
        return added.lastrowid or 0

    def has_answers(self) -> bool:
        """Whether any request has its reply here."""
        return bool(self._db.execute("SELECT 1 FROM reply WHERE key IS NOT NULL").fetchone())

    def largest_recent_usage(self, model: str) -> dict[str, Usage]:
        """For each purpose, the most tokens in and out among a model's last whole replies."""
        rows = self._db.execute(
            """SELECT json_extract(json, '$.purpose'), max(input_tokens), max(output_tokens)
               FROM (SELECT * FROM reply ORDER BY id DESC LIMIT ?) recent
               JOIN prompt ON prompt.id = recent.prompt
               WHERE finish = 'stop' AND output_tokens AND json_extract(json, '$.model') = ?
               GROUP BY 1""",
            (_RECENT_REPLIES, model),
        )
        return {purpose: Usage(read, written) for purpose, read, written in rows}

    def longest_recent_reply(self) -> int:
        """The most output tokens among the last replies."""
        query = "SELECT max(output_tokens) FROM reply WHERE id > (SELECT max(id) FROM reply) - ?"
        return int(self._db.execute(query, (_RECENT_REPLIES,)).fetchone()[0] or 0)

    def mark_repaired(self, reply: int) -> None:
        """Note that a reply could be read only after repairs."""
        self._db.execute("UPDATE reply SET repaired = 1 WHERE id = ?", (reply,))

    def exchange(self, reply_id: int) -> Exchange | None:
        """A reply with its request."""
        row = self._db.execute(
            """SELECT prompt.json, asked, sample, repaired
               FROM reply JOIN prompt ON prompt.id = reply.prompt WHERE reply.id = ?""",
            (reply_id,),
        ).fetchone()
        if not row or not (reply := self._reply("reply.id", reply_id)):
            return None
        prompt = json.loads(row[0])
        messages = (*(Message(*each) for each in prompt["messages"]), Message("user", row[1]))
        return Exchange(prompt["model"], messages, row[2], reply, bool(row[3]))

    def charge(self, bill: Spending) -> None:
        """Add a bill to the totals of its purpose and model."""
        self._db.execute(
            """INSERT INTO spending (
                   purpose, model, served_by, batched, requests, cost, input_tokens,
                   output_tokens, cached_tokens, cache_write_tokens, reasoning_tokens)
               VALUES (
                   :purpose, :model, :served_by, :batched, :requests, :cost, :input_tokens,
                   :output_tokens, :cached_tokens, :cache_write_tokens, :reasoning_tokens)
               ON CONFLICT DO UPDATE SET
                   requests = requests + excluded.requests,
                   input_tokens = input_tokens + excluded.input_tokens,
                   output_tokens = output_tokens + excluded.output_tokens,
                   cached_tokens = cached_tokens + excluded.cached_tokens,
                   cache_write_tokens = cache_write_tokens + excluded.cache_write_tokens,
                   reasoning_tokens = reasoning_tokens + excluded.reasoning_tokens,
                   cost = cost + excluded.cost""",
            vars(bill) | vars(bill.usage),
        )

    def set_cost(self, bill: Spending, cost: float) -> None:
        """Price a total whose price was unknown."""
        self._db.execute(
            """UPDATE spending SET cost = ?
               WHERE purpose = ? AND model = ? AND served_by = ? AND batched = ?""",
            (cost, bill.purpose, bill.model, bill.served_by, bill.batched),
        )

    def spending(self, purposes: Collection[Purpose] | None = None) -> list[Spending]:
        """All totals, or those that may have gone to one of these purposes."""
        rows = self._db.execute(
            """SELECT purpose, model, served_by, batched, requests, cost, input_tokens,
                      output_tokens, cached_tokens, cache_write_tokens, reasoning_tokens
               FROM spending"""
        )
        return [
            Spending(purpose, model, served_by, bool(batched), requests, Usage(*tokens), cost)
            for purpose, model, served_by, batched, requests, cost, *tokens in rows
            if purposes is None or purpose in ("", *purposes)
        ]

    def _reply(self, column: str, value: bytes | int) -> Reply | None:
        row = self._db.execute(
            f"""SELECT reply.id, text, finish, extras, input_tokens, output_tokens, prompt.json
                FROM reply JOIN prompt ON prompt.id = reply.prompt WHERE {column} = ?""",
            (value,),
        ).fetchone()
        if not row:
            return None
        reply_id, text, finish, packed, read, written, prompt = row
        extras = json.loads(unpack(packed)) if packed else {}
        tokens = extras.get("tokens")
        return Reply(
            unpack(text),
            finish,
            model=json.loads(prompt).get("served_by"),
            usage=None if read is None else Usage(read, written),
            tokens=tuple(Token(*each) for each in tokens) if tokens else None,
            reasoning=extras.get("reasoning"),
            id=reply_id,
        )

    def _intern_prompt(self, prompt: str, served_by: str | None) -> int:
        if served_by:
            prompt = json.dumps({**json.loads(prompt), "served_by": served_by})
        digest = _digest(prompt)
        self._db.execute(
            "INSERT OR IGNORE INTO prompt (digest, json) VALUES (?, ?)", (digest, prompt)
        )
        query = "SELECT id FROM prompt WHERE digest = ?"
        return read_number(self._db, query, digest)


def pack(text: str) -> bytes:
    """Compress a text for a column."""
    return zlib.compress(text.encode("utf-8", "surrogatepass"))


def unpack(data: bytes) -> str:
    """The text that `pack` was given."""
    try:
        unpacked = zlib.decompressobj().decompress(data, MAX_UNPACKED_BYTES)
        return unpacked.decode("utf-8", "surrogatepass")
    except (zlib.error, UnicodeDecodeError):
        raise InputError("A reply in the run file is damaged: restore it from a copy.") from None


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()

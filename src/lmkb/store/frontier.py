"""A crawl's state: who waits, which objects need a label, and how deep everyone lies."""

import json
import math
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from lmkb.core.records import Answer, Entity
from lmkb.store import under_floor
from lmkb.store.corrections.reading import is_banned
from lmkb.store.corrections.replies import corrected, note_restatement
from lmkb.store.journal import Journal
from lmkb.store.run import NAME_ID, Run
from lmkb.store.sql import read_number
from lmkb.store.writer import OBJECTS_OF, Writer

_PAGE = 50_000
_WAITING = """SELECT n.text, e.depth, (SELECT text FROM name WHERE id = e.parent), e.closeness
              FROM entity e INDEXED BY entity_in_line CROSS JOIN name n ON n.id = e.id
              WHERE e.state = 'waiting' AND e.depth < :below"""
_ONE_WAY = 0.25
"""The share of its closeness that a subject passes on if it does not name its parent in return.

A person's teacher tends to name the person, while their country does not, and leads away.
"""
_RAISE_CLOSENESS = f"""
    UPDATE entity SET closeness = link.closeness FROM (
        SELECT f.object, e.depth, max(f.confidence * CASE
            WHEN e.depth = 0 THEN 1
            WHEN EXISTS (SELECT 1 FROM fact WHERE subject = e.id AND +object = e.parent)
            THEN e.closeness ELSE e.closeness * {_ONE_WAY} END) AS closeness
        FROM fact f CROSS JOIN entity e ON e.id = coalesce(f.asked, f.subject)
        WHERE {{facts}} AND f.confidence IS NOT NULL GROUP BY +f.object) link
    WHERE entity.id = link.object AND entity.depth > link.depth
    AND +entity.state = 'waiting' AND entity.closeness < link.closeness"""


class Frontier:
    """The queries and changes by which a crawl goes on."""

    def __init__(self, run: Run) -> None:
        self.run, self._db = run, run.db
        self.writer, self._journal = Writer(run), Journal(run)
        self._id_of = self.writer.id_of

    def add_seeds(self, seeds: Sequence[str]) -> None:
        """Put names at depth 0, releasing any that were held back. A banned one stays out."""
        self.run.meta = replace(
            self.run.meta, seeds=list(dict.fromkeys([*self.run.meta.seeds, *seeds]))
        )
        for seed in seeds:
            if is_banned(self.run, seed):
                continue
            number = self._id_of(seed)
            if not self.run.entity(seed):
                self.writer.add_entity(Entity(seed, 0))
            self._db.execute("DELETE FROM pending WHERE name = ?", (number,))
            self._db.execute(
                """UPDATE entity SET released = 1, state = 'waiting', reason = NULL
                   WHERE id = ? AND state IN ('waiting', 'held_back')""",
                (number,),
            )
            self._shorten(number, 0, None)

    def count_asked(self) -> int:
        """How many subjects have an outcome."""
        query = """SELECT count(*) FROM entity
                   WHERE state IN ('answered', 'empty', 'refused', 'failed')"""
        return read_number(self._db, query)

    def shallowest(self, below: float, count: int) -> list[Entity]:
        """The waiting entities short of a depth: the shallowest, and of those the closest."""
        query = f"{_WAITING} ORDER BY e.depth, e.closeness DESC, e.id LIMIT :count"
        rows = self._db.execute(query, {"below": below, "count": count})
        return [Entity(*row) for *row, _ in rows]

    def waiting_in_order(self, below: float) -> Iterator[Entity]:
        """All waiting entities short of a depth, the closest first, and then in order of name."""
        query = f"""{_WAITING} AND (-e.closeness, n.text) > (-:closeness, :name)
                    ORDER BY e.closeness DESC, n.text LIMIT {_PAGE}"""
        after = {"closeness": math.inf, "name": ""}
        while page := self._db.execute(query, {"below": below, **after}).fetchall():
            yield from (Entity(*row) for *row, _ in page)
            if len(page) < _PAGE:
                return
            after = {"closeness": page[-1][-1], "name": page[-1][0]}

    def record(self, subject: str, answer: Answer) -> None:
        """Store what was learnt about a subject, and queue the objects that are new."""
        writer = self.writer
        (depth,) = self._db.execute(
            "UPDATE entity SET state = ?, reason = ?, reply = ? WHERE id = ? RETURNING depth",
            (answer.outcome, answer.detail, answer.reply, self._id_of(subject)),
        ).fetchone()
        claims = corrected(writer, subject, answer.claims)
        labels: dict[int, bool | None] = {}
        (newest,) = self._db.execute("SELECT coalesce(max(id), 0) FROM fact").fetchone()
        for claim in claims:
            if (fact := writer.add_fact(claim, asked=subject)) <= newest:
                note_restatement(writer, fact, subject, claim)
                self._credit_if_shallower(fact, subject, depth, claim.reply)
            target = self._id_of(claim.object)
            labels[target] = labels.get(target) or claim.is_entity
        for claim, reason in answer.rejected:
            writer.add_rejected(claim, reason)
        for position, (claim, reason) in enumerate(answer.under_floor):
            writer.add_rejected(claim, reason)
            under_floor.mark(self.run, subject, position, claim)
        for alias in answer.aliases:
            writer.add_alias(subject, alias)
        for predicate in answer.abstentions:
            writer.add_abstention(subject, predicate)
        for reply in answer.repaired:
            self._journal.mark_repaired(reply)
        self._record_objects(labels, self._id_of(subject), depth + 1)
        if any(claim.confidence is not None for claim in answer.claims):
            self._db.execute(_RAISE_CLOSENESS.format(facts="f.id > ?"), (newest,))

    def _credit_if_shallower(self, fact: int, subject: str, depth: int, reply: int | None) -> None:
        """Where two subjects' replies state one fact, it lies on the shorter way from a seed."""
        self._db.execute(
            """UPDATE fact SET asked = nullif(?, subject), reply = ?, stated = NULL WHERE id = ?
               AND NOT EXISTS (
                   SELECT 1 FROM entity WHERE id = coalesce(asked, subject) AND depth <= ?)""",
            (self._id_of(subject), reply, fact, depth),
        )

    def _record_objects(self, labels: Mapping[int, bool | None], parent: int, depth: int) -> None:
        known = self._db.execute(
            """SELECT n.id, n.is_entity, e.depth FROM json_each(?) objects
               CROSS JOIN name n ON n.id = objects.value LEFT JOIN entity e ON e.id = n.id""",
            (json.dumps(list(labels)),),
        )
        for number, is_entity, known_depth in known.fetchall():
            label = labels[number]
            if known_depth is not None:
                if depth < known_depth:
                    self._shorten(number, depth, parent)
            elif label is not None and (is_entity is None or label > is_entity):
                self._set_label(number, label)
            elif is_entity is None:
                self._db.execute("INSERT OR IGNORE INTO pending (name) VALUES (?)", (number,))

    def _shorten(self, number: int, depth: int, parent: int | None) -> None:
        """A shorter way to an entity is also a shorter way to all that it leads to."""
        ways = deque([(number, depth, parent)])
        while ways:
            number, depth, parent = ways.popleft()
            query = "UPDATE entity SET depth = ?, parent = ? WHERE id = ? AND depth > ?"
            if self._db.execute(query, (depth, parent, number, depth)).rowcount:
                children = self._db.execute(OBJECTS_OF, {"id": number})
                ways.extend((child, depth + 1, number) for (child,) in children)

    def unlabelled(self, after: int, count: int) -> list[tuple[int, str]]:
        """Phrases in the order they came, with their positions in that order."""
        return self._db.execute(
            """SELECT position, text FROM pending CROSS JOIN name ON name.id = pending.name
               WHERE state = 'unlabelled' AND position > ? ORDER BY position LIMIT ?""",
            (after, count),
        ).fetchall()

    def unlabelled_by_name(self) -> Iterator[str]:
        """The phrases that wait for a label, in order of name."""
        return self._pending_by_name("unlabelled")

    def label(self, phrases: Iterable[str], labels: Mapping[str, bool]) -> None:
        """Record which phrases are entities. One without a label has failed."""
        for phrase in phrases:
            if phrase in labels:
                self._set_label(self._id_of(phrase), labels[phrase])
            else:
                query = (
                    "UPDATE pending SET state = 'failed' WHERE name = ? AND state = 'unlabelled'"
                )
                self._db.execute(query, (self._id_of(phrase),))

    def _set_label(self, number: int, is_entity: bool) -> None:
        """One vote for an entity outweighs all others, so their order cannot matter."""
        query = "UPDATE name SET is_entity = ? WHERE id = ? AND is_entity IS NOT 1"
        if not self._db.execute(query, (is_entity, number)).rowcount:
            return
        if is_entity:
            query = "INSERT OR REPLACE INTO pending (name, state) VALUES (?, 'labelled')"
        else:
            query = "DELETE FROM pending WHERE name = ?"
        self._db.execute(query, (number,))

    def admit(self) -> Iterator[Entity]:
        """Move the phrases that were labelled as entities to the frontier, in order of name."""
        for name in self._pending_by_name("labelled"):
            number = self._id_of(name)
            depth, parent_id, parent, confidence = self._db.execute(
                """SELECT e.depth + 1, e.id, n.text, f.confidence FROM fact f
                   CROSS JOIN entity e ON e.id = coalesce(f.asked, f.subject)
                   CROSS JOIN name n ON n.id = e.id
                   WHERE f.object = ? ORDER BY e.depth, f.id LIMIT 1""",
                (number,),
            ).fetchone()
            query = "INSERT INTO entity (id, depth, parent) VALUES (?, ?, ?)"
            self._db.execute(query, (number, depth, parent_id))
            if confidence is not None:
                self._db.execute(_RAISE_CLOSENESS.format(facts="f.object = ?"), (number,))
            self._db.execute("DELETE FROM pending WHERE name = ?", (number,))
            yield Entity(name, depth, parent)

    def hold_back(self, name: str, reason: str) -> None:
        """Take an entity off the frontier, for a reason."""
        query = "UPDATE entity SET state = 'held_back', reason = ? WHERE id = ?"
        self._db.execute(query, (reason, self._id_of(name)))

    def is_released(self, name: str) -> bool:
        """Whether the user has asked for it, as a seed or by releasing it."""
        query = "SELECT released FROM entity WHERE id = ?"
        return bool(self._db.execute(query, (self._id_of(name),)).fetchone()[0])

    def release(self, which: str) -> int:
        """Return the held-back of one reason, one name or `all` to the frontier, for good."""
        return self._db.execute(
            f"""UPDATE entity SET state = 'waiting', reason = NULL, released = 1
                WHERE state = 'held_back' AND (? IN ('all', reason) OR id = {NAME_ID})""",
            (which, which),
        ).rowcount

    def reconsider_objects(self, subject: str, reason: str) -> None:
        """Return a subject's objects that were held back for this reason, to be judged anew."""
        self._db.execute(
            f"""UPDATE entity SET state = 'waiting', reason = NULL
                WHERE id IN ({OBJECTS_OF}) AND reason = :reason AND +state = 'held_back'""",
            {"id": self._id_of(subject), "reason": reason},
        )

    def retry_failed(self) -> None:
        """Queue the failed again. Their replies stay in the journal, but answer no request."""
        self._db.execute(
            """UPDATE reply SET key = NULL
               WHERE id IN (SELECT reply FROM entity WHERE state = 'failed')
               OR asked IN (
                   SELECT text FROM entity JOIN name USING (id) WHERE state = 'failed'
                   UNION ALL SELECT n.text || char(10) || d.text FROM entity e
                   JOIN name n USING (id) JOIN description d ON d.name = id WHERE state = 'failed')
               OR EXISTS (SELECT 1 FROM pending WHERE state = 'failed') AND prompt IN (
                   SELECT id FROM prompt WHERE json_extract(json, '$.purpose') = 'classify')"""
        )
        self._db.execute(
            "UPDATE entity SET state = 'waiting', reason = NULL WHERE state = 'failed'"
        )
        self._db.execute("UPDATE pending SET state = 'unlabelled' WHERE state = 'failed'")

    def _pending_by_name(self, state: str) -> Iterator[str]:
        """In pages, so that no cursor is left open while the tables change."""
        query = f"""SELECT text FROM pending CROSS JOIN name ON name.id = pending.name
                    WHERE state = ? AND text > ? ORDER BY text LIMIT {_PAGE}"""
        after = ""
        while page := [text for (text,) in self._db.execute(query, (state, after))]:
            yield from page
            if len(page) < _PAGE:
                return
            after = page[-1]

"""An open run file, and the questions that every job asks of it."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from lmkb.core.filters import ANNOTATION_FILTERS, FactFilter
from lmkb.core.lock import is_being_written
from lmkb.core.records import ANNOTATIONS, Ending, Entity, Fact, State, Triple
from lmkb.store.metadata import Metadata
from lmkb.store.sql import all_of

Category = Literal["entities", "literals", "predicates", "classes"]

NAME_ID = "(SELECT id FROM name WHERE text = ?)"
"""SQL for the number of a name that is given as a parameter."""

_FACTS = f"""
    SELECT f.id, s.text, p.text, o.text, o.is_entity IS 1, e.depth,
           coalesce((SELECT text FROM name WHERE id = f.asked), s.text),
           coalesce((SELECT text FROM name WHERE id = f.stated), s.text),
           f.reply, {", ".join(f"f.{name}" for name in ANNOTATIONS)}
    FROM {{tables}}
    CROSS JOIN name p ON p.id = f.predicate
    CROSS JOIN name o ON o.id = f.object
    LEFT JOIN entity e ON e.id = coalesce(f.asked, f.subject)
"""
_DEFAULT_CLASS_PREDICATE = "instanceOf"
# The plus keeps SQLite from trying each subclass in turn for every fact.
_IN_CLASS = f"""EXISTS (
    SELECT 1 FROM fact member WHERE member.subject = f.subject
    AND member.predicate = (SELECT id FROM name WHERE text = coalesce(
        (SELECT json_extract(value, '$') FROM meta WHERE key = 'class_predicate'),
        '{_DEFAULT_CLASS_PREDICATE}'))
    AND +member.object IN (
        WITH RECURSIVE below (id) AS (
            SELECT {NAME_ID} UNION SELECT class FROM subclass JOIN below ON parent = below.id)
        SELECT id FROM below))"""
_VERDICT = "iif(f.correction IS NULL, f.verdict, 'supported')"
_SMALL_CACHE_KIB = 4000
_BY_SUBJECT = "name s CROSS JOIN fact f ON f.subject = s.id"
_BY_FACT = "fact f CROSS JOIN name s ON s.id = f.subject"
_ENTITIES = """
    SELECT n.text, e.depth, p.text, e.state, e.reason, e.reply,
           (SELECT text FROM description WHERE name = e.id)
    FROM entity e JOIN name n ON n.id = e.id LEFT JOIN name p ON p.id = e.parent
"""
_CATEGORIES: dict[Category, str] = {
    "entities": "SELECT id FROM entity",
    "literals": "SELECT id FROM name WHERE is_entity = 0",
    "predicates": "SELECT id FROM predicate WHERE listed",
    "classes": f"SELECT DISTINCT object FROM fact WHERE predicate = {NAME_ID}",
}


def conditions(where: FactFilter | None) -> dict[str, Any]:
    """A filter as SQL about the fact `f` and the asked entity `e`, each test with its parameter.

    A fact that the user added reaches every minimum, and counts as supported.
    """
    if where is None:
        return {}
    bounds: dict[str, Any] = {"e.depth < ?": where.max_depth, _IN_CLASS: where.class_}
    for setting, name in ANNOTATION_FILTERS.items():
        bound = getattr(where, setting)
        if ANNOTATIONS[name].is_number:
            bounds[f"(f.{name} >= ? OR f.correction IS NOT NULL)"] = bound
        elif bound:
            value = _VERDICT if name == "verdict" else f"f.{name}"
            bounds[f"{value} IN (SELECT value FROM json_each(?))"] = json.dumps(bound)
    return {test: bound for test, bound in bounds.items() if bound is not None}


def _tests(where: FactFilter | None, match: Mapping[str, str | int]) -> dict[str, Any]:
    exact = {
        f"f.{column} = {'?' if column == 'id' else NAME_ID}": value
        for column, value in match.items()
    }
    return exact | conditions(where)


class Run:
    """Made by `store.files`. `db` is for the modules of `store` alone."""

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path = path
        self.db = db
        self.before_commit: list[Callable[[], None]] = []
        self.names_in_file: Mapping[str, str] = {}
        """For each name that `retitle` has changed, the one that the file has."""
        self._meta: Metadata | None = None

    def in_own_words(self, triple: Triple) -> Triple:
        """A triple of this run as its file has it."""
        if not (own := self.names_in_file):
            return triple
        return Triple(*(own.get(name, name) for name in triple))

    def commit(self) -> None:
        """Keep all that was written so far."""
        if self.db.in_transaction:
            for flush in self.before_commit:
                flush()
            self.db.commit()

    def rollback(self) -> None:
        """Drop all since the last commit. A `Writer` remembers some of that, so none may go on."""
        self.before_commit.clear()
        self._meta = None
        self.db.rollback()

    def keep_little_in_memory(self) -> None:
        """For one of many runs that are open at once."""
        self.db.execute(f"PRAGMA cache_size = -{_SMALL_CACHE_KIB}")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Let all queries in the block see one state of a run that a crawl is still writing."""
        self.db.execute("SAVEPOINT snapshot")
        self._meta = None
        try:
            yield
        finally:
            self.db.execute("RELEASE snapshot")

    @property
    def meta(self) -> Metadata:
        """Change it with `run.meta = replace(run.meta, ...)`, which writes what differs."""
        if self._meta is None:
            rows = self.db.execute("SELECT key, value FROM meta WHERE value != 'null'")
            known = vars(Metadata())
            self._meta = Metadata(**{key: json.loads(text) for key, text in rows if key in known})
        return self._meta

    @meta.setter
    def meta(self, new: Metadata) -> None:
        old = vars(self.meta)
        rows = [(key, json.dumps(value)) for key, value in vars(new).items() if value != old[key]]
        self.db.executemany("INSERT OR REPLACE INTO meta (key, value) VALUES (?, ?)", rows)
        self._meta = new

    @property
    def class_predicate(self) -> str:
        """The predicate that gives an entity's class."""
        return self.meta.class_predicate or _DEFAULT_CLASS_PREDICATE

    @property
    def can_resume(self) -> bool:
        """Whether a crawl made it, and so can go on with it."""
        return self.meta.kind == "crawl" and bool(self.meta.prompts)

    @property
    def ending(self) -> Ending:
        """A crawl that was killed had no time to say so."""
        self._meta = None  # A crawl in another process may have ended since it was read.
        ending = self.meta.ending
        return "interrupted" if ending == "running" and not is_being_written(self.path) else ending

    def count(self, category: Category | Literal["triples"]) -> int:
        """How many names of one category, or triples, the run has."""
        if category == "triples":
            return int(self.db.execute("SELECT total(facts) FROM predicate").fetchone()[0])
        query = f"SELECT count(*) FROM ({_CATEGORIES[category]})"
        return int(self.db.execute(query, self._parameters(category)).fetchone()[0])

    def names(self, category: Category) -> Iterator[str]:
        """In order of their UTF-8 bytes."""
        query = f"SELECT text FROM name WHERE id IN ({_CATEGORIES[category]}) ORDER BY text"
        return (text for (text,) in self.db.execute(query, self._parameters(category)))

    def _parameters(self, category: Category) -> tuple[str, ...]:
        return (self.class_predicate,) if category == "classes" else ()

    def entity(self, name: str) -> Entity | None:
        """The entity of exactly this name, if there is one."""
        row = self.db.execute(f"{_ENTITIES} WHERE n.text = ?", (name,)).fetchone()
        return Entity(*row) if row else None

    def entities(self, state: State | None = None) -> Iterator[Entity]:
        """All entities as they were found, or those in one state, shallowest first."""
        which = "WHERE e.state = ? ORDER BY e.depth, e.id" if state else "ORDER BY e.id"
        rows = self.db.execute(f"{_ENTITIES} {which}", [state] if state else [])
        return (Entity(*row) for row in rows)

    def path_to(self, name: str, most: int | None = None) -> list[str]:
        """The chain of first parents from a seed to this entity, or the `most` last of it."""
        path: dict[str, None] = {}
        step: str | None = name
        while step is not None and step not in path and len(path) != most:
            if not (entity := self.entity(step)):
                break
            path[step] = None
            step = entity.parent
        return list(reversed(path))

    def facts(
        self,
        where: FactFilter | None = None,
        *,
        limit: int = -1,
        best_first: bool = False,
        **match: str | int,
    ) -> Iterator[Fact]:
        """Stream facts, optionally those with a given `subject`, `predicate`, `object`,
        `asked` or `id`. All facts come by subject's name, and then in the order given,
        except that `best_first` puts the score before that."""
        tests = _tests(where, match)
        query = _FACTS.format(tables=_BY_FACT if match else _BY_SUBJECT)
        query += f" WHERE {' AND '.join(tests)}" if tests else ""
        order = "f.predicate, f.id" if list(match) == ["object"] else "f.id"
        order = order if match else "s.text, f.id"
        if best_first:
            order = f"f.score DESC, {order}"
        query += f" ORDER BY {order} LIMIT ?"
        for row in self.db.execute(query, [*tests.values(), limit]):
            yield Fact(row[0], row[1], row[2], row[3], bool(row[4]), *row[5:])

    def count_facts(self, where: FactFilter | None = None, /, **match: str) -> int:
        """How many facts pass the filter, and have this `subject`, `predicate` or `object`."""
        tests = _tests(where, match)
        asked = "LEFT JOIN entity e ON e.id = coalesce(f.asked, f.subject)" if where else ""
        query = f"SELECT count(*) FROM fact f {asked} WHERE {all_of(tests)}"
        return int(self.db.execute(query, list(tests.values())).fetchone()[0])

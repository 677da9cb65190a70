"""The labels of a run and their translations, kept on disk while a translation is made."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import count, groupby
from operator import itemgetter

from lmkb.core.mentions import Mention
from lmkb.core.names import bare_name
from lmkb.store import schema
from lmkb.store.deriving.derivation import Renaming
from lmkb.store.descriptions import all_descriptions, has_namesakes
from lmkb.store.run import Run
from lmkb.store.sql import connect
from lmkb.store.writer import insertion
from lmkb.text.titles import titles_for

_REMEMBERED = 50_000
# Predicates and names are apart, so that `capital` can be both. rank says who keeps a shared word.
_LABELS = """
    SELECT 1, text, facts FROM predicate JOIN name USING (id)
    UNION ALL
    SELECT 1, text, -1 FROM name
    WHERE id IN (SELECT predicate FROM correction) AND id NOT IN (SELECT id FROM predicate)
    UNION ALL
    SELECT 0, text, (is_entity IS 1) * 1e12 + (SELECT count(*) FROM fact WHERE object = name.id)
    FROM name
    WHERE is_entity IS NOT NULL
       OR EXISTS (SELECT 1 FROM fact WHERE subject = name.id)
       OR EXISTS (SELECT 1 FROM fact WHERE object = name.id)
       OR id IN (SELECT class FROM subclass UNION SELECT parent FROM subclass)
       OR id IN (SELECT subject FROM correction UNION SELECT object FROM correction)
"""


class Glossary(Renaming):
    """Each distinct text has one translation, and distinct labels keep distinct names."""

    is_one_to_one = True

    def __init__(self, source: Run, needs_translation: Callable[[str], bool]) -> None:
        self._db = connect()
        self._db.create_function("bare_name", 1, bare_name)
        self._db.executescript(
            """CREATE TABLE label (
                   is_predicate, original, rank, final, asked,
                   PRIMARY KEY (original, is_predicate), UNIQUE (final, is_predicate));
               CREATE TABLE wanted (original PRIMARY KEY, is_predicate) WITHOUT ROWID;
               CREATE TABLE translated (original PRIMARY KEY, text) WITHOUT ROWID;"""
        )
        labels = source.db.execute(_LABELS)
        self._db.executemany(insertion("label", "is_predicate", "original", "rank"), labels)
        self._db.execute("UPDATE label SET asked = original")
        self._db.executemany(
            "UPDATE label SET asked = ? WHERE original = ? AND NOT is_predicate", _titled(source)
        )
        texts = self._db.execute("SELECT asked, min(is_predicate) FROM label GROUP BY 1")
        wanted = (row for row in texts if needs_translation(row[0]))
        self._db.executemany(insertion("wanted", "original", "is_predicate"), wanted)
        described = ((x, False) for _, x in all_descriptions(source) if needs_translation(x))
        self._db.executemany(insertion("wanted", "original", "is_predicate"), described)
        self._final = lru_cache(_REMEMBERED)(self._look_up)

    def name(self, text: str) -> str:
        return self._final(text, False)

    def predicate(self, text: str) -> str:
        return self._final(text, True)

    def description(self, text: str) -> str:
        row = self._db.execute("SELECT text FROM translated WHERE original = ?", (text,)).fetchone()
        return str(row[0]) if row else text

    def close(self) -> None:
        """Remove the scratch file."""
        self._db.close()

    def fix_predicate(self, original: str, final: str) -> None:
        """Settle a predicate's new name without asking."""
        query = "UPDATE label SET final = ? WHERE original = ? AND is_predicate"
        self._db.execute(query, (final, original))
        self._db.execute("DELETE FROM wanted WHERE original = ? AND is_predicate", (original,))

    def wanted(self, *, predicates: bool) -> Iterator[str]:
        """The predicates, or else the other names, that need a translation."""
        query = "SELECT original FROM wanted WHERE is_predicate = ? ORDER BY 1"
        return (text for (text,) in self._db.execute(query, (predicates,)))

    def add(self, translations: Mapping[str, str]) -> None:
        """Keep translations, by their originals."""
        self._db.executemany(insertion("translated", "original", "text"), translations.items())

    def progress(self) -> tuple[int, int]:
        """How many texts are translated, out of how many."""
        query = "SELECT (SELECT count(*) FROM translated), count(*) FROM wanted"
        done, total = self._db.execute(query).fetchone()
        return done, total

    def missing(self, most: int) -> list[str]:
        """Some of the texts that still lack a translation."""
        query = "SELECT original FROM wanted EXCEPT SELECT original FROM translated LIMIT ?"
        return [text for (text,) in self._db.execute(query, (most,))]

    def settle(self) -> int:
        """Give each label its final name, and return how many needed a number to stay apart.

        Of those that share a translation, the one that was spelt so already keeps it, or else an
        entity, or else the most used.
        """
        self._db.execute(
            """CREATE TABLE claim AS
               SELECT iif(text IS NULL, l.original, iif(asked = l.original, text, bare_name(text)))
                          AS word, is_predicate, l.original
               FROM label l LEFT JOIN translated t ON t.original = asked WHERE final IS NULL
               ORDER BY 1, 2, word != l.original, rank DESC, l.original"""
        )
        claims = "SELECT word, is_predicate, original FROM claim ORDER BY rowid"
        for word, is_predicate, original in self._db.execute(claims):
            self._try(word, is_predicate, original)
        losers = self._db.execute(
            """SELECT word, is_predicate, original
               FROM claim JOIN label USING (original, is_predicate)
               WHERE final IS NULL ORDER BY claim.rowid"""
        ).fetchall()
        for (word, is_predicate), group in groupby(losers, itemgetter(0, 1)):
            numbered = (f"{word} ({number})" for number in count(2))
            for *_, original in group:
                next(name for name in numbered if self._try(name, is_predicate, original))
        return len(losers)

    def _try(self, final: str, is_predicate: bool, original: str) -> bool:
        query = "UPDATE OR IGNORE label SET final = ? WHERE original = ? AND is_predicate = ?"
        return bool(self._db.execute(query, (final, original, is_predicate)).rowcount)

    def _look_up(self, original: str, is_predicate: bool) -> str:
        query = "SELECT final FROM label WHERE original = ? AND is_predicate = ?"
        row = self._db.execute(query, (original, is_predicate)).fetchone()
        return str(row[0]) if row else original


def _titled(run: Run) -> Iterator[tuple[str, str]]:
    """A title for each bare name that has namesakes, so that the model knows which is meant."""
    for name, description in all_descriptions(run):
        if name == bare_name(name) and has_namesakes(run, name):
            yield next(titles_for(Mention(name, description))), name


def copy_journal(source: Run, target: Run) -> None:
    """Copy all requests, replies and costs into a run that has none."""
    for table in ("prompt", "reply", "spending"):
        columns = schema.tables()[table]
        rows = source.db.execute(f"SELECT {', '.join(columns)} FROM {table}")
        target.db.executemany(insertion(table, *columns), rows)

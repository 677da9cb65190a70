"""A graph of numbered names in a temporary file, so that its edges do not show in memory."""

import weakref
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from lmkb.store.sql import connect, read_number

Numbers = tuple[int, int, int]
"""A subject, a predicate and an object. No number is both a predicate and something else."""

_CACHE_KIB = 32_000
_PLACES = ("subject", "predicate", "object")
_TABLES = f"""
    PRAGMA cache_size = -{_CACHE_KIB};
    PRAGMA journal_mode = OFF;
    CREATE TABLE new_edge (subject, predicate, object);
    CREATE TABLE new_listing (name, list);
    CREATE TABLE edge (subject, predicate, object, PRIMARY KEY (subject, predicate, object))
        WITHOUT ROWID;
    CREATE TABLE listing (name, list, PRIMARY KEY (name, list)) WITHOUT ROWID;
"""
_INDEXING = (
    """INSERT OR IGNORE INTO edge (subject, predicate, object)
       SELECT * FROM new_edge WHERE subject != object ORDER BY 1, 2, 3""",
    "INSERT OR IGNORE INTO listing (name, list) SELECT * FROM new_listing ORDER BY 1, 2",
    "DROP TABLE new_edge",
    "DROP TABLE new_listing",
    "CREATE INDEX edge_by_object ON edge (object, predicate)",
    "CREATE INDEX edge_by_predicate ON edge (predicate)",
)
_ADD = "INSERT OR IGNORE INTO edge (subject, predicate, object) VALUES (?, ?, ?)"
_ALIKE = """
    SELECT one.{place} AS name, other.{place} AS rival
    FROM (SELECT {given}, predicate FROM edge WHERE {test} GROUP BY 1, 2
          HAVING count(*) BETWEEN 2 AND :most) few
    CROSS JOIN edge one USING ({given}, predicate) CROSS JOIN edge other USING ({given}, predicate)
    WHERE name != rival
"""


class EdgeTable:
    """Edges are loaded, then indexed once, and from then on searched and changed.

    It also keeps lists: numbered groups of names.
    """

    def __init__(self) -> None:
        self._db = connect()
        weakref.finalize(self, self._db.close)
        self._db.executescript(_TABLES)

    def load(self, edges: Iterable[Numbers], listings: Iterable[tuple[int, int]]) -> None:
        """Take in edges, and pairs of a name and a list that it is in."""
        insert = self._db.executemany
        insert("INSERT INTO new_edge (subject, predicate, object) VALUES (?, ?, ?)", edges)
        insert("INSERT INTO new_listing (name, list) VALUES (?, ?)", listings)

    def index(self) -> None:
        """End the loading. Loops and repeated edges are left out."""
        for statement in _INDEXING:
            self._db.execute(statement)

    def degrees(self) -> Iterator[tuple[int, int]]:
        """For each place in turn, each name with the number of edges in which it stands there."""
        for place in _PLACES:
            yield from self._db.execute(f"SELECT {place}, count(*) FROM edge GROUP BY 1")

    def find(self, *pattern: int | None) -> Iterator[Numbers]:
        """The edges with this subject, predicate and object. None stands for any."""
        query = _query(*(number is not None for number in pattern))
        return self._db.execute(query, [number for number in pattern if number is not None])

    def shared(self, name: int, other: int, place: str) -> Iterator[Numbers]:
        """The edges with a name in this place, which are there with the other in it too."""
        twin = ", ".join("?2" if each == place else f"own.{each}" for each in _PLACES)
        query = f"""SELECT subject, predicate, object FROM edge own WHERE {place} = ?1
                    AND EXISTS (SELECT 1 FROM edge WHERE (subject, predicate, object) = ({twin}))"""
        return self._db.execute(query, (name, other))

    def with_twins(self, most: int, ignored: Collection[int]) -> Iterator[int]:
        """The names that take another's place in two or more edges, where at most `most` names do.

        To share an object under one of the `ignored` predicates does not count.
        """
        test = f"predicate NOT IN ({', '.join(map(str, ignored))})"
        subjects = _ALIKE.format(place="subject", given="object", test=test)
        objects = _ALIKE.format(place="object", given="subject", test="TRUE")
        query = f"""SELECT name FROM ({subjects} UNION ALL {objects})
                    GROUP BY name, rival HAVING count(*) > 1"""
        return (name for (name,) in self._db.execute(query, {"most": most}))

    def add(self, edge: Numbers) -> bool:
        """Add an edge, and say whether it is new."""
        return bool(self._db.execute(_ADD, edge).rowcount)

    def remove(self, edge: Numbers) -> None:
        """Take an edge out."""
        self._db.execute("DELETE FROM edge WHERE (subject, predicate, object) = (?, ?, ?)", edge)

    def share_a_list(self, name: int, other: int) -> bool:
        """It takes as long as the first name has lists."""
        query = """SELECT EXISTS (SELECT 1 FROM listing one CROSS JOIN listing other USING (list)
                                  WHERE one.name = ? AND other.name = ?)"""
        return bool(read_number(self._db, query, name, other))

    def hand_over_lists(self, old: int, new: int) -> None:
        """Put one name in the place of another, in all lists."""
        self._db.execute("UPDATE OR REPLACE listing SET name = ? WHERE name = ?", (new, old))


@cache
def _query(*is_given: bool) -> str:
    tests = (f"{place} = ?" for place, given in zip(_PLACES, is_given, strict=True) if given)
    return f"SELECT subject, predicate, object FROM edge WHERE {' AND '.join(tests)}"

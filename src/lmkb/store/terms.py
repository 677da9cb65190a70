"""An index from terms to entities, whose look-ups take the same time at any size."""

from collections.abc import Iterable

from lmkb.core.mentions import Mention
from lmkb.store.run import Run
from lmkb.store.writer import Writer, insertion

_ADD_TERM = insertion("term", "text", "name")


def add_terms(writer: Writer, name: str, terms: Iterable[str]) -> None:
    """Let an entity be found by these terms too."""
    number = writer.id_of(name)
    writer.db.executemany(_ADD_TERM, [(term, number) for term in terms])


def oldest_under(run: Run, term: str, count: int) -> list[int]:
    """The numbers of the first entities that had a term, up to this many."""
    query = "SELECT name FROM term WHERE text = ? ORDER BY name LIMIT ?"
    return [number for (number,) in run.db.execute(query, (term, count))]


def described(run: Run, number: int) -> Mention:
    """The name and the description of an entity with this number."""
    query = """SELECT n.text, coalesce(d.text, '')
               FROM name n LEFT JOIN description d ON d.name = n.id WHERE n.id = ?"""
    return Mention(*run.db.execute(query, (number,)).fetchone())

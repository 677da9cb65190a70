"""A scratch copy of a run that holds only the facts that pass a filter."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from lmkb.core.filters import FactFilter
from lmkb.store.files import copy_into
from lmkb.store.run import Run
from lmkb.store.schema import migrate
from lmkb.store.sql import connect

_DROP_THE_REST = """
    DELETE FROM fact WHERE id NOT IN kept;
    DELETE FROM origin WHERE fact NOT IN kept;
    DELETE FROM rejected;
    CREATE TEMP TABLE used (id INTEGER PRIMARY KEY);
    INSERT INTO used (id) SELECT subject FROM fact UNION SELECT object FROM fact;
    DELETE FROM entity WHERE id NOT IN used;
    UPDATE entity SET parent = NULL WHERE parent NOT IN (SELECT id FROM entity);
    UPDATE name SET is_entity = NULL WHERE id NOT IN used;
    DELETE FROM predicate;
    INSERT INTO predicate (id, facts) SELECT predicate, count(*) FROM fact GROUP BY predicate;
    DELETE FROM subclass WHERE class NOT IN (
        WITH RECURSIVE above (id) AS (
            SELECT id FROM used UNION SELECT parent FROM subclass JOIN above ON class = id)
        SELECT id FROM above);
"""


@contextmanager
def narrowed(run: Run, where: FactFilter | None) -> Iterator[Run]:
    """The run as if it had found nothing else. Without a filter, that is the run itself."""
    if where is None or where == FactFilter():
        yield run
        return
    with closing(connect()) as copy:
        copy_into(copy, run)
        migrate(copy)
        narrow = Run(run.path, copy)
        copy.execute("CREATE TEMP TABLE kept (id INTEGER PRIMARY KEY)")
        kept = ((fact.id,) for fact in narrow.facts(where))
        copy.executemany("INSERT INTO kept (id) VALUES (?)", kept)
        copy.executescript(_DROP_THE_REST)
        yield narrow

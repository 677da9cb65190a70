"""Making the knowledge base and the frontier agree with the corrections."""

from collections.abc import Iterable
from typing import NamedTuple

from lmkb.store.corrections.moving import move, prune_facts, restore_facts
from lmkb.store.corrections.reach import FACT_TABLES, reach
from lmkb.store.corrections.reading import is_allowed
from lmkb.store.run import Run

_ASKED = "coalesce(f.asked, f.subject)"
_STAYS = f"""{is_allowed("f")} AND (
    f.correction IS NOT NULL OR {_ASKED} IN (SELECT id FROM reached)
    OR {_ASKED} NOT IN (SELECT id FROM known))"""
_IS_MENTIONED = """(EXISTS (SELECT 1 FROM fact WHERE subject = {0})
                    OR EXISTS (SELECT 1 FROM fact WHERE object = {0})
                    OR EXISTS (SELECT 1 FROM fact WHERE asked = {0}) OR {0} IN seed)"""
_CREDIT_THE_SHALLOWEST = """
    UPDATE {table} SET asked = nullif(best.asked, subject), reply = best.reply, stated = best.stated
    FROM (SELECT fact, asked, reply, stated,
                 row_number() OVER (PARTITION BY fact ORDER BY depth, r.rowid) AS place
          FROM restatement r CROSS JOIN reached ON reached.id = r.asked) best
    WHERE place = 1 AND best.fact = {table}.id"""
# A crawl may have found a pruned entity again, and not yet have taken its reply from the journal.
_RECALL_ANSWERS = """
    UPDATE entity SET state = old.state, reason = old.reason, reply = old.reply
    FROM pruned_entity old WHERE old.id = entity.id AND entity.state IN ('waiting', 'held_back')
    AND old.state NOT IN ('waiting', 'held_back')"""


class Change(NamedTuple):
    """What left the knowledge base, and what came into it."""

    facts_out: int
    entities_out: int
    waiting_out: int
    """Those of `entities_out` that were on the frontier."""
    facts_in: int
    entities_in: int


def prune(run: Run, loosened: Iterable[int] = ()) -> Change:
    """Take out what the corrections keep out, and put back what they no longer do.

    `loosened` are the numbers of names that have just lost a fact in another way.
    """
    db = run.db
    db.execute(_RECALL_ANSWERS)
    db.execute("DELETE FROM pruned_entity WHERE id IN (SELECT id FROM entity)")
    db.execute("CREATE TEMP TABLE loosened (id INTEGER PRIMARY KEY)")
    db.executemany("INSERT OR IGNORE INTO loosened (id) VALUES (?)", zip(loosened))
    with reach(run):
        facts_out, facts_in = _move_facts(run)
        entities_out, waiting_out, entities_in = _move_entities(run)
        _prune_labels(run)
        _restore_labels(run)
        _place_entities(run)
    db.execute("DROP TABLE loosened")
    return Change(facts_out, entities_out, waiting_out, facts_in, entities_in)


def _move_facts(run: Run) -> tuple[int, int]:
    db = run.db
    for table in FACT_TABLES:
        db.execute(_CREDIT_THE_SHALLOWEST.format(table=table))
    db.execute("CREATE TEMP TABLE moving (id INTEGER PRIMARY KEY)")
    db.execute(f"INSERT INTO moving (id) SELECT id FROM pruned_fact f WHERE {_STAYS}")
    restored = restore_facts(run, "id IN moving")
    db.execute("DELETE FROM moving")
    db.execute(f"INSERT INTO moving (id) SELECT id FROM fact f WHERE NOT ({_STAYS})")
    for end in ("subject", "object"):
        db.execute(f"INSERT OR IGNORE INTO loosened (id) SELECT {end} FROM fact WHERE id IN moving")
    pruned = prune_facts(run, "id IN moving")
    db.execute("DROP TABLE moving")
    return pruned, restored


def _move_entities(run: Run) -> tuple[int, int, int]:
    """An entity that stood on its own leaves with the last fact that names it."""
    is_reached = "id IN (SELECT id FROM reached)"
    returns = f"{is_reached} AND {_IS_MENTIONED.format('pruned_entity.id')}"
    leaves = f"(NOT {is_reached} OR id IN loosened AND NOT {_IS_MENTIONED.format('entity.id')})"
    restored = move(run, "pruned_entity", "entity", returns)
    query = f"SELECT count(*) FROM entity WHERE state = 'waiting' AND {leaves}"
    [(waiting,)] = run.db.execute(query)
    return move(run, "entity", "pruned_entity", leaves), waiting, restored


def _is_object(run: Run, name: str) -> str:
    """SQL for whether a fact leads to a name. In a crawl, that takes a subject which it reached."""
    counts = f"{_ASKED} IN (SELECT id FROM entity)" if run.can_resume else "TRUE"
    return f"EXISTS (SELECT 1 FROM fact f WHERE f.object = {name} AND {counts})"


def _prune_labels(run: Run) -> None:
    """A name without a label is no entity, no literal and, once out of `pending`, no work."""
    run.db.execute("INSERT OR IGNORE INTO loosened (id) SELECT id FROM pruned_entity")
    run.db.execute(
        f"""DELETE FROM loosened WHERE id IN (SELECT id FROM entity)
            OR id NOT IN (SELECT id FROM pruned_entity) AND {_is_object(run, "loosened.id")}"""
    )
    run.db.execute(
        """INSERT INTO pruned_name (id, is_entity)
           SELECT id, is_entity FROM name WHERE id IN loosened
           ON CONFLICT DO UPDATE SET is_entity = coalesce(excluded.is_entity, is_entity)"""
    )
    run.db.execute("UPDATE name SET is_entity = NULL WHERE id IN loosened")
    run.db.execute("DELETE FROM pending WHERE name IN loosened")


def _restore_labels(run: Run) -> None:
    db, is_entity = run.db, "id IN (SELECT id FROM entity)"
    db.execute(
        f"""CREATE TEMP TABLE back AS SELECT id, iif({is_entity}, 1, is_entity) AS is_entity
            FROM pruned_name WHERE {is_entity}
            OR id NOT IN (SELECT id FROM pruned_entity) AND {_is_object(run, "pruned_name.id")}"""
    )
    db.execute(
        """UPDATE name SET is_entity = coalesce(name.is_entity, back.is_entity)
           FROM back WHERE back.id = name.id"""
    )
    db.execute(f"UPDATE name SET is_entity = 1 WHERE {is_entity} AND is_entity IS NOT 1")
    db.execute("DELETE FROM pruned_name WHERE id IN (SELECT id FROM back)")
    if run.can_resume:
        db.execute(
            """INSERT OR IGNORE INTO pending (name, state)
               SELECT id, iif(is_entity, 'labelled', 'unlabelled') FROM name
               WHERE id IN (SELECT id FROM back) AND is_entity IS NOT 0"""
        )
        db.execute("DELETE FROM pending WHERE name IN (SELECT id FROM entity)")
    db.execute("DROP TABLE back")


def _place_entities(run: Run) -> None:
    """Give each entity the depth and the parent of its shortest way that is still open."""
    db = run.db
    for table in ("entity", "pruned_entity"):
        db.execute(
            f"""UPDATE {table} SET depth = former.depth, parent = former.parent
                FROM former_place former WHERE former.id = {table}.id"""
        )
    db.execute("DELETE FROM former_place")
    is_corrected = db.execute("SELECT 1 FROM correction").fetchall()
    if not is_corrected and not run.can_resume:
        return  # The depths that a file came with need not follow from its facts.
    db.execute(
        """UPDATE reached SET depth = e.depth,
               parent = iif(e.parent IN (SELECT id FROM pruned_entity), NULL, e.parent)
           FROM entity e WHERE e.id = reached.id AND reached.depth IS NULL AND e.id NOT IN led_to"""
    )
    db.execute(
        """INSERT INTO former_place (id, depth, parent)
           SELECT id, e.depth, e.parent FROM entity e CROSS JOIN reached r USING (id)
           WHERE e.depth IS NOT r.depth OR e.parent IS NOT r.parent"""
    )
    db.execute(
        """UPDATE entity SET depth = r.depth, parent = r.parent
           FROM former_place CROSS JOIN reached r USING (id) WHERE r.id = entity.id"""
    )
    if not is_corrected:
        db.execute("DELETE FROM former_place")

"""What a run's corrections are, and what they keep out."""

from lmkb.core.corrections import Correction
from lmkb.core.records import Triple
from lmkb.store.run import NAME_ID, Run

IS_CORRECTION = (
    f"action = ? AND subject = {NAME_ID} AND predicate IS {NAME_ID} AND object IS {NAME_ID}"
)
"""SQL for the row of the correction whose `key_of` is given as parameters."""
IS_TRIPLE = f"subject = {NAME_ID} AND predicate = {NAME_ID} AND object = {NAME_ID}"
IS_BAN = "c.action = 'ban' AND c.predicate IS NULL"
"""SQL for whether the correction `c` is a ban, by which an index skips a name's other ones."""

_CORRECTIONS = """
    SELECT action, s.text, p.text, o.text, note FROM correction c JOIN name s ON s.id = c.subject
    LEFT JOIN name p ON p.id = c.predicate LEFT JOIN name o ON o.id = c.object"""


def key_of(correction: Correction) -> tuple[str | None, ...]:
    """The parameters of `IS_CORRECTION`."""
    return correction.action, correction.subject, correction.predicate, correction.object


def all_corrections(run: Run) -> list[Correction]:
    """In the order in which they were made."""
    return [Correction(*row) for row in run.db.execute(f"{_CORRECTIONS} ORDER BY c.id")]


def note_on(run: Run, triple: Triple) -> str | None:
    """What the user wrote when adding or removing a fact."""
    row = run.db.execute(f"SELECT note FROM correction WHERE {IS_TRIPLE}", triple).fetchone()
    return row[0] if row else None


def is_banned(run: Run, name: str) -> bool:
    """Whether the user has banned the name."""
    query = f"SELECT 1 FROM correction c WHERE subject = {NAME_ID} AND {IS_BAN}"
    return run.db.execute(query, (name,)).fetchone() is not None


def is_inherited(run: Run, correction: Correction) -> bool:
    """Whether it was made in a run that this one was derived from."""
    query = f"SELECT 1 FROM correction WHERE {IS_CORRECTION} AND inherited"
    return run.db.execute(query, key_of(correction)).fetchone() is not None


def is_pruned(run: Run, name: str) -> bool:
    """Whether corrections keep a subject or an object out of the knowledge base."""
    query = f"""SELECT 1 FROM pruned_name WHERE id = {NAME_ID}
                UNION ALL SELECT 1 FROM pruned_fact WHERE subject = {NAME_ID}"""
    return run.db.execute(query, (name, name)).fetchone() is not None


def is_pruned_fact(run: Run, triple: Triple) -> bool:
    """Whether corrections keep a fact out of the knowledge base."""
    query = f"SELECT 1 FROM pruned_fact WHERE {IS_TRIPLE}"
    return run.db.execute(query, triple).fetchone() is not None


def is_ruled_out(run: Run, triple: Triple) -> bool:
    """Whether corrections bar a fact, even one that a derived run never took from its source."""
    query = f"SELECT 1 FROM correction WHERE {IS_CORRECTION}"
    return (
        is_pruned_fact(run, triple)
        or run.db.execute(query, ("remove", *triple)).fetchone() is not None
        or is_banned(run, triple.subject)
        or is_banned(run, triple.object)
    )


def count_pruned(run: Run) -> tuple[int, int]:
    """How many facts and how many entities corrections keep out."""
    facts, entities = run.db.execute(
        """SELECT (SELECT count(*) FROM pruned_fact), count(*) FROM pruned_entity
           WHERE id NOT IN (SELECT id FROM entity)"""
    ).fetchone()
    return facts, entities


def not_pruned(column: str) -> str:
    """SQL for whether notes on a name still belong to the knowledge base."""
    return (
        f"({column} NOT IN (SELECT id FROM pruned_name) OR {column} IN (SELECT id FROM predicate))"
    )


def not_banned(column: str) -> str:
    """SQL for whether the user has left a name unbanned."""
    return f"NOT EXISTS (SELECT 1 FROM correction c WHERE c.subject = {column} AND {IS_BAN})"


def is_allowed(fact: str) -> str:
    """SQL for whether a row of `fact` or `pruned_fact` is not removed, and names nothing banned."""
    return f"""({not_banned(f"{fact}.subject")} AND {not_banned(f"{fact}.object")} AND NOT EXISTS (
        SELECT 1 FROM correction c WHERE c.subject = {fact}.subject AND action = 'remove'
        AND c.predicate = {fact}.predicate AND c.object = {fact}.object))"""


def count_models_facts(run: Run) -> int:
    """How many facts the user has neither added nor confirmed."""
    return int(run.db.execute("SELECT count(*) - count(correction) FROM fact").fetchone()[0])


def users_facts(run: Run) -> set[int]:
    """The numbers of the facts that the user has added or confirmed."""
    return {fact for (fact,) in run.db.execute("SELECT id FROM fact WHERE correction IS NOT NULL")}

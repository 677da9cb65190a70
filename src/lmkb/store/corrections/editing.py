"""Making corrections, and taking them back."""

from collections.abc import Sequence

from lmkb.core.corrections import CERTAIN, Correction
from lmkb.core.records import Triple
from lmkb.store import schema
from lmkb.store.corrections.moving import NEXT_FACT, prune_facts
from lmkb.store.corrections.pruning import Change, prune
from lmkb.store.corrections.reach import FACT_TABLES
from lmkb.store.corrections.reading import IS_CORRECTION, IS_TRIPLE, key_of
from lmkb.store.run import NAME_ID, Run
from lmkb.text import is_value

_ABOUT_A_FACT = [table for table, columns in schema.tables().items() if "fact" in columns]


def edit(
    run: Run,
    *,
    make: Sequence[Correction] = (),
    undo: Sequence[Correction] = (),
    inherited: bool = False,
) -> Change:
    """Take some corrections back and make others, then prune. The caller has ruled out clashes."""
    has_scores = bool(
        run.db.execute("SELECT 1 FROM fact WHERE score IS NOT NULL LIMIT 1").fetchall()
    )
    withdrawn = [each.triple() for each in undo if each.action == "add" and _withdraw(run, each)]
    run.db.executemany(f"DELETE FROM correction WHERE {IS_CORRECTION}", map(key_of, undo))
    for correction in make:
        if _record(run, correction, inherited=inherited) and correction.action == "add":
            _add(run, correction, CERTAIN if has_scores else None)
    ends = [_id_of(run, name) for each in withdrawn for name in (each.subject, each.object)]
    change = prune(run, ends)
    for triple in withdrawn:
        _forget_object(run, triple.object)
    return change._replace(facts_out=change.facts_out + len(withdrawn))


def _id_of(run: Run, name: str) -> int:
    run.db.execute("INSERT OR IGNORE INTO name (text) VALUES (?)", (name,))
    [(number,)] = run.db.execute("SELECT id FROM name WHERE text = ?", (name,))
    return int(number)


def _record(run: Run, correction: Correction, *, inherited: bool) -> bool:
    """Say whether it is new. One that was made before only takes the new note."""
    action, *names = key = key_of(correction)
    numbers = [None if name is None else _id_of(run, name) for name in names]
    query = f"UPDATE correction SET note = coalesce(?, note) WHERE {IS_CORRECTION}"
    if run.db.execute(query, (correction.note, *key)).rowcount:
        return False
    run.db.execute(
        """INSERT INTO correction (action, subject, predicate, object, note, inherited)
           VALUES (?, ?, ?, ?, ?, ?)""",
        (action, *numbers, correction.note, inherited),
    )
    return True


def _add(run: Run, correction: Correction, score: float | None) -> None:
    """Mark the fact as the user's. A new one begins among the pruned, and `prune` lets it in."""
    db, triple = run.db, correction.triple()
    for table in FACT_TABLES:
        query = f"SELECT id, verdict, score FROM {table} WHERE {IS_TRIPLE}"
        for fact, *overruled in db.execute(query, triple).fetchall():
            query = f"UPDATE correction SET verdict = ?, score = ? WHERE {IS_CORRECTION}"
            db.execute(query, (*overruled, *key_of(correction)))
            db.execute(
                f"""UPDATE {table} SET correction = coalesce(correction, 'user-confirmed'),
                    verdict = NULL, score = ? WHERE id = ?""",
                (score, fact),
            )
            return
    db.execute(
        f"""INSERT INTO pruned_fact (id, subject, predicate, object, correction, score)
            VALUES ({NEXT_FACT}, {NAME_ID}, {NAME_ID}, {NAME_ID}, 'user-added', ?)""",
        (*triple, score),
    )
    _label_new_object(run, triple)


def _label_new_object(run: Run, triple: Triple) -> None:
    number = _id_of(run, triple.object)
    [(label, is_pending)] = run.db.execute(
        """SELECT coalesce(is_entity, (SELECT is_entity FROM pruned_name WHERE id = name.id)),
                  id IN (SELECT name FROM pending) FROM name WHERE id = ?""",
        (number,),
    )
    if label is None and not is_pending:
        label = _looks_like_entity(run, triple)
        query = "INSERT OR REPLACE INTO pruned_name (id, is_entity) VALUES (?, ?)"
        run.db.execute(query, (number, label))
        if label:
            query = "INSERT OR IGNORE INTO pruned_entity (id, state) VALUES (?, 'waiting')"
            run.db.execute(query, (number,))


def _looks_like_entity(run: Run, triple: Triple) -> bool | None:
    """A name is an entity, and a class or a value is not. A crawl asks about lower-case words."""
    if triple.predicate == run.class_predicate or is_value(triple.object):
        return False
    if triple.object.islower():
        return None if run.can_resume else False
    return any(map(str.isalpha, triple.object))


def _withdraw(run: Run, correction: Correction) -> bool:
    """Take back an addition, and say whether its fact goes. One that the model gave too stays."""
    db = run.db
    query = f"SELECT id, correction FROM fact WHERE {IS_TRIPLE}"
    [(fact, kind)] = db.execute(query, correction.triple())
    if kind == "user-added":
        prune_facts(run, "id = ?", (fact,))
        db.execute("DELETE FROM pruned_fact WHERE id = ?", (fact,))
        for table in _ABOUT_A_FACT:
            db.execute(f"DELETE FROM {table} WHERE fact = ?", (fact,))
        return True
    db.execute(
        f"""UPDATE fact SET correction = NULL,
            (verdict, score) = (SELECT verdict, score FROM correction WHERE {IS_CORRECTION})
            WHERE id = ?""",
        (*key_of(correction), fact),
    )
    db.execute("DELETE FROM assessment WHERE fact = ? AND raw_score = ?", (fact, CERTAIN))
    return False


def _forget_object(run: Run, name: str) -> None:
    """Keep nothing of a name that only the user gave, unless a reply about it was paid for."""
    number = _id_of(run, name)
    if not run.db.execute(
        """SELECT 1 FROM pruned_entity WHERE id = :id AND state != 'waiting'
           UNION ALL SELECT 1 FROM pruned_fact WHERE object = :id LIMIT 1""",
        {"id": number},
    ).fetchall():
        for table in ("pruned_entity", "pruned_name"):
            run.db.execute(f"DELETE FROM {table} WHERE id = ?", (number,))

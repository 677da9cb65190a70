"""What becomes of each table of the run file when a run is derived."""

from collections.abc import Callable
from typing import NamedTuple

from lmkb.core.records import Claim, Triple
from lmkb.store import notes, resolutions, schema
from lmkb.store.deriving import names
from lmkb.store.deriving.copier import Copier
from lmkb.store.deriving.corrections import copy_corrections
from lmkb.store.deriving.derivation import Derivation, Rejection
from lmkb.store.deriving.facts import copy_facts
from lmkb.store.run import Run
from lmkb.store.writer import insertion

Copy = Callable[[Copier], None]
CopyFrom = Callable[[Copier, Run], None]


class CopiedWith(NamedTuple):
    """The rule of another table writes this one too."""

    table: str


class Dropped(NamedTuple):
    """A derived run takes nothing from this table."""

    reason: str


def derive(derivation: Derivation, target: Run) -> None:
    """Fill a new run from its sources. Memory does not grow with their size."""
    copier = Copier(derivation, target)
    for rule in RULES.values():
        if callable(rule):
            rule(copier)
    target.commit()


def _from_each(copy: CopyFrom) -> Copy:
    def rule(copier: Copier) -> None:
        for run in copier.sources:
            copy(copier, run)

    return rule


def _unless_selective(copy: CopyFrom) -> Copy:
    """For what belongs to a whole source, and would mislead beside a selection of its facts."""
    return lambda copier: None if copier.derivation.is_selective else _from_each(copy)(copier)


def _copy_rejected(copier: Copier, run: Run) -> None:
    """A rejection lapses where another wording gave the fact."""
    for subject, rejected in notes.all_rejected(run):
        old = Triple(subject, rejected.predicate, rejected.object)
        if isinstance(new := copier.renaming.triple(old), Rejection):
            new = copier.renaming.each_name(old)
        if not copier.target.count_facts(**new._asdict()):
            claim = Claim(*new, reply=copier.reply(run, rejected.reply))
            copier.writer.add_rejected(claim, rejected.reason, **rejected.annotations())


def _copy_abstentions(copier: Copier, run: Run) -> None:
    """An abstention lapses where another wording gave an object."""
    for old_subject, old_predicate in notes.all_abstentions(run):
        subject = copier.renaming.name(old_subject)
        predicate = copier.renaming.predicate(old_predicate)
        if not copier.target.count_facts(subject=subject, predicate=predicate):
            copier.writer.add_abstention(subject, predicate)


def _copy_resolutions(copier: Copier, run: Run) -> None:
    """Where two sources decided on one mention, the earlier one's decision stays."""
    for decided in resolutions.all_resolutions(run):
        if copier.keeps(entity := copier.renaming.name(decided.entity)):
            reply = copier.reply(run, decided.reply)
            resolutions.add_resolution(copier.writer, decided._replace(entity=entity, reply=reply))


def _copy_replies(copier: Copier, run: Run) -> None:
    """Copy those that the target refers to. Without their keys, they answer no request there."""
    db, (offset, last) = copier.target.db, copier.reply_ranges[run]
    references = db.execute(
        """SELECT t.name, k."from" FROM sqlite_master t, pragma_foreign_key_list(t.name) k
           WHERE k."table" = 'reply'"""
    )
    wanted = " UNION ".join(
        f"SELECT {column} FROM {table} WHERE {column} > :offset AND {column} <= :last"
        for table, column in references
    )
    kept = [column for column in schema.tables()["reply"] if column not in ("id", "key", "prompt")]
    read = f"""SELECT digest, json, {", ".join(kept)}
               FROM reply JOIN prompt ON prompt.id = reply.prompt WHERE reply.id = ?"""
    write = insertion("reply", "id", "prompt", *kept)
    for (number,) in db.execute(wanted, {"offset": offset, "last": last}):
        for digest, prompt, *values in run.db.execute(read, (number - offset,)):
            db.execute(insertion("prompt", "digest", "json"), (digest, prompt))
            [(prompt_id,)] = db.execute("SELECT id FROM prompt WHERE digest = ?", (digest,))
            db.execute(write, (number, prompt_id, *values))


_PRUNED_ANEW = Dropped("It is no part of the source's knowledge. The corrections prune anew.")
_ONLY_FOR_MATCHING = Dropped("Only a crawl goes on to match mentions.")

RULES: dict[str, Copy | CopiedWith | Dropped] = {
    "meta": Dropped("The job that derives a run describes it. The seeds come with the entities."),
    "name": _unless_selective(names.copy_names),
    "fact": copy_facts,
    "origin": CopiedWith("fact"),
    "evidence": CopiedWith("fact"),
    "checked_against": CopiedWith("fact"),
    "entity": names.copy_labels,
    "predicate": _unless_selective(names.copy_unused_predicates),
    "subclass": _unless_selective(names.copy_subclasses),
    "rejected": _unless_selective(_copy_rejected),
    "abstention": _unless_selective(_copy_abstentions),
    "alias": _from_each(names.copy_aliases),
    "description": names.copy_descriptions,
    "resolution": _from_each(_copy_resolutions),
    "link": names.copy_links,
    "merged": _from_each(names.copy_merges),
    "apart": _from_each(names.copy_apart),
    "reply": _from_each(_copy_replies),
    "prompt": CopiedWith("reply"),
    "correction": copy_corrections,
    "pruned_fact": _PRUNED_ANEW,
    "pruned_entity": _PRUNED_ANEW,
    "pruned_name": _PRUNED_ANEW,
    "former_place": _PRUNED_ANEW,
    "restatement": Dropped("A derived fact is credited to one subject."),
    "assessment": Dropped("Its reasons are for the facts as they were. Only the score goes on."),
    "mark": Dropped("They are a random sample of the source, and not of what is made from it."),
    "spending": Dropped("The sources were billed, and a sum over runs would count them twice."),
    "pending": Dropped("Only a crawl goes on to label objects."),
    "unmatched": _ONLY_FOR_MATCHING,
    "unmatched_claim": _ONLY_FOR_MATCHING,
    "term": _ONLY_FOR_MATCHING,
    "batch": Dropped("The source collects its own batches."),
}
"""A rule for every table. They run in this order, so replies come after all that refers to them."""

"""Finding the names of corrections in a run, and the nearest ones where it lacks them."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from lmkb.core.corrections import Correction
from lmkb.core.errors import NotFound
from lmkb.core.names import bare_name, canonical
from lmkb.core.records import Triple
from lmkb.corrections.table import Given
from lmkb.store import notes
from lmkb.store.browse import predicate_size, predicate_sizes
from lmkb.store.corrections.reading import all_corrections, is_pruned, is_pruned_fact
from lmkb.store.descriptions import namesakes_of
from lmkb.store.finding import choice_among, find_name, nearest, note_namesakes
from lmkb.store.merges import has_name
from lmkb.store.run import Run

log = logging.getLogger(__name__)

_MOST_HINTS = 5
"""Looking for similar names reads all entities, so only the first few new names get a hint."""
_FACTS_SHOWN = 3


def in_runs_words(run: Run, correction: Correction) -> Correction:
    """The correction with each alias replaced by the name that it stands for."""
    subject = _spelling(run, correction.subject)
    if correction.action == "ban":
        return replace(correction, subject=subject)
    _, predicate, name = correction.triple()
    if _has_fact(run, correction.triple()):
        return correction
    predicate = _spelling(run, predicate, as_predicate=True)
    return replace(correction, subject=subject, predicate=predicate, object=_spelling(run, name))


def applies_to(run: Run, correction: Correction) -> bool:
    """Whether the run has, or has pruned, the fact to remove or the name to ban or add to."""
    if correction.action == "remove":
        return _has_fact(run, correction.triple())
    return _has_name(run, correction.subject)


def check_found(run: Run, given: Sequence[Given]) -> None:
    """Refuse a correction of what the run lacks, and point out new names that may be typos."""
    made = set(all_corrections(run))
    fresh = [each for each in given if each.correction not in made]
    additions = [each.triple() for each, _ in fresh if each.action == "add"]
    brought = {triple.object for triple in additions}
    for correction, place in fresh:
        is_brought = correction.action == "add" and correction.subject in brought
        if not is_brought and not applies_to(run, correction):
            raise _not_found(run, correction, place)
    named = (x for each, _ in fresh if each.action != "remove" for x in (each.subject, each.object))
    for name in dict.fromkeys(filter(None, named)):
        note_namesakes(name, [run])
    _hint_at_typos(run, additions)


def check_made(run: Run, given: Sequence[Given]) -> None:
    """Refuse to undo a correction that the run does not have."""
    made = {each: str(each) for each in all_corrections(run)}
    for correction, place in given:
        if correction not in made:
            near = nearest(iter(made.values()), str(correction))
            remedy = f"did you mean {near[0]}?" if near else f"lmkb correct {run.path} lists them."
            raise NotFound(f"The corrections of {run.path} lack {correction}{place}; {remedy}")


def _has_name(run: Run, name: str) -> bool:
    return has_name(run, name, as_predicate=False) or is_pruned(run, name)


def _has_fact(run: Run, triple: Triple) -> bool:
    return bool(run.count_facts(**triple._asdict())) or is_pruned_fact(run, triple)


def _spelling(run: Run, name: str, *, as_predicate: bool = False) -> str:
    if has_name(run, name, as_predicate=as_predicate) or is_pruned(run, name):
        return name  # An imported name may have spaces around it.
    if has_name(run, name := canonical(name), as_predicate=as_predicate) or is_pruned(run, name):
        return name
    owners = notes.names_with_alias(run, name)
    owners = [each for each in owners if has_name(run, each, as_predicate=as_predicate)]
    return owners[0] if len(owners) == 1 else name


def _not_found(run: Run, correction: Correction, place: str) -> NotFound:
    try:
        subject = find_name(run, correction.subject)
        if subject != correction.subject and bare_name(subject) == correction.subject:
            raise choice_among(correction.subject, namesakes_of(run, subject), run.path)
    except NotFound as missing:
        remedy = ""
        if correction.action == "add" and run.can_resume:
            remedy = " For a new subject, use lmkb resume with its name first."
        return NotFound(f"Nothing was changed{place}: {missing}{remedy}")
    wanted = f"{correction.predicate} {correction.object}"
    facts = {f"{each.predicate} {each.object}": each for each in run.facts(subject=subject)}
    near = nearest(iter(facts), wanted) or [
        text
        for text, fact in facts.items()
        if fact.predicate == correction.predicate or fact.object == correction.object
    ]
    shown = ", ".join(repr(tuple(facts[text].triple)) for text in near[:_FACTS_SHOWN])
    remedy = f"did you mean {shown}?" if near else "lmkb show lists the facts of a name."
    return NotFound(
        f"Nothing was changed{place}: {run.path} has no fact "
        f"{(subject, correction.predicate, correction.object)!r}; {remedy}"
    )


def _hint_at_typos(run: Run, additions: Sequence[Triple]) -> None:
    predicates = dict.fromkeys(each.predicate for each in additions)
    for name in [each for each in predicates if predicate_size(run, each) is None][:_MOST_HINTS]:
        _hint(name, nearest((each.name for each in predicate_sizes(run)), name))
    objects = dict.fromkeys(each.object for each in additions)
    for name in [each for each in objects if not _has_name(run, each)][:_MOST_HINTS]:
        if any(map(str.isalpha, name)):
            _hint(name, nearest(run.names("entities"), name))


def _hint(name: str, near: Sequence[str]) -> None:
    if near:
        log.warning(f"{name!r} is new to the run: if you meant {near[0]!r}, use --undo.")

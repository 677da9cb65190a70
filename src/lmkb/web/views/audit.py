"""A random sample to mark, one fact at a time, and the precision that its marks show."""

from pathlib import Path

from lmkb.core.errors import InputError, NotFound
from lmkb.core.languages import base_language
from lmkb.core.statistics import wilson
from lmkb.store.descriptions import description_of
from lmkb.verification.audit.marking import Marking, OtherSample, draw
from lmkb.verification.audit.sheet import Sheet, read_sheet
from lmkb.web.views.reader import RunReader, View

_MOST_POINTS = 200
"""The points of the plot in which the interval narrows."""
_MOST_LISTED = 100
_MOST_STEPS_OF_PATH = 4


def marking_of(reader: RunReader, sheet: Sheet) -> Marking:
    """The run's facts for a sheet. They are drawn once, so that a mark need not wait for that."""
    return Marking(sheet, [reader.cached(draw, sheet.size, sheet.random_seed)])


def audit(reader: RunReader, sheet: Path | None, at: int | None = None) -> View:
    """The sheet's fact at a place from 1, or else its first unmarked one, and the result so far."""
    view: View = dict.fromkeys(["problem", "outdated", "result", "row", "narrowing", "not_true"])
    view |= {"sheet": sheet and str(sheet), "triples": reader.run.count("triples")}
    if not (sheet and sheet.exists()):
        return view
    try:
        marking = marking_of(reader, read_sheet(sheet))
    except InputError as error:
        return view | {"problem": str(error), "outdated": isinstance(error, OtherSample)}
    keys, marks = list(marking.triples), marking.sheet.marks
    if at and at > len(keys):
        raise NotFound(f"This sample ends at fact {len(keys):,}: go back to that one.")
    at = at or next((place for place, key in enumerate(keys, 1) if not marks.get(key)), None)
    not_true = [
        {"at": place, **marking.triples[key]._asdict(), "mark": marks[key]}
        for place, key in enumerate(keys, 1)
        if marks.get(key) not in (None, "true")
    ]
    return view | {
        "result": marking.result().by_run[0],
        "row": at and _row(reader, marking, keys[at - 1], at),
        "narrowing": _narrowing([marks[key] == "true" for key in keys if marks.get(key)]),
        "not_true": not_true[:_MOST_LISTED],
    }


def _row(reader: RunReader, marking: Marking, key: str, at: int) -> View:
    """What a person needs to judge a fact. That is not its score or verdict, which would sway."""
    run, triple = reader.run, marking.triples[key]
    return {
        "at": at,
        "key": key,
        **triple._asdict(),
        "mark": marking.sheet.marks.get(key),
        "note": marking.sheet.notes.get(key),
        "subject_description": description_of(run, triple.subject),
        "object_description": description_of(run, triple.object),
        "path": run.path_to(triple.subject, _MOST_STEPS_OF_PATH),
        "language": base_language(run.meta.language),
    }


def _narrowing(outcomes: list[bool]) -> list[View]:
    """The interval as it was after each mark, or after every few of many."""
    every = len(outcomes) // _MOST_POINTS + 1
    steps, hits = [{"marked": 0, **wilson(0, 0)._asdict()}], 0
    for marked, is_true in enumerate(outcomes, 1):
        hits += is_true
        if not marked % every or marked == len(outcomes):
            steps.append({"marked": marked, **wilson(hits, marked)._asdict()})
    return steps

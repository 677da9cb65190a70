"""Relate the number of facts that a run has for an entity to the entity's popularity."""

from dataclasses import replace
from typing import Unpack

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike, check_output
from lmkb.core.names import folded
from lmkb.core.options import TEXTS, read
from lmkb.formats.open import files_of, open_run
from lmkb.jobs.keywords import SourceKeywords
from lmkb.store.notes import all_links
from lmkb.store.run import Run
from lmkb.verification.popularity import Point, Popularity, correlate, statement_counts
from lmkb.verification.settings import SourceSettings


def popularity(
    run: PathLike,
    against: PathLike,
    *,
    only_class: str | list[str] | None = None,
    report: PathLike | None = None,
    force: bool = False,
    **settings: Unpack[SourceKeywords],
) -> Popularity:
    """Correlate facts per entity with counts of statements, from "wikidata" or a table.

    `report` is an HTML file to write, with the plot.
    """
    source = SourceSettings.of(settings)
    classes = read("only_class", TEXTS, only_class or ())
    inputs = [*files_of(run), against]
    page = None if report is None else check_output(report, force=force, sources=inputs)
    with open_run(run) as opened:
        facts = _facts_per_entity(opened, classes)
        language, links = opened.meta.language, dict(all_links(opened))
    if not facts:
        which = f"of the class {' or '.join(classes)}" if classes else "that was asked about"
        raise InputError(f"{run} has no entity {which}: give another run or class.")
    counts = statement_counts(facts, against, source, language=language, links=links)
    result = correlate([Point(name, counts[name], count) for name, count in facts.items()])
    if page:
        from lmkb.reports.popularity import write_popularity

        write_popularity(page, opened.path.name, result)
    return replace(result, output=page)


def _facts_per_entity(run: Run, classes: tuple[str, ...]) -> dict[str, int]:
    """An entity that was never asked about says nothing of the model, but an empty one does."""
    names = [entity.name for state in ("answered", "empty") for entity in run.entities(state)]
    if wanted := set(map(folded, classes)):
        typed = run.facts(predicate=run.class_predicate)
        members = {fact.subject for fact in typed if folded(fact.object) in wanted}
        names = [name for name in names if name in members]
    return {name: run.count_facts(subject=name) for name in names}

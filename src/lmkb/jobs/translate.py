"""Turn a run's names into another language."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from lmkb.core.errors import LimitReached, LmkbError, Paused
from lmkb.core.files import PathLike
from lmkb.core.languages import CLASS_PREDICATES, LANGUAGE
from lmkb.core.options import read
from lmkb.core.progress import step
from lmkb.core.records import Ending
from lmkb.core.settings import ModelSettings
from lmkb.core.tasks import for_each, run_sync
from lmkb.formats.open import check_run_output, open_run
from lmkb.jobs.keywords import ModelKeywords
from lmkb.methods.translation import Translator, has_words, in_groups
from lmkb.models.asker import Asker
from lmkb.models.pool import Pool
from lmkb.store.batches import count_open_batches
from lmkb.store.deriving.derivation import Derivation, inherited_metadata
from lmkb.store.deriving.rules import derive
from lmkb.store.files import build_run, create_run, write_run
from lmkb.store.journal import Journal
from lmkb.store.metadata import Metadata
from lmkb.store.run import Run
from lmkb.store.summary import summarise
from lmkb.store.translating import Glossary, copy_journal

log = logging.getLogger(__name__)

_EXAMPLES = 3
_HOPELESS = 100
"""So many labels without one translation show that the model cannot do it."""


@dataclass(frozen=True)
class Translation:
    output: Path | None
    """None at a limit, since a run in two languages would spoil every comparison."""
    ending: Ending
    """Of the translation itself: `finished` or `limit`."""
    detail: str | None
    language: str
    triples: int
    translated: int
    """Distinct strings."""
    untranslated: int
    """Strings for which the model gave nothing usable, or that a limit kept from it."""
    collisions: int
    """Names that carry a number such as ` (2)`, because another has the same translation."""
    requests: int
    """Of all starts together, as is the cost."""
    cost_usd: float | None


class _CutShort(LimitReached):
    """A limit, with how far the translation got."""

    def __init__(self, result: Translation) -> None:
        super().__init__(result.detail)
        self.result = result


def translate(
    run: PathLike,
    output: PathLike,
    *,
    to: str,
    force: bool = False,
    **settings: Unpack[ModelKeywords],
) -> Translation:
    """Write a copy of a run in the language `to`. `settings` choose the model and the budget.

    Replies are kept beside the output until it is complete, so the same call goes on after a stop.
    """
    language, chosen = read("to", LANGUAGE, to), ModelSettings.of(settings)
    target = check_run_output(output, force=force, sources=[run])

    async def work(source: Run, journal: Journal) -> Translation:
        async with Pool(chosen) as pool, Asker(chosen, journal, pool) as ask:
            pool.budget.charge(journal.spending())
            return await translate_with(ask, source, target, language, force=force)

    try:
        with open_run(run) as source, unfinished_work(target) as journal:
            return run_sync(work(source, journal))
    except _CutShort as limit:
        log.warning(
            f"Stopped at {limit}, so {target} is not written: "
            "give the same command with a higher limit to go on."
        )
        return limit.result


@contextmanager
def unfinished_work(target: Path) -> Iterator[Journal]:
    """The journal of a translation into `target`. It is removed unless it would save money."""
    path, worth_keeping = target.with_name(f"{target.name}.unfinished"), True
    meta = Metadata(kind="translation", ending="interrupted")
    try:
        with write_run(path) if path.exists() else create_run(path, meta, force=False) as run:
            try:
                yield Journal(run)
                worth_keeping = False
            except LmkbError:
                run.commit()  # A reply that met its output cap is paid for, but not yet saved.
                worth_keeping = bool(Journal(run).spending() or count_open_batches(run))
                raise
    finally:
        if not worth_keeping:
            path.unlink()


async def translate_with(
    ask: Asker, source: Run, target: Path, language: str, *, force: bool = False
) -> Translation:
    """Translate with an `Asker` whose journal is `unfinished_work(target)`."""
    if source.meta.language == language:
        log.warning("%s seems to be in that language already.", source.path)
    with source.snapshot(), closing(Glossary(source, has_words)) as glossary:
        if own := CLASS_PREDICATES.get(language.partition("-")[0]):
            glossary.fix_predicate(source.class_predicate, own)
        try:
            await _fill(glossary, ask, language, source.meta.topic)
        except LimitReached as limit:
            raise _CutShort(_report(ask, glossary, language, limit=str(limit))) from None
        translated, wanted = glossary.progress()
        collisions = glossary.settle()
        notes = []
        if translated < wanted:
            examples = ", ".join(f"{text[:60]!r}" for text in glossary.missing(_EXAMPLES))
            notes.append(
                f"{wanted - translated:,} of {wanted:,} strings keep their original, for the "
                f"model gave no usable translation: {examples}."
            )
            log.warning("%s", notes[0])
        inherited = inherited_metadata(source, "translation", glossary)
        meta = replace(
            inherited,
            language=language,
            class_predicate=own or inherited.class_predicate,
            settings={"model": ask.settings.model, "temperature": ask.settings.temperature},
            notes=[*source.meta.notes, *ask.journal.run.meta.notes, *notes],
        )
        with build_run(target, meta, force=force) as run:
            copy_journal(ask.journal.run, run)
            derive(Derivation([source], glossary), run)
            written = run.count("triples")
        report = _report(ask, glossary, language)
    return replace(report, output=target, triples=written, collisions=collisions)


def _report(ask: Asker, glossary: Glossary, language: str, limit: str | None = None) -> Translation:
    """What is known before anything is written."""
    (translated, wanted), paid = glossary.progress(), summarise(ask.journal.run)
    return Translation(
        output=None,
        ending="limit" if limit else "finished",
        detail=limit,
        language=language,
        triples=0,
        translated=translated,
        untranslated=wanted - translated,
        collisions=0,
        requests=paid.requests,
        cost_usd=paid.cost_usd if paid.requests else ask.spent.cost,
    )


async def _fill(glossary: Glossary, ask: Asker, language: str, topic: str | None) -> None:
    embedded = ask.endpoint.spec.takes_grammars
    translators = {
        predicates: Translator(ask, language, topic, predicates=predicates, embedded=embedded)
        for predicates in (True, False)
    }
    groups = (
        (translator, group)
        for predicates, translator in translators.items()
        for group in in_groups(glossary.wanted(predicates=predicates))
    )
    wanted, asked, answered = glossary.progress()[1], 0, 0

    async def work(item: tuple[Translator, list[str]]) -> None:
        nonlocal asked, answered
        translator, group = item
        glossary.add(found := await translator(group))
        asked, answered = asked + len(group), answered + len(found)
        advance(len(group))
        if not answered and asked >= min(_HOPELESS, wanted):
            cause = translator.failure or "its replies could not be read"
            # The journal would only repeat a reply that could not be read.
            again = "try again, or " * bool(translator.failure)
            raise Paused(f"The model translated nothing ({cause}): {again}give another --model.")

    with step("Translating", wanted, "strings") as advance:
        await for_each(groups, work, ask.concurrency)

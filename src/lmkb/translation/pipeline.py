"""A translation from its source to its output, with the replies kept in between."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from lmkb.core.errors import Limit, LimitReached, LmkbError, Paused
from lmkb.core.exchange import Purpose
from lmkb.core.languages import CLASS_PREDICATES
from lmkb.core.progress import step
from lmkb.core.records import Ending
from lmkb.core.tasks import for_each
from lmkb.models.asker import Asker
from lmkb.models.pool import Pool
from lmkb.models.session import open_model
from lmkb.models.settings import ModelSettings
from lmkb.store.batches import count_open_batches
from lmkb.store.deriving.derivation import Derivation, inherited_metadata
from lmkb.store.deriving.rules import derive
from lmkb.store.files import build_run, create_run, write_run
from lmkb.store.journal import Journal
from lmkb.store.metadata import Metadata
from lmkb.store.run import Run
from lmkb.store.summary import summarise
from lmkb.store.translating import Glossary, copy_journal
from lmkb.translation.translator import Translator, has_words, in_groups

log = logging.getLogger(__name__)

_EXAMPLES = 3
_HOPELESS = 100
"""So many labels without one translation show that the model cannot do it."""


@dataclass(frozen=True)
class Translation:
    """What `lmkb translate` reports. The fields are its JSON keys."""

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


class TranslationStopped(LimitReached):
    """A limit, with how far the translation got."""

    def __init__(self, limit: Limit, result: Translation) -> None:
        super().__init__(limit)
        self.result = replace(result, ending="limit", detail=str(limit))


async def translate_run(
    source: Run,
    target: Path,
    language: str,
    settings: ModelSettings,
    pool: Pool | None = None,
    *,
    force: bool = False,
) -> Translation:
    """Write a run in another language. The owner of a shared `pool` counts past spending."""
    continues: list[Purpose] = [] if pool else ["translate"]
    with _unfinished_work(target) as kept:
        async with open_model(settings, kept, continues=continues, pool=pool) as ask:
            return await _translate(ask, source, target, language, force=force)


@contextmanager
def _unfinished_work(target: Path) -> Iterator[Run]:
    """The file that keeps a translation's replies. It is removed unless it would save money."""
    path, worth_keeping = target.with_name(f"{target.name}.unfinished"), True
    meta = Metadata(kind="translation", ending="interrupted")
    try:
        with write_run(path) if path.exists() else create_run(path, meta, force=False) as run:
            try:
                yield run
                worth_keeping = False
            except LmkbError:
                run.commit()  # A reply that met its output cap is paid for, but not yet saved.
                worth_keeping = bool(Journal(run).spending() or count_open_batches(run))
                raise
    finally:
        if not worth_keeping:
            path.unlink()


async def _translate(
    ask: Asker, source: Run, target: Path, language: str, *, force: bool
) -> Translation:
    if source.meta.language == language:
        log.warning("%s seems to be in that language already.", source.path)
    with source.snapshot(), closing(Glossary(source, has_words)) as glossary:
        if own := CLASS_PREDICATES.get(language.partition("-")[0]):
            glossary.fix_predicate(source.class_predicate, own)
        try:
            await _fill(glossary, ask, language, source.meta.topic)
        except LimitReached as reached:
            raise TranslationStopped(reached.limit, _report(ask, glossary, language)) from None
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


def _report(ask: Asker, glossary: Glossary, language: str) -> Translation:
    """What is known before anything is written."""
    (translated, wanted), paid = glossary.progress(), summarise(ask.journal.run)
    return Translation(
        output=None,
        ending="finished",
        detail=None,
        language=language,
        triples=0,
        translated=translated,
        untranslated=wanted - translated,
        collisions=0,
        requests=paid.requests,
        cost_usd=paid.cost_usd if paid.requests else ask.spent.cost,
    )


async def _fill(glossary: Glossary, ask: Asker, language: str, topic: str | None) -> None:
    translators = {
        predicates: Translator(ask, language, topic, predicates=predicates)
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
            again = "try again, or " if translator.failure else ""
            raise Paused(f"The model translated nothing ({cause}): {again}give another --model.")

    with step("Translating", wanted, "strings") as advance:
        await for_each(groups, work, ask.concurrency)

"""Which schema a crawl has: the one in the user's file, or the one that its run keeps."""

import logging

from lmkb.core.errors import InputError
from lmkb.core.wording import counted
from lmkb.methods.outline import Outline
from lmkb.methods.settings import CrawlSettings
from lmkb.schemas.reading import read_schema
from lmkb.schemas.schema import Schema, schema_of
from lmkb.store.batches import count_open_batches
from lmkb.store.run import Run

log = logging.getLogger(__name__)


def given_schema(settings: CrawlSettings) -> Schema | None:
    """The schema in the file that the settings name, if they name one."""
    if not settings.schema:
        return None
    schema = read_schema(settings.schema)
    if not Outline(schema, settings).predicates:
        raise InputError(f"{settings.schema} has only the class predicate: add one to ask for.")
    if not any(each.object_class for each in schema.predicates.values()):
        log.warning(
            f"No predicate of {settings.schema} has a class as its type, so no object is followed."
        )
    return schema


def schema_on_resume(run: Run, settings: CrawlSettings, *, is_given: bool) -> Schema | None:
    """The run's own schema. A run without one takes the given one, for what it has yet to ask."""
    kept = schema_of(run)
    if not is_given or (schema := given_schema(settings)) is None:
        return kept
    if kept:
        if schema != kept:
            raise InputError(
                f"--schema shapes the result, and {settings.schema} differs from the schema that "
                "the run has: leave it out, or start a new crawl."
            )
        return kept
    if count_open_batches(run):
        raise InputError(
            f"{run.path} has batches that were sent without a schema: resume without --schema "
            "first, or add --abandon-batches."
        )
    if (renamed := Outline(schema, settings).class_predicate) != run.class_predicate:
        raise InputError(
            f"{settings.schema} calls the class predicate {renamed!r}, and the run calls it "
            f"{run.class_predicate!r}: use that name, or start a new crawl."
        )
    if earlier := run.count("triples"):
        log.warning(
            f"The schema holds from here on. To bring the earlier {counted(earlier, 'fact')} into "
            "it, run lmkb conform afterwards."
        )
    return schema

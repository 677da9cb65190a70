"""The typed values of a run's facts."""

from lmkb.core.records import Fact
from lmkb.schemas.outcomes import Misfit
from lmkb.schemas.schema import schema_of
from lmkb.schemas.value_reading import read_typed
from lmkb.schemas.values import TypedValue, typed_value
from lmkb.store.run import Run


class StoredValues:
    """Reads objects by the types of a run's schema. A run without one has no typed values."""

    def __init__(self, run: Run) -> None:
        schema = schema_of(run)
        predicates = schema.predicates.values() if schema else ()
        self._types = {
            x.name: x.type for x in predicates if x.type != "text" and not x.object_class
        }
        self._language = run.meta.language or "en"

    def of(self, fact: Fact) -> TypedValue | None:
        """What the fact's object holds. None for text, names and what is not of its type."""
        if (type := self._types.get(fact.predicate)) is None:
            return None
        if value := typed_value(fact.object, type):
            return value
        # A fact that the user added is in the user's own words.
        reading = read_typed(fact.object, type, self._language)
        return None if isinstance(reading, Misfit) else reading.value

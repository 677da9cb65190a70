"""The run that an import fills, whatever the source's format."""

from dataclasses import replace
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.core.languages import CLASS_PREDICATES
from lmkb.core.records import Entity
from lmkb.formats.options import ImportSettings
from lmkb.store import importing
from lmkb.store.run import Run
from lmkb.store.writer import Writer

_OTHER_CLASS_PREDICATES = (
    *("instance of", "instance_of", "InstanceOf", "Instance of", "instanceof", "P31"),
    *("rdf:type", "type", "Type", "isA", "is_a", "is a", "IsA"),
)


class ImportTarget(Writer):
    """A run that is being filled, with the settings of the import and the notes on it."""

    def __init__(self, run: Run, source: Path, settings: ImportSettings) -> None:
        super().__init__(run)
        self.source = source
        """The path as the user gave it, for messages."""
        self.settings = settings
        self.notes: list[str] = []

    def add_label(self, name: str, *, is_entity: bool) -> None:
        """Record a name as an entity or as a literal."""
        if is_entity:
            self.add_entity(Entity(name, None, state="empty"))
        else:
            self.add_literal(name)

    def label_by_position(self) -> None:
        """For a source without labels: its subjects are the entities, and a note says so."""
        importing.label_by_position(self.run)
        self.notes.append(
            f"{self.source.name} has no entity labels, so each name that occurs as a subject "
            "counts as an entity, and every other object as a literal."
        )

    def finish(self) -> None:
        """Check the settings against what was read, and record the run's metadata."""
        run, settings = self.run, self.settings
        run.commit()
        if not run.count("triples") and not run.count("entities"):
            raise InputError(f"{self.source} holds no triples: check that it is the right file.")
        importing.mark_answered(run)
        for seed in settings.seed:
            if not run.entity(seed):
                raise InputError(f"{self.source} has no entity {seed!r}: give another --seed.")
        if settings.seed:
            self.trace_depths(settings.seed)
        if (given := settings.class_predicate) and not run.count_facts(predicate=given):
            raise InputError(
                f"{self.source} has no predicate {given!r}: give another --class-predicate."
            )
        predicate = given or run.meta.class_predicate or self._usual_class_predicate()
        spoken = next((code for code, own in CLASS_PREDICATES.items() if own == predicate), None)
        run.meta = replace(
            run.meta,
            kind="import",
            class_predicate=predicate,
            language=settings.language or run.meta.language or spoken,
            sources=[str(self.source)],
            notes=self.notes,
        )

    def _usual_class_predicate(self) -> str | None:
        """A language's own class predicate comes before a look-alike such as `type`."""
        for candidates in (CLASS_PREDICATES.values(), _OTHER_CLASS_PREDICATES):
            uses = {name: self.run.count_facts(predicate=name) for name in candidates}
            if any(uses.values()):
                return max(uses, key=uses.__getitem__)
        return None

"""What a derived run is made from, under which names, and with which facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lmkb.core.filters import FactFilter
from lmkb.core.records import Triple
from lmkb.store.metadata import Metadata, RunKind
from lmkb.store.run import Run


class Rejection(NamedTuple):
    """Why a fact of a source is kept among the rejected claims of the derived run."""

    reason: str


class Renaming:
    """The new names of things. Whatever a subclass does not override stays as it is."""

    is_one_to_one = False
    """Whether the graph keeps its shape, so that depths need not be traced again."""

    def name(self, text: str) -> str:
        """The new name of an entity, class or literal."""
        return text

    def predicate(self, text: str) -> str:
        """The new name of a predicate."""
        return text

    def description(self, text: str) -> str:
        """The new wording of an entity's description."""
        return text

    def triple(self, old: Triple) -> Triple | Rejection:
        """Override this to turn a fact round, to rewrite its object or to reject it."""
        return self.each_name(old)

    def each_name(self, old: Triple) -> Triple:
        """A triple with its names replaced one by one."""
        return Triple(self.name(old.subject), self.predicate(old.predicate), self.name(old.object))


@dataclass(frozen=True)
class Derivation:
    """How to derive a run. Facts that come to have the same triple become one."""

    sources: Sequence[Run]
    renaming: Renaming | None = None
    where: FactFilter | None = None
    min_votes: int | None = None
    """Let the sources vote, and keep the facts that so many of them hold."""
    through: bool = False
    """Each source is a temporary derivative of the file that origins are to name."""

    @property
    def is_selective(self) -> bool:
        """Whether facts are left out, and with them all that only they used."""
        return self.min_votes is not None or self.where is not None


def inherited_metadata(source: Run, kind: RunKind, renaming: Renaming) -> Metadata:
    """What a run that is derived from one source says about itself."""
    meta, ending = source.meta, source.ending
    return Metadata(
        kind=kind,
        sources=[str(source.path), *meta.sources],
        ending="interrupted" if ending == "running" else ending,
        detail=meta.detail,
        topic=meta.topic,
        language=meta.language,
        class_predicate=renaming.predicate(source.class_predicate),
        settings=meta.settings,
        consolidated=meta.consolidated,
        schema=None if kind == "translation" else meta.schema,  # Its names are not translated.
    )

"""Choosing facts by what a run knows about them."""

from dataclasses import dataclass
from typing import TypeVar

from lmkb.core.options import Options, any_of, option, text, whole
from lmkb.core.records import ANNOTATIONS

T = TypeVar("T")

ANNOTATION_FILTERS = {
    f"min_{name}" if annotation.is_number else name: name
    for name, annotation in ANNOTATIONS.items()
}
"""The name of each annotation's filter, with that of the annotation."""


def _with_annotation_filters(cls: type[T]) -> type[T]:
    for setting, name in ANNOTATION_FILTERS.items():
        annotation = ANNOTATIONS[name]
        kind = annotation.kind if annotation.is_number else any_of(annotation.kind)
        held = annotation.type if annotation.is_number else tuple[str, ...]
        cls.__annotations__[setting] = held | None
        setattr(cls, setting, option(None, kind, annotation.filter_help, "Filters"))
    return cls


@dataclass(frozen=True, kw_only=True)
@_with_annotation_filters
class FactFilter(Options):
    """Which facts to show or export. Only the user's own pass a filter on a figure they lack."""

    max_depth: int | None = option(
        None, whole(1), "Only facts within this many hops of a seed.", "Filters"
    )
    class_: str | None = option(
        None, text("NAME"), "Only facts about members of this class or its subclasses.", "Filters"
    )


@dataclass(frozen=True, kw_only=True)
class FactQuery(FactFilter):
    """Which facts to list, and how many."""

    subject: str | None = option(None, text("NAME"), "Only facts about this.", "Filters")
    predicate: str | None = option(None, text("NAME"), "Only facts with this predicate.", "Filters")
    object: str | None = option(None, text("NAME"), "Only facts with this value.", "Filters")
    limit: int | None = option(None, whole(0), "The most facts to list.", "Filters")

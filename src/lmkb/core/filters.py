"""Choosing facts by what a run knows about them."""

from dataclasses import dataclass
from typing import TypeVar

from lmkb.core.options import Options, option, whole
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
        cls.__annotations__[setting] = annotation.type | None
        setattr(cls, setting, option(None, annotation.kind, annotation.filter_help, "Filters"))
    return cls


@dataclass(frozen=True, kw_only=True)
@_with_annotation_filters
class FactFilter(Options):
    """Which facts to show or export. A fact without a figure does not pass a filter on it."""

    max_depth: int | None = option(
        None, whole(1), "Only facts within this many hops of a seed.", "Filters"
    )

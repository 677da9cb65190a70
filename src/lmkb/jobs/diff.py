"""Explain the differences between runs."""

from collections.abc import Iterable
from dataclasses import dataclass

from lmkb.core.errors import InputError
from lmkb.core.files import PathLike
from lmkb.core.options import read, text
from lmkb.measure.compare import any_consolidated
from lmkb.measure.diff import OneSided, SharedTriples, one_sided, shared_triples
from lmkb.measure.inputs import open_runs, two_or_more


@dataclass(frozen=True)
class Difference:
    """What `lmkb diff` reports. The fields are its JSON keys."""

    runs: list[str]
    consolidated: bool
    only: list[OneSided]
    """For each of two runs, the entities that only it has, with the reasons."""
    about: SharedTriples | None


def diff(runs: Iterable[PathLike], *, entity: str | None = None) -> Difference:
    """Say why each entity of two runs is missing from the other one.

    With `entity`, count the triples about it that each pair of any number of runs shares.
    """
    paths = two_or_more(runs, "diff")
    name = None if entity is None else read("entity", text(), entity)
    if name is None and len(paths) > 2:
        raise InputError("diff explains two runs at a time: give two, or add --entity NAME.")
    with open_runs(paths) as opened:
        names = list(opened)
        sides = [names, names[::-1]] if len(names) == 2 else []
        return Difference(
            names,
            any_consolidated(opened.values()),
            [one_sided(opened, own, other, only=name) for own, other in sides],
            None if name is None else shared_triples(opened, name),
        )

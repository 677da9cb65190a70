"""Telling which entity of one served run is which of another, where they gave their own titles."""

from typing import NamedTuple

from lmkb.alignment.bearers import Bearer
from lmkb.alignment.matching import things_among
from lmkb.core.names import bare_name
from lmkb.store.descriptions import bearers_of, has_descriptions
from lmkb.web.views.reader import RunReader


class Label(NamedTuple):
    """A name, which for one of several namesakes needs a run to say which is meant."""

    name: str
    run: str | None = None
    description: str | None = None


class Namesakes:
    """Matches by description, and only the names that are asked for, so that a page stays quick."""

    def __init__(self, readers: list[RunReader]) -> None:
        self._names = {reader.run: reader.name for reader in readers}
        self._are_described = any(map(has_descriptions, self._names))
        self._things: dict[str, list[dict[str, Bearer]]] = {}

    def counterparts(self, run: str, name: str) -> dict[str, str] | None:
        """An entity's name in each run that has it. None where the name alone must decide."""
        thing = self._thing_of(run, name)
        return {holder: bearer.name for holder, bearer in thing.items()} if thing else None

    def label(self, run: str, name: str) -> Label:
        """What an entity is called here, whichever run names it."""
        if not (thing := self._thing_of(run, name)):
            return Label(name)
        holder, bearer = next(iter(thing.items()))
        if len(self._things[bare_name(name)]) == 1:
            return Label(bearer.name)
        return Label(bearer.name, holder, bearer.description)

    def _thing_of(self, run: str, name: str) -> dict[str, Bearer] | None:
        if not self._are_described:
            return None
        if (bare := bare_name(name)) not in self._things:
            by_run = [[Bearer(x, *found) for found in bearers_of(x, bare)] for x in self._names]
            self._things[bare] = [
                {self._names[bearer.run]: bearer for bearer in thing}
                for thing in things_among(filter(None, by_run))
            ]
        return next((x for x in self._things[bare] if run in x and x[run].name == name), None)

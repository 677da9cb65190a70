"""Carrying corrections into a derived run, where they hold for the facts of every source."""

import logging
from collections.abc import Iterator

from lmkb.core.corrections import Correction, contradictions
from lmkb.core.errors import InputError
from lmkb.core.wording import counted
from lmkb.store.corrections.editing import edit
from lmkb.store.corrections.reading import all_corrections
from lmkb.store.deriving.copier import Copier
from lmkb.store.deriving.derivation import Rejection, Renaming
from lmkb.store.run import Run

log = logging.getLogger(__name__)


def copy_corrections(copier: Copier) -> None:
    """Make each source's corrections under their new names. They outweigh any vote."""
    made_in: dict[Correction, int] = {}
    for position, run in enumerate(copier.sources):
        for correction in _renamed(run, copier.renaming):
            made_in.setdefault(correction, position)
    for added, opposite in list(contradictions(list(made_in))):
        if opposite not in made_in:
            continue
        if made_in[added] != made_in[opposite]:
            first, second = (_path(copier, made_in[each]) for each in (added, opposite))
            raise InputError(
                f"The corrections contradict each other, for {first} has {added} and {second} has "
                f"{opposite}: take one back with lmkb correct --undo."
            )
        log.warning(f"Under the new names {opposite} contradicts {added}, so it is left out.")
        del made_in[opposite]
    if made_in and (gone := edit(copier.target, make=list(made_in), inherited=True).facts_out):
        log.info(f"Corrections keep {counted(gone, 'more fact')} out of {copier.target.path.name}.")


def _renamed(run: Run, renaming: Renaming) -> Iterator[Correction]:
    """An added fact that the renaming rejects is kept with the other rejected facts."""
    for each in all_corrections(run):
        if each.action == "ban":
            yield Correction("ban", renaming.name(each.subject), note=each.note)
        elif not isinstance(new := renaming.triple(each.triple()), Rejection):
            yield Correction(each.action, *new, each.note)
        elif each.action == "remove":
            yield Correction("remove", *renaming.each_name(each.triple()), each.note)


def _path(copier: Copier, position: int) -> str:
    if copier.derivation.through:
        return copier.target.meta.sources[position]
    return str(copier.sources[position].path)

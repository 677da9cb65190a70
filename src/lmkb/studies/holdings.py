"""A study's runs as they are now, whether crawled, given or translated."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from lmkb.core.errors import InputError
from lmkb.formats.open import run_file
from lmkb.models.endpoint import Endpoint
from lmkb.models.prices import BATCH_SHARE, tariff_for
from lmkb.store.files import read_run
from lmkb.store.journal import Spending
from lmkb.store.run import Run
from lmkb.store.summary import Info, summarise
from lmkb.studies.design import Design, Group, Member
from lmkb.studies.folder import Folder
from lmkb.studies.standing import is_unpaid, mismatch

log = logging.getLogger(__name__)


class Holdings:
    """Existing runs in other formats are converted once, and last as long as `stack`."""

    def __init__(self, design: Design, folder: Folder, stack: ExitStack) -> None:
        self.design, self.folder = design, folder
        self._converted = {path: stack.enter_context(run_file(path)) for path in design.existing}
        self._stamps: dict[tuple[str, int, int], str] = {}
        self._misfits = {
            file: reason
            for member in design.members
            if (reason := mismatch(member, file := folder.run(member)))
        }

    def check_fit(self, *, force: bool) -> None:
        paid = [file for file in self._misfits if not is_unpaid(file)]
        if paid and not force:
            more = f" ({len(paid):,} runs differ)" * (len(paid) > 1)
            raise InputError(
                f"{paid[0]} {self._misfits[paid[0]]}{more}: undo the change, write to another "
                "folder, or add --force to set such runs aside and crawl them anew."
            )
        if strays := self.folder.strays(self.design.members):
            log.warning(
                f"The design has no place for {len(strays):,} of the folder's runs, such as "
                f"{strays[0]}: they count towards the budget, and towards nothing else."
            )

    def clear_misfits(self) -> None:
        for file in self._misfits:
            unpaid, place = is_unpaid(file), self.folder.set_aside(file)
            if unpaid:
                place.unlink()
            else:
                log.info(f"Moved {file} to {place}.")
        self._misfits.clear()

    @contextmanager
    def open(self, path: Path) -> Iterator[Run]:
        with read_run(self._converted.get(path, path)) as run:
            run.path = path
            yield run

    def info(self, member: Member) -> Info | None:
        """None for a crawl that has not begun."""
        if not (file := self.folder.run(member)).exists() or file in self._misfits:
            return None
        with self.open(file) as run:
            return summarise(run)

    def in_translation(self, group: Group, member: Member) -> Path | None:
        """The run in the language of the group's translator, if it is there and up to date."""
        info, translator = self.info(member), group.translator
        if not info or not translator:
            return None
        if not info.triples or (info.language or member.language) == translator.language:
            return self.folder.run(member)
        file = self.folder.translation(member)
        return file if file.exists() and self.is_stamped(group, member) else None

    def is_stamped(self, group: Group, member: Member) -> bool:
        stamps = self.folder.noted("translations") or {}
        return bool(stamps.get(member.name) == self._stamp(group, member))

    def stamp(self, group: Group, member: Member) -> None:
        """Note what the member's translation is made from."""
        stamps = self.folder.noted("translations") or {}
        self.folder.note(translations={**stamps, member.name: self._stamp(group, member)})

    def _stamp(self, group: Group, member: Member) -> str:
        assert group.translator
        language, settings = group.translator.language, group.translator.settings
        shaping = [getattr(settings, name) for name, x in settings.options().items() if x.fixed]
        digest = hashlib.sha256(repr([language, *shaping]).encode())
        with self.open(self.folder.run(member)) as run:
            # Reading all facts holds up every other run, so it is done once for each state.
            state = member.name, run.count("triples"), run.count("entities")
            if state not in self._stamps:
                for fact in run.facts():
                    digest.update(repr((*fact.triple, fact.is_entity)).encode())
                self._stamps[state] = digest.hexdigest()[:16]
        return self._stamps[state]

    def bills(self) -> list[Spending]:
        """All that the study has spent. A price that is given late applies to the past too."""
        models, bills = {each.model: each for each in self.design.models}, []
        for bill in self.folder.bills():
            settings = models.get(bill.model) if bill.cost is None else None
            if settings and (
                tariff := tariff_for(Endpoint.of(bill.model, settings.base_url), settings.price)
            ):
                bill = replace(bill, cost=tariff(bill.usage) * (BATCH_SHARE if bill.batched else 1))
            bills.append(bill)
        return bills

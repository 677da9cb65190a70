"""A plug-in's function as a source of evidence."""

from collections.abc import Sequence
from contextlib import nullcontext

from lmkb.core.errors import InputError, RequestFailed
from lmkb.core.names import storable
from lmkb.core.plugin_types import Evidence
from lmkb.core.records import Fact
from lmkb.core.registry import Plugin
from lmkb.core.user_code import UserFunction
from lmkb.verification.settings import VerifySettings
from lmkb.verification.source import Finding, OnFinding, Prepared, Subject


def prepare(plugin: Plugin, settings: VerifySettings, language: str) -> Prepared:
    """Load the plug-in."""
    return nullcontext(PluginSource(plugin, settings.source_url, language))


class PluginSource:
    """Asks the function about one subject after another, since its limits are unknown here."""

    def __init__(self, plugin: Plugin, url: str | None, language: str) -> None:
        self.name, self._plugin = plugin.name, plugin
        self.method = {"package": plugin.package, "version": plugin.version, "url": url}
        self._options = {"source_url": url, "language": language}
        arguments = "subject", "facts"
        self._function = UserFunction(plugin.load(), str(plugin), arguments, self._options)

    async def check(self, subjects: Sequence[Subject], report: OnFinding) -> None:
        for subject in subjects:
            facts = [each.fact for each in subject.unchecked]
            try:
                found = await self._evidence(subject.name, facts)
            except RequestFailed:
                continue
            for fact, evidence in zip(facts, found, strict=True):
                text, url = storable(evidence.text), evidence.url and storable(evidence.url)
                report(fact, Finding(evidence.verdict, text, url, passage=text or None))

    async def _evidence(self, subject: str, facts: list[Fact]) -> list[Evidence]:
        with self._plugin.explained(f"cannot check {subject!r}", "mend that, and verify again"):
            found = list(await self._function(subject, list(facts), **self._options))
        if len(found) != len(facts) or not all(isinstance(each, Evidence) for each in found):
            raise InputError(f"{self._plugin} must give one Evidence for each fact: mend it.")
        return found

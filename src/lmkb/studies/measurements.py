"""From the runs that a study has to its comparisons and ensembles."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lmkb.consolidation.outputs import Outputs
from lmkb.consolidation.pipeline import consolidate_runs
from lmkb.core.errors import LmkbError, Paused
from lmkb.measure.compare import Comparison, compare_runs
from lmkb.measure.contrast import agreement_between, agreement_within
from lmkb.measure.ensemble import write_ensemble
from lmkb.measure.inputs import embedder_for
from lmkb.measure.metrics import elbow
from lmkb.measure.popularity import StatementCounts
from lmkb.measure.stability import disjoint_groups, stability_of
from lmkb.store.run import Run
from lmkb.studies.cases import slug
from lmkb.studies.design import Group, PlannedRun
from lmkb.studies.inventory import Inventory
from lmkb.studies.result import BaseComparison, SettingKind, SettingRow, StudyRun, TopicEnsemble
from lmkb.studies.varied import varied_settings
from lmkb.verification.popularity import popularity_of

log = logging.getLogger(__name__)

Files = Mapping[str, Path]


class Measurements:
    """The comparisons and ensembles of a study, with the files written and the gaps found."""

    def __init__(self, inventory: Inventory, runs: list[StudyRun]) -> None:
        self._inventory, self._folder, self._design = inventory, inventory.folder, inventory.design
        self._runs = {run.name: run for run in runs}
        self._groups = {group.name: group for group in self._design.groups}
        self._first_runs: dict[str, Path] = {}
        self.rows: list[SettingRow] = []
        self.ensembles: list[TopicEnsemble] = []
        self.written: list[Path] = []
        self.missing: list[str] = []
        self.stops: list[LmkbError] = []

    def measure(self) -> None:
        """Compare the runs of each group, and then one run of each topic as a baseline."""
        for group in self._design.groups:
            if group.kind != "graphs":
                log.info(f"Comparing the runs of {group.name}.")
                self._measure_group(group)
        if len(self._first_runs) > 1:
            partial = any(row.partial for row in self.rows if row.kind == "topic")
            with self._inventory.open_aligned(self._first_runs) as runs:
                comparison = self._compare(runs)
            self.rows.insert(
                0, SettingRow("Baseline", "baseline", None, False, partial, comparison)
            )

    def _measure_group(self, group: Group) -> None:
        runs = self._measured(group)
        partial = not all(self._runs[planned.name].complete for planned in group.runs)
        files = self._consolidated(slug(group.name), {x.label: self._folder.run(x) for x in runs})
        comparison = self._compare_by_popularity(files)
        kind: SettingKind = "topic" if group.kind == "topic" else "variation"
        row = SettingRow(group.name, kind, group.topic, group.terminated_only, partial, comparison)
        if kind == "variation":
            base = self._groups[group.topic] if group.topic else None
            row = replace(
                row,
                varied=list(varied_settings(group, base, self._inventory)),
                against_base=self._against_base(
                    group, slug(group.name), [(x, self._folder.run(x)) for x in runs]
                ),
            )
        self.rows.append(row)
        if kind == "topic" and comparison:
            self._first_runs[group.name] = next(iter(files.values()))
            if len(files) >= max(self._design.ensemble.k or 0, 2):
                self.ensembles.append(self._ensemble(group.name, files, comparison.curve))
        if any(planned.translation for planned in group.runs):
            self.rows.append(self._translated(group, runs, row))

    def _measured(self, group: Group) -> list[PlannedRun]:
        return [each for each in group.runs if self._is_measured(group, self._runs[each.name])]

    def _is_measured(self, group: Group, run: StudyRun) -> bool:
        """A run that ended with nothing is a result. One that has nothing yet is not."""
        return run.terminated if group.terminated_only else run.complete or run.triples > 0

    def _translated(self, group: Group, runs: list[PlannedRun], original: SettingRow) -> SettingRow:
        found = [(x, file) for x in runs if (file := self._inventory.translated(x))]
        if lacking := len(runs) - len(found):
            self.missing.append(
                f"{original.name} lacks the translation of {lacking} of its runs. To translate "
                "unfinished runs as they stand, add --no-crawl."
            )
        folder_name = f"{slug(original.name)}.translated"
        files = self._consolidated(folder_name, {x.label: file for x, file in found})
        return replace(
            original,
            name=f"{original.name} (translated)",
            kind="translated",
            partial=original.partial or lacking > 0,
            comparison=self._compare_by_popularity(files),
            against_base=self._against_base(group, folder_name, found),
        )

    def _against_base(
        self, group: Group, folder_name: str, found: Sequence[tuple[PlannedRun, Path]]
    ) -> BaseComparison | None:
        """The base is measured again, since both must share one embedder and one consolidation."""
        base_runs = self._measured(self._groups[group.topic]) if group.topic else []
        base = {planned.name: self._folder.run(planned) for planned in base_runs}
        # A given file may stand in both, and would agree with itself.
        taken = {file.resolve() for file in base.values()}
        own = [(planned, file) for planned, file in found if file.resolve() not in taken]
        if not base or not own:
            return None
        files = {planned.name: file for planned, file in own}
        together = self._consolidated(f"{folder_name}.with-base", base | files)
        with self._inventory.open_aligned(together) as runs:
            comparison = self._compare(runs)
        cases: dict[str, list[str]] = {}
        if len({planned.case for planned in group.runs}) > 1:
            for planned, _ in own:
                cases.setdefault(planned.case or planned.label, []).append(planned.name)
        return BaseComparison(
            comparison.embedding_model,
            repeats=agreement_within(comparison, list(base)),
            variation=agreement_between(comparison, list(files), list(base)),
            by_case={
                case: agreement_between(comparison, names, list(base))
                for case, names in cases.items()
            },
        )

    def _consolidated(self, name: str, files: Files) -> Files:
        if not self._design.consolidate or not files:
            return files
        folder = self._folder.output("consolidated", name)
        inputs, lexical = list(files.values()), self._design.similarity.lexical
        outputs = Outputs.checked(inputs, folder, None, force=True, also_read=None)
        merged = consolidate_runs(
            inputs, outputs, [], None, lexical=lexical, taxonomy=False, force=True
        )
        self.written += [*merged.runs, merged.merges]
        return dict(zip(files, merged.runs, strict=True))

    def _compare_by_popularity(self, files: Files) -> Comparison | None:
        with self._inventory.open_aligned(files) as runs:
            return self._compare(runs, self._popularity(runs)) if runs else None

    def _compare(
        self, runs: Mapping[str, Run], counts: list[StatementCounts] | None = None
    ) -> Comparison:
        settings = self._design.similarity
        with embedder_for(runs, settings) as embedder:
            return compare_runs(runs, embedder, settings.threshold, counts)

    def _popularity(self, runs: Mapping[str, Run]) -> list[StatementCounts] | None:
        if not (settings := self._design.popularity) or self.stops or len(runs) < 2:
            return None
        try:
            return popularity_of(runs, settings.against, settings)
        except Paused as pause:
            self.stops.append(pause)
            self.missing.append("The popularity of some entities could not be looked up.")
            return None

    def _ensemble(self, topic: str, files: Files, curve: list[int]) -> TopicEnsemble:
        settings, similarity = self._design.ensemble, self._design.similarity
        target = self._folder.output("ensembles", f"{slug(topic)}.db")
        k, stability = settings.k or elbow(curve), None
        with self._inventory.open_aligned(files) as runs:
            sources = list(map(str, files.values()))
            write_ensemble(list(runs.values()), k, target, sources=sources, force=True)
            if settings.stability and len(runs) < 2 * max(k, 2):
                self.missing.append(f"{topic} has too few runs for two ensembles with k = {k}.")
            elif settings.stability:
                with embedder_for(runs, similarity) as embedder:
                    groups = disjoint_groups(list(runs), k)
                    stability = stability_of(runs, k, groups, embedder, similarity.threshold)
        self.written.append(target)
        return TopicEnsemble(topic, target, k, curve, curve[k - 1], stability)

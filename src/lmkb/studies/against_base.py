"""Each variation beside its base, in tables and in words."""

import math
from collections.abc import Iterator, Sequence

from lmkb.core.wording import listed
from lmkb.measure import tabulate
from lmkb.measure.contrast import Agreement
from lmkb.measure.tables import Cell, Table
from lmkb.measure.tabulate import Measure
from lmkb.studies.result import BaseComparison, SettingRow

OTHER_CATEGORIES = ("predicates", "classes", "literals")


def varied_table(variations: Sequence[SettingRow]) -> Table:
    """A row to each setting that a variation varies."""
    rows: list[list[Cell]] = []
    for row in variations:
        if row.kind != "variation":
            continue
        for each in row.varied:
            base = ", ".join(each.base_values) or ("not recorded" if row.base else "")
            rows.append([row.name, each.setting, ", ".join(each.values), base])
        if not row.varied:
            rows.append([row.name, "no known setting", "", ""])
    return Table("What was varied", ["Setting", "Varied", "Values", "In the base"], rows)


def main_table(variations: Sequence[SettingRow], caveat: str) -> Table:
    """Entities and triples: the base's repeats, then the variation and each of its cases."""
    measures = _measures(variations)
    rows = [
        [
            row.name,
            label,
            agreement.pairs,
            *_figures(agreement, "entities", measures),
            *_figures(agreement, "triples", [tabulate.JACCARD]),
        ]
        for row, against in _compared(variations)
        for label, agreement in [*_overall(against), *_cases(against)]
    ]
    titles = [measure.title for measure in measures]
    header = ["Setting", "Compared", "Pairs", *titles, "Jaccard of triples"]
    return Table("Agreement with the base on entities and triples", header, rows, caveat)


def others_table(variations: Sequence[SettingRow], caveat: str) -> Table:
    """The other categories: the base's repeats, then the variation."""
    measures = _measures(variations)
    rows = [
        [row.name, category.capitalize(), label, *_figures(agreement, category, measures)]
        for row, against in _compared(variations)
        for category in OTHER_CATEGORIES
        for label, agreement in _overall(against)
    ]
    header = ["Setting", "Category", "Compared", *(measure.title for measure in measures)]
    title = "Agreement with the base on predicates, classes and literals"
    return Table(title, header, rows, caveat)


def finding(against: BaseComparison, category: str) -> str:
    """In words, whether a variation's runs are further from the base than its repeats are."""
    mean = against.variation.categories[category].jaccard
    repeats = against.repeats.categories[category]
    least, most = repeats.jaccard_min, repeats.jaccard_max
    if mean is None:
        return f"No run has any {category}."
    text = f"The variation's Jaccard with the base is {mean:.2f}"
    if least is None or most is None:
        return f"{text}. The base has no repeats to set that against: give it two or more runs."
    if against.repeats.pairs == 1:
        return f"{text}, and that of the base's two runs is {least:.2f}. One pair is a weak guide."
    span = f"{least:.2f}" if least == most else f"{least:.2f} to {most:.2f}"
    if _is_below(mean, least):
        return f"{text}, less than between any two repeats ({span}): it changes more than they do."
    text += f", which is not below the range of the repeats ({span})."
    further = [
        case
        for case, agreement in against.by_case.items()
        if _is_below(agreement.categories[category].jaccard, least)
    ]
    return f"{text} These cases are below it: {listed(further)}." if further else text


def _is_below(jaccard: float | None, least: float) -> bool:
    """A mean of equal values may differ from them in its last digit."""
    return jaccard is not None and jaccard < least and not math.isclose(jaccard, least)


def _compared(variations: Sequence[SettingRow]) -> Iterator[tuple[SettingRow, BaseComparison]]:
    return ((row, row.against_base) for row in variations if row.against_base)


def _overall(against: BaseComparison) -> list[tuple[str, Agreement]]:
    return [("base with base", against.repeats), ("variation with base", against.variation)]


def _cases(against: BaseComparison) -> list[tuple[str, Agreement]]:
    return [(f"{case} with base", agreement) for case, agreement in against.by_case.items()]


def _measures(variations: Sequence[SettingRow]) -> list[Measure]:
    if any(against.embedding_model for _, against in _compared(variations)):
        return [tabulate.JACCARD, *tabulate.SEMANTIC]
    return [tabulate.JACCARD]


def _figures(agreement: Agreement, category: str, measures: Sequence[Measure]) -> list[Cell]:
    return [each.figure(getattr(agreement.categories[category], each.key)) for each in measures]

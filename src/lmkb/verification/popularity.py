"""An entity's popularity: the number of its statements on Wikidata."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from types import MappingProxyType

from lmkb.core import progress
from lmkb.core.errors import InputError, Paused, RequestFailed
from lmkb.core.files import PathLike
from lmkb.core.languages import base_language
from lmkb.core.names import canonical
from lmkb.core.statistics import Interval, correlation_interval, pearson, spearman
from lmkb.core.tasks import for_each, run_sync
from lmkb.formats.tables import Column, Row, read_table
from lmkb.measure.popularity import StatementCounts
from lmkb.store.notes import all_links
from lmkb.store.run import Run
from lmkb.text import name_key, without_brackets
from lmkb.verification.services.client import AT_ONCE, connect
from lmkb.verification.services.wikidata import Wikidata, wikidata
from lmkb.verification.settings import SourceSettings
from lmkb.verification.sources.registry import service_or_file

_COLUMNS = (
    Column("entity", "name", "label", "subject"),
    Column("statements", "statement count", "popularity", "count", "claims"),
)
_NOT_FOUND = ("", "-", "na", "n/a", "#n/a", "nan", "none", "null", "not found")
# A count is whole, so a point or comma before three digits can only group them.
_COUNT = re.compile(r"\+?(\d{1,3}(?:[ ,.'’\u00a0\u202f]\d{3}){1,3}|\d{1,12})(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,16})?[eE]\+?0?\d")


@dataclass(frozen=True)
class Point:
    """An entity's statements on Wikidata, and its facts in the run."""

    entity: str
    statements: int | None
    facts: int


@dataclass(frozen=True)
class Popularity:
    """What `lmkb popularity` reports. The fields are its JSON keys."""

    found: int
    not_found: int
    pearson: float | None
    pearson_interval: Interval | None
    spearman: float | None
    points: list[Point]
    output: Path | None = None
    """The report."""


def correlate(points: list[Point]) -> Popularity:
    """Relate facts to statements, over the entities that were found."""
    statements = [point.statements for point in points if point.statements is not None]
    facts = [point.facts for point in points if point.statements is not None]
    linear = pearson(statements, facts)
    return Popularity(
        found=len(facts),
        not_found=len(points) - len(facts),
        pearson=linear,
        pearson_interval=correlation_interval(linear, len(facts)),
        spearman=spearman(statements, facts),
        points=points,
    )


def statement_counts(
    names: Iterable[str],
    source: PathLike,
    settings: SourceSettings,
    *,
    language: str | None = "en",
    links: Mapping[str, str] = MappingProxyType({}),
) -> dict[str, int | None]:
    """From "wikidata" or a table. None stands for a name that is not found."""
    distinct, table = list(dict.fromkeys(names)), service_or_file(source, ("wikidata",))
    if isinstance(table, Path):
        return _from_table(distinct, table)
    return run_sync(_from_wikidata(distinct, settings, base_language(language), links))


def popularity_of(
    runs: Mapping[str, Run], source: PathLike, settings: SourceSettings
) -> list[StatementCounts]:
    """For each run, its entities' counts. The runs of one language are looked up together."""
    languages = {name: run.meta.language or "en" for name, run in runs.items()}
    counts = {}
    for language in sorted(set(languages.values())):
        group = [run for name, run in runs.items() if languages[name] == language]
        names = sorted({name for run in group for name in run.names("entities")})
        links = dict(sorted(link for run in group for link in all_links(run)))
        counts[language] = statement_counts(names, source, settings, language=language, links=links)
    return [counts[language] for language in languages.values()]


async def _from_wikidata(
    names: list[str], settings: SourceSettings, language: str, links: Mapping[str, str]
) -> dict[str, int | None]:
    items: dict[str, str] = {}

    async def find(name: str) -> None:
        for spelling in () if name in links else dict.fromkeys([name, without_brackets(name)]):
            if found := await service.named(spelling):
                items[name] = found[0]
                break
        advance(1)

    async with connect(wikidata(settings), settings) as client:
        service = Wikidata(client, language)
        try:
            with progress.step("Looking up popularity", len(names), "names") as advance:
                await for_each(names, find, AT_ONCE)
            items |= {name: links[name] for name in names if name in links}
            counts = await service.statement_counts(items.values())
        except RequestFailed as refusal:  # To go on would count the name as not found.
            raise Paused(f"Wikidata refused a request ({refusal}): try again later.") from None
    return {name: counts.get(items.get(name, "")) for name in names}


def _from_table(names: list[str], table: Path) -> dict[str, int | None]:
    """A name is taken as it is spelt, and else in the one other spelling that the table has."""
    keys = {name: name_key(name) for name in names}
    alike: dict[str, dict[str, int | None]] = {key: {} for key in keys.values()}
    row = None
    for row in read_table(table, _COLUMNS):
        name, count = row["entity"], _count(row, table)
        if alike.get(name_key(name), {}).setdefault(name, count) != count:
            raise InputError(f"{table} gives {name!r} a second count on line {row.line}: keep one.")
    if row is None:
        raise InputError(f"{table} has no rows: give a table of entities and their counts.")

    def count_of(name: str) -> int | None:
        found = alike[keys[name]]
        counts = set(found.values())
        return found.get(canonical(name), counts.pop() if len(counts) == 1 else None)

    return {name: count_of(name) for name in names}


def _count(row: Row, table: Path) -> int | None:
    if (cell := row["statements"].strip()).lower() in _NOT_FOUND:
        return None
    if _SCIENTIFIC.fullmatch(cell) and (count := Decimal(cell.replace(",", "."))) % 1 == 0:
        return int(count)
    if not (found := _COUNT.fullmatch(cell)):
        raise InputError(
            f"{table} has {cell[:40]!r} as a count on line {row.line}: "
            "give a whole number, or nothing for an entity that was not found."
        )
    return int(re.sub(r"\D", "", found[1]))

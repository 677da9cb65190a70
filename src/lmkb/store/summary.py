"""A run in figures. None of it scans the facts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from lmkb.core.exchange import CRAWL_PURPOSES
from lmkb.core.records import Ending, Outcome, State
from lmkb.store.batches import count_open_batches
from lmkb.store.importing import UNKNOWN_ENDING
from lmkb.store.journal import Journal, Spending
from lmkb.store.run import Run
from lmkb.store.sql import read_number
from lmkb.store.unmatched import count_unmatched

_EXAMPLES = 3
_ASKED: tuple[State, ...] = get_args(Outcome)


@dataclass(frozen=True)
class Layer:
    """The entities at one distance from the seeds."""

    depth: int
    entities: int
    asked: int
    new_per_subject: float | None
    """The entities of the next layer for each subject asked here. Below 1, a crawl closes.

    None until some are asked, and their objects are classified.
    """


@dataclass(frozen=True)
class ReasonCount:
    """Why some entities were held back or failed."""

    reason: str
    count: int
    examples: list[str]


@dataclass(frozen=True)
class Info:
    """What `lmkb info` reports. The fields are its JSON keys."""

    ending: Ending
    detail: str | None
    limit: str | None
    """The setting that ended a crawl, such as `max_cost`. Format 1 does not record it."""
    terminated: bool
    """It is known to have ended by itself, with nothing held back, refused or failed."""
    entities: int
    literals: int
    predicates: int
    classes: int
    triples: int
    layers: int
    answered: int
    empty: int
    refused: int
    failed: int
    held_back: int
    waiting: int
    unlabelled: int
    """Objects that are neither entity nor literal yet, or that wait to be matched."""
    by_layer: list[Layer]
    shrinking: bool | None
    """Whether the frontier is shrinking; None where it is too early to say or nothing waits."""
    held_back_by_reason: list[ReasonCount]
    failed_by_reason: list[ReasonCount]
    requests: int
    open_batches: int
    repaired: int
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    reasoning_tokens: int
    cost_usd: float | None
    cost_by_purpose: dict[str, float | None]
    """The parts of `cost_usd`. What a file of format 1 recorded is under `unknown`."""
    batch_saving_usd: float | None
    frontier_cost_usd: float | None
    """What the waiting entities would cost, at this run's cost per subject."""
    seconds: float | None
    kind: str
    seeds: list[str]
    topic: str | None
    language: str | None
    served_by: list[str]
    sources: list[str]
    notes: list[str]
    settings: dict[str, Any]
    version: str
    output: Path | None = field(default=None, compare=False)
    """The run file. None for any other file, and where a crawl left an earlier file in place."""


@dataclass(frozen=True)
class CrawlProgress:
    """The few figures that a running crawl shows."""

    asked: int
    waiting: int
    triples: int
    tokens: int
    cost: float | None
    layers: list[Layer]
    shrinking: bool | None


def progress_of(run: Run) -> CrawlProgress:
    """The figures of a crawl under way."""
    states, layers = _census(run)
    spending = Journal(run).spending(CRAWL_PURPOSES)
    return CrawlProgress(
        asked=sum(layer.asked for layer in layers),
        waiting=states["waiting"],
        triples=run.count("triples"),
        tokens=sum(bill.usage.total_tokens for bill in spending),
        cost=_total_cost(spending),
        layers=layers,
        shrinking=_is_shrinking(layers),
    )


def summarise(run: Run) -> Info:
    """All figures of a run."""
    states, layers = _census(run)
    spending = Journal(run).spending()
    cost = _total_cost(spending)
    crawl_cost = _total_cost(Journal(run).spending(CRAWL_PURPOSES))
    asked = sum(states[state] for state in _ASKED)
    unlabelled = read_number(run.db, "SELECT count(*) FROM pending") + count_unmatched(run)
    loose_ends = unlabelled + states["held_back"] + states["failed"] + states["refused"]
    if run.can_resume:
        loose_ends += states["waiting"]  # A correction may have put them there since it ended.
    ending = run.ending
    # In format 1, only the lack of seeds tells an imported table from an imported crawl.
    is_old_table = run.meta.kind == "import" and not run.meta.seeds
    ending_known = run.meta.detail != UNKNOWN_ENDING and not is_old_table
    return Info(
        ending=ending,
        detail=run.meta.detail,
        limit=run.meta.limit,
        terminated=ending == "finished" and ending_known and not loose_ends,
        entities=states.total(),
        literals=run.count("literals"),
        predicates=run.count("predicates"),
        classes=run.count("classes"),
        triples=run.count("triples"),
        layers=len(layers),
        answered=states["answered"],
        empty=states["empty"],
        refused=states["refused"],
        failed=states["failed"],
        held_back=states["held_back"],
        waiting=states["waiting"],
        unlabelled=unlabelled,
        by_layer=layers,
        shrinking=_is_shrinking(layers) if states["waiting"] else None,
        held_back_by_reason=_reasons(run, "held_back"),
        failed_by_reason=_reasons(run, "failed"),
        requests=sum(bill.requests for bill in spending),
        open_batches=count_open_batches(run),
        repaired=read_number(run.db, "SELECT count(*) FROM reply WHERE repaired"),
        input_tokens=sum(bill.usage.input_tokens for bill in spending),
        output_tokens=sum(bill.usage.output_tokens for bill in spending),
        cached_tokens=sum(bill.usage.cached_tokens for bill in spending),
        reasoning_tokens=sum(bill.usage.reasoning_tokens for bill in spending),
        cost_usd=cost,
        cost_by_purpose={
            purpose or "unknown": _total_cost([x for x in spending if x.purpose == purpose])
            for purpose in sorted({bill.purpose for bill in spending})
        },
        # At half price, what batches cost is what they saved.
        batch_saving_usd=cost and sum(bill.cost or 0 for bill in spending if bill.batched),
        frontier_cost_usd=crawl_cost and crawl_cost / max(asked, 1) * states["waiting"],
        seconds=run.meta.seconds,
        kind=run.meta.kind,
        seeds=run.meta.seeds,
        topic=run.meta.topic,
        language=run.meta.language,
        served_by=sorted({bill.served_by for bill in spending}),
        sources=run.meta.sources,
        notes=run.meta.notes,
        settings=run.meta.settings,
        version=run.meta.version,
    )


def count_frontier(run: Run) -> int:
    """How many entities wait to be asked, and objects to be labelled or matched."""
    waiting = read_number(run.db, "SELECT count(*) FROM entity WHERE state = 'waiting'")
    unlabelled = read_number(run.db, "SELECT count(*) FROM pending WHERE state != 'failed'")
    return waiting + unlabelled + count_unmatched(run)


def layers_of(run: Run) -> list[Layer]:
    """The layers, from the seeds outwards."""
    return _census(run)[1]


def _is_shrinking(layers: list[Layer]) -> bool | None:
    """Judged by the deepest layer that is at least half asked."""
    for layer in reversed(layers):
        if layer.new_per_subject is not None and layer.asked * 2 >= layer.entities:
            return layer.new_per_subject < 1
    return None


def _total_cost(spending: list[Spending]) -> float | None:
    costs = [bill.cost for bill in spending if bill.cost is not None]
    return sum(costs) if costs and len(costs) == len(spending) else None


def _census(run: Run) -> tuple[Counter[str], list[Layer]]:
    states: Counter[str] = Counter()
    by_depth: defaultdict[int, Counter[str]] = defaultdict(Counter)
    query = "SELECT state, depth, count(*) FROM entity GROUP BY state, depth"
    for state, depth, count in run.db.execute(query):
        states[state] += count
        if depth is not None:
            by_depth[depth][state] += count
    # In lockstep, a layer's entities all arrive after it has been asked and classified.
    more_to_come = run.db.execute(
        "SELECT 1 FROM pending WHERE state != 'failed' UNION ALL SELECT 1 FROM unmatched"
    ).fetchone()
    layers = []
    for depth, counts in sorted(by_depth.items()):
        asked = sum(counts[state] for state in _ASKED)
        found = by_depth.get(depth + 1, Counter()).total()
        is_known = asked and (found or not more_to_come)
        layers.append(Layer(depth, counts.total(), asked, found / asked if is_known else None))
    return states, layers


def _reasons(run: Run, state: State) -> list[ReasonCount]:
    counts = run.db.execute(
        """SELECT reason, count(*) FROM entity WHERE state = ?
           GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 20""",
        (state,),
    )
    examples = """SELECT text FROM entity JOIN name USING (id)
                  WHERE state = ? AND reason IS ? ORDER BY depth LIMIT ?"""
    return [
        ReasonCount(
            reason or "unknown",
            count,
            [name for (name,) in run.db.execute(examples, (state, reason, _EXAMPLES))],
        )
        for reason, count in counts.fetchall()
    ]

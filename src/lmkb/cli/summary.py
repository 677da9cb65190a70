"""A run's figures, for a person."""

from collections.abc import Iterator

from lmkb.cli import output
from lmkb.core.wording import counted, dollars, figure, listed
from lmkb.store.summary import Info, ReasonCount


def trend(shrinking: bool | None) -> str:
    """Whether the frontier shrinks or grows, in words."""
    return "" if shrinking is None else f"the frontier is {'shrinking' if shrinking else 'growing'}"


def print_info(info: Info) -> None:
    """Print a run's totals, its layers, and why entities were held back or failed."""
    output.table([row for row in _rows(info) if row[1]])
    if info.by_layer:
        output.say()
        output.table(
            [
                (each.depth, each.entities, each.asked, figure(each.new_per_subject, ".2f"))
                for each in info.by_layer
            ],
            ["Depth", "Entities", "Asked", "New per subject"],
        )
    _print_reasons("Held back", info.held_back_by_reason)
    _print_reasons("Failed", info.failed_by_reason)
    if info.notes:
        output.say()
    for note in info.notes:
        output.say(f"Note: {note}")


def _rows(info: Info) -> Iterator[tuple[str, str | None]]:
    yield "Ending", _ending(info)
    yield "Seeds", listed(info.seeds)
    yield "Topic", info.topic
    yield "Sources", listed(info.sources) and f"{info.kind} of {listed(info.sources)}"
    if model := info.settings.get("model"):
        others = [name for name in info.served_by if name not in model]
        yield "Model", model + (f" (served as {listed(others)})" if others else "")
    sizes = [
        counted(info.triples, "triple"),
        counted(info.entities, "entity", "entities"),
        counted(info.literals, "literal"),
        counted(info.predicates, "predicate"),
        counted(info.classes, "class", "classes"),
        counted(info.layers, "layer"),
    ]
    yield "Graph", ", ".join(sizes)
    states = {
        "answered": info.answered,
        "empty": info.empty,
        "refused": info.refused,
        "failed": info.failed,
        "held back": info.held_back,
        "waiting": info.waiting,
    }
    subjects = ", ".join(f"{count:,} {state}" for state, count in states.items() if count)
    yield "Subjects", "; ".join(filter(None, (subjects, trend(info.shrinking))))
    yield "Unlabelled", counted(info.unlabelled, "object") if info.unlabelled else None
    yield "Open batches", f"{info.open_batches:,}" if info.open_batches else None
    if info.requests:
        yield from _usage(info)


def _usage(info: Info) -> Iterator[tuple[str, str]]:
    def aside(count: int, what: str) -> str:
        return f" ({count:,} {what})" if count else ""

    took = f" in {info.seconds:,.1f} s" if info.seconds else ""
    yield "Requests", f"{info.requests:,}{took}{aside(info.repaired, 'repaired')}"
    read = f"{info.input_tokens:,} in{aside(info.cached_tokens, 'cached')}"
    yield "Tokens", f"{read}, {info.output_tokens:,} out{aside(info.reasoning_tokens, 'reasoning')}"
    cost = dollars(info.cost_usd)
    if info.cost_usd is None:
        cost += " (crawl or resume with --price to see it)"
    if info.batch_saving_usd:
        cost += f", after a batch discount of {dollars(info.batch_saving_usd)}"
    if info.frontier_cost_usd:
        cost += f"; the waiting would add about {dollars(info.frontier_cost_usd)}"
    yield "Cost", cost


def _ending(info: Info) -> str:
    if info.ending == "finished" and info.kind == "import" and not info.terminated:
        return "imported, and not known to have terminated"
    if info.ending != "finished" or info.kind != "crawl":
        return f"{info.ending}: {info.detail}" if info.detail else info.ending
    if info.terminated:
        return "finished: it terminated by itself, with nothing held back or failed"
    return "finished, but not terminated: something was held back, refused or failed"


def _print_reasons(title: str, reasons: list[ReasonCount]) -> None:
    if reasons:
        output.say()
        rows = [(each.count, each.reason, "; ".join(each.examples)) for each in reasons]
        output.table(rows, [title, "Reason", "Examples"])

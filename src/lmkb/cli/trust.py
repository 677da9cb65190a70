"""Printing the results of verify, audit and popularity, and asking a person for marks."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from lmkb.cli import output
from lmkb.core.records import Triple
from lmkb.core.statistics import Interval
from lmkb.core.wording import counted, dollars, figure
from lmkb.verification.audit.results import Audit, ErrorRate
from lmkb.verification.audit.sheet import read_mark
from lmkb.verification.report import Counts, Verification

if TYPE_CHECKING:  # It brings an HTTP client, which audit does without.
    from lmkb.verification.popularity import Popularity

_MOST_ROWS = 15
_COUNTS = ("Supported", "Contradicted", "Unknown", "Precision", "95% interval")


def print_verification(result: Verification) -> None:
    """Print the verdicts in figures, overall and by group."""
    output.heading(
        f"{result.checked:,} of {result.triples:,} facts checked against {result.source}"
    )
    sampled = result.checked + result.unchecked < result.triples
    # The facts that wait for a judge are those that the rules did not support.
    bound = ", so far" if result.unchecked else ", a lower bound"
    rows = [
        ("Supported", result.supported),
        ("Contradicted", result.contradicted),
        ("Unknown", result.unknown),
        ("Precision", share_with_interval(result.precision, result.precision_interval, bound)),
    ]
    if sampled:
        rows.append(("Verified facts", f"about {result.verified_facts:,} in the whole run"))
    if result.unchecked:
        rows.insert(3, ("Unchecked", result.unchecked))
    if result.model_labelled or result.requests:
        rows.append(("Model-labelled", counted(result.model_labelled, "verdict")))
        rows.append(
            ("Cost", f"{dollars(result.cost_usd)}, for {counted(result.requests, 'new request')}")
        )
    output.table(rows, indent=2)
    _breakdown(["Depth"], [([each.depth], each) for each in result.by_depth])
    _breakdown(["Predicate"], [([each.predicate], each) for each in result.by_predicate])
    _breakdown(["Confidence"], [([each.confidence_band], each) for each in result.by_confidence])
    _breakdown(["Support"], [([each.support], each) for each in result.by_support])
    _breakdown(["Seed", "Hops"], [((each.seed, each.hops), each) for each in result.by_seed])
    for mean in result.over_seeds:
        if mean.seed_count > 1 and mean.precision_mean is not None:
            output.say(
                f"Over {mean.seed_count:,} seeds at {counted(mean.hops, 'hop')}: precision "
                f"{mean.precision_mean:.1%} ± {mean.precision_std:.1%}, "
                f"{mean.verified_facts_mean:.1f} ± {mean.verified_facts_std:.1f} verified facts."
            )
    kept = f"The verdicts are in {result.output}."
    output.note(kept if result.output else "Nothing was stored: -o saves a verified copy.")


def _breakdown(titles: list[str], groups: Sequence[tuple[Sequence[object], Counts]]) -> None:
    if not groups:
        return
    output.say()
    rows = (
        (
            *names,
            x.supported,
            x.contradicted,
            x.unknown,
            figure(x.precision, ".1%"),
            f"{x.precision_interval:.1%}",
        )
        for names, x in groups[:_MOST_ROWS]
    )
    output.table(rows, [*titles, *_COUNTS])
    if len(groups) > _MOST_ROWS:
        output.say(f"… and {len(groups) - _MOST_ROWS:,} more, which --json gives.")


def ask_for_mark(triple: Triple, left: int) -> str | None:
    """Ask in the terminal whether a fact is true."""
    output.note("")
    for part, name in triple._asdict().items():
        output.note(f"  {part:9}  {name}")
    while True:
        prompt = f"{left:,} left: [t]rue, [f]alse, [u]nverifiable, [s]kip or [q]uit? "
        print(prompt, end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        answer = line.strip().lower()
        if not line or answer in ("q", "quit"):
            output.note("")
            return None
        if answer in ("s", "skip"):
            return ""
        if read_mark(answer):
            return answer


def print_audit(result: Audit) -> None:
    """Print what the marks show, and what to do next."""
    output.heading(f"{result.marked:,} of {result.marked + result.left:,} facts marked")
    if result.marked:
        output.table(
            [
                (
                    x.run,
                    x.true,
                    x.false,
                    x.unverifiable,
                    share_with_interval(x.accuracy, x.accuracy_interval),
                )
                for x in result.by_run
            ],
            ["Run", "True", "False", "Unverifiable", "Accuracy"],
        )
    for run in result.by_run:
        if interval := run.accuracy_with_scores_interval:
            share = share_with_interval(run.accuracy_with_scores, interval)
            output.say(f"With the help of its scores, the accuracy of {run.run} is {share}.")
    if result.difference is not None and result.difference_interval:
        low, high = result.difference_interval
        output.say(
            f"The first minus the second: {100 * result.difference:+.1f} points "
            f"(95% interval {100 * low:+.1f} to {100 * high:+.1f})."
        )
    if checked := [run for run in result.by_run if run.false_accept.of + run.false_reject.of]:
        output.say()
        output.table(
            [(run.run, _errors(run.false_accept), _errors(run.false_reject)) for run in checked],
            ["Automatic check", "False accepts", "False rejects"],
        )
    elif result.marked:
        flags = f"--sample {result.sample} --random-seed {result.random_seed}"
        output.note(f"For the automatic check's error rates, run lmkb verify with {flags}.")
    if result.left:
        output.note(
            f"To go on, fill in the column mark of {result.output}, or run this with --ask."
        )


def print_popularity(result: "Popularity") -> None:
    """Print the correlations with popularity."""
    reach = f" (95% interval {result.pearson_interval:.2f})" if result.pearson_interval else ""
    output.table(
        [
            ("Entities found", result.found),
            ("Not found", result.not_found),
            ("Pearson", figure(result.pearson, ".2f") + reach),
            ("Spearman", figure(result.spearman, ".2f")),
        ]
    )


def share_with_interval(share: float | None, interval: Interval, remark: str = "") -> str:
    """A share in per cent, with its interval in brackets."""
    return "-" if share is None else f"{share:.1%} (95% interval {interval:.1%}){remark}"


def _errors(rate: ErrorRate) -> str:
    share = f": {rate.rate:.1%} ({rate.rate_interval:.1%})" if rate.of else ""
    return f"{rate.errors:,} of {rate.of:,}{share}"

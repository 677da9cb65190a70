"""The command that scores a model on gold facts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import lmkb
from lmkb.cli import next_step, output
from lmkb.cli.options import Force, Json, with_options
from lmkb.core.wording import counted, dollars
from lmkb.measure.probing.settings import NOT_FOR_PROBING
from lmkb.methods.settings import CrawlSettings

if TYPE_CHECKING:
    from lmkb.core.statistics import Interval
    from lmkb.measure.probing.prober import Probe
    from lmkb.measure.probing.scoring import Score, VariantScore

_COLUMNS = ("Pairs", "Abstained", "Facts", "Correct", "Precision", "Recall", "F1")


@with_options(CrawlSettings, without=NOT_FOR_PROBING)
def probe(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="True facts: LM-KBC, or any table of triples.")
    ],
    settings: dict[str, Any],
    limit: Annotated[
        int | None, typer.Option(metavar="N", help="Score a sample of pairs, across relations.")
    ] = None,
    random_seed: Annotated[
        int, typer.Option(metavar="N", help="Another number draws other pairs.")
    ] = 0,
    ablation: Annotated[
        bool, typer.Option("--ablation", help="Score every variant on the same pairs.")
    ] = False,
    decoys: Annotated[
        int, typer.Option(metavar="N", help="Also ask about this many made-up subjects.")
    ] = 0,
    teach: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help='First learn "Don\'t know" examples for this model, and save them for --examples.',
        ),
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Ask a model for the objects of gold pairs, and score its precision and recall."""
    result = lmkb.probe(
        gold,
        limit=limit,
        random_seed=random_seed,
        ablation=ablation,
        decoys=decoys,
        teach=teach,
        force=force,
        **settings,
    )
    if json:
        output.say_json(result)
        return
    _print(result)
    next_step.suggest("crawl with it", "crawl", "SEED", "--model", result.model, "-o", "RUN.db")


def _print(result: "Probe") -> None:
    variants = result.ablation or [result]
    output.heading(f"{result.model} on {counted(result.pairs, 'pair')}, with 95% intervals")
    output.say()
    output.table([(each.variant, *_cells(each)) for each in variants], ("Variant", *_COLUMNS))
    if any(cell is not None for each in variants for cell in _checks(each)):
        output.say()
        output.table(
            [(each.variant, *_checks(each)) for each in variants],
            ("Variant", "AUROC of confidence", "AUROC of support", "Decoys with invented facts"),
        )
    output.say()
    output.table(
        [(relation, *_cells(score)) for relation, score in result.by_relation.items()],
        (f"Relation ({result.variant})", *_COLUMNS),
    )
    output.say()
    sent = counted(result.requests, "new request")
    output.say(f"{sent}, cost {dollars(result.cost_usd)}.")


def _cells(score: "Score") -> tuple[object, ...]:
    return (
        score.pairs,
        score.abstained,
        score.facts,
        score.correct,
        _share(score.precision, score.precision_interval) if score.facts else None,
        _share(score.recall, score.recall_interval) if score.gold_facts else None,
        _share(score.f1, score.f1_interval) if score.facts or score.gold_facts else None,
    )


def _checks(score: "VariantScore") -> tuple[object, ...]:
    decoys = score.decoys
    invented = (
        decoys
        and f"{decoys.invented} of {decoys.asked}, {_share(decoys.rate, decoys.rate_interval)}"
    )
    return score.confidence_auroc, score.support_auroc, invented


def _share(share: float, interval: "Interval") -> str:
    return f"{share:.2f} ({interval:.2f})"

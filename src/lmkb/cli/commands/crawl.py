"""Commands that crawl."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import lmkb
from lmkb.cli.options import Force, Json, OutputRun, with_options
from lmkb.methods.settings import CrawlSettings

Seeds = Annotated[
    list[str] | None, typer.Argument(metavar="SEED...", help="Entities to start from.")
]
SeedsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A file of more seeds, one to a line.")
]
Config = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A TOML file of settings. Flags override it.")
]
Corrections = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A table of corrections, as lmkb correct reads and writes."),
]
_FIXED = [name for name, spec in CrawlSettings.options().items() if spec.fixed]


@with_options(CrawlSettings)
def crawl(
    output: OutputRun,
    settings: dict[str, Any],
    seeds: Seeds = None,
    seeds_file: SeedsFile = None,
    config: Config = None,
    corrections: Corrections = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Crawl a model's knowledge into a run file.

    Example: lmkb crawl "Marie Curie" --max-subjects 20 -o curie.db
    """
    from lmkb.cli.crawling import run_and_report

    options = {
        "seeds_file": seeds_file,
        "config": config,
        "corrections": corrections,
        "force": force,
        **settings,
    }
    job = partial(lmkb.crawl, seeds or (), output, **options)
    run_and_report(job, output, config, settings, json=json)


@with_options(CrawlSettings, hidden=_FIXED, defaults=False)
def resume(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The run file of a crawl.")],
    settings: dict[str, Any],
    seeds: Seeds = None,
    seeds_file: SeedsFile = None,
    config: Config = None,
    corrections: Corrections = None,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Ask again where a request failed.")
    ] = False,
    release: Annotated[
        list[str] | None,
        typer.Option(metavar="REASON|NAME|all", help="Ask about what was held back. Repeatable."),
    ] = None,
    overrule_runaway: Annotated[
        bool, typer.Option("--overrule-runaway", help="Go on although the crawl is not closing.")
    ] = False,
    abandon_batches: Annotated[
        bool, typer.Option("--abandon-batches", help="Forget the open batches, and pay again.")
    ] = False,
    json: Json = False,
) -> None:
    """Go on with a crawl, perhaps with more seeds or higher limits.

    The run's own settings hold where no flag is given.
    """
    from lmkb.cli.crawling import run_and_report

    options = {
        "seeds_file": seeds_file,
        "config": config,
        "corrections": corrections,
        "retry_failed": retry_failed,
        "release": release or (),
        "overrule_runaway": overrule_runaway,
        "abandon_batches": abandon_batches,
        **settings,
    }
    job = partial(lmkb.resume, run, seeds or (), **options)
    run_and_report(job, run, config, settings, json=json)

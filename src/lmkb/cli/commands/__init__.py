"""A module per group of commands, and the sections in which the help lists them."""

from lmkb.cli.commands import (
    ask,
    check,
    consolidate,
    correct,
    crawl,
    explore,
    facts,
    files,
    inspect,
    measure,
    probe,
    schemas,
    score,
    study,
    trust,
)
from lmkb.cli.options import Command

SECTIONS: dict[str, dict[str, Command]] = {
    "Start here, from a seed to facts that you can trust": {
        "crawl": crawl.crawl,
        "serve": explore.serve,
        "check": check.check,
        "score": score.score,
        "audit": trust.audit,
        "export": files.export,
    },
    "Extend or bring in a run": {
        "resume": crawl.resume,
        "import": files.import_run,
    },
    "Look things up": {
        "info": inspect.info,
        "show": inspect.show,
        "facts": facts.facts,
        "ask": ask.ask,
        "query": explore.query,
        "mcp": ask.mcp,
    },
    "Correct and clean": {
        "correct": correct.correct,
        "verify": trust.verify,
        "schema": schemas.schema,
        "conform": schemas.conform,
        "consolidate": consolidate.consolidate,
        "ensemble": measure.ensemble,
        "translate": files.translate,
    },
    "Measure models": {
        "compare": measure.compare,
        "diff": measure.diff,
        "probe": probe.probe,
        "popularity": trust.popularity,
        "study": study.study,
    },
}

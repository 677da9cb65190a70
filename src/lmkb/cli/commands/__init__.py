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
    "Crawl": {
        "crawl": crawl.crawl,
        "resume": crawl.resume,
        "info": inspect.info,
        "show": inspect.show,
        "facts": facts.facts,
    },
    "Measure": {
        "compare": measure.compare,
        "diff": measure.diff,
        "ensemble": measure.ensemble,
        "study": study.study,
        "probe": probe.probe,
    },
    "Check and clean": {
        "check": check.check,
        "score": score.score,
        "verify": trust.verify,
        "audit": trust.audit,
        "popularity": trust.popularity,
        "correct": correct.correct,
        "consolidate": consolidate.consolidate,
        "schema": schemas.schema,
        "conform": schemas.conform,
        "translate": files.translate,
    },
    "Explore and exchange": {
        "serve": explore.serve,
        "query": explore.query,
        "ask": ask.ask,
        "mcp": ask.mcp,
        "import": files.import_run,
        "export": files.export,
    },
}

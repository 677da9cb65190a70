"""A module per group of commands, and the sections in which the help lists them."""

from lmkb.cli.commands import (
    consolidate,
    crawl,
    explore,
    files,
    inspect,
    measure,
    probe,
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
    },
    "Measure": {
        "compare": measure.compare,
        "diff": measure.diff,
        "ensemble": measure.ensemble,
        "study": study.study,
        "probe": probe.probe,
    },
    "Check and clean": {
        "score": score.score,
        "verify": trust.verify,
        "audit": trust.audit,
        "popularity": trust.popularity,
        "consolidate": consolidate.consolidate,
        "translate": files.translate,
    },
    "Explore and exchange": {
        "serve": explore.serve,
        "query": explore.query,
        "import": files.import_run,
        "export": files.export,
    },
}

"""Telling whether a run in a study's folder was crawled for another design."""

from pathlib import Path

from lmkb.core.options import PATH
from lmkb.crawler.plan import CrawlPlan, stored_settings
from lmkb.methods.settings import CrawlSettings
from lmkb.schemas.schema import schema_of
from lmkb.store.files import is_run_file, read_run
from lmkb.store.run import Run
from lmkb.store.summary import Info, summarise
from lmkb.studies.design import PlannedRun

# One crawl may change these four as it goes on, but runs that differ in them are no repeats.
SHAPING = (
    *(name for name, x in CrawlSettings.options().items() if x.fixed and x.kind is not PATH),
    *("guards", "never_expand", "max_output_tokens", "min_confidence"),
)


def mismatch(planned: PlannedRun, file: Path) -> str | None:
    """How the file in a crawl's place differs from that crawl, as the end of a sentence."""
    if not planned.crawl or not file.exists():
        return None
    if not is_run_file(file):
        return "is not a run file"
    with read_run(file) as run:
        if run.meta.study_run != planned.name:
            return "was not crawled as this run of the study"
        return _other_setting(planned.crawl, run) or _overshoot(planned.crawl, summarise(run))


def _other_setting(crawl: CrawlPlan, run: Run) -> str | None:
    before, now = CrawlSettings.of(stored_settings(run.meta)), crawl.settings
    pairs = {
        "seed": (run.meta.seeds, crawl.seeds),
        **{name: (getattr(before, name), getattr(now, name)) for name in SHAPING},
    }
    for name, (old, new) in pairs.items():
        if old != new:
            return f"was crawled with {name} {old!r:.80}, and the design now has {new!r:.80}"
    if run.meta.prompts != crawl.prompts:
        return "was crawled with other prompts than the design now has"
    if schema_of(run) != crawl.schema:
        return "was crawled with another schema than the design now has"
    return None


def _overshoot(crawl: CrawlPlan, info: Info) -> str | None:
    asked = [layer for layer in info.by_layer if layer.asked]
    reached = {
        "max_subjects": sum(layer.asked for layer in asked),
        "max_depth": asked[-1].depth + 1 if asked else 0,
    }
    for name, extent in reached.items():
        if (cap := getattr(crawl.settings, name)) and extent > cap:
            return f"has gone past the {name} of {cap} that the design now has"
    return None

"""How the runs in a folder stand to a design: to do, done, or made for another design."""

from pathlib import Path

from lmkb.core.options import PATH
from lmkb.crawler.plan import CrawlPlan
from lmkb.methods.settings import CrawlSettings
from lmkb.store.files import is_run_file, read_run
from lmkb.store.run import Run
from lmkb.store.summary import Info, summarise
from lmkb.studies.design import Member

# One crawl may change these three as it goes on, but runs that differ in them are no repeats.
_SHAPING = (
    *(name for name, x in CrawlSettings.options().items() if x.fixed and x.kind is not PATH),
    *("guards", "never_expand", "max_output_tokens"),
)


def is_complete(member: Member, info: Info | None) -> bool:
    """Whether a run has come as far as the design lets it."""
    if not member.crawl or not info:
        return info is not None
    settings = member.crawl.settings
    own_caps = f"--max-subjects {settings.max_subjects}", f"--max-depth {settings.max_depth}"
    return info.ending in ("finished", "runaway") or info.detail in own_caps


def is_unpaid(file: Path) -> bool:
    if not is_run_file(file):
        return False
    with read_run(file) as run:
        info = summarise(run)
    return not (info.requests or info.open_batches or info.triples)


def mismatch(member: Member, file: Path) -> str | None:
    """How the file in a crawl's place differs from that crawl, as the end of a sentence."""
    if not member.crawl or not file.exists():
        return None
    if not is_run_file(file):
        return "is not a run file"
    with read_run(file) as run:
        if run.meta.study_run != member.name:
            return "was not crawled as this run of the study"
        return _other_setting(member.crawl, run) or _overshoot(member.crawl, summarise(run))


def _other_setting(crawl: CrawlPlan, run: Run) -> str | None:
    before, now = CrawlSettings.of(run.meta.settings), crawl.settings
    pairs = {
        "seed": (run.meta.seeds, list(crawl.seeds)),
        **{name: (getattr(before, name), getattr(now, name)) for name in _SHAPING},
    }
    for name, (old, new) in pairs.items():
        if old != new:
            return f"was crawled with {name} {old!r:.80}, and the design now has {new!r:.80}"
    if run.meta.prompts != dict(crawl.prompts):
        return "was crawled with other prompts than the design now has"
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

"""How often the embedded model merges or splits wrongly, on model-labelled pairs of real names.

Replies are kept in the cache, so that only the first run takes long.
"""

import csv
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Result
from lmkb.core.mentions import Doubt, Mention
from lmkb.core.tasks import run_sync
from lmkb.crawler.plan import plan_crawl
from lmkb.crawler.resolving.candidates import Candidates
from lmkb.methods.resolve.pairs import chance_of
from lmkb.models.session import open_model
from lmkb.store.files import create_run
from lmkb.store.metadata import Metadata
from lmkb.store.writer import Writer

SAME = ("reworded", "second name")


class Pair(NamedTuple):
    kind: str
    known: Mention
    mention: Mention


def read_pairs():
    with Path(__file__).with_name("pairs.tsv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return [Pair(kind, Mention(*cells[:2]), Mention(*cells[2:])) for kind, *cells in rows]


def run(scratch):
    pairs = read_pairs()
    yield candidates_found(scratch, [pair for pair in pairs if pair.kind in SAME])
    said_yes, merged = run_sync(merges(pairs))
    yield errors("If every yes merged", pairs, said_yes)
    yield errors("With the threshold, on the half that set it", pairs[::2], merged[::2])
    yield errors("On the other half", pairs[1::2], merged[1::2], has_target=True)
    for kind in dict.fromkeys(pair.kind for pair in pairs):
        of_kind = [is_one for pair, is_one in zip(pairs, merged, strict=True) if pair.kind == kind]
        yield Result(f"  {kind}", f"{sum(of_kind)} of {len(of_kind)} merged")


def candidates_found(scratch, pairs):
    """How many mentions lead to their entity, in a run that has all these entities."""
    with create_run(scratch / "index.db", Metadata(), force=False) as index:
        candidates = Candidates(writer := Writer(index), "en")
        for _, (name, description), _ in pairs:
            writer.add_description(name, description)
            candidates.add_name(name, name)
            candidates.add_description(name, description)
        found = sum(pair.known.name in all_shown(candidates, pair.mention) for pair in pairs)
    return Result("The right entity is a candidate", f"for {found} of {len(pairs)} mentions")


def all_shown(candidates, mention):
    shown = set()
    while more := candidates.find(mention, shown):
        shown.update(each.name for each in more)
    return shown


async def merges(pairs):
    """For each pair, whether the model says yes, and whether a crawl would merge it."""
    plan, said_yes, merged = plan_crawl([], {"method": "resolve"}), [], []
    async with open_model(plan.settings, cache="embedded") as ask:

        async def noting(request):
            reply = await ask(request)
            said_yes.append(chance_of("yes", reply) > 0)
            return reply

        for pair in pairs:
            [match] = await plan.matcher().match([Doubt(pair.mention, (pair.known,))], noting)
            merged.append(match.entity is not None)
    return said_yes, merged


def errors(name, pairs, merged, has_target=False):
    different = [
        is_one for pair, is_one in zip(pairs, merged, strict=True) if pair.kind not in SAME
    ]
    same = [is_one for pair, is_one in zip(pairs, merged, strict=True) if pair.kind in SAME]
    figure = (
        f"{sum(different)} of {len(different)} wrongly merged, "
        f"{same.count(False)} of {len(same)} wrongly split"
    )
    if not has_target:
        return Result(name, figure)
    return Result(name, figure, "at most 2% merged", sum(different) <= 0.02 * len(different))

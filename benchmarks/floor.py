"""How right the embedded model's facts are above its floor, on gold pairs that did not choose it.

Replies are kept in the cache, so that only the first run takes long.
"""

from dataclasses import replace

from benchmarks.harness import Result
from lmkb.core.tasks import run_sync
from lmkb.measure.probing.gold import read_gold, shuffled
from lmkb.measure.probing.scoring import GoldObjects
from lmkb.methods.choice import method_for, prompts_for, resolved
from lmkb.methods.settings import CrawlSettings
from lmkb.models.session import open_model
from tests.support.servers import SHARED

HELD_OUT = slice(1001, 1501)


def run(scratch):
    settings = resolved(CrawlSettings())
    pairs = shuffled(read_gold(SHARED / "data" / "bear" / "facts.csv"), 0)[HELD_OUT]
    judged = run_sync(judged_facts(settings, pairs))
    right = sum(true for _, true in judged)
    yield Result("all facts", f"{right} of {len(judged)} right, from {len(pairs)} pairs")
    above = [true for confidence, true in judged if confidence >= settings.min_confidence]
    yield Result(
        f"facts above the floor of {settings.min_confidence}",
        f"{sum(above)} of {len(above)} right, which is {sum(above) / right:.0%} of the right facts",
        "at least 80% right",
        sum(above) >= 0.8 * len(above),
    )


async def judged_facts(settings, pairs):
    """The confidence and truth of each fact that `crawl --predicate` gets for the pairs."""
    prompts, judged = prompts_for(settings), []
    async with open_model(settings, cache="embedded") as ask:

        async def judge(pair):
            method = method_for(replace(settings, predicate=(pair.relation,)), prompts)
            answer = await method.expand(pair.subject, ask)
            gold = GoldObjects(pair)
            judged.extend((x.confidence or 0, bool(gold.matching(x.object))) for x in answer.claims)

        await ask.for_each(pairs, judge, "Asking", "pairs")
    return judged

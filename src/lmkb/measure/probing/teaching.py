"""Learning what a model does not know, to show it examples of both kinds (LMCrawl, 3.4)."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from itertools import chain

from lmkb.core import progress
from lmkb.core.errors import InputError
from lmkb.core.iterables import batched
from lmkb.core.records import Answer
from lmkb.core.tasks import gather
from lmkb.measure.probing.gold import Pair
from lmkb.measure.probing.scoring import GoldObjects
from lmkb.methods.lmcrawl.examples import Example

log = logging.getLogger(__name__)

_OF_EACH_KIND = 5
_MOST_TRIED = 500
_TRIED_AT_ONCE = 10


async def learn(
    pairs: Sequence[Pair], look_up: Callable[[Pair], Awaitable[Answer]]
) -> list[Example]:
    """Try the pairs in order until five are answered all wrong and five all right."""
    wrong: list[Example] = []
    right: list[Example] = []
    with progress.step("Finding what the model knows", unit="pairs") as advance:
        for group in batched(pairs[:_MOST_TRIED], _TRIED_AT_ONCE):
            for pair, answer in zip(group, await gather(map(look_up, group)), strict=True):
                given = tuple(claim.object for claim in answer.claims)
                gold = GoldObjects(pair)
                verdicts = {bool(gold.matching(name)) for name in given}
                if verdicts == {True}:
                    right.append(Example(pair.subject, pair.wording, given))
                elif verdicts == {False}:
                    wrong.append(Example(pair.subject, pair.wording, ()))
            advance(len(group))
            if min(len(wrong), len(right)) >= _OF_EACH_KIND:
                break
    found = f"The model got {len(right)} pairs all right and {len(wrong)} all wrong"
    if not wrong or not right:
        raise InputError(f"{found}, and teaching needs both kinds: give a more varied gold file.")
    if min(len(wrong), len(right)) < _OF_EACH_KIND:
        log.warning(f"{found}, so there are fewer than {2 * _OF_EACH_KIND} examples.")
    return list(chain.from_iterable(zip(wrong, right, strict=False)))[: 2 * _OF_EACH_KIND]

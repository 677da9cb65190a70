"""A seeded sample of facts that depends on their text alone, and not on the file or its order."""

import hashlib
from collections.abc import Iterator
from heapq import nsmallest

from lmkb.core import progress
from lmkb.core.records import Fact, Triple
from lmkb.store.run import Run

_BETWEEN_REPORTS = 10_000


def draw_key(triple: Triple, random_seed: int) -> bytes:
    """The hash that decides whether a triple is drawn."""
    text = "\0".join((str(random_seed), *triple))
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def sample_of(run: Run, size: int, random_seed: int) -> list[Fact]:
    """The facts with the lowest hashes, so a larger sample holds every smaller one.

    What the user has added or confirmed is settled, and is never drawn.
    """
    with progress.step("Drawing the sample", run.count("triples"), "facts") as advance:

        def facts() -> Iterator[Fact]:
            for number, fact in enumerate(run.facts(), 1):
                if not number % _BETWEEN_REPORTS:
                    advance(_BETWEEN_REPORTS)
                if not fact.correction:
                    yield fact

        return nsmallest(size, facts(), key=lambda fact: draw_key(fact.triple, random_seed))

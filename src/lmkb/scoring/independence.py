"""Opening a run's peers, and noting those whose agreement proves nothing."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from lmkb.alignment.runs import align
from lmkb.formats.open import open_run
from lmkb.measure.compare import near_copies_among
from lmkb.measure.inputs import short_names
from lmkb.measure.near_copies import warning_on
from lmkb.scoring.peers import Peer
from lmkb.store.run import Run
from lmkb.store.scores import digest_of_facts

log = logging.getLogger(__name__)

_DISCOUNTED = (
    "Their agreement proves nothing, so a copy of the run counts only where it differs, and two "
    "copies among the peers count as one."
)


@contextmanager
def open_peers(run: Run, paths: Sequence[Path]) -> Iterator[list[Peer]]:
    """Open the runs that `run` is to be compared with. An exact copy of another is left out."""
    own_name, *names = short_names([run.path, *paths])
    with ExitStack() as stack:
        distinct, seen = [], {digest_of_facts(run): "the run itself"}
        for name, path in zip(names, paths, strict=True):
            opened = stack.enter_context(open_run(path))
            stack.enter_context(opened.snapshot())
            opened.keep_little_in_memory()
            if (digest := digest_of_facts(opened)) in seen:
                log.warning(
                    f"Left out the peer {path}, which is a copy of {seen[digest]}: "
                    "its agreement would prove nothing."
                )
            else:
                seen[digest] = str(path)
                distinct.append((name, opened, digest))
        align((opened for _, opened, _ in distinct), fixed=run)
        peers = [stack.enter_context(closing(Peer(*each, run))) for each in distinct]
        if peers:
            _mark_near_copies(own_name, run, {peer.name: peer for peer in peers})
        yield peers


def _mark_near_copies(own_name: str, run: Run, peers: dict[str, Peer]) -> None:
    copies = near_copies_among({own_name: run} | {name: peer.run for name, peer in peers.items()})
    for earlier, later in (each.pair for each in copies):
        if earlier == own_name:
            peers[later].copies_the_run = True
        else:
            peers[later].copies.add(peers[earlier])
    if copies:
        log.warning(warning_on(copies, _DISCOUNTED))

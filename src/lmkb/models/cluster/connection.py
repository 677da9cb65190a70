"""Reaching a scheduler, or starting a cluster on loopback."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager
from typing import Any

from lmkb.core.errors import InputError, Paused, needs_extra
from lmkb.core.threads import model_threads

log = logging.getLogger(__name__)
MapBlocks = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

_CLIENT = {"set_as_default": False, "timeout": 5}
_CLIENT_LOG = logging.getLogger("distributed.client")
_BLOCKS_AHEAD = 2
# A terminal sends Ctrl-C to the workers too, but it is for the coordinator to close them.
_DEAF_TO_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"


def dask() -> Any:
    """The `distributed` package, which is an extra."""
    with needs_extra("cluster", "--cluster"):
        import distributed
    return distributed


@asynccontextmanager
async def connected(address: str, threads: Callable[[int], int]) -> AsyncIterator[Any]:
    """A client for the running loop. `threads` gives the size of each of so many local workers."""
    async with AsyncExitStack() as stack:
        target = address
        _CLIENT_LOG.addFilter(_is_worth_logging)
        stack.callback(_CLIENT_LOG.removeFilter, _is_worth_logging)
        if workers := _local_workers(address):
            cluster = _local_cluster(workers, threads(workers), asynchronous=True)
            target = await stack.enter_async_context(cluster)
        with _reaching(address):
            client = dask().Client(target, asynchronous=True, **_CLIENT)
            stack.push_async_exit(client)  # One that fails to connect must be closed too.
            await client
        yield client


async def wait_for_a_worker(client: Any, address: str) -> None:
    """Return once the cluster has a worker."""
    if not await client.nthreads():
        log.info(f"Waiting for a worker to join {address}.")
        await client.wait_for_workers(1)


@contextmanager
def connect(address: str) -> Iterator[MapBlocks]:
    """A function that maps blocks of work over the cluster, and yields the results in order."""
    with ExitStack() as stack:
        target = address
        if workers := _local_workers(address):
            target = stack.enter_context(_local_cluster(workers, 1, asynchronous=False))
        with _reaching(address):
            client = stack.enter_context(dask().Client(target, **_CLIENT))

        def map_blocks(function: Callable[[Any], Any], blocks: Iterable[Any]) -> Iterator[Any]:
            ahead = _BLOCKS_AHEAD * max(sum(client.nthreads().values()), 1)
            under_way: deque[Any] = deque()
            for block in blocks:
                under_way.append(client.submit(function, block, pure=False))
                if len(under_way) >= ahead:
                    yield _collect(under_way.popleft())
            while under_way:
                yield _collect(under_way.popleft())

        yield map_blocks


def cluster_failure(error: BaseException) -> Paused:
    """The pause for an error in Dask itself."""
    said = str(error).partition("\n")[0].rstrip(".")
    return Paused(
        f"The cluster failed ({type(error).__name__}: {said:.200}): check that the "
        "scheduler runs, and that it and every worker have this version of lmkb."
    )


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Closed while it looks for a lost scheduler, Dask's client logs that as a crash."""
    return not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)


def _collect(future: Any) -> Any:
    try:
        return future.result()
    except InputError:
        raise
    except Exception as error:
        raise cluster_failure(error) from None


def _local_workers(address: str) -> int:
    return int(address.removeprefix("local:")) if address.startswith("local:") else 0


def _local_cluster(workers: int, threads: int, *, asynchronous: bool) -> Any:
    return dask().LocalCluster(
        n_workers=workers,
        threads_per_worker=threads,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        memory_limit=None,
        silence_logs=logging.CRITICAL,
        env={"LMKB_THREADS": str(model_threads(workers))},
        preload=[_DEAF_TO_CTRL_C],
        asynchronous=asynchronous,
    )


@contextmanager
def _reaching(address: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        if address.startswith("tls://") or "encryption" in str(error):
            raise InputError(
                f"No Dask scheduler answers at {address} over TLS: check that the address begins "
                "with tls://, and that Dask's configuration here names the certificates."
            ) from None
        raise InputError(
            f"No Dask scheduler answers at {address}: start one, or check the address, "
            "such as tcp://host:8786."
        ) from None

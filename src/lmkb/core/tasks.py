"""Running coroutines from plain code, and side by side."""

import asyncio
import contextvars
import signal
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

_SECONDS_TO_CANCEL = 0.5


def run_sync(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end, also where a loop is running already, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _run_in_thread(work)
    is_main = threading.current_thread() is threading.main_thread()
    takes_ctrl_c = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    return asyncio.run(_interruptible(work) if takes_ctrl_c else work)


async def _interruptible(work: Coroutine[Any, Any, T]) -> T:
    """Repeat a Ctrl-C that the loop is too busy to act on.

    For asyncio, the first cancels the work where it next waits, and the second raises at once.
    """
    loop, handler = asyncio.get_running_loop(), signal.getsignal(signal.SIGINT)
    repeat = threading.Timer(_SECONDS_TO_CANCEL, signal.raise_signal, [signal.SIGINT])

    def first_ctrl_c(*_: object) -> None:
        signal.signal(signal.SIGINT, handler)
        repeat.start()
        loop.call_soon_threadsafe(repeat.cancel)
        signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGINT, first_ctrl_c)
    try:
        return await work
    finally:
        repeat.cancel()
        if signal.getsignal(signal.SIGINT) is first_ctrl_c:
            signal.signal(signal.SIGINT, handler)


def _run_in_thread(work: Coroutine[Any, Any, T]) -> T:
    started: Future[asyncio.Task[Any] | None] = Future()

    async def announced() -> T:
        started.set_result(asyncio.current_task())
        return await work

    with ThreadPoolExecutor(1) as thread:
        context = contextvars.copy_context()
        result = thread.submit(lambda: context.run(asyncio.run, announced()))
        try:
            return result.result()
        except KeyboardInterrupt:
            if (task := started.result()) and not result.done():
                task.get_loop().call_soon_threadsafe(task.cancel)
            raise


async def heed_ctrl_c() -> None:
    """Let Ctrl-C stop the work here, between two items, rather than in the middle of one."""
    await asyncio.sleep(0)


async def gather(work: Iterable[Awaitable[T]]) -> list[T]:
    """Await all, then raise the first error: a request under way is paid for, so it may finish."""
    results = await asyncio.gather(*work, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return [result for result in results if not isinstance(result, BaseException)]


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[None]], at_once: int) -> None:
    """Work through items lazily, some at a time. After an error, no further item is begun."""
    waiting, failed = iter(items), False

    async def worker() -> None:
        nonlocal failed
        try:
            for item in waiting:
                await work(item)
                if failed:
                    return
        except Exception:
            failed = True
            raise

    await gather(worker() for _ in range(at_once))

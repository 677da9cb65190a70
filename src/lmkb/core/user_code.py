"""Calling a function that a user or another package wrote, and saying what went wrong in it."""

import asyncio
import contextvars
import inspect
import os
import re
import threading
import traceback
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.names import printable

_LONGEST_MESSAGE = 300
_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SHORTEST_SECRET = 8
_MAY_BE_SECRET = re.compile(
    r"(?<=://)[^\s/]+(?=@)"  # A URL's user and password.
    r"|(?<=\w\?)\w+=[^\s'\"]+"  # Its query.
    r"|(?<=Bearer )[^\s'\"]+"
    r"|(?=[\w-]*\d)[\w-]{24,}"
)


class Instant:
    """The base of a callable that never waits. It gets no thread, so its calls stay in order."""


class UserFunction:
    """A plain or async function, which gets only those optional arguments that it names."""

    def __init__(
        self, function: Any, name: str, arguments: Sequence[str], options: Collection[str]
    ) -> None:
        self.function = function
        try:
            signature = inspect.signature(function)
            self.options = signature.parameters.keys() & options
            signature.bind(*arguments, **dict.fromkeys(self.options))
        except (TypeError, ValueError):
            raise InputError(
                f"{name} must be a function of {' and '.join(arguments)}: "
                f"give any other parameter a default, unless it is one of {', '.join(options)}."
            ) from None

    async def __call__(self, *arguments: Any, **options: Any) -> Any:
        """A plain function runs in a thread, so that other work goes on meanwhile."""
        call = partial(self.function, *arguments, **{name: options[name] for name in self.options})
        if inspect.iscoroutinefunction(self.function) or isinstance(self.function, Instant):
            result = call()
        else:
            result = await _in_thread(call)
        return await result if inspect.isawaitable(result) else result


def described(error: BaseException) -> str:
    """An error and its place on one line. Run files keep this, so what may be a key is hidden."""
    said = " ".join(str(error).split())
    for name, value in os.environ.items():
        if _SECRET_VARIABLE.search(name) and len(value.strip()) >= _SHORTEST_SECRET:
            said = said.replace(value.strip(), "[hidden]")
    said = _MAY_BE_SECRET.sub("[hidden]", said[: 2 * _LONGEST_MESSAGE])[:_LONGEST_MESSAGE]
    what = f"{type(error).__name__}: {said.rstrip('.')}" if said else type(error).__name__
    return printable(what + _place_of(error))


def _place_of(error: BaseException) -> str:
    """The first line outside lmkb: deeper ones belong to the libraries that it uses."""
    ours = Path(__file__).parents[1]
    for frame in traceback.extract_tb(error.__traceback__):
        if not (file := Path(frame.filename)).is_relative_to(ours):
            return f", at line {frame.lineno} of {file.name}"
    return ""


async def _in_thread(call: Callable[[], Any]) -> Any:
    """Unlike `asyncio.to_thread`, it has no limit on threads, and Ctrl-C waits for none."""
    result: Future[Any] = Future()
    result.set_running_or_notify_cancel()

    def work() -> None:
        try:
            result.set_result(call())
        except StopIteration as error:  # A future cannot carry it.
            result.set_exception(RuntimeError(described(error)))
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True).start()
    return await asyncio.wrap_future(result)

"""A line on the terminal that counts the seconds, whenever a command has nothing else to show."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

_SILENT_SECONDS = 1.0
_SECONDS_BETWEEN_FRAMES = 0.2
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


@contextmanager
def showing_time(command: str) -> Iterator[None]:
    """Show the line inside the block, and erase it before anything else is written."""
    line = _ElapsedLine(command, sys.stderr)
    with ExitStack() as stack:
        stack.enter_context(redirect_stderr(_Announcing.of(sys.stderr, line.give_way)))
        # Once results flow, the screen is theirs, or that of a pager at the pipe's other end.
        if sys.stdout.isatty() or not sys.stdout.seekable():
            stack.enter_context(redirect_stdout(_Announcing.of(sys.stdout, lambda _: line.end())))
        stack.callback(line.end)
        threading.Thread(target=line.keep_drawn, daemon=True).start()
        yield


class _ElapsedLine:
    """It waits for silence, so it never meets a bar, which is redrawn all the time."""

    def __init__(self, command: str, terminal: TextIO) -> None:
        self._command, self._terminal = command, terminal
        self._began = self._last_write = time.monotonic()
        self._shown = ""
        self._is_prompting = False
        self._ended, self._lock = threading.Event(), threading.RLock()

    def keep_drawn(self) -> None:
        """Runs in a thread of its own, so that it goes on during a long SQL statement."""
        while not self._ended.wait(_SECONDS_BETWEEN_FRAMES):
            with self._lock:
                now = time.monotonic()
                is_silent = now - self._last_write > _SILENT_SECONDS
                if is_silent and not self._is_prompting and not self._ended.is_set():
                    self._draw(f"{self._command}: working, {now - self._began:.0f} s so far")

    def give_way(self, text: str) -> None:
        """Make room for a text. One that does not end its line is a prompt, and keeps the room."""
        with self._lock:
            self._draw("")
            self._last_write = time.monotonic()
            if visible := _ESCAPES.sub("", text):
                self._is_prompting = not visible.endswith(("\n", "\r"))

    def end(self) -> None:
        """Erase the line for good."""
        if not self._ended.is_set():
            self._ended.set()
            self.give_way("")

    def _draw(self, text: str) -> None:
        if text != self._shown:
            with suppress(OSError):  # The terminal may have been closed.
                self._terminal.write(f"\r{' ' * len(self._shown)}\r{text}")
                self._terminal.flush()
            self._shown = text


class _Announcing:
    """A stream that tells a function of each text before it writes it."""

    def __init__(self, stream: TextIO, announce: Callable[[str], None]) -> None:
        self._stream, self._announce = stream, announce

    @classmethod
    def of(cls, stream: TextIO, announce: Callable[[str], None]) -> TextIO:
        """One that stands in for `stream`."""
        return cast(TextIO, cls(stream, announce))

    def write(self, text: str) -> int:
        """As the stream's own."""
        self._announce(text)
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

"""Giving each request a slot of llama.cpp's server that has read most of its prompt already.

A slot remembers only its own last prompt. So that a few-shot prefix is read once, and not once in
each slot, the first slot to read it is saved to a file, from which the others are restored.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

from lmkb.models.embedded import CONTEXT_TOKENS, SLOTS

Post = Callable[[str, dict[str, Any]], Awaitable[dict[str, Any]]]

_MOST_SAVED = 16


@dataclass
class _Slot:
    """A place for one request in the server, which keeps the prompt that it read last."""

    number: int
    prompt: str = ""
    """The last that it was given."""
    tokens: int = 0
    """The room that its request needs, and 0 while it is free."""

    def characters_in_common(self, prompt: str) -> int:
        """How much of the beginning of a prompt it has read."""
        return len(commonprefix([self.prompt, prompt]))  # noqa: RUF071  (these are no paths)


class Slots:
    """The server's slots, and the prefixes that have been saved from them."""

    def __init__(self, post: Post) -> None:
        self._post = post
        self._slots = [_Slot(number) for number in range(SLOTS)]
        self._files: dict[str, str] = {}
        self._being_read: set[str] = set()
        self._turn = asyncio.Lock()
        self._freed = asyncio.Event()

    @asynccontextmanager
    async def taken(self, prefix: str, prompt: str, tokens: int) -> AsyncIterator[int]:
        """The number of a slot for a prompt that begins with `prefix` and needs this much room."""
        slot = await self._free_slot(prefix, prompt, min(tokens, CONTEXT_TOKENS))
        is_new = bool(prefix) and prefix not in self._files and len(self._files) < _MOST_SAVED
        if is_new:
            self._being_read.add(prefix)
        try:
            if prefix in self._files and not slot.prompt.startswith(prefix):
                await self._copy("restore", slot, self._files[prefix])
            slot.prompt = prompt
            yield slot.number
            if is_new:
                self._files[prefix] = f"prefix-{len(self._files)}"
                await self._copy("save", slot, self._files[prefix])
        finally:
            self._being_read.discard(prefix)
            slot.tokens = 0
            self._freed.set()

    async def _free_slot(self, prefix: str, prompt: str, tokens: int) -> _Slot:
        """Requests wait in the order they came, so that short ones cannot starve a long one."""
        async with self._turn:
            while prefix in self._being_read or not self._has_room(tokens):
                self._freed.clear()
                await self._freed.wait()
            free = (slot for slot in self._slots if not slot.tokens)
            slot = max(free, key=lambda slot: slot.characters_in_common(prompt))
            slot.tokens = tokens
            return slot

    def _has_room(self, tokens: int) -> bool:
        in_use = [slot.tokens for slot in self._slots if slot.tokens]
        return len(in_use) < SLOTS and sum(in_use) + tokens <= CONTEXT_TOKENS

    async def _copy(self, action: str, slot: _Slot, file: str) -> None:
        """If this fails, as on a full disk, the slot reads the prefix for itself."""
        await self._post(f"/slots/{slot.number}?action={action}", {"filename": file})

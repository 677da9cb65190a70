"""A request on its way to being paid for."""

from dataclasses import astuple, dataclass
from typing import Any

from lmkb.store.journal import Entry


@dataclass(frozen=True, slots=True)
class Ticket:
    """All that it takes to journal a reply, even in a later process."""

    entry: Entry
    purpose: str
    input_tokens: int
    """An estimate."""
    provisional: bool = False
    """Its output cap is the budget's, so a reply that meets the cap is not the model's answer."""

    def as_json(self) -> list[Any]:
        key, *rest = astuple(self.entry)
        return [[key.hex(), *rest], self.purpose, self.input_tokens, self.provisional]

    @classmethod
    def from_json(cls, value: list[Any]) -> "Ticket":
        (key, *entry), *rest = value
        return cls(Entry(bytes.fromhex(key), *entry), *rest)

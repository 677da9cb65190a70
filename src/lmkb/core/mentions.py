"""Names as replies mention them, and the question of which entity each one means."""

from typing import NamedTuple


class Mention(NamedTuple):
    """A name with a few words on what it stands for."""

    name: str
    description: str
    """Empty where there is none."""


class Doubt(NamedTuple):
    """A mention, with the known entities that it may mean, the likeliest first."""

    mention: Mention
    candidates: tuple[Mention, ...]


class Match(NamedTuple):
    """What a model says to a doubt."""

    entity: str | None
    """The name of the candidate that is meant, or None to keep the mention apart from all."""
    is_sure: bool = True
    """False where it is kept apart only for want of a clear answer."""
    reply: int | None = None

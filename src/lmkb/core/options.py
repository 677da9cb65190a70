"""Settings as dataclass fields that check and describe themselves.

One declaration serves as the flag, the TOML key, the Python argument and the help text.
"""

import json
import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self, TypeVar

from lmkb.core.errors import InputError, suggestion
from lmkb.core.names import canonical

T = TypeVar("T")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_SPAN = re.compile(r"(\d+(?:\.\d+)?|\.\d+)\s*(ms|s|m|h|d)(?:ec|econd|in|inute|our|r|ay)?s?\s*")
_LARGEST = 10**15


@dataclass(frozen=True)
class Kind:
    """How a value is read. `read` raises ValueError or TypeError unless it is as `expected`."""

    read: Callable[[Any], Any]
    metavar: str
    expected: str
    repeatable: bool = False


class UnexpectedValue(ValueError):
    """For a `read` that knows better than its kind what was expected, which is the message."""


@dataclass(frozen=True)
class Option:
    """A setting's declaration."""

    kind: Kind
    help: str
    group: str
    fixed: bool
    """It shapes the result, so a run cannot change it halfway."""


def option(default: T, kind: Kind, help: str, group: str, *, fixed: bool = False) -> T:
    """Declare a setting as a dataclass field. `group` is its section in the help."""
    return field(default=default, metadata={"option": Option(kind, help, group, fixed)})


def flag(name: str) -> str:
    """A setting's name on the command line. `class_` has its last mark only for Python's sake."""
    return "--" + name.removesuffix("_").replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The base of a dataclass whose fields are all made by `option`."""

    @classmethod
    def options(cls) -> dict[str, Option]:
        """The declarations of the settings, by name."""
        return {each.name: each.metadata["option"] for each in fields(cls)}

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Read values as a user gives them. None stands for the default."""
        options, (values,) = cls.options(), split(given, cls)
        return cls(**{name: read(name, options[name].kind, values[name]) for name in values})


def split(given: Mapping[str, Any], *kinds: type[Options]) -> list[dict[str, Any]]:
    """Divide the values that were given among several classes of settings, leaving out None."""
    values = {key.replace("-", "_"): value for key, value in given.items()}
    known = [name for kind in kinds for name in kind.options()]
    for name in values:
        if name not in known:
            raise InputError(f"There is no setting {name!r}; {suggestion(name, known)}")
    return [
        {name: value for name, value in values.items() if name in options and value is not None}
        for options in (kind.options() for kind in kinds)
    ]


def read(name: str, kind: Kind, value: Any) -> Any:
    """Check one value, naming its flag if it is wrong."""
    try:
        return kind.read(value)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        expected = error if isinstance(error, UnexpectedValue) else kind.expected
        if kind.repeatable and isinstance(value, list) and len(value) == 1:
            value = value[0]  # As it was typed, for a flag that was given once.
        raise InputError(f"{flag(name)} takes {expected}, not {value!r:.80}.") from None


def whole(least: int, most: int = _LARGEST) -> Kind:
    """The kind of a whole number within bounds."""

    def parse(value: Any) -> int:
        if not (count := _number(value, least, most)).is_integer():
            raise ValueError
        return int(count)

    return Kind(parse, "N", f"a whole number {_bounds(least, most)}")


def number(least: float, most: float = _LARGEST, metavar: str = "X") -> Kind:
    """The kind of a number within bounds."""
    return Kind(lambda x: _number(x, least, most), metavar, f"a number {_bounds(least, most)}")


def choice(*words: str) -> Kind:
    """The kind of one word from a list."""

    def parse(value: Any) -> str:
        return words[words.index(_text(value).lower())]

    return Kind(parse, "|".join(words), f"one of {', '.join(words)}")


def any_of(kind: Kind) -> Kind:
    """The kind of one value or several, for a flag that may be repeated."""

    def parse(value: Any) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(map(kind.read, [value] if isinstance(value, str) else value)))

    return replace(kind, read=parse, repeatable=True)


def text(metavar: str = "TEXT") -> Kind:
    """The kind of any text that is not empty."""
    return Kind(_text, metavar, "text that is not empty")


def _bounds(least: float, most: float) -> str:
    return f"of at least {least:g}" if most == _LARGEST else f"from {least:g} to {most:g}"


def _number(value: Any, least: float, most: float) -> float:
    if isinstance(value, bool) or not least <= float(value) <= most:
        raise ValueError
    return float(value)


def _text(value: Any) -> str:
    if not isinstance(value, str) or not canonical(value):
        raise ValueError
    return canonical(value)


def _boolean(value: Any) -> bool:
    if (word := str(value).lower()) not in ("true", "on", "false", "off"):
        raise ValueError
    return word in ("true", "on")


def _duration(value: Any) -> float:
    if isinstance(value, str) and not _SPAN.sub("", spans := value.strip().lower()):
        value = sum(float(count) * _SECONDS[unit] for count, unit in _SPAN.findall(spans))
    return _number(value, math.ulp(0), _LARGEST)


def _json_object(value: Any) -> dict[str, Any]:
    parsed = json.loads(value if isinstance(value, str) else json.dumps(value))
    if not isinstance(parsed, dict):
        raise TypeError
    return parsed


def _price(value: Any) -> tuple[float, ...]:
    parts: Sequence[Any] = re.split(r"[,/]", value) if isinstance(value, str) else value
    if len(parts) not in (2, 3):
        raise ValueError
    return tuple(_number(part, 0, _LARGEST) for part in parts)


def _cluster(value: Any) -> str | None:
    address = _text(value)
    if address.startswith("local:"):
        return f"local:{whole(1, 256).read(address.removeprefix('local:'))}"
    return None if address == "off" else address


SWITCH = Kind(_boolean, "", "true or false")
ON_OFF = Kind(_boolean, "on|off", "on or off")
TEXTS = any_of(Kind(_text, "TEXT", "names that are not empty"))
PATH = Kind(os.fspath, "PATH", "a path")
DURATION = Kind(_duration, "DURATION", "a duration such as 90s, 45m or 1h30m")
JSON_OBJECT = Kind(_json_object, "JSON", 'a JSON object such as {"seed": 1}')
CLUSTER = Kind(_cluster, "ADDRESS|local:N", "a scheduler's address, local:N or off")
PRICE = Kind(_price, "IN,OUT[,CACHED]", "dollars per million tokens, such as 0.4,1.6")

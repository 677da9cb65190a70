"""A Python function in the place of a model's name."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from lmkb.core.options import Kind, text

if TYPE_CHECKING:
    from lmkb.store.journal import Journal

PROVIDER = "python"


class Function:
    """One function that is a model, for as long as no other of its name takes its place."""

    def __init__(self, call: Any) -> None:
        self.call = call
        own_name = getattr(call, "model_name", None)
        self.has_own_name = isinstance(own_name, str) and bool(own_name.strip())
        """Only then does its name say which model answers, so that replies can be shared."""
        while isinstance(call, partial):
            call = call.func
        name = own_name if self.has_own_name else getattr(call, "__name__", type(call).__name__)
        self.name = f"{PROVIDER}/{text().read(name)}"

    @cached_property
    def journal(self) -> "Journal":
        """In place of the user's cache, where the next `def model` would find its replies."""
        from lmkb.store.temporary import temporary_journal

        return temporary_journal()


class FunctionName(str):
    """A model's name that carries its function. A copy or a file keeps just the name."""

    function: Function

    def __new__(cls, name: str, function: Function) -> Self:
        made = super().__new__(cls, name)
        made.function = function
        return made

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


_latest: dict[str, Function] = {}


def function_of(model: str | None) -> Function | None:
    """The function behind a model's name, if it has one."""
    return model.function if isinstance(model, FunctionName) else None


def going_on_as(earlier: str | None, model: Any) -> Any:
    """Give a function the name of the one that began a run, which it may wrap or replace."""
    function = function_of(MODEL.read(model)) if callable(model) else None
    if function and not function.has_own_name and (earlier or "").startswith(f"{PROVIDER}/"):
        return FunctionName(str(earlier), function)
    return model


def _read(value: Any) -> str:
    if isinstance(value, FunctionName):
        return value
    if not callable(value):
        return str(text().read(value))
    function = Function(value)
    if function.name not in _latest or _latest[function.name].call != value:
        _latest[function.name] = function
    return FunctionName(function.name, _latest[function.name])


MODEL = Kind(_read, "PROVIDER/NAME", "text that is not empty, or in Python a function")

"""A function as the provider: one that the user gave, or one that a plug-in makes."""

import logging
from copy import deepcopy
from typing import Any

from lmkb.core.errors import InputError, LmkbError, Paused, RequestFailed
from lmkb.core.exchange import Reply, Token, Usage
from lmkb.core.plugin_types import Completion
from lmkb.core.user_code import UserFunction, described
from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import CAP_PARAMETER, Call, UnsupportedFeature
from lmkb.models.registry import PROVIDERS
from lmkb.models.retry import (
    FunctionFailed,
    Misconfigured,
    RateLimited,
    RetryableError,
    ServiceUnavailable,
    retry_after,
)

log = logging.getLogger(__name__)

_ARGUMENTS = ("messages", "schema")
_OPTIONS = ("temperature", "max_tokens", "stop", "logprobs", "reasoning_effort")


class FunctionProvider:
    """Calls the function that was given as the model."""

    _function: UserFunction

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint, self._has_warned = endpoint, False
        self._prepare()

    def _prepare(self) -> None:
        if not self._endpoint.function:
            raise InputError(
                f"The model {self._endpoint.model} is a Python function, which no file can hold: "
                "run this from Python, and give the function as model=."
            )
        self._function = UserFunction(self._endpoint.function.call, "A model", _ARGUMENTS, _OPTIONS)

    async def open(self) -> None:
        pass

    async def close(self) -> None:
        pass

    async def send(self, call: Call) -> Reply:
        request = call.request
        self._refuse_what_it_lacks(call)
        try:
            result = await self._function(
                [message._asdict() for message in request.messages],
                deepcopy(request.schema),
                temperature=call.temperature,
                max_tokens=call.max_tokens,
                stop=list(request.stop) or None,
                logprobs=call.logprobs,
                reasoning_effort=call.reasoning_effort,
            )
            return self._reply(result)
        except (LmkbError, RetryableError):
            raise
        except Exception as error:
            raise self._diagnosed(error) from error

    def _refuse_what_it_lacks(self, call: Call) -> None:
        """The run then notes the setting that had no effect, and the budget allows for that."""
        for feature, parameter, value in (
            (CAP_PARAMETER, "max_tokens", call.max_tokens),
            ("temperature", "temperature", call.temperature),
            ("reasoning_effort", "reasoning_effort", call.reasoning_effort),
        ):
            if value and parameter not in self._function.options and feature not in call.without:
                raise UnsupportedFeature(feature)

    def _reply(self, result: Any) -> Reply:
        if isinstance(result, str):
            return Reply(result)
        if result is None:  # What many clients give for a reply without text.
            raise FunctionFailed("it returned None")
        if not isinstance(result, Completion):
            raise Misconfigured(
                f"{self._endpoint.model} returned a {type(result).__name__}: "
                "have it return the reply's text, or a Completion."
            )
        counts = result.input_tokens, result.output_tokens
        return Reply(
            result.text,
            result.finish,
            usage=None if counts == (None, None) else Usage(*(int(each or 0) for each in counts)),
            tokens=tuple(Token(str(x), float(p)) for x, p in result.logprobs or ()) or None,
            cost=None if result.cost is None else float(result.cost),
        )

    def _diagnosed(self, error: Exception) -> Exception:
        """The errors of the usual HTTP clients and SDKs carry a status, which says what to do."""
        said, model = described(error), self._endpoint.model
        response = getattr(error, "response", None)
        status = _first_of((error, response), "status_code", "status")
        headers = _first_of((error, response), "headers") or {}
        match status:
            case 401 | 403 | 404:
                return Misconfigured(f"{model} was refused ({said}): check its key and model.")
            case 402:
                return Paused(f"The account has no credit left ({said}): add some.")
            case 400 | 413 | 422:
                return RequestFailed(said)
            case 429:
                return RateLimited(said, wait=retry_after(headers))
            case 502 | 503 | 529:
                return ServiceUnavailable(said, wait=retry_after(headers))
        if not self._has_warned:
            self._has_warned = True
            log.warning(f"{model} failed ({said}), so it is called again.")
        return FunctionFailed(said)


class PluginProvider(FunctionProvider):
    """Calls the function that a plug-in makes for a model's name."""

    def _prepare(self) -> None:
        self._plugin = plugin = PROVIDERS.plugin(self._endpoint.provider)
        self._make = UserFunction(plugin.load(), str(plugin), ["name"], ["base_url"])
        if self._endpoint.base_url and "base_url" not in self._make.options:
            raise InputError(f"{plugin} takes no address: leave out --base-url.")
        # The plug-in holds its own key, and would send it to whatever address it is given.
        if self._endpoint.base_url and not self._endpoint.trusted:
            raise InputError(
                f"Only the run file names the address {self._endpoint.base_url}: "
                "if it is the right one, pass it as --base-url."
            )

    async def open(self) -> None:
        endpoint, plugin = self._endpoint, self._plugin
        with plugin.explained(f"cannot open {endpoint.name!r}", "check the name and its setup"):
            model = await self._make(endpoint.name, base_url=endpoint.base_url)
        self._function = UserFunction(model, f"{plugin} made a model, which", _ARGUMENTS, _OPTIONS)


def _first_of(holders: tuple[Any, ...], *names: str) -> Any:
    values = (getattr(holder, name, None) for holder in holders for name in names)
    return next((value for value in values if value is not None), None)

"""Where a model lives, and the key that may go there."""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from lmkb.core.errors import InputError
from lmkb.models.functions import PROVIDER, Function, function_of
from lmkb.models.registry import PROVIDERS, ProviderSpec, provider_of


@dataclass(frozen=True)
class Endpoint:
    """One model at one address."""

    provider: str
    name: str
    base_url: str | None = None
    trusted: bool = True
    """False for an address that was only read from a run file: it gets no key."""
    function: Function | None = None

    @classmethod
    def of(cls, model: str, base_url: str | None = None, *, trusted: bool = True) -> "Endpoint":
        """The endpoint of a model that is written as PROVIDER/NAME."""
        spec, (provider, _, name) = provider_of(model), model.partition("/")
        if base_url and provider == PROVIDER:
            raise InputError("A function reaches its model by itself: leave out --base-url.")
        if base_url and not (spec.address or spec.is_function):
            raise InputError("--base-url needs the server's model too: add --model openai/NAME.")
        return cls(provider, name, base_url and _checked(base_url), trusted, function_of(model))

    @property
    def model(self) -> str:
        """As PROVIDER/NAME."""
        return f"{self.provider}/{self.name}"

    @property
    def spec(self) -> ProviderSpec:
        """The provider's entry in the registry."""
        return PROVIDERS[self.provider]

    @property
    def address(self) -> str:
        """From the settings, or else the environment, or else the provider's own."""
        return self.base_url or self._users_address

    @property
    def likely_address(self) -> str | None:
        """What was probably meant, if the address lacks the usual `/v1` or has one too many."""
        if not self.spec.address.endswith("/v1"):
            return self.address.removesuffix("/v1") if self.address.endswith("/v1") else None
        return None if re.search(r"/v\d", urlsplit(self.address).path) else f"{self.address}/v1"

    @property
    def may_get_key(self) -> bool:
        """Whether the user, and not just a run file, chose this address."""
        return self.trusted or self.address in (self.spec.address, self._users_address)

    @property
    def key_variable(self) -> str:
        """The environment variable that holds the key."""
        return f"{self.provider.upper()}_API_KEY"

    def key(self) -> str | None:
        """The key to send, if any. One that is needed and missing is refused."""
        key = os.environ.get(self.key_variable, "").strip() if self.may_get_key else ""
        if not key and self.spec.needs_key and self.address == self.spec.address:
            raise InputError(f"{self.model} needs a key: set {self.key_variable}.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.key_variable} holds characters that no key has: set it again.")
        return key or None

    @property
    def _users_address(self) -> str:
        chosen = os.environ.get(f"{self.provider.upper()}_BASE_URL")
        return _checked(chosen) if chosen and self.spec.address else self.spec.address


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        raise InputError("The base URL is no web address: write it like http://localhost:8000/v1.")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise InputError(
            "The base URL holds a password or a query, which the run file would keep: "
            "take it out, and put any key in the provider's environment variable."
        )
    return url.rstrip("/").removesuffix("/chat/completions")

"""Where a model lives, and how its provider differs from the others."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from lmkb.core.errors import InputError, suggestion
from lmkb.models.embedded import SLOTS


@dataclass(frozen=True)
class Dialect:
    address: str = ""
    needs_key: bool = False
    default_cap: int | None = None
    """For servers that demand an output cap, or may write whitespace until they meet one."""
    concurrency: int = 16
    timeout: float = 180
    has_batches: bool = False


DIALECTS = {
    "openai": Dialect("https://api.openai.com/v1", needs_key=True, has_batches=True),
    "anthropic": Dialect(
        "https://api.anthropic.com", needs_key=True, default_cap=8192, has_batches=True
    ),
    "openrouter": Dialect("https://openrouter.ai/api/v1", needs_key=True),
    "vllm": Dialect("http://localhost:8000/v1", default_cap=8192, concurrency=32, timeout=600),
    "ollama": Dialect("http://localhost:11434/v1", concurrency=2, timeout=600),
    "local": Dialect(concurrency=SLOTS, timeout=900),
}


@dataclass(frozen=True)
class Endpoint:
    provider: str
    name: str
    base_url: str | None = None
    trusted: bool = True
    """False for an address that was only read from a run file: it gets no key."""

    @classmethod
    def of(cls, model: str, base_url: str | None = None, *, trusted: bool = True) -> "Endpoint":
        provider, _, name = model.partition("/")
        if not name:
            raise InputError(
                f"The model {model!r} needs a provider and a name: write it as PROVIDER/NAME, "
                f"with one of {', '.join(DIALECTS)}."
            )
        if provider not in DIALECTS:
            raise InputError(f"There is no provider {provider!r}; {suggestion(provider, DIALECTS)}")
        if base_url and provider == "local":
            raise InputError("--base-url needs the server's model too: add --model openai/NAME.")
        return cls(provider, name, base_url and _checked(base_url), trusted)

    @property
    def model(self) -> str:
        return f"{self.provider}/{self.name}"

    @property
    def dialect(self) -> Dialect:
        return DIALECTS[self.provider]

    @property
    def address(self) -> str:
        return self.base_url or self._users_address

    @property
    def is_providers_own(self) -> bool:
        return self.address == self.dialect.address

    @property
    def may_get_key(self) -> bool:
        return self.trusted or self.address in (self.dialect.address, self._users_address)

    @property
    def key_variable(self) -> str:
        return f"{self.provider.upper()}_API_KEY"

    def key(self) -> str | None:
        key = os.environ.get(self.key_variable, "").strip() if self.may_get_key else ""
        if not key and self.dialect.needs_key and self.is_providers_own:
            raise InputError(f"{self.model} needs a key: set {self.key_variable}.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.key_variable} holds characters that no key has: set it again.")
        return key or None

    @property
    def _users_address(self) -> str:
        chosen = os.environ.get(f"{self.provider.upper()}_BASE_URL")
        return _checked(chosen) if chosen and self.dialect.address else self.dialect.address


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

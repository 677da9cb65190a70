"""What a server's error means: try again, drop a feature, give up one request, or pause."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from lmkb.core.errors import Paused, RequestFailed
from lmkb.core.names import storable
from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import TooManyTokens, UnsupportedFeature
from lmkb.models.retry import (
    Misconfigured,
    RateLimited,
    RetryableError,
    ServiceUnavailable,
    retry_after,
)

_MONEY = re.compile(
    r"insufficient[_ ](quota|balance|credits)|credit[_ ]balance|(spend|usage|billing_hard)[_ ]limit"
    r"|billing_(not_active|error)"
)
_FILTER = re.compile(r"content[_ ](filter|policy|management)|moderation|flagged|invalid_prompt")
_NO_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|not a valid|no such) model"
    r"|\bmodel\b.{0,120}(not found|not exist)"
)
_TOO_LONG = re.compile(r"context[_ ](length|size|window)|too long|too large|maximum allowed")
_REFUSES = re.compile(r"unsupported|not support|unknown|unrecognized|not permitted|not allowed")
_SCHEMA = re.compile(r"response_format|json[_ ](schema|object|mode)|schema|structured.output")
_NO_ROUTE_FOR_PARAMETERS = "requested parameters"
_FEATURES = {
    "temperature": re.compile(r"temperature"),
    "logprobs": re.compile(r"log_?probs"),
    "reasoning_effort": re.compile(r"reasoning.effort|\beffort\b|support thinking"),
    "stop": re.compile(r"\bstop\b"),
}
CAP_FIELDS = ("max_tokens", "max_completion_tokens")
DEFAULT_CAP = "the default output cap"


@dataclass(frozen=True)
class ServerResponse:
    """An HTTP response, or a line of a batch's results, with its body parsed."""

    status: int
    body: Any
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def error(self) -> Mapping[str, Any]:
        """The innermost error object, in whichever envelope it came."""
        found = self.body[0] if isinstance(self.body, list) and self.body else self.body
        while isinstance(found, dict) and found.get("error"):
            found = found["error"]
        return found if isinstance(found, dict) else {"message": found}

    @property
    def words(self) -> str:
        """All that the error says, in lower case."""
        return " ".join(str(value)[:2000] for value in self.error.values()).lower()

    @property
    def is_filtered(self) -> bool:
        """A content filter stopped this prompt."""
        return self.status in (400, 403) and bool(_FILTER.search(self.words))

    def described(self, key: str | None) -> str:
        """The status and the server's words, on one line and without the key."""
        said = str(self.error.get("message") or self.error.get("detail") or "")
        said = said.replace(key, "[key]") if key else said
        said = " ".join(storable(re.sub(r"<[^<>]*>", " ", said[:2000])).split())
        return f"HTTP {self.status}: {said[:300].rstrip('.')}" if said else f"HTTP {self.status}"

    def as_exception(
        self, endpoint: Endpoint, key: str | None, sent: Collection[str] = ()
    ) -> Exception:
        """The error to raise. `sent` names the request's features that could be done without."""
        said, status = self.described(key), self.status
        if status == 402 or (status < 500 and _MONEY.search(self.words)):
            return Paused(f"The account has no credit left ({said}): add some, or raise its cap.")
        if status in (400, 404, 422, 501) and (suspects := self._refused_features(sent)):
            return UnsupportedFeature(*suspects)
        if status in (401, 403) or "api key not valid" in self.words:
            return Misconfigured(
                f"{endpoint.address} refused access ({said}): {_key_remedy(endpoint)}."
            )
        if status in (404, 405) or (status == 400 and _NO_MODEL.search(self.words)):
            return Misconfigured(
                f"{endpoint.address} has no model {endpoint.name!r} ({said}): "
                "check the model's name and the address."
            )
        if status == 429:
            return RateLimited(said, wait=retry_after(self.headers))
        if status in (408, 409) or status >= 500:
            kind = ServiceUnavailable if status in (502, 503, 529) else RetryableError
            return kind(said, wait=retry_after(self.headers))
        return (TooManyTokens if _TOO_LONG.search(self.words) else RequestFailed)(said)

    def _refused_features(self, sent: Collection[str]) -> Collection[str]:
        # The parameter that the server names comes first: its message may mention others.
        for words in (str(self.error.get("param")).lower(), self.words):
            if feature := self._feature_in(words, sent):
                return [feature]
        return sent if _NO_ROUTE_FOR_PARAMETERS in self.words else []

    def _feature_in(self, words: str, sent: Collection[str]) -> str | None:
        for feature in sent:
            if feature in CAP_FIELDS:
                named = feature in words and _REFUSES.search(self.words)
            elif feature == DEFAULT_CAP:
                named = _TOO_LONG.search(words)
            else:
                named = _FEATURES.get(feature, _SCHEMA).search(words)
            if named:
                return feature
        return None


def _key_remedy(endpoint: Endpoint) -> str:
    if endpoint.may_get_key:
        return f"check {endpoint.key_variable}"
    return "no key goes to an address that only the run file names, so pass it as --base-url"

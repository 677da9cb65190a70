"""What a server's error means: try again, ask differently, give up one request, or pause.

Servers share no codes for most of this, so each pattern covers the ways of saying one thing.
"""

import re
from collections.abc import Collection

from lmkb.core.errors import Paused, RequestFailed
from lmkb.models.endpoint import Endpoint
from lmkb.models.provider import (
    CAP_FIELDS,
    DEFAULT_CAP,
    SYSTEM_ROLE,
    CapTooLarge,
    CapUnaffordable,
    CapUsedUp,
    GenerationFailed,
    TooManyTokens,
    UnsupportedFeature,
)
from lmkb.models.providers.response import ServerResponse
from lmkb.models.retry import (
    Misconfigured,
    RateLimited,
    RetryableError,
    ServerUnreachable,
    ServiceUnavailable,
    retry_after,
)

_MONEY = re.compile(
    r"insufficient[_ ](quota|balance|credits)|credit[_ ]balance|(spend|usage|billing_hard)[_ ]limit"
    r"|billing_(not_active|error)"
)
_OTHER_REQUESTS = re.compile(
    r"in.?flight|concurren|simultaneous|parallel|temporar"
    r"|(pending|outstanding|running|open|active|other|ongoing) (request|generation|call)"
)
_FILTER = re.compile(r"content[_ ](filter|policy|management)|moderation|flagged|invalid_prompt")
_NO_MODEL = re.compile(
    r"model_not_found|(invalid|unknown|not a valid|no such) model"
    r"|\bmodel\b.{0,120}(not found|not exist)"
)
_NO_PATH = re.compile(
    r"(unexpected|unknown|invalid|unsupported|unrecognized|no such) (endpoint|route|path|url)"
    r"|(endpoint|route|path|page)\b.{0,60}not (found|exist)|cannot post"
)
_BAD_OUTPUT = re.compile(
    r"(validate|generation|output.parse|tool.use)_(failed|error)|failed.generation"
    r"|(failed to|unable to|could not|did not) (generate|produce) (a )?(valid )?"
    r"(json|output|response)(?!.schema)"
    r"|generated (json|output|text|content|response)|model (generated|produced|returned|wrote)"
    r"|model('s)? (output|response|reply)(?! (limit|token|length|cap))"
)
_QUOTES_OUTPUT = re.compile(r"(failed|raw|partial|model|generated)_(generation|output|text)")

_CAP = re.compile(
    r"max(imum)?.?(new|completion|output)?.?tokens|(num|n)_predict"
    r"|(output|completion|generation).(token|limit|length|budget)|(in|for) the (completion|output)"
)
_USED_UP = re.compile(
    r"(not|n't|unable to) (finish|complete)|\b(reached|hit|exhausted|consumed|truncated)\b"
    r"|used up|ran out|cut off|incomplete|too (low|small)|before (an?|any|the|it|\w+ing)\b"
    r"|(higher|larger|increas\w+|raise) (the |your )?\W?max\w*.tokens"
)
_TOO_LONG = re.compile(r"context[_ ](length|size|window)|too long|too large|maximum allowed")
_ABOVE_A_BOUND = re.compile(
    r"(greater|larger|more|less|smaller|higher).than|at most|up to|exceed|above|too (high|big|many)"
    r"|\brange\b|between|reduce|(limited|capped) (to|at)|maximum (value|is|of)|[<>≤]"
)

_REFUSES = re.compile(
    r"unsupported|(not|n't) (support|permit|allow|accept|enabled|available|recogni|implement)"
    r"|unknown|unrecognized|unexpected|forbidden|must alternate"
)
_SCHEMA = re.compile(r"response_format|json[_ ](schema|object|mode)|schema|structured.output")
_NO_PROVIDER_FOR_PARAMETERS = "requested parameters"
_FEATURES = {
    "temperature": re.compile(r"temperature"),
    "logprobs": re.compile(r"log.?prob"),
    "reasoning_effort": re.compile(r"reasoning.effort|\beffort\b|support thinking"),
    "stop": re.compile(r"\bstop\b"),
    SYSTEM_ROLE: re.compile(
        r"(system|developer)\W{0,3}_?(role|message|prompt|instruction|turn)|\broles?\b"
    ),
}


def is_filtered(response: ServerResponse) -> bool:
    """Whether a content filter stopped this prompt."""
    return (
        response.status in (400, 403)
        and bool(_FILTER.search(response.words))
        and not _blames_the_output(response)
    )


def with_true_status(response: ServerResponse) -> ServerResponse:
    """An error that came with status 200, under the status that it names, if it names one."""
    for name in ("code", "status", "status_code"):
        if re.fullmatch(r"[45]\d\d", code := str(response.error.get(name))):
            return ServerResponse(int(code), response.body, response.headers)
    return response


def no_model_server(endpoint: Endpoint, said: str | None = None) -> ServerUnreachable:
    """The error for an address at which something else answers."""
    cause = f"what answers at {endpoint.address} is no model server"
    if endpoint.likely_address:
        cause += f", though {endpoint.likely_address} may be one"
    return ServerUnreachable(f"{cause}; {said}" if said else cause)


def diagnose(
    response: ServerResponse, endpoint: Endpoint, key: str | None, sent: Collection[str] = ()
) -> Exception:
    """The error to raise. `sent` names the request's features that could be done without."""
    said, status, words = response.described(key), response.status, response.words
    # This comes first, since the model's text may hold any of the words that are sought below.
    if _blames_the_output(response):
        return GenerationFailed(said)
    if status == 402 or (400 <= status < 500 and _MONEY.search(words)):
        return _lack_of_credit(response, said)
    if about_the_request := _fault_in_request(response, said, sent):
        return about_the_request
    if status in (401, 403) or "api key not valid" in words:
        return Misconfigured(
            f"{endpoint.address} refused access ({said}): {_key_remedy(endpoint)}."
        )
    if status in (404, 405) or (status in (200, 400) and _NO_MODEL.search(words)):
        guess = f", which may be {endpoint.likely_address}" if endpoint.likely_address else ""
        return Misconfigured(
            f"{endpoint.address} has no model {endpoint.name!r} ({said}): "
            f"check the model's name and the address{guess}."
        )
    if (status in (200, 400) and _NO_PATH.search(words)) or (
        status == 200 and endpoint.likely_address
    ):
        return no_model_server(endpoint, said)
    if status == 429:
        return RateLimited(said, wait=retry_after(response.headers))
    if status in (200, 408, 409) or status >= 500:
        kind = ServiceUnavailable if status in (502, 503, 529) else RetryableError
        return kind(said, wait=retry_after(response.headers))
    return (TooManyTokens if _TOO_LONG.search(words) else RequestFailed)(said)


def _blames_the_output(response: ServerResponse) -> bool:
    if response.status not in (400, 422):
        return False
    quotes_it = any(map(_QUOTES_OUTPUT.fullmatch, response.error))
    return quotes_it or bool(_BAD_OUTPUT.search(response.words))


def _lack_of_credit(response: ServerResponse, said: str) -> Exception:
    """Credit that is only set aside, for other requests or for a long reply, is not spent."""
    wait = retry_after(response.headers)
    if response.status == 402 and (wait is not None or _OTHER_REQUESTS.search(response.words)):
        return RateLimited(said, wait=wait)
    message = f"The account has no credit left ({said}): add some, or raise its cap."
    return CapUnaffordable(message) if _CAP.search(response.words) else Paused(message)


def _fault_in_request(
    response: ServerResponse, said: str, sent: Collection[str]
) -> Exception | None:
    """An error that a changed request would not meet."""
    status, words = response.status, response.words
    if status in (400, 413, 422) and _CAP.search(words):
        if _USED_UP.search(words) and not _TOO_LONG.search(words):
            return CapUsedUp(said)
        if _TOO_LONG.search(words) or _ABOVE_A_BOUND.search(words):
            return CapTooLarge(said)
    # A server may crash on what it lacks, such as a role that the chat template has no place for.
    if status in (400, 403, 404, 422, 501) or (status in (200, 500) and _REFUSES.search(words)):
        # The parameter that the server names comes first: its message may mention others.
        for place in (str(response.error.get("param")).lower(), words):
            for feature in sent:
                if _is_refused(feature, place, words):
                    return UnsupportedFeature(feature)
        suspects = [feature for feature in sent if feature != SYSTEM_ROLE]
        if suspects and _NO_PROVIDER_FOR_PARAMETERS in words:
            return UnsupportedFeature(*suspects)
    return None


def _is_refused(feature: str, place: str, words: str) -> bool:
    if feature in CAP_FIELDS:
        return feature in place and bool(_REFUSES.search(words))
    if feature == DEFAULT_CAP:
        return bool(_TOO_LONG.search(place))
    if feature == SYSTEM_ROLE and (_TOO_LONG.search(words) or not _is_about_messages(words)):
        return False
    return bool(_FEATURES.get(feature, _SCHEMA).search(place))


def _is_about_messages(words: str) -> bool:
    """An account has roles too."""
    return bool(re.search(r"system|developer (instruction|message)|assistant|messages", words))


def _key_remedy(endpoint: Endpoint) -> str:
    if endpoint.may_get_key:
        return f"check {endpoint.key_variable}"
    return "no key goes to an address that only the run file names, so pass it as --base-url"

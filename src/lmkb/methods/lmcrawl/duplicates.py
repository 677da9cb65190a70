"""Finding the facts that repeat another in nearly the same words."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lmkb.core.names import folded
from lmkb.core.records import Claim
from lmkb.text import tokens, words

_MOST_OVERLAP = 0.85
_ARTICLES = frozenset({"the", "a", "an"})


@dataclass(frozen=True)
class _Words:
    """A claim with its words counted."""

    claim: Claim
    predicate: Counter[str]
    object: Counter[str]
    all: Counter[str]
    particulars: list[str]
    """The numbers and names, in order."""

    @classmethod
    def of(cls, claim: Claim) -> "_Words":
        subject, predicate, object = (Counter(words(part)) for part in claim.triple)
        written = [token for token in tokens(claim.object) if words(token)]
        if written[1:] and written[0].lower() in _ARTICLES:
            del written[0]
        particulars = [word for word in words(claim.predicate) if word.isdigit()]
        particulars += [folded(word) for word in written if not word.islower()]
        return cls(claim, predicate, object, subject + predicate + object, particulars)


def without_duplicates(claims: Iterable[Claim]) -> tuple[list[Claim], list[tuple[Claim, str]]]:
    """The claims to keep, and those that repeat an earlier one, each with that reason."""
    kept: list[_Words] = []
    dropped = []
    for new in map(_Words.of, claims):
        if first := next((each.claim for each in kept if _repeats(new, each)), None):
            dropped.append((new.claim, f"repeats {first.predicate}: {first.object}"))
        else:
            kept.append(new)
    return [each.claim for each in kept], dropped


def _repeats(one: _Words, other: _Words) -> bool:
    """Token F1 decides, but a long subject must not drown a different number, name or word."""
    return (
        one.particulars == other.particulars
        and _nested(one.object, other.object)
        and _nested(one.predicate, other.predicate)
        and 2 * (one.all & other.all).total() > _MOST_OVERLAP * (one.all + other.all).total()
    )


def _nested(one: Counter[str], other: Counter[str]) -> bool:
    return one <= other or other <= one

"""The signal of other runs: whether they say the same, in any words, or give a rival value."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from lmkb.core.records import Fact
from lmkb.core.wording import counted
from lmkb.scoring.closeness import AGREES_FROM, Words, content_words, is_rival, is_same_predicate
from lmkb.scoring.own import is_in_models_order
from lmkb.scoring.profile import Match, PeerProfile
from lmkb.scoring.signal import Observation
from lmkb.store import scores
from lmkb.store.descriptions import are_namesakes
from lmkb.store.evidence import subjects_of
from lmkb.store.lookups import Index
from lmkb.store.run import Run
from lmkb.store.scores import Rival
from lmkb.text import read_name, relate
from lmkb.text.searchable import filing_keys, finding_keys

_LIST_FROM = 3
"""So many values of one predicate are a list, to which a peer's value is no rival."""
_LATE_BELOW = 0.55
_USUAL_OVERLAP = 0.3
"""The share of a subject's objects that two models have in common, which counts neither way."""


class Account(NamedTuple):
    """What one peer has to say of one subject."""

    peer: "Peer"
    profile: PeerProfile
    overlap: float
    """The share of objects that it has in common with the run, of the shorter list."""
    was_asked: bool
    """False where the subject only came up in a reply about another."""


class Peer:
    """Another run, aligned with the one that is scored, and read one subject at a time."""

    def __init__(self, name: str, run: Run, digest: str, scored: Run) -> None:
        self.name, self.run, self.digest = name, run, digest
        self.has_spoken = self.copies_the_run = False
        self.copies: set[Peer] = set()
        """The earlier peers of which it is a near copy."""
        self._are_namesakes = partial(are_namesakes, runs=[scored, run])
        self._scope = run.meta.settings.get("predicate") or ()
        self._subjects = Index(
            (key, subject)
            for subject in subjects_of(run)
            for key in filing_keys(read_name(subject))
        )

    def close(self) -> None:
        """Drop the index of its subjects."""
        self._subjects.close()

    def account(self, subject: str, objects: set[Words]) -> Account | None:
        """What it says of a subject, also under another spelling. None where it is silent."""
        name, statements = subject, scores.statements_about(self.run, subject)
        if not statements and (other := self._other_spelling(subject)):
            name, statements = other, scores.statements_about(self.run, other)
        if not statements:
            return None
        in_order = is_in_models_order(self.run, [predicate for predicate, _ in statements])
        profile = PeerProfile(
            statements, self._are_namesakes, in_order=in_order and not self._scope
        )
        shared = len(objects & profile.objects.keys())
        if name != subject and not shared:
            return None  # It may be a namesake.
        self.has_spoken = True
        overlap = shared / min(len(objects), len(profile.objects))
        return Account(self, profile, overlap, scores.was_asked_about(self.run, name))

    def was_asked_for(self, predicate: str) -> bool:
        """False for a crawl that was kept to other predicates."""
        return not self._scope or any(is_same_predicate(predicate, each) for each in self._scope)

    def _other_spelling(self, subject: str) -> str | None:
        found = self._subjects.find(finding_keys(read_name(subject)))
        candidates = (each for each in found if not self._are_namesakes(subject, each))
        same = [each for each in candidates if relate(subject, each) == "same"]
        return same[0] if len(same) == 1 else None


class PeerAgreement:
    """The signal: what the peers make of each fact, and of its subject as a whole."""

    def __init__(self, peers: Sequence[Peer], use: scores.PredicateUse, class_predicate: str):
        self._peers, self._use, self._class_predicate = peers, use, class_predicate

    def __call__(self, facts: Sequence[Fact]) -> Iterator[Observation]:
        accounts = self._accounts(facts)
        values = Counter(fact.predicate for fact in facts)
        for fact in facts:
            heard = []
            for account in accounts:
                match = account.profile.match(fact)
                if _has_a_say(account, fact, match):
                    heard.append((account, match))
            if heard:
                has_one = values[fact.predicate] < _LIST_FROM and self._has_one(fact.predicate)
                yield _on_fact(fact, heard, _rivals(fact, heard) if has_one else ())
            if independent := [each for each, _ in heard if not each.peer.copies_the_run]:
                yield _on_subject(fact, independent)

    def _accounts(self, facts: Sequence[Fact]) -> list[Account]:
        """Of two peers that are near copies, the later speaks only where the earlier is silent."""
        objects, accounts = {content_words(fact.object) for fact in facts}, list[Account]()
        for peer in self._peers:
            account = peer.account(facts[0].subject, objects)
            if account and peer.copies.isdisjoint(each.peer for each in accounts):
                accounts.append(account)
        return accounts

    def _has_one(self, predicate: str) -> bool:
        """Whether a subject has one value for it, as a rule."""
        is_class = is_same_predicate(predicate, self._class_predicate)
        return not is_class and predicate not in self._use.with_many_values


def _has_a_say(account: Account, fact: Fact, match: Match) -> bool:
    """A peer that was not asked can only speak for a fact, and a copy of the run only against."""
    if match.closeness >= AGREES_FROM:
        return not account.peer.copies_the_run
    return account.was_asked and account.peer.was_asked_for(fact.predicate)


def _rivals(fact: Fact, heard: list[tuple[Account, Match]]) -> tuple[Rival, ...]:
    """The values that peers give in the fact's place, commonest first."""
    givers: defaultdict[str, list[str]] = defaultdict(list)
    for account, match in heard:
        if len(match.values) == 1 and is_rival(fact.object, value := match.values[0]):
            spelling = next((each for each in givers if not is_rival(each, value)), value)
            givers[spelling].append(account.peer.name)
    rivals = (Rival(value, tuple(peers)) for value, peers in givers.items())
    return tuple(sorted(rivals, key=lambda rival: -len(rival.peers)))


def _on_fact(
    fact: Fact, heard: list[tuple[Account, Match]], rivals: tuple[Rival, ...]
) -> Observation:
    # A peer that names another father does not agree by naming ours as the son.
    differing = {name for rival in rivals for name in rival.peers}
    matches = [match for account, match in heard if account.peer.name not in differing]
    # One more than there are, so that a lone peer weighs less than many that are of one mind.
    votes = len(heard) + 1
    features = {
        "peers_heard": len(heard) / votes,
        "peers_agree": sum(match.strength for match in matches) / votes,
        "best_peer": max((match.strength for match in matches), default=0.0),
        "peers_mention": any(match.mentioned for match in matches),
        "peers_differ": len(differing) / votes,
    }
    agreeing = [match for match in matches if match.closeness >= AGREES_FROM]
    text = f"Given by {len(agreeing):,} of {counted(len(heard), 'peer')}"
    if agreeing and all(match.strength < _LATE_BELOW * match.closeness for match in agreeing):
        text += ", but only late in the reply"
    elif not agreeing and features["peers_mention"]:
        text += ", though its words come up"
    return Observation(fact.id, "peers", features, text, rivals)


def _on_subject(fact: Fact, accounts: list[Account]) -> Observation:
    """Where models agree on little about a subject, none of them knows it."""
    overlap = fmean(account.overlap for account in accounts)
    weight = len(accounts) / (len(accounts) + 1)
    features = {"subject_overlap": (overlap - _USUAL_OVERLAP) * weight}
    text = f"The peers share {overlap:.0%} of the subject's objects"
    return Observation(fact.id, "peers", features, text)

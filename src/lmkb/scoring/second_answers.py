"""The signal of a second answer: a model that knows gives the same one to any wording."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from lmkb.core.records import Fact
from lmkb.core.wording import counted, listed
from lmkb.methods.reasking import Reanswer
from lmkb.scoring.closeness import AGREES_FROM, closeness
from lmkb.scoring.signal import Observation, log_odds
from lmkb.store.lookups import Index

WORDINGS = 2


class SecondAnswers:
    """What the model said of each subject and predicate when asked again, kept on disk."""

    def __init__(self) -> None:
        self._replies = Index(())
        self.count = 0

    def close(self) -> None:
        """Drop the answers. The journal still has the replies."""
        self._replies.close()

    def add(self, subject: str, predicate: str, answers: list[Reanswer]) -> None:
        """Keep what one reply gave."""
        self.count += 1  # It also keeps equal replies apart.
        self._replies.add(json.dumps([subject, predicate]), json.dumps([answers, self.count]))

    def __call__(self, facts: Sequence[Fact]) -> Iterator[Observation]:
        values = Counter(fact.predicate for fact in facts)
        for fact in facts:
            found = self._replies.find([json.dumps([fact.subject, fact.predicate])])
            replies = [[Reanswer(*each) for each in json.loads(text)[0]] for text in found]
            if replies:
                yield _observe(fact, replies, values[fact.predicate])


def _observe(fact: Fact, replies: list[list[Reanswer]], values: int) -> Observation:
    """`values` is how many objects the run has for this subject and predicate."""
    features = dict.fromkeys(["repeated", "repeated_confidence", "not_repeated"], 0.0)
    repeats, others = 0, list[str]()
    for answers in replies:
        same = (x for x in answers if closeness(fact.object, x.object) >= AGREES_FROM)
        if answer := next(same, None):
            repeats += 1
            features["repeated"] += 1 / WORDINGS
            if answer.confidence is not None:
                features["repeated_confidence"] += log_odds(answer.confidence) / WORDINGS
        else:
            # A reply that names two of ten awards says little against the other eight.
            covered = min(1, len(answers) / values) if answers else 1
            features["not_repeated"] += covered / WORDINGS
            others += [each.object for each in answers] or ["unknown"]
    text = f"Asked again, the model gave it in {repeats} of {counted(len(replies), 'wording')}"
    if others:
        text += f", and otherwise said {listed(list(dict.fromkeys(others)))}"
    return Observation(fact.id, "reask", features, text)

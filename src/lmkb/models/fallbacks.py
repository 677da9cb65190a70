"""What a server would not do. Each is said once a run, and recorded in it."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from lmkb.store.run import Run

log = logging.getLogger(__name__)

_CONSEQUENCES = {
    "json_schema": "refuses a JSON schema, so the prompt describes it instead",
    "json_object": "refuses JSON mode, so replies come as plain text",
    "temperature": "takes no temperature, so it samples at its own default",
    "logprobs": "gives no log-probabilities, so facts have no confidence",
}


class Fallbacks:
    """The features that one model is asked without, since its server refused them."""

    def __init__(self, run: Run, model: str) -> None:
        self._run, self._model = run, model
        self.without: frozenset[str] = frozenset(run.meta.refused.get(model, ()))

    def do_without(self, features: Iterable[str]) -> None:
        """Stop sending these features, and say what follows from that."""
        for feature in features:
            self.without |= {feature}
            refused = {**self._run.meta.refused, self._model: sorted(self.without)}
            self._run.meta = replace(self._run.meta, refused=refused)
            self.note(_CONSEQUENCES.get(feature, f"refuses {feature}, so that is not sent"))

    def note(self, shortcoming: str) -> None:
        """Warn of something about the model, unless the run has that note already."""
        note = f"{self._model} {shortcoming}."
        if note not in (notes := self._run.meta.notes):
            log.warning(note)
            self._run.meta = replace(self._run.meta, notes=[*notes, note])


def smallest_first(features: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The ways to do without some of these features, for a server that does not say which."""
    if "json_schema" in features:
        features = [*features, "json_object"]
    for size in range(1, len(features) + 1):
        for dropped in combinations(features, size):
            skips_a_step = "json_schema" in features and "json_schema" not in dropped
            if not (skips_a_step and "json_object" in dropped):
                yield dropped

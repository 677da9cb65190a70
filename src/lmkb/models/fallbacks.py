"""What a server would not do. Each is said once a run, and recorded in it."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from lmkb.models.provider import ANY_CAP, CAP_FIELDS, CAP_PARAMETER, SYSTEM_ROLE
from lmkb.store.run import Run

log = logging.getLogger(__name__)

_CONSEQUENCES = {
    "json_schema": "refuses a JSON schema, so the prompt describes it instead",
    "json_object": "refuses JSON mode, so replies come as plain text",
    "temperature": "takes no temperature, so it samples at its own default",
    "logprobs": "gives no log-probabilities, so facts have no confidence",
    SYSTEM_ROLE: "refuses a system message, so the instructions go into the user's",
    ANY_CAP: "writes past its output cap",
    CAP_PARAMETER: "takes no max_tokens, so nothing limits the length of a reply",
}


class Fallbacks:
    """The features that one model is asked without, since its server refused them."""

    def __init__(self, run: Run, model: str) -> None:
        self._run, self._model = run, model
        self.without: frozenset[str] = frozenset(run.meta.refused.get(model, ()))

    @property
    def is_uncapped(self) -> bool:
        """Whether nothing limits the length of a reply."""
        return bool(self.without & {ANY_CAP, CAP_PARAMETER}) or self.without.issuperset(CAP_FIELDS)

    @property
    def largest_cap(self) -> int | None:
        """The output cap to begin with, if the server has refused a higher one."""
        return self._run.meta.output_caps.get(self._model)

    def note_largest_cap(self, cap: int) -> None:
        """Have requests begin with this output cap from now on."""
        caps = {**self._run.meta.output_caps, self._model: cap}
        self._run.meta = replace(self._run.meta, output_caps=caps)
        self.note("refuses so high an output cap, so a lower one is sent")

    def do_without(self, features: Iterable[str]) -> None:
        """Stop sending these features, and say what follows from that."""
        for feature in features:
            self.without |= {feature}
            refused = {**self._run.meta.refused, self._model: sorted(self.without)}
            self._run.meta = replace(self._run.meta, refused=refused)
            self.note(_CONSEQUENCES.get(feature, f"refuses {feature}, so that is not sent"))

    def note(self, shortcoming: str) -> None:
        """Warn of something about the model, unless the run has that note already."""
        if not self.has_noted(shortcoming):
            log.warning(note := f"{self._model} {shortcoming}.")
            self._run.meta = replace(self._run.meta, notes=[*self._run.meta.notes, note])

    def has_noted(self, shortcoming: str) -> bool:
        """Whether the run has this note about the model."""
        return f"{self._model} {shortcoming}." in self._run.meta.notes


def smallest_first(features: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """The ways to do without some of these features, for a server that does not say which."""
    if "json_schema" in features:
        features = [*features, "json_object"]
    for size in range(1, len(features) + 1):
        for dropped in combinations(features, size):
            skips_a_step = "json_schema" in features and "json_schema" not in dropped
            if not (skips_a_step and "json_object" in dropped):
                yield dropped

"""The parts of the method that can be switched, and the paper's combinations of them."""

from dataclasses import dataclass, fields, replace

from lmkb.methods.settings import CrawlSettings


@dataclass(frozen=True, kw_only=True)
class Variant:
    """Which parts of the method are switched on."""

    dont_know: bool = False
    sampling: bool = False
    subject_paraphrases: bool = False
    relation_paraphrases: bool = False

    @staticmethod
    def of(settings: CrawlSettings) -> "Variant":
        """The chosen row of the ablation, with the user's own switches on top."""
        switches = {name: getattr(settings, name) for name in SWITCHES}
        given = {name: value for name, value in switches.items() if value is not None}
        return replace(_ROWS[settings.variant or "lmcrawl"], **given)

    @property
    def name(self) -> str:
        """That of the row, or else of the switches that are on."""
        switched_on = "+".join(name.replace("_", "-") for name in SWITCHES if getattr(self, name))
        return next((name for name, row in _ROWS.items() if row == self), switched_on)


SWITCHES = tuple(each.name for each in fields(Variant))
_ROWS = {
    "pure-greedy": Variant(),
    "pure-sampling": Variant(sampling=True),
    "dk-greedy": Variant(dont_know=True),
    "dk-sampling": Variant(dont_know=True, sampling=True),
    "sp": Variant(dont_know=True, subject_paraphrases=True),
    "rp": Variant(dont_know=True, relation_paraphrases=True),
    "lmcrawl": Variant(dont_know=True, subject_paraphrases=True, relation_paraphrases=True),
}

"""What a user can set for a crawl."""

from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from lmkb.core.errors import InputError
from lmkb.core.languages import ANY_LANGUAGE
from lmkb.core.options import (
    ON_OFF,
    PATH,
    PRICE,
    SWITCH,
    TEXTS,
    Kind,
    choice,
    flag,
    number,
    option,
    text,
    whole,
)
from lmkb.methods.registry import METHODS
from lmkb.models.functions import MODEL
from lmkb.models.settings import ModelSettings

T = TypeVar("T")

VARIANTS = ("pure-greedy", "pure-sampling", "dk-greedy", "dk-sampling", "sp", "rp", "lmcrawl")
DEFAULT_MAX_SUBJECTS = 10_000

_FORMS = dict.fromkeys(form for method in METHODS.values() for form in method.forms)
_OWNERS = {method.settings_group: name for name, method in METHODS.items()}
_DEPTHS = ", ".join(f"{x.max_depth} for {name}" for name, x in METHODS.items() if x.max_depth)


def _method_option(default: T, kind: Kind, help: str) -> T:
    return option(default, kind, help, "Method", fixed=True)


def _lmcrawl_option(kind: Kind, help: str) -> Any:
    return option(None, kind, help, "LMCrawl", fixed=True)


@dataclass(frozen=True, kw_only=True)
class CrawlSettings(ModelSettings):
    """All that decides a crawl, apart from its seeds."""

    topic: str | None = _method_option(
        None, text(), "Keep to this topic. Without one the crawl is open."
    )
    language: str = _method_option(
        "en",
        ANY_LANGUAGE,
        "The language of the prompts: en, it, de, ru, es, fr, tr, sv, ar, pl. LMCrawl has en.",
    )
    method: str = _method_option(
        "gptkb",
        METHODS.choice("|".join(METHODS)),
        "How a subject becomes triples. resolve also tells namesakes apart.",
    )
    replies: str | None = _method_option(
        None,
        choice(*_FORMS),
        "The form of gptkb's replies. By default json, but for the embedded model questions, or "
        "lines with --prompts or another language.",
    )
    samples: int = _method_option(1, whole(1, 100), "Ask about each subject this many times.")
    agree: int | None = _method_option(
        None, whole(1, 100), "Keep the facts that this many samples give. By default, a majority."
    )
    min_confidence: float | None = option(
        None,
        number(0, 1),
        "Reject the facts under this confidence, and do not follow them. resume can lower it. "
        "By default, only the embedded model has a floor.",
        "Method",
    )
    prompts: str | None = _method_option(
        None, PATH, "A folder of prompt files that replace the built-in ones."
    )
    class_predicate: str | None = _method_option(
        None,
        text("NAME"),
        "The predicate that gives an entity's class. By default, the "
        "language's own: instanceOf in English.",
    )
    classifier_model: str | None = _method_option(
        None, MODEL, "Another model to tell entities from literals, or to match names for resolve."
    )
    classifier_base_url: str | None = option(
        None, text("URL"), "The address of that model's server.", "Method"
    )
    classifier_price: tuple[float, ...] | None = option(
        None, PRICE, "That model's price, as for --price.", "Method"
    )
    lockstep: bool = option(
        False,
        SWITCH,
        "Finish each layer before the next, so that equal replies give equal runs.",
        "Method",
    )
    guards: bool = option(
        True, ON_OFF, "Hold back the entities that make a crawl run away.", "Method"
    )

    variant: str | None = _lmcrawl_option(
        choice(*VARIANTS), "A row of the LMCrawl paper's ablation. By default, lmcrawl."
    )
    dont_know: bool | None = _lmcrawl_option(
        SWITCH, 'Show examples that answer "Don\'t know". Overrides the variant.'
    )
    sampling: bool | None = _lmcrawl_option(
        SWITCH, "Pool three samples instead of decoding greedily. Overrides the variant."
    )
    subject_paraphrases: bool | None = _lmcrawl_option(
        SWITCH, "Ask under the subject's other names too. Overrides the variant."
    )
    relation_paraphrases: bool | None = _lmcrawl_option(
        SWITCH, "Keep what two wordings of a relation give. Overrides the variant."
    )
    examples: str | None = _lmcrawl_option(
        PATH, 'A file of "Don\'t know" examples that were learnt for this model.'
    )

    schema: str | None = option(
        None,
        PATH,
        "Ask for this schema's predicates, and keep and follow only what fits it.",
        "Scope",
    )
    predicate: tuple[str, ...] = option(
        (), TEXTS, "Ask for this predicate, and keep no others. Repeatable.", "Scope", fixed=True
    )
    expand_class: tuple[str, ...] = option(
        (), TEXTS, "Go on only from entities of this class. Repeatable.", "Scope", fixed=True
    )
    never_expand: tuple[str, ...] = option(
        (), TEXTS, "Never ask about this name, or pattern with * and ?. Repeatable.", "Scope"
    )

    max_subjects: int | None = option(
        None,
        whole(1),
        f"Ask about this many subjects in all. By default, {DEFAULT_MAX_SUBJECTS:,} unless another "
        "limit is given.",
        "Limits",
    )
    max_depth: int | None = option(
        None,
        whole(1),
        "Go this many hops from the seeds: 1 asks about the seeds alone. "
        f"By default, {_DEPTHS} and no limit for other methods.",
        "Limits",
    )

    def __post_init__(self) -> None:
        if self.agree and self.agree > self.samples:
            raise InputError(
                f"--agree {self.agree} needs as many samples: raise --samples or lower --agree."
            )
        if self.schema and self.predicate:
            raise InputError("--schema names the predicates itself: leave out --predicate.")
        if self.min_confidence and self.logprobs is False:
            raise InputError("--min-confidence needs log-probabilities: leave out --no-logprobs.")
        for name, spec in self.options().items():
            owner = _OWNERS.get(spec.group, self.method)
            if owner != self.method and getattr(self, name) is not None:
                raise InputError(f"{flag(name)} belongs to {spec.group}: add --method {owner}.")
        if self.replies and self.replies not in METHODS[self.method].forms:
            owner = next(name for name, method in METHODS.items() if self.replies in method.forms)
            raise InputError(f"--replies belongs to --method {owner}: leave one of them out.")

    def with_default_limits(self) -> Self:
        """The settings with the limits on subjects and depth that hold where none is given."""
        others = self.max_depth, self.max_cost, self.max_time, self.max_total_tokens
        is_unlimited = all(limit is None for limit in others)
        return replace(
            self,
            max_subjects=self.max_subjects or (DEFAULT_MAX_SUBJECTS if is_unlimited else None),
            max_depth=self.max_depth or METHODS[self.method].max_depth,
        )

"""What a user can set, for any job that asks a model and for a crawl."""

from dataclasses import dataclass
from typing import Any

from lmkb.core.errors import InputError
from lmkb.core.options import (
    CLUSTER,
    DURATION,
    JSON_OBJECT,
    ON_OFF,
    PATH,
    PRICE,
    SWITCH,
    TEXTS,
    Options,
    choice,
    flag,
    number,
    option,
    text,
    whole,
)

EMBEDDED_MODEL = "local/HuggingFaceTB/SmolLM2-1.7B-Instruct"
VARIANTS = ("pure-greedy", "pure-sampling", "dk-greedy", "dk-sampling", "sp", "rp", "lmcrawl")
DEFAULT_MAX_SUBJECTS = 10_000


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Options):
    """Which model is asked, how, and within what budget."""

    model: str = option(
        EMBEDDED_MODEL,
        text("PROVIDER/NAME"),
        "The model. Providers: openai, anthropic, ollama, vllm, openrouter, local.",
        "Model",
        fixed=True,
    )
    base_url: str | None = option(
        None, text("URL"), "The server's address, if it is not the provider's usual one.", "Model"
    )
    temperature: float = option(
        0.0, number(0, 2, "T"), "The sampling temperature.", "Model", fixed=True
    )
    reasoning_effort: str | None = option(
        None,
        text("LEVEL"),
        "How hard a reasoning model thinks, such as none or low.",
        "Model",
        fixed=True,
    )
    max_output_tokens: int | None = option(
        None, whole(1), "The most tokens in one reply, reasoning included.", "Model"
    )
    logprobs: bool | None = option(
        None,
        SWITCH,
        "Ask for log-probabilities, which give each fact a confidence. By default, only of the "
        "embedded model.",
        "Model",
        fixed=True,
    )
    completion: bool | None = option(
        None,
        SWITCH,
        "Send few-shot prompts as plain text to continue, as base models need.",
        "Model",
        fixed=True,
    )
    extra: dict[str, Any] | None = option(
        None, JSON_OBJECT, "More fields for the body of each request.", "Model", fixed=True
    )

    concurrency: int | None = option(
        None,
        whole(1, 10_000),
        "The most requests at once. By default, what suits the provider.",
        "Traffic",
    )
    requests_per_minute: int | None = option(None, whole(1), "Send no faster than this.", "Traffic")
    tokens_per_minute: int | None = option(
        None, whole(1), "Use tokens no faster than this.", "Traffic"
    )
    timeout: float | None = option(
        None,
        DURATION,
        "The deadline of one request. By default, what suits the provider.",
        "Traffic",
    )
    patience: float = option(
        120.0, DURATION, "Pause once every request has failed for this long.", "Traffic"
    )
    batch: bool = option(
        False, SWITCH, "Use OpenAI's or Anthropic's batch API, at half price.", "Traffic"
    )
    poll: float = option(30.0, DURATION, "The time between looks at an open batch.", "Traffic")
    cluster: str | None = option(
        None,
        CLUSTER,
        "Run the requests on the workers of a Dask cluster.",
        "Traffic",
    )

    max_cost: float | None = option(
        None, number(0, metavar="USD"), "Stop before the total cost passes this.", "Limits"
    )
    max_total_tokens: int | None = option(
        None, whole(1), "Stop before input and output tokens together pass this.", "Limits"
    )
    max_time: float | None = option(
        None, DURATION, "Stop after this long, counted from each start.", "Limits"
    )
    price: tuple[float, ...] | None = option(
        None,
        PRICE,
        "Dollars per million input, output and cached tokens, before any batch "
        "discount. By default, the provider's list price.",
        "Limits",
    )


@dataclass(frozen=True, kw_only=True)
class CrawlSettings(ModelSettings):
    """All that decides a crawl, apart from its seeds."""

    topic: str | None = option(
        None, text(), "Keep to this topic. Without one the crawl is open.", "Method", fixed=True
    )
    language: str = option(
        "en",
        text("CODE"),
        "The language of the prompts: en, it, de, ru, es, fr, tr, sv, ar, pl. LMCrawl has en.",
        "Method",
        fixed=True,
    )
    method: str = option(
        "gptkb", choice("gptkb", "lmcrawl"), "How a subject becomes triples.", "Method", fixed=True
    )
    replies: str | None = option(
        None,
        choice("json", "lean", "lines"),
        "The form of gptkb's replies. By default, lines "
        "for the embedded model and json for others.",
        "Method",
        fixed=True,
    )
    samples: int = option(
        1, whole(1, 100), "Ask about each subject this many times.", "Method", fixed=True
    )
    agree: int | None = option(
        None,
        whole(1, 100),
        "Keep the facts that this many samples give. By default, a majority.",
        "Method",
        fixed=True,
    )
    prompts: str | None = option(
        None, PATH, "A folder of prompt files that replace the built-in ones.", "Method", fixed=True
    )
    class_predicate: str | None = option(
        None,
        text("NAME"),
        "The predicate that gives an entity's class. By default, the "
        "language's own: instanceOf in English.",
        "Method",
        fixed=True,
    )
    classifier_model: str | None = option(
        None,
        text("PROVIDER/NAME"),
        "Another model to tell entities from literals.",
        "Method",
        fixed=True,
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

    variant: str | None = option(
        None,
        choice(*VARIANTS),
        "A row of the LMCrawl paper's ablation. By default, lmcrawl.",
        "LMCrawl",
        fixed=True,
    )
    dont_know: bool | None = option(
        None,
        SWITCH,
        'Show examples that answer "Don\'t know". Overrides the variant.',
        "LMCrawl",
        fixed=True,
    )
    sampling: bool | None = option(
        None,
        SWITCH,
        "Pool three samples instead of decoding greedily. Overrides the variant.",
        "LMCrawl",
        fixed=True,
    )
    subject_paraphrases: bool | None = option(
        None,
        SWITCH,
        "Ask under the subject's other names too. Overrides the variant.",
        "LMCrawl",
        fixed=True,
    )
    relation_paraphrases: bool | None = option(
        None,
        SWITCH,
        "Keep what two wordings of a relation give. Overrides the variant.",
        "LMCrawl",
        fixed=True,
    )
    examples: str | None = option(
        None,
        PATH,
        'A file of "Don\'t know" examples that were learnt for this model.',
        "LMCrawl",
        fixed=True,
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
        "Go this many hops from the seeds: 1 asks about the seeds alone. By default, 2 for lmcrawl "
        "and no limit for gptkb.",
        "Limits",
    )

    def __post_init__(self) -> None:
        if self.agree and self.agree > self.samples:
            raise InputError(
                f"--agree {self.agree} needs as many samples: raise --samples or lower --agree."
            )
        for name, spec in self.options().items():
            if (
                spec.group == "LMCrawl"
                and self.method != "lmcrawl"
                and (getattr(self, name) is not None)
            ):
                raise InputError(f"{flag(name)} belongs to LMCrawl: add --method lmcrawl.")
        if self.method == "lmcrawl" and self.replies not in (None, "lines"):
            raise InputError("--replies belongs to --method gptkb: leave one of them out.")

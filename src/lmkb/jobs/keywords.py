"""The settings as typed keywords, for editors and type checkers.

`make surface` writes this file from the declarations of the settings. None stands for the default.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from lmkb.core.files import PathLike
from lmkb.core.plugin_types import ModelFunction


class ModelKeywords(TypedDict, total=False):
    """The settings of any job that asks a model."""

    model: str | ModelFunction | None
    base_url: str | None
    temperature: float | None
    reasoning_effort: str | None
    max_output_tokens: int | None
    logprobs: bool | None
    completion: bool | None
    extra: Mapping[str, Any] | str | None
    concurrency: int | None
    requests_per_minute: int | None
    tokens_per_minute: int | None
    timeout: float | str | None
    patience: float | str | None
    batch: bool | None
    poll: float | str | None
    cluster: str | None
    max_cost: float | None
    max_total_tokens: int | None
    max_time: float | str | None
    price: Sequence[float] | str | None


class ProbeKeywords(ModelKeywords, total=False):
    """The settings of `probe`."""

    language: str | None
    prompts: PathLike | None
    variant: str | None
    dont_know: bool | None
    sampling: bool | None
    subject_paraphrases: bool | None
    relation_paraphrases: bool | None
    examples: PathLike | None


class CrawlKeywords(ProbeKeywords, total=False):
    """The settings of `crawl` and `resume`."""

    topic: str | None
    method: str | None
    replies: str | None
    samples: int | None
    agree: int | None
    min_confidence: float | None
    class_predicate: str | None
    classifier_model: str | ModelFunction | None
    classifier_base_url: str | None
    classifier_price: Sequence[float] | str | None
    lockstep: bool | None
    guards: bool | str | None
    schema: PathLike | None
    predicate: str | Iterable[str] | None
    expand_class: str | Iterable[str] | None
    never_expand: str | Iterable[str] | None
    max_subjects: int | None
    max_depth: int | None


class FilterKeywords(TypedDict, total=False):
    """The settings of any job that chooses facts."""

    max_depth: int | None
    class_: str | None
    min_support: int | None
    min_confidence: float | None
    verdict: str | Iterable[str] | None
    min_score: float | None
    correction: str | Iterable[str] | None


class FactsKeywords(FilterKeywords, total=False):
    """The settings of `facts`."""

    subject: str | None
    predicate: str | None
    object: str | None
    limit: int | None


class CheckKeywords(TypedDict, total=False):
    """The settings of `check`."""

    schema: str | None
    kind: str | Iterable[str] | None
    limit: int | None


class ExportKeywords(FilterKeywords, total=False):
    """The settings of `export`."""

    precision: float | None
    format: str | None
    wide: bool | None
    provenance: bool | None
    reply_text: bool | None
    raw: bool | None
    base_iri: str | None
    around: str | None
    hops: int | None


class ImportKeywords(TypedDict, total=False):
    """The settings of `import_run`."""

    format: str | None
    columns: str | Iterable[str] | None
    predicate: str | None
    header: bool | None
    separator: str | None
    encoding: str | None
    sheet: str | None
    table: str | None
    raw: bool | None
    seed: str | Iterable[str] | None
    language: str | None
    class_predicate: str | None


class SourceKeywords(TypedDict, total=False):
    """The settings of any job that reaches a source of evidence."""

    contact: str | None
    source_url: str | None
    source_rate: float | None
    source_patience: float | str | None
    refresh: bool | None


class VerifyKeywords(SourceKeywords, ModelKeywords, total=False):
    """The settings of `verify`."""

    sample: int | None
    random_seed: int | None
    matching: str | None
    judge: bool | None
    engine: str | None
    store_results: bool | None


class SimilarityKeywords(TypedDict, total=False):
    """The settings of any job that compares names."""

    lexical: bool | None
    embedding_model: str | None
    threshold: float | None
    cluster: str | None


class CompareKeywords(SimilarityKeywords, SourceKeywords, total=False):
    """The settings of `compare`."""


class QueryKeywords(TypedDict, total=False):
    """The settings of `query`."""

    timeout: float | str | None
    max_rows: int | None
    base_iri: str | None


class ServeKeywords(QueryKeywords, total=False):
    """The settings of `serve`."""

    port: int | None
    host: str | None
    allow_host: str | Iterable[str] | None
    edit: bool | None
    sheet: str | None

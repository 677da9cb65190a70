"""From settings to a method and its prompts."""

from dataclasses import replace

from lmkb.core.languages import CLASS_PREDICATES
from lmkb.core.settings import CrawlSettings
from lmkb.methods.agreement import Agreeing
from lmkb.methods.gptkb import Gptkb
from lmkb.methods.method import Method
from lmkb.methods.prompts import Prompts, load_prompts


def resolved(settings: CrawlSettings) -> CrawlSettings:
    """Fill in the defaults that depend on other settings, so that the run records them."""
    language = settings.language.lower()
    few_shot = settings.method == "lmcrawl" or settings.model.startswith("local/")
    return replace(
        settings,
        language=language,
        replies=settings.replies or ("lines" if few_shot else "json"),
        class_predicate=settings.class_predicate or CLASS_PREDICATES.get(language, "instanceOf"),
        agree=settings.agree or settings.samples // 2 + 1,
    )


def prompts_for(settings: CrawlSettings) -> Prompts:
    family = "lines" if settings.replies == "lines" else "gptkb"
    family = "lmcrawl" if settings.method == "lmcrawl" else family
    prompts = load_prompts(family, settings.language, settings.prompts, topic=bool(settings.topic))
    if not settings.examples:
        return prompts
    from lmkb.methods.lmcrawl.examples import taught_text

    return Prompts(
        {**prompts, "dont_know_examples": taught_text(settings.examples, settings.model)}
    )


def method_for(settings: CrawlSettings, prompts: Prompts) -> Method:
    method: Method
    if settings.method == "lmcrawl":
        from lmkb.methods.lmcrawl import LMCrawl

        method = LMCrawl(settings, prompts)
    elif settings.replies == "lines":
        from lmkb.methods.lines import Lines

        method = Lines(settings, prompts)
    else:
        method = Gptkb(settings, prompts)
    return (
        Agreeing(method, settings.samples, settings.agree or 1) if settings.samples > 1 else method
    )

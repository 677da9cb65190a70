"""From settings to a method and its prompts."""

from dataclasses import replace
from pkgutil import resolve_name

from lmkb.core.languages import CLASS_PREDICATES
from lmkb.methods.agreement import Agreeing
from lmkb.methods.method import Method
from lmkb.methods.prompts import Prompts, load_prompts
from lmkb.methods.registry import METHODS, ReplyForm
from lmkb.methods.settings import CrawlSettings
from lmkb.models.registry import provider_of


def resolved(settings: CrawlSettings) -> CrawlSettings:
    """Fill in the defaults that depend on other settings, so that the run records them."""
    language = settings.language.lower()
    return replace(
        settings,
        language=language,
        replies=_replies(settings),
        class_predicate=settings.class_predicate or CLASS_PREDICATES.get(language, "instanceOf"),
        agree=settings.agree or settings.samples // 2 + 1,
    )


def prompts_for(settings: CrawlSettings) -> Prompts:
    """The prompts of the chosen method, in the chosen language and with the user's own."""
    family, has_topic = _form(settings).prompts, bool(settings.topic)
    prompts = load_prompts(family, settings.language, settings.prompts, topic=has_topic)
    if extra_prompts := METHODS[settings.method].extra_prompts:
        return Prompts({**prompts, **resolve_name(extra_prompts)(settings)})
    return prompts


def method_for(settings: CrawlSettings, prompts: Prompts) -> Method:
    """The chosen method, ready to ask about subjects."""
    method: Method = resolve_name(_form(settings).code)(settings, prompts)
    if settings.samples > 1:
        return Agreeing(method, settings.samples, settings.agree or 1)
    return method


def _form(settings: CrawlSettings) -> ReplyForm:
    return METHODS[settings.method].forms[_replies(settings)]


def _replies(settings: CrawlSettings) -> str:
    forms = METHODS[settings.method].forms
    if settings.replies:
        return settings.replies
    if "lines" in forms and provider_of(settings.model).few_shot:
        return "lines"
    return next(iter(forms))

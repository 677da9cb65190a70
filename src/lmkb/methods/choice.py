"""From settings to a method and its prompts."""

import logging
from collections.abc import Callable, Collection
from dataclasses import replace
from pkgutil import resolve_name

from lmkb.core.languages import CLASS_PREDICATES
from lmkb.methods.agreement import Agreeing
from lmkb.methods.conforming import Conforming
from lmkb.methods.method import Matcher, Method
from lmkb.methods.outline import Outline
from lmkb.methods.prompts import Prompts, load_prompts
from lmkb.methods.registry import METHODS, ReplyForm
from lmkb.methods.settings import CrawlSettings
from lmkb.models.registry import provider_of
from lmkb.schemas.schema import Schema

log = logging.getLogger(__name__)


def resolved(settings: CrawlSettings) -> CrawlSettings:
    """Fill in the defaults that depend on other settings, so that the run records them."""
    language = settings.language.lower()
    floor = _floor(settings)
    needs_logprobs = floor > 0 and not provider_of(settings.model).logprobs
    return replace(
        settings,
        language=language,
        replies=_replies(settings),
        class_predicate=settings.class_predicate or CLASS_PREDICATES.get(language, "instanceOf"),
        agree=settings.agree or settings.samples // 2 + 1,
        min_confidence=floor,
        logprobs=True if needs_logprobs else settings.logprobs,
    )


def prompts_for(settings: CrawlSettings) -> Prompts:
    """The prompts of the chosen method, in the chosen language and with the user's own."""
    family, has_topic = _form(settings).prompts, bool(settings.topic)
    prompts = load_prompts(family, settings.language, settings.prompts, topic=has_topic)
    if extra_prompts := METHODS[settings.method].extra_prompts:
        return Prompts({**prompts, **resolve_name(extra_prompts)(settings)})
    return prompts


def method_for(
    settings: CrawlSettings,
    prompts: Prompts,
    seeds: Collection[str] = (),
    schema: Schema | None = None,
    description_of: Callable[[str], str | None] = lambda name: None,
    parent_of: Callable[[str], str | None] = lambda name: None,
) -> Method:
    """The chosen method, ready to ask about subjects."""
    form = _form(settings)
    make = resolve_name(form.code)
    arguments: list[object] = [settings, prompts]
    if form.takes_seeds:
        arguments += [seeds, parent_of]
    if form.matcher:
        arguments.append(description_of)
    method: Method
    if schema:
        # Before any vote, so that two wordings of one value count as the same.
        method = Conforming(make(*arguments, outline=Outline(schema, settings)), schema, settings)
    else:
        method = make(*arguments)
    if settings.samples > 1:
        return Agreeing(method, settings.samples, settings.agree or 1)
    return method


def resolves_names(settings: CrawlSettings) -> bool:
    """Whether the method describes its links, so that a name may stand for several entities."""
    return _form(settings).matcher is not None


def matcher_for(settings: CrawlSettings, prompts: Prompts) -> Matcher | None:
    """The method's way of matching mentions with this model, if it has one."""
    code = _form(settings).matcher
    return resolve_name(code)(settings, prompts) if code else None


def warn_of_idle_settings(settings: CrawlSettings) -> None:
    """Point out a setting that the chosen method makes no use of."""
    if settings.completion and not _form(settings).takes_completion:
        forms = [name for name, x in METHODS[settings.method].forms.items() if x.takes_completion]
        where = f"without --replies {' or '.join(forms)}" if forms else f"on {settings.method}"
        log.warning(f"--completion has no effect {where}.")


def _floor(settings: CrawlSettings) -> float:
    if settings.min_confidence is not None:
        return settings.min_confidence
    if provider_of(settings.model).logprobs and settings.logprobs is not False:
        return _form(settings).floor
    return 0


def _form(settings: CrawlSettings) -> ReplyForm:
    return METHODS[settings.method].forms[_replies(settings)]


def _replies(settings: CrawlSettings) -> str:
    forms = METHODS[settings.method].forms
    if settings.replies:
        return settings.replies
    if "lines" not in forms or not provider_of(settings.model).few_shot:
        return next(iter(forms))
    # Questions are built in only in English, and a folder of prompts may well be for lines.
    is_built_in = settings.language.lower() == "en" and not settings.prompts
    return "questions" if "questions" in forms and is_built_in else "lines"

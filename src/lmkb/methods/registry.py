"""The methods of crawling, each with all that sets it apart.

Code is named as `module:object` and imported when it is used, so that `--help` stays fast.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from lmkb.core.registry import Registry


@dataclass(frozen=True)
class ReplyForm:
    """How a method works with one form of replies."""

    code: str
    """A class that is a `Method`, and is made from the settings, the prompts and any `outline`."""
    prompts: str
    """A folder in `methods/prompts`."""
    floor: float = 0
    """The embedded model's default for `--min-confidence`."""
    takes_seeds: bool = False
    """The class is given the run's seeds too, and a look-up of who led to a subject."""
    takes_completion: bool = False
    """Its prompts are examples, which --completion sends as text to continue."""
    matcher: str | None = None
    """A function from the settings and the prompts to a `Matcher`, for a method that describes its
    links. The class is then given a look-up of the run's descriptions too."""


@dataclass(frozen=True)
class MethodSpec:
    """One choice of `--method`."""

    forms: Mapping[str, ReplyForm]
    """By the value of `--replies`. The first is the default, except for a small model."""
    max_depth: int | None = None
    """The default of `--max-depth`."""
    settings_group: str | None = None
    """The group of settings in `CrawlSettings` that no other method takes."""
    extra_prompts: str | None = None
    """A function from the settings to more prompts, which replace those of the same name."""


_JSON = ReplyForm("lmkb.methods.gptkb:Gptkb", prompts="gptkb")
_LINES = ReplyForm("lmkb.methods.lines:Lines", prompts="lines", takes_completion=True)
_QUESTIONS = ReplyForm(
    "lmkb.methods.questions:Questions",
    prompts="questions",
    floor=0.7,
    takes_seeds=True,
    takes_completion=True,
)

_RESOLVE = ReplyForm(
    "lmkb.methods.resolve:Resolve",
    prompts="resolve",
    takes_completion=True,
    matcher="lmkb.methods.resolve:matcher_for",
)

_BUILT_IN = {
    "gptkb": MethodSpec({"json": _JSON, "lean": _JSON, "lines": _LINES, "questions": _QUESTIONS}),
    "lmcrawl": MethodSpec(
        {
            "lines": ReplyForm(
                "lmkb.methods.lmcrawl:LMCrawl", prompts="lmcrawl", takes_completion=True
            )
        },
        max_depth=2,
        settings_group="LMCrawl",
        extra_prompts="lmkb.methods.lmcrawl.examples:learnt_prompts",
    ),
    "resolve": MethodSpec({"json": _RESOLVE}),
}
_PLUGIN = MethodSpec({"json": ReplyForm("lmkb.methods.plugged:PluginMethod", prompts="gptkb")})
METHODS = Registry("methods", _BUILT_IN, lambda plugin: _PLUGIN)

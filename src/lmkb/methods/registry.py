"""The methods of crawling, each with all that sets it apart.

Code is named as `module:object` and imported when it is used, so that `--help` stays fast.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class ReplyForm:
    """How a method works with one form of replies."""

    code: str
    """A class that is a `Method`, and is made from the settings and the prompts."""
    prompts: str
    """A folder in `methods/prompts`."""


@dataclass(frozen=True)
class MethodSpec:
    """One choice of `--method`."""

    forms: Mapping[str, ReplyForm]
    """By the value of `--replies`. The first is the default, but a small model prefers lines."""
    max_depth: int | None = None
    """The default of `--max-depth`."""
    settings_group: str | None = None
    """The group of settings in `CrawlSettings` that no other method takes."""
    extra_prompts: str | None = None
    """A function from the settings to more prompts, which replace those of the same name."""


_JSON = ReplyForm("lmkb.methods.gptkb:Gptkb", prompts="gptkb")
_LINES = ReplyForm("lmkb.methods.lines:Lines", prompts="lines")

METHODS = {
    "gptkb": MethodSpec({"json": _JSON, "lean": _JSON, "lines": _LINES}),
    "lmcrawl": MethodSpec(
        {"lines": ReplyForm("lmkb.methods.lmcrawl:LMCrawl", prompts="lmcrawl")},
        max_depth=2,
        settings_group="LMCrawl",
        extra_prompts="lmkb.methods.lmcrawl.examples:learnt_prompts",
    ),
}

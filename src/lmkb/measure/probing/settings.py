"""Which of a crawl's settings also apply to a probe."""

from lmkb.core.settings import ModelSettings
from lmkb.methods.registry import METHODS
from lmkb.methods.settings import CrawlSettings

NOT_FOR_PROBING = frozenset(
    name
    for name, spec in CrawlSettings.options().items()
    if name not in (*ModelSettings.options(), "prompts", "language")
    and spec.group != METHODS["lmcrawl"].settings_group
)

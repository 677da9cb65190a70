"""Which of a crawl's settings also apply to a probe."""

from lmkb.methods.registry import METHODS
from lmkb.methods.settings import CrawlSettings
from lmkb.models.settings import ModelSettings

NOT_FOR_PROBING = frozenset(
    name
    for name, spec in CrawlSettings.options().items()
    if name not in (*ModelSettings.options(), "prompts", "language")
    and spec.group != METHODS["lmcrawl"].settings_group
)

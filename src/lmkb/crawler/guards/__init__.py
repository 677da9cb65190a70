"""Guards: rules that hold an entity back from the frontier, so that a crawl ends."""

from lmkb.crawler.guards.guards import REASONS, Guards

__all__ = ["REASONS", "Guards"]

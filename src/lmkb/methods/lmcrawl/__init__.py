"""LMCrawl (Cohen et al., 2023): more requests for each fact, and fewer false facts."""

from lmkb.methods.lmcrawl.method import LMCrawl

__all__ = ["LMCrawl"]

"""A run as a static site, which works from disk and from any web host."""

from lmkb.web.site.writer import write_site

__all__ = ["write_site"]

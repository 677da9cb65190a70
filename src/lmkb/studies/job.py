"""Where the package looks for `study`."""

from lmkb.jobs.study import study

__all__ = ["study"]

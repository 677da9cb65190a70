"""Many runs from one file, under one budget, with the tables of both papers."""

from lmkb.jobs.study.job import study

__all__ = ["study"]

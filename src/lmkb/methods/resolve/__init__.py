"""The method that tells namesakes apart: every link comes with a description of its object."""

from lmkb.methods.resolve.matching import matcher_for
from lmkb.methods.resolve.method import Resolve

__all__ = ["Resolve", "matcher_for"]

"""Asking for a subject's class, and then for the object of each predicate that suits it."""

from lmkb.methods.questions.method import Questions

__all__ = ["Questions"]

"""Probing a model with gold facts: what to ask, how to teach it, and how to score it."""

"""Translating a run, so that runs in several languages can be compared."""

"""Proposing a schema from a run's own evidence."""

"""Corrections as a user gives them: by name or in a table, and checked against a run."""

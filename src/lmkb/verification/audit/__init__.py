"""A sample that a person marks, and what the marks show."""

"""A module per kind of source. Each turns a subject's facts into findings."""

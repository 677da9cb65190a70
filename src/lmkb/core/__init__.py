"""Records, settings, errors and the identity of names."""

"""A module per group of commands. Each has a `register`, and is found by being here."""

"""Pages for people: the explorer and the static site."""

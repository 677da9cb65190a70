"""Pages for people: the explorer, the static site, SPARQL and reports."""

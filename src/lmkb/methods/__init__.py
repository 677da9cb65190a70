"""How one subject becomes triples."""

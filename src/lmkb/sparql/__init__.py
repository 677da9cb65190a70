"""SPARQL 1.1 over a run, read-only and with limits."""

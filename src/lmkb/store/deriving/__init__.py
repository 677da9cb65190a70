"""The one way to make a run from others: ensembles, consolidations and translations."""

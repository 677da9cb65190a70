"""One figure for each fact, blended from whatever signals are at hand."""

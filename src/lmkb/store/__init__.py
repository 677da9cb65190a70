"""The run file. No other package knows its SQL."""

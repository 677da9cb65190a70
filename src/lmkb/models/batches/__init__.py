"""Batch APIs, which look to a caller like any other request."""

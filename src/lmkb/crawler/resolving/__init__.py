"""Deciding during a crawl which entity each described name stands for."""

"""Clients of Wikidata, Wikipedia and search engines. They fetch and cache, and judge nothing."""

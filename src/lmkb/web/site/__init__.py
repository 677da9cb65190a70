"""A run as a static site, which works from disk and from any web host."""

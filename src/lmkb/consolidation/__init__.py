"""One name for one thing: the merging of names, and the hierarchy of classes."""

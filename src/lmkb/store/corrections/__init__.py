"""The user's corrections in a run file, and all that they keep out of its knowledge base."""

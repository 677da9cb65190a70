"""The embedded model: fetched, converted and run by llama.cpp, in a process of its own."""

SLOTS = 4
"""Requests at once. A processor multiplies a batch of four tokens with the weights in one pass."""
CONTEXT_TOKENS = 4096
"""The room for prompts and their replies, which the requests under way share."""

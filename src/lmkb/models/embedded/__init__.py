"""The embedded model: fetched, converted and run by llama.cpp, in a process of its own."""

SLOTS = 1
"""Requests at once. On a CPU more gain little, and each would read the few-shot prompts anew."""
CONTEXT_TOKENS = 4096
"""The room for a prompt and its reply."""

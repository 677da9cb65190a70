"""One name for one thing in several runs, where each gave its namesakes titles of its own."""

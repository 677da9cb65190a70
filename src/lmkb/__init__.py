"""Turn what a language model knows into a knowledge base."""

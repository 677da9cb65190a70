"""Language models behind one `ask`, and embeddings."""

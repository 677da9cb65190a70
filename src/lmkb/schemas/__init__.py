"""A schema, its file, typed values, and how a triple conforms to it."""

"""Unit vectors for strings, from a sentence encoder that runs on this machine."""

"""How far runs agree, why they differ, and what they agree on."""

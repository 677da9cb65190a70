"""The engine that moves subjects from the frontier to a method and back."""

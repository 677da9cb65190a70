"""Facts that cannot all be true, found with no model and no source."""

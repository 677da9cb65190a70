"""Files of other shapes, in and out."""

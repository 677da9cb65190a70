"""What a user asks for, composed from the other packages."""

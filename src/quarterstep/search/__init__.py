"""The search for inputs that take the character to a point."""

"""The character's models, and which clip shows each move."""

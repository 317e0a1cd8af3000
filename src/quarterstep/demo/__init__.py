"""The built-in level. It uses only the public API."""

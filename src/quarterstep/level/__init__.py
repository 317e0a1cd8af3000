"""Levels: building them, loading them, and baking them into what a world runs."""

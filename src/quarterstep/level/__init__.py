"""Levels: authoring, linking and baking them, and the interpreter of level scripts."""

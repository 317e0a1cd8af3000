"""The scene graph: built once from geo layouts, and traversed into draw commands."""

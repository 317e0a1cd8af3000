"""Meshes and their materials."""

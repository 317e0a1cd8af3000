"""Draws a frame with OpenGL 3.3."""

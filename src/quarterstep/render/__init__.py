"""Draws a world with OpenGL 3.3. It reads the world and never writes it."""

"""What follows a world only to be seen. Nothing here needs OpenGL."""

"""Display lists: reading them, and running them once into batches of painted triangles."""

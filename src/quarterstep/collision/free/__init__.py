"""Free collision: float64 triangles of any extent in bounding-volume hierarchies, with no built-in up."""

"""The check under free rules, which have no invisible walls: it looks at the meshes and at gravity."""

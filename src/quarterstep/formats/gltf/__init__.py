"""Reads glTF 2 files, as `.gltf` or `.glb`: scenes at rest, and animated characters."""

"""Opens levels: Python files, glTF scenes, meshes, collision files and SM64 folders."""

"""Makes a game into a program that needs no Python. `exporter` is the command's work, and `launcher` the program's."""

from pathlib import Path


def hook_folders() -> list[str]:
    """PyInstaller finds this through the package's entry points."""
    return [str(Path(__file__).with_name("hooks"))]

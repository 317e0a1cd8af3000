"""The names that SM64 levels use, and what the standard library gives for each."""

from typing import Any

BEHAVIORS: dict[str, Any] = {}  # A `Behavior` class or a script. Letter case does not matter.
NATIVES: dict[str, Any] = {}  # For a tree's own scripts.
LAYOUTS: dict[str, Any] = {}  # Models, by the name of the geo layout that each replaces if that has no textures.

# For a folder that has no tree to define them.
MODELS: dict[str, str] = {}  # The layout of each model that the level's own script does not load.
CONSTANTS: dict[str, int] = {}
PRESETS: dict[str, tuple[Any, ...]] = {  # A behaviour, a model, a default parameter and a special preset's type.
    "special_null_start": ("",),
    **{f"special_level_geo_{n:02X}": ("bhvStaticObject", f"MODEL_LEVEL_GEOMETRY_{n:02X}") for n in range(3, 0x17)},
}

"""Turns a declaration into what a script can use, by its type."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.formats.cmacro import Declaration, Group
from quarterstep.formats.collision_source import CollisionData, collision_of
from quarterstep.formats.decomp import data
from quarterstep.formats.decomp.graphics.lists import GraphicsReader
from quarterstep.formats.decomp.placements import Placements, Preset, Presets
from quarterstep.formats.decomp.scripts import SCRIPT_TYPES, read_script
from quarterstep.formats.decomp.sources import SourceFiles, calls_of
from quarterstep.script.instructions import Script


class Reader:
    """Each declaration is read once. `presets` are those to use where the tree has no table of them."""

    def __init__(self, sources: SourceFiles, presets: Mapping[str, Preset]) -> None:
        self.sources, self.lists, self._presets = sources, GraphicsReader(sources), Presets(sources, presets)
        self._values: dict[Declaration, Any] = {}
        self._earlier: Mapping[Declaration, Any] = {}  # The values of the reader that this one reads again.

    def again(self, constants: Mapping[str, int], presets: Mapping[str, Preset]) -> "Reader":
        """A reader of the same files with other constants and presets. Its warnings are its own."""
        sources = SourceFiles(self.sources.units, self.sources.project, self.sources.folder)
        sources.constants = constants
        sources.own_names = self.sources.own_names
        sources.surface_types = self.sources.surface_types
        reader = Reader(sources, presets)
        reader._earlier = self._values
        return reader

    def value(self, declaration: Declaration | None) -> Any:
        """None if it is of no use. A fault outside the level's own files may be excused."""
        if declaration is None:
            return None
        if declaration not in self._values:
            try:
                self._values[declaration] = self._read(declaration)
            except QuarterstepError as error:
                if self.sources.is_own(declaration):
                    raise
                self.sources.excuse(error, f"{declaration.name} is left out")
                self._values[declaration] = None
        return self._values[declaration]

    def _read(self, declaration: Declaration) -> Any:
        sources, earlier = self.sources, self._earlier.get(declaration)
        if isinstance(earlier, CollisionData):  # Triangles are slow to parse, and do not depend on those names.
            return replace(earlier, placements=self._presets.special_objects(earlier.special_objects, declaration))
        if earlier is not None and not isinstance(earlier, Script | Placements):
            return earlier
        match _type_of(declaration):
            case type if type in SCRIPT_TYPES:
                return read_script(sources, declaration)
            case "Gfx":
                return self.lists.read(declaration, declaration.source)
            case "Collision" | "TerrainData":
                excuse = sources.excuse if sources.project else None
                array = Group(calls_of(declaration), declaration.source)
                collision = collision_of(declaration.name, array, excuse, mapped=sources.mapped_surface)
                collision.placements = self._presets.special_objects(collision.special_objects, declaration)
                for warning in collision.warnings:
                    sources.warn(warning, warning.partition(": ")[2])
                return collision
            case "MacroObject":
                return self._presets.macro_objects(declaration)
            case "Animation":
                return data.read_animations(sources, declaration)
            case "WaterDropletParams":
                return data.read_droplet(sources, declaration)
            case "RoomData" | "u8" | "s8" | "s16":
                return tuple(data.numbers(sources, declaration).tolist())
        return None


def _type_of(declaration: Declaration) -> str:
    """Older trees declare collision and macro objects as plain numbers."""
    if declaration.type in ("s16", "u16", "short"):
        for macro, kind in (("COL_VERTEX_INIT", "Collision"), ("MACRO_OBJECT", "MacroObject")):
            if any(macro in text.text for text in declaration.texts):
                return kind
    return declaration.type

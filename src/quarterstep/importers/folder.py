"""Resolves the names of a level that is a modder's folder.

A name means what the user supplied; else what the folder defines; else what the library knows it as; else what
the tree defines; and else it gets a placeholder.
"""

import copy
from pathlib import Path
from typing import Any

from quarterstep.assets.skies import Climate, climate_under
from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.decomp.dialects import LONE
from quarterstep.formats.decomp.graphics.skyboxes import Skyboxes
from quarterstep.formats.decomp.project import Project
from quarterstep.formats.decomp.sources import SourceFiles
from quarterstep.importers.as_written import FolderAsWritten
from quarterstep.importers.behavior_mapping import BehaviorMapping
from quarterstep.importers.entry_script import (
    PLAYER_BEHAVIOR,
    PLAYER_LAYOUT,
    PLAYER_MODEL,
    PLAYER_NAMES,
    entry_name,
    start_script,
)
from quarterstep.importers.from_source import FromSource
from quarterstep.importers.mod_scrolls import SCROLLERS, add_scrolls
from quarterstep.importers.water_and_paintings import WaterAndPaintings
from quarterstep.level import builtins, placeholders
from quarterstep.level.script_writer import model_layout
from quarterstep.level.symbol_resolver import AsWritten
from quarterstep.library.classic import registry
from quarterstep.library.classic.natives import NATIVES
from quarterstep.numeric.once import once, once_function
from quarterstep.scene.natives import as_usual
from quarterstep.script.instructions import Script, Symbol
from quarterstep.script.names import List


class Folder(FromSource):
    forgiving = True

    def __init__(self, folder: Path, project: Project) -> None:
        super().__init__(SourceFiles.of_folder(folder, project))
        self.project = project
        self.dialect = project.dialect
        self.needs_destination_nodes = project.needs_destination_nodes
        self.own_arrivals = project.arrivals
        self.missing = self.sources.missing
        self._water_and_paintings = WaterAndPaintings(self.reader, self._interpreter)
        self._placeholders: dict[tuple[str, str], Any] = {}
        self._hooked: dict[str, type | Script | None] = {}
        self._skyboxes = Skyboxes(self.reader.lists)
        self.retired = project.legacy
        self._mapping = BehaviorMapping(self.reader, retire=self.retired)
        self.entry_name = entry_name(self.sources, folder)
        self.sources.own_names = {self.entry_name.removeprefix("level_").removesuffix("_entry"), folder.resolve().name}
        if project.is_mod:
            add_scrolls(self.reader, self.entry_name, project.lua.scroll_targets)

    def entry(self) -> Script:
        return start_script(self.reader, self.entry_name)

    def with_retired_behaviors(self) -> "Folder":
        twin = copy.copy(self)
        twin.retired = True
        twin._mapping = BehaviorMapping(self.reader, retire=True)
        twin._hooked = {}
        return twin

    def as_written(self, entry: Script | Symbol) -> AsWritten:
        return FolderAsWritten(self.reader, self.entry_name, self.on_surface)

    def _look_up(self, symbol: Symbol, kind: str, language: str, where: Source) -> Any:
        name = symbol.name
        if kind == "native":
            return self._native(name, language)
        if name in PLAYER_NAMES:
            return builtins.symbols()["pip_geo" if kind == "geo" else PLAYER_BEHAVIOR]
        if (value := self.reader.value(symbol.scope or self.sources.own(name))) is not None:
            return value
        if kind == "behavior":
            name = name.removeprefix("id_")
            if not symbol.offset and (value := self._behavior(name)):
                return value
        value = self.reader.value(self.sources.find(name, kind))
        if kind == "geo" and name in registry.LAYOUTS and not (value and self._has_textures(name)):
            return _known_layout(name)
        if value is None and (name, kind) not in self._placeholders:
            self._placeholders[name, kind] = self._placeholder(name, kind, where)
        return self._placeholders[name, kind] if value is None else value

    def _behavior(self, name: str) -> type | Script | None:
        """What the library and a mod's Lua make of a name."""
        if self.project.is_mod and name in SCROLLERS:  # Its work was done when the level was read.
            return once(self._hooked, name, lambda: builtins.script(name, List.DEFAULT))
        if self.project.is_mod and (hooked := self.project.lua.behaviors.get(name)):
            return once(self._hooked, name, lambda: self._mapping.hooked(name, hooked))
        return self._mapping.behavior(name)

    def excuse(self, error: QuarterstepError, outcome: str) -> None:
        with self.sources.reading():
            self.sources.excuse(error, outcome)

    def sky(self, area: int, background: object) -> Climate | None:
        with self.sources.reading():
            picture = self._skyboxes.of_area(area, background)
        return climate_under(picture, background) if picture else None

    def remarks(self) -> list[str]:
        remarks = []
        if self.project.base:
            remarks.append(f"Base game: {self.project.base.root}")
        elif self.project.is_mod and self._placeholders:
            remarks.append("Base game: none. With --base FOLDER, a source tree supplies scripts, models and collision")
        if scrolling := len(self.reader.lists.scrolls.used):
            remarks.append(f"Vertex arrays and materials that scroll: {scrolling}")
        if self._skyboxes.names:
            remarks.append(f"Skybox pictures: {', '.join(self._skyboxes.names)}")
        return remarks

    def model_keys(self, model: int | str) -> list[int | str]:
        """A mod names models that only its base game gives a number, and may place them by that."""
        with self.sources.reading():
            number = self.project.base_constant(model) if isinstance(model, str) else None
        return [model] if number is None else [model, number]

    def spare_layout(self, model: int | str) -> Symbol | None:
        if isinstance(model, int):
            return None
        known = model.removeprefix("E_")
        name = self.project.lua.models.get(model) or self._base_layout(known) or registry.MODELS.get(known)
        if not name and model == PLAYER_MODEL:
            name = PLAYER_LAYOUT
        return Symbol(name) if name else Symbol(placeholders.MARKER, 0, placeholders.marker())

    def _base_layout(self, model: str) -> str | None:
        """sm64coopdx has all the game's models in every level."""
        with self.sources.reading():
            return self.project.base.layouts.get(model) if self.project.base else None

    def dialog(self, number: int) -> str:
        return self.project.dialogs.get(number, "")

    def _native(self, name: str, language: str) -> object:
        if found := NATIVES.get(name) or builtins.symbols().get(name) or self._water_and_paintings.native(name):
            return found
        if language == "geo":
            return as_usual if "camera" in name else None
        return (
            placeholders.carry_on
            if language == "level"
            else self._placeholders.setdefault((name, "native"), placeholders.missing_native(name))
        )

    def _has_textures(self, layout: str) -> bool:
        """Whether the actor that a layout belongs to has its pictures, as the reference's have only once a ROM has
        been unpacked."""
        declaration = self.sources.find(layout, "geo")
        assert declaration
        folder = Path(declaration.source.path).parent
        return any(folder.glob("*.png")) or (folder / "geo_header.h").exists()

    def _placeholder(self, name: str, kind: str, where: Source) -> Script | None:
        if kind == "behavior":
            return placeholders.unknown_behavior(name)
        game = self.project.base or self.project
        shared = game.dialect == LONE or not game.holds(game.root / "levels/scripts.c")
        if not (shared and (name.startswith("script_func_global_") or (kind == "geo" and name.endswith("_geo")))):
            self.sources.lack(name, where)
        if kind == "level":
            return placeholders.unknown_level_script(name)
        return placeholders.marker() if kind == "geo" else None


@once_function
def _known_layout(name: str) -> Script:
    layout = model_layout(name, registry.LAYOUTS[name])
    return Script(name, layout.instructions)

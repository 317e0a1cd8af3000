"""Reads a level's C source for its hash, so that nothing that the library learns later can change that.

The source is read a second time, with only the constants and presets that version 1 knew, and with no warnings.
"""

from collections.abc import Callable
from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.formats.decomp.reader import Reader
from quarterstep.importers import version_1
from quarterstep.importers.entry_script import PLAYER_BEHAVIOR, PLAYER_NAMES, start_script
from quarterstep.importers.lua_behaviors import script_for
from quarterstep.importers.shapes import Shapes
from quarterstep.level.symbol_resolver import AsWritten
from quarterstep.level.version_1 import built_in, inert_script
from quarterstep.script.instructions import Script, Symbol, make


class SourceAsWritten(AsWritten):
    def __init__(self, entry: Script | Symbol, reader: Reader) -> None:
        super().__init__(entry)
        self._reader = reader.again(version_1.CONSTANTS, version_1.PRESETS)
        self._sources = self._reader.sources

    def find(self, symbol: Symbol, kind: str) -> Any:
        return self._own(symbol)

    def find_in_version_1(self, symbol: Symbol, kind: str, language: str) -> Any:
        return self._own(symbol)

    def _own(self, symbol: Symbol) -> Any:
        return self._read(lambda: self._reader.value(symbol.scope or self._sources.own(symbol.name)))

    def _read(self, read: Callable[[], Any]) -> Any:
        """What cannot be read counts as absent: the level has loaded, so play does not need it."""
        try:
            with self._sources.reading():
                return read()
        except QuarterstepError:
            return None


class FolderAsWritten(SourceAsWritten):
    """A behaviour that the tree defines counts as the tree has it, whether or not the library takes its place."""

    def __init__(self, reader: Reader, entry_name: str, on_surface: bool) -> None:
        super().__init__(Symbol(entry_name), reader)
        with self._sources.reading():
            self.entry = start_script(self._reader, entry_name)
        self.on_surface = on_surface
        self._shapes = Shapes(self._reader)
        self._well_known: dict[str, Script | None] = {}
        self._placeholders: dict[tuple[str, str], Script] = {}

    def find(self, symbol: Symbol, kind: str) -> Any:
        if symbol.name in PLAYER_NAMES:
            return None
        if (own := self._own(symbol)) is not None:
            return own
        if kind == "collision":
            return self._read(lambda: self._shapes.collision(symbol.name))
        name, project = symbol.name.removeprefix("id_"), self._sources.project
        if kind == "behavior" and project and project.is_mod and (hook := project.lua.behaviors.get(name)):
            return self._placeholders.setdefault((name, "lua"), script_for(name, hook))
        return self._in_the_tree(name, kind)

    def collision(self) -> list[Any]:
        declarations = (each for unit in self._sources.units for each in unit.declarations.values())
        names = sorted({each.name for each in declarations if each.type == "Collision"})
        return [self._own(Symbol(name)) for name in names]

    def find_in_version_1(self, symbol: Symbol, kind: str, language: str) -> Any:
        name = symbol.name
        if kind == "native":
            return version_1.native(name, language)
        if name in PLAYER_NAMES:
            return built_in()[PLAYER_BEHAVIOR]
        if (own := self._own(symbol)) is not None:
            return own
        if kind == "behavior":
            name = name.removeprefix("id_")
            if not symbol.offset and (script := self._well_known_script(name)):
                return script
        found = self._in_the_tree(name, kind)
        if found is None and kind in ("behavior", "level"):
            placeholder = inert_script(name) if kind == "behavior" else Script(name, make("NOP"), make("RETURN"))
            return self._placeholders.setdefault((name, kind), placeholder)
        return found

    def _well_known_script(self, name: str) -> Script | None:
        if name.lower() not in self._well_known:
            self._well_known[name.lower()] = self._read(lambda: version_1.well_known(name, self._shapes))
        return self._well_known[name.lower()]

    def _in_the_tree(self, name: str, kind: str) -> Any:
        return self._read(lambda: self._reader.value(self._sources.find(name, kind)))

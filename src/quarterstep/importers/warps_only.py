"""Reads the areas, nodes and objects of a level folder, and nothing that is slow: no model and no behaviour."""

from pathlib import Path
from typing import Any

from quarterstep.errors import Source
from quarterstep.formats.decomp.project import Project
from quarterstep.importers.folder import Folder
from quarterstep.level import placeholders
from quarterstep.level.area import draft_of
from quarterstep.level.level import Level, run_by_script
from quarterstep.level.linked import Linked
from quarterstep.script.instructions import Symbol


class _WarpsOnly(Folder):
    def _look_up(self, symbol: Symbol, kind: str, language: str, where: Source) -> Any:
        if kind == "behavior":
            name = symbol.name.removeprefix("id_")
            return self._placeholders.setdefault((name, kind), placeholders.unknown_behavior(name))
        if kind == "geo":
            return placeholders.marker()
        if kind == "list" or (kind == "collision" and not self._places_objects(symbol)):
            return None
        return super()._look_up(symbol, kind, language, where)

    def _places_objects(self, collision: Symbol) -> bool:
        declaration = self.sources.own(collision.name)
        return bool(declaration and any("SPECIAL_OBJECT" in text.text for text in declaration.texts))


def link_warps(folder: Path, project: Project) -> Linked:
    """A level that can be surveyed, and cannot be played."""
    level, resolver = Level(folder.name, rules="classic"), _WarpsOnly(folder, project)
    run_by_script(level, resolver.entry(), resolver, {})
    return draft_of(level).link()

"""Opens a modder's level folder, and the other levels of its project as warps reach them."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import noting
from quarterstep.formats.collision_source import CollisionData
from quarterstep.formats.decomp.dialects import COOP
from quarterstep.formats.decomp.project import Project, is_level_folder, root_of
from quarterstep.formats.decomp.settings import rules_of
from quarterstep.formats.decomp.sources import MOST_NAMED
from quarterstep.importers.folder import Folder
from quarterstep.importers.surface_mapping import mapped_surfaces
from quarterstep.level.area import draft_of
from quarterstep.level.definitions import warp_faults
from quarterstep.level.draft import Draft
from quarterstep.level.level import Level, run_by_script
from quarterstep.level.survey import survey

_NOT_PLAYED = ("intro", "menu", "ending")


@dataclass
class ProjectLoader:
    """All the levels of a project get the same options. `seen` collects the files that they are read from.

    `base` is the tree of a mod's base game. With `legacy`, levels are read as the first release read them.
    """

    rules: str | None  # None for the project's own.
    bounds: int | None
    on_surface: bool
    symbols: Mapping[str, Any]
    seen: set[Path] = field(default_factory=set)
    base: Path | None = None
    legacy: bool = False

    def open(self, folder: Path, project: Project | None = None) -> Level:
        with noting(self.seen):
            project = project or Project(
                root_of(folder), base=_base_game(self.base) if self.base else None, legacy=self.legacy
            )
            resolver = Folder(folder, project)
            resolver.on_surface = self.on_surface
            level = Level(folder.resolve().name)
            draft_of(level).take_rules(rules_of(project.root, self.rules, self.bounds))
            if not self.legacy:
                resolver.sources.surface_types = mapped_surfaces(self.symbols, draft_of(level).common.surface_types)
            run_by_script(level, resolver.entry(), resolver, self.symbols)
            draft_of(level).legacy = self.legacy
            draft_of(level).open_sibling = functools.partial(self._sibling, resolver, {})
            level.warnings = resolver.sources.warnings
            _prepare(level, resolver, folder)
        return level

    def _sibling(self, resolver: Folder, opened: dict[str, Draft], name: str) -> Draft | None:
        with resolver.sources.reading():
            if name not in opened and (folder := resolver.project.level_folder(name)):
                opened[name] = draft_of(self.open(folder, resolver.project))
            return opened.get(name)


def _base_game(root: Path) -> Project:
    game = Project(root)
    where, hint = Source(str(root)), "name the top folder of a checkout of n64decomp/sm64"
    if not game.holds(root / "include/sm64.h") or not game.holds(root / "levels/scripts.c"):
        raise QuarterstepError(
            "this is no base game: it lacks include/sm64.h or levels/scripts.c", where=where, hint=hint
        )
    if game.dialect == COOP:
        raise QuarterstepError(
            "sm64coopdx takes its models and collision from a ROM, so its source lacks them", where=where, hint=hint
        )
    return game


def level_folder(path: Path) -> Path:
    """The level that a folder stands for: itself, or the only one of a mod."""
    if is_level_folder(path):
        return path
    inner = sorted(filter(is_level_folder, [*path.glob("levels/*"), *path.glob("*")]))
    if len(inner := [folder for folder in inner if folder.name not in _NOT_PLAYED]) == 1:
        return inner[0]
    if inner:
        hint = f"open one of them, such as {inner[0]}: {', '.join(folder.name for folder in inner)}"
        raise QuarterstepError(f"this folder holds {len(inner)} levels", where=Source(str(path)), hint=hint)
    if any(path.glob("**/level_*_entry.lvl")):
        hint = "open the folder of C source that it was made from"
        raise QuarterstepError(
            "this mod has only compiled levels, which are not read", where=Source(str(path)), hint=hint
        )
    files = sorted(str(file) for pattern in ("areas/*/", "area_*/") for file in path.glob(f"{pattern}collision.inc.c"))
    hint = f"open one of its collision files: {', '.join(files)}" if files else "open a level's folder or file"
    raise QuarterstepError("this folder has no script.c and no game.py", where=Source(str(path)), hint=hint)


def _prepare(level: Level, resolver: Folder, folder: Path) -> None:
    """Make what play will need, so that faults show now and there is no wait later."""
    linked, sources = draft_of(level).link(), resolver.sources
    definitions = survey(linked)
    if not definitions.areas:
        raise QuarterstepError(f"{resolver.entry_name} defines no area", where=Source(str(folder)))
    for area in definitions.areas.values():
        for warning in area.terrain.warnings_under(linked.rules) if isinstance(area.terrain, CollisionData) else ():
            sources.warn(warning)
        for spawn in area.spawns:
            if spawn.model and linked.shown_model(spawn.behavior.routine.owner, spawn.model, definitions):
                definitions.models.get(spawn.model)
    for fault in warp_faults(definitions, level.name):
        sources.warn(f"{fault.where}: {fault.message}")
    for name in sources.surface_types.keys() - sources.surface_types_met:
        sources.warn(f"{folder}: no collision here has the surface type {name}, so its mapping does nothing")
    if (unnamed := len(sources.missing) - MOST_NAMED) > 0:
        sources.warn(f"{folder}: {unnamed} more names are unknown, and are left out")
    absent = [each for unit in sources.units for each in unit.absent] if sources.missing else []
    sources.warnings[:0] = [f"{each.source}: cannot find the included file {each.name!r}" for each in absent]
    if names := sorted(filter(None, resolver.paints.missing)):
        sources.warn(
            f"{folder}: {len(names)} textures, such as {names[0]}, have no data or PNG file, so they get placeholders"
        )

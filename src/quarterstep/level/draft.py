"""A level as it has been built so far. `Level` and `Area` write it, and the rest of the engine reads it."""

import contextlib
import copy
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from quarterstep.collision.rules import Rules
from quarterstep.errors import QuarterstepError, Source, suggest
from quarterstep.files import PathLike
from quarterstep.level.baked import Baked
from quarterstep.level.camera_zones import CameraZones
from quarterstep.level.content import SHARED, Content
from quarterstep.level.definitions import AT_THE_START, EntranceName
from quarterstep.level.linked import Linked
from quarterstep.level.script_writer import ObjectSettings, level_script
from quarterstep.level.symbol_resolver import SymbolResolver
from quarterstep.numeric.once import lock_of, once_property
from quarterstep.scene.geo import Model
from quarterstep.script.instructions import Instruction, Script, Symbol

FIRST_AREA = 1


class Draft:
    def __init__(self, first_area: Content, classic_bounds: int | None) -> None:
        self.areas = {FIRST_AREA: first_area}
        self.entrances: dict[str, tuple[int, int]] = {}  # The area and the node of each.
        self.models: dict[str, Model] = {}
        self.placed: list[tuple[Instruction, ObjectSettings]] = []
        self.joined: list[Draft] = []  # The levels that its warps were given.
        self.builders: dict[str, Callable[[], Draft]] = {}  # Those from `add_level`.
        self.open_sibling: Callable[[str], Draft | None] | None = None  # Opens another level of its project.
        self.open_legacy: Callable[[], Draft] | None = None  # Reads its files as the first release did.
        self.legacy = False  # Whether they were read so.
        self.read_from: set[Path] = set()
        self.opened_as: dict[str, Any] | None = None  # What `load` was given, unless it has been edited since.
        self.save: PathLike | None = None  # Where `play` keeps progress.
        self.resolver = SymbolResolver()
        self._entry: Script | Symbol | None = None  # A script to run instead of the one that is built from the areas.
        self._symbols: dict[str, Any] = {}
        self._classic_bounds = classic_bounds  # `load` can put a level that was made for free rules under classic ones.
        self._linked: Linked | None = None
        self._legacy_twin: Draft | None = None
        self._retired_twin: Draft | None = None

    @property
    def common(self) -> Content:
        """The first area, which also has what the whole level shares."""
        return self.areas[FIRST_AREA]

    @property
    def name(self) -> str:
        return self.common.name

    @property
    def is_scripted(self) -> bool:
        """Whether a script of its own defines it."""
        return self._entry is not None

    def edit(self, area: int = FIRST_AREA) -> Content:
        """An area, to be changed. Worlds that are made afterwards have the change."""
        self._linked = self._legacy_twin = self._retired_twin = self.opened_as = None
        return self.areas[area]

    def change_looks(self, **changes: Any) -> None:
        self.edit().looks = dataclasses.replace(self.common.looks, **changes)

    def choose_rules(self, family: str | None, bounds: int | None) -> None:
        """Whichever is None stays as it was."""
        self._classic_bounds = bounds or self._classic_bounds
        rules = self.common.rules
        if family not in (None, rules.family):
            self.edit().rules = Rules.named(str(family), self._classic_bounds)
        elif bounds and rules.classic:
            self.edit().rules = dataclasses.replace(rules, bounds=bounds)

    def take_rules(self, rules: Rules) -> None:
        """Play by a project's rules. Their heights of falls become the level's tuning, which a user can change."""
        content, numbers = self.edit(), rules.numbers
        self._classic_bounds = rules.bounds or self._classic_bounds
        content.rules = rules
        content.tuning = dataclasses.replace(
            content.tuning, fall_damage_height=numbers.fall_damage_height, hard_fall_height=numbers.hard_fall_height
        )

    def run_by(self, entry: Script | Symbol, resolver: SymbolResolver, symbols: Mapping[str, Any]) -> None:
        """Make this a level that a script of its own defines."""
        self._entry = entry
        self.resolver = resolver
        self._symbols = dict(symbols)

    def files(self) -> list[Path]:
        """The files and folders that `load` read it from, some of which may be missing. The list can grow in play."""
        return sorted(self.read_from)

    def link(self) -> Linked:
        """The level as it now is. Worlds keep this, so later additions do not reach them."""
        with lock_of(self):
            self._linked = self._linked or self._link_anew()
            return self._linked

    def _link_anew(self) -> Linked:
        common = _copy(self.common)
        shared = {name: getattr(common, name) for name in ("rules", *SHARED)}
        areas = {index: dataclasses.replace(_copy(area), **shared) for index, area in self.areas.items()}
        placed = {id(command): settings for command, settings in self.placed}
        if self._entry and any(area.pieces or area.commands or area.fluids for area in areas.values()):
            message = f"{self.name!r} is defined by its script, so nothing can be added to its areas"
            raise QuarterstepError(message, hint="use World.spawn for objects of your own")
        entry = self._entry or level_script(areas, self.models, placed)
        models, entrances = dict(self.models), dict(self.entrances)
        skies = {index: area.climate for index, area in areas.items() if area.climate}
        zones = {index: CameraZones(area.camera_zones) for index, area in areas.items() if area.camera_zones}
        common, resolver = areas[FIRST_AREA], self.resolver
        return Linked(
            common, entry, resolver, self._symbols, models, placed, entrances, skies, zones, legacy=self.legacy
        )

    def legacy_twin(self) -> "Draft | None":
        """This level as the first release made it, with whatever has been added since it was read.

        None if that release read it as it is read now, or could not read it.
        """
        with lock_of(self):
            if self.open_legacy and not self._legacy_twin:
                with contextlib.suppress(QuarterstepError):
                    self._legacy_twin = self._on_top_of(self.open_legacy())
            return self._legacy_twin

    def retired_twin(self) -> "Draft":
        """This level with the behaviours that its names had before the corrections to the moves."""
        if not self.resolver.forgiving:
            return self
        with lock_of(self):
            if not self._retired_twin:
                twin = copy.copy(self)
                twin.resolver = self.resolver.with_retired_behaviors()
                twin.open_sibling = self._open_retired_sibling
                self._retired_twin = twin
            return self._retired_twin

    def _open_retired_sibling(self, name: str) -> "Draft | None":
        sibling = self.open_sibling(name) if self.open_sibling else None
        return sibling and sibling.retired_twin()

    def _on_top_of(self, read: "Draft") -> "Draft":
        twin = copy.copy(self)
        twin.legacy = True
        twin.open_legacy = None
        twin.open_sibling = read.open_sibling
        twin.resolver = read.resolver
        twin._entry = read._entry
        pieces = [*read.common.pieces, *self.common.pieces[len(read.common.pieces) :]]
        common = dataclasses.replace(self.common, pieces=pieces, boxes=read.common.boxes)
        twin.areas = self.areas | {FIRST_AREA: common}
        if common.rules.differences:
            twin.take_rules(read.common.rules)
        return twin

    def bake(self) -> Baked:
        """The first area."""
        linked = self.link()
        return linked.baked_content(linked.common)

    def link_all(self) -> "Levels":
        """This level and all that its warps reach, by name."""
        drafts = [self]
        for draft in drafts:
            drafts += dict.fromkeys(other for other in draft.joined if other not in drafts)
        names = [draft.name for draft in drafts]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise QuarterstepError(
                f"two levels that warps join are both named {repeated[0]!r}", hint="give each its own name"
            )
        return Levels(drafts)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Draft":
        """What was read from source is large and never edited, so copies share it."""
        memo.update({id(part): part for part in (self._entry, self.resolver, self.open_sibling, self.open_legacy)})
        twin = memo[id(self)] = object.__new__(Draft)
        vars(twin).update(copy.deepcopy(self.__getstate__(), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | dict.fromkeys(("_linked", "_legacy_twin", "_retired_twin"))  # They hold addresses.


class Levels:
    """The levels that one world can be in.

    Those from `add_level`, and those of a modder's project, are made when a warp first leads to them.
    """

    def __init__(self, drafts: list[Draft]) -> None:
        self._linked: dict[str, Linked | None] = {draft.name: draft.link() for draft in drafts}
        self._drafts = drafts
        self._builders = {name: build for draft in drafts for name, build in draft.builders.items()}
        self._projects = [(draft.link(), draft.open_sibling) for draft in drafts if draft.open_sibling]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*(name for name, linked in self._linked.items() if linked), *self._builders]))

    def __contains__(self, name: str) -> bool:
        return name in self._builders or self.get(name) is not None

    def __getitem__(self, name: str) -> Linked:
        if not (linked := self.get(name)):
            raise KeyError(name)
        return linked

    @once_property
    def legacy(self) -> "Levels":
        """The same levels, as the first release made them."""
        return Levels([draft.legacy_twin() or draft for draft in self._drafts])

    @once_property
    def retired(self) -> "Levels":
        """The same levels, with the behaviours from before the corrections to the moves."""
        return Levels([draft.retired_twin() for draft in self._drafts])

    def saved_in(self, name: str, digest: str, *, uncorrected: bool) -> Linked | None:
        """The level of a name, as it was when a file with this hash and these moves was saved."""
        present = self.get(name)
        if not (present and present.digest == digest) and any(draft.open_legacy for draft in self._drafts):
            earlier = self.legacy.get(name)
            if earlier and earlier.legacy and earlier.has_digest(digest):
                return earlier
        return self.retired.get(name) if uncorrected and present and present.forgiving else present

    def made(self) -> list[Linked]:
        return list(filter(None, self._linked.values()))

    def is_made(self, name: str) -> bool:
        return self._linked.get(name) is not None

    def place(self, door: EntranceName, where: Source | None) -> tuple[int, int]:
        """The area and the node that a level's entrance is."""
        level, entrance = door
        if level not in self:
            message = f"this leads to the level {level!r}, which is not joined to this one"
            raise QuarterstepError(message, where=where, hint="give the Level itself, or name it with add_level")
        if entrance and entrance not in (entrances := self[level].entrances):
            message = f"this leads to the entrance {entrance!r}, which {level!r} does not have"
            raise QuarterstepError(message, where=where, hint=suggest(entrance, entrances))
        return entrances[entrance] if entrance else (0, AT_THE_START)

    def get(self, name: str) -> Linked | None:
        if not self._linked.get(name) and name in self._builders:
            joined = self._builders[name]().link_all()
            self._linked = joined._linked | {known: linked for known, linked in self._linked.items() if linked}
            self._builders = joined._builders | self._builders
        if name not in self._linked:
            self._linked[name] = self._from_a_project(name)
        return self._linked[name]

    def _from_a_project(self, name: str) -> Linked | None:
        for linked, open_sibling in self._projects:
            try:
                if draft := open_sibling(name):
                    return draft.link()
            except QuarterstepError as error:
                linked.excuse(error, f"the level {name} is left out")
        return None


def _copy(content: Content) -> Content:
    return Content(**{name: copy.copy(value) for name, value in vars(content).items()})

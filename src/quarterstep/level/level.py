"""`Level`: what a game maker builds, and what `load` gives."""

import copy
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from quarterstep.animation.clips import CLIPS
from quarterstep.animation.custom_model import CustomModel
from quarterstep.character.tuning import Tuning
from quarterstep.collision.geometry import TerrainType
from quarterstep.collision.rules import Rules
from quarterstep.errors import QuarterstepError, Source, choice, instance, integer, number, suggest
from quarterstep.files import PathLike, found_path
from quarterstep.level.area import Area
from quarterstep.level.baked import Baked
from quarterstep.level.content import Content, CustomAction
from quarterstep.level.definitions import AREA_COUNT, AT_THE_START, AreaDefinition, Doorway
from quarterstep.level.linked import Linked
from quarterstep.level.script_writer import level_script, model_layout
from quarterstep.level.symbol_resolver import SymbolResolver
from quarterstep.numeric.once import lock_of, once_function
from quarterstep.script.instructions import caller

Hook = TypeVar("Hook", bound=Callable[[Any], object])

_TERRAINS = [terrain.name.lower() for terrain in TerrainType]


class Level(Area):
    """A place to play. Distances are engine units: the character is 160 tall and jumps 242 high.

    `rules` is `free`, for any gravity and geometry, or `classic`, for the reference's exact collision within `bounds`.
    `terrain` is `grass`, `stone`, `snow`, `sand`, `spooky`, `water` or `slide`.
    """

    warnings: list[str]
    """What `load` had to leave out or assume."""

    def __init__(
        self,
        name: str = "level",
        *,
        rules: str = "free",
        bounds: int | None = None,
        terrain: str = "grass",
        tuning: Tuning | None = None,
    ) -> None:
        content = Content(
            str(name),
            Rules.named(rules, bounds),
            TerrainType[choice("terrain", terrain, _TERRAINS).upper()],
            Tuning() if tuning is None else instance("tuning", tuning, Tuning),
        )
        super().__init__(self, 1, content)
        self._classic_bounds = bounds  # `load` can put a level that was made for free rules under classic ones.
        self._areas: dict[int, Area] = {1: self}
        self._entrances: dict[str, tuple[int, int]] = {}
        self._models: dict[str, Any] = {}
        self._placed: list[tuple[Any, Any]] = []  # Each command that places an object, with its name and fields.
        self._links: list[Level] = []
        self._builders: dict[str, Callable[[], Level]] = {}
        self._entry: Any = None  # A script to run instead of the one that is built from the areas.
        self._symbols: dict[str, Any] = {}
        self._origin = SymbolResolver()
        self._linked: Linked | None = None
        self._read_from: set[Path] = set()
        self._reader: Callable[[], Level] | None = None
        self._save: PathLike | None = None
        self.warnings = []

    @property
    def name(self) -> str:
        """By which warps and saved files know it."""
        return self._content.name

    @property
    def rules(self) -> str:
        """`free` or `classic`."""
        return self._content.rules.family.value

    def area(self, index: int) -> Area:
        """One of the level's areas, from 0 to 7. It is made if it is new. Play starts in area 1."""
        if integer("an area's index", index, 0, AREA_COUNT - 1) not in self._areas:
            self._areas[index] = Area(self, index, self._edit().emptied())
        return self._areas[index]

    def add_model(self, name: str, model: Any) -> None:
        """Name a `Mesh`, or something made with `geo`, for behaviours to use."""
        model_layout(instance("a model's name", name, str), model)
        self._edit()
        self._models[name] = model

    def add_level(self, name: str, build: Callable[[], "Level"]) -> None:
        """Let warps lead to a level by its name. `build` makes it when one first does, so a large game starts quickly.

        It is not called if the world already has a level of that name, so two levels can each add the other.
        """
        where = caller()
        if not callable(build):
            hint = "write it as `lambda: qs.load(path)`"
            raise QuarterstepError(f"add_level takes a function that gives a Level, not {build!r:.60}", hint=hint)

        def checked() -> Level:
            if not isinstance(level := build(), Level) or level.name != name:
                raise QuarterstepError(f"this should give a Level named {name!r}, not {level!r:.60}", where=where)
            self._read_from |= level._read_from
            return level

        self._builders[instance("a level's name", name, str)] = once_function(checked)

    def add_action(self, action: CustomAction) -> None:
        """Give the character an action made with `@quarterstep.action`."""
        if not isinstance(action, CustomAction):
            raise QuarterstepError(
                f"{action!r} is not an action", hint="put @qs.action(airborne=...) above the function"
            )
        if any(known.name == action.name for known in self._content.actions):
            raise QuarterstepError(f"this level already has an action named {action.name!r}")
        self._edit().actions.append(action)

    def set_character(
        self,
        path: PathLike,
        *,
        clips: Mapping[str, str | int | None] | None = None,
        height: float = 160,
        yaw: float = 0,
    ) -> None:
        """Draw the character as a `.glb` or `.gltf` model, here and in the levels that warps lead to. Play is the same.

        Its animations are matched to moves by their names. `clips` overrides that: for a clip such as `"run"`, or an
        action that has been added, it gives an animation's name or number, or None for none. The model is scaled to
        `height`, and turned by `yaw` if it does not face +z.
        """
        file, chosen = found_path(path), instance("clips", {} if clips is None else clips, Mapping)  # type: ignore[type-abstract]
        names = [*(action.name for action in self._content.actions), *CLIPS]
        size, turn = number("height", height, 1, 10_000), number("yaw", yaw)
        self._edit().costume = CustomModel(
            file, names, chosen, size, turn, lambda text: self.warnings.append(f"{file}: {text}")
        )

    def every_tick(self, function: Hook) -> Hook:
        """Call `function(world)` before each tick. Use it as a decorator.

        Snapshots hold only the world, so to be rewound the function must work from `world.tick` and the like.
        """
        if not callable(function):
            raise QuarterstepError(f"every_tick takes a function of the world, not {function!r}")
        self._edit().hooks.append(function)
        return function

    def keep_progress(self, save: PathLike) -> None:
        """Have `play` keep `world.progress` between runs: under a name in the user's folder, or in a file."""
        self._save = save

    def _run_by(self, entry: Any, origin: SymbolResolver, symbols: Mapping[str, Any]) -> None:
        """Make this a level that a script of its own defines."""
        self._entry, self._origin, self._symbols = entry, origin, dict(symbols)
        self._links = [value for value in symbols.values() if isinstance(value, Level)]

    def _files(self) -> list[Path]:
        """The files and folders that `load` read it from, some of which may be missing. The list can grow in play."""
        return sorted(self._read_from)

    def _load_again(self) -> "Level":
        """The level as its files now are. Scenery that has gone missing since is an error."""
        level = self._reader() if self._reader else self
        for name, where in level._origin.missing.items():
            if name not in self._origin.missing:
                raise QuarterstepError(f"unknown name {name}", where=where, hint="is the export unfinished?")
        return level

    def _link(self) -> Linked:
        """The level as it now is. Worlds keep this, so later additions do not reach them."""
        with lock_of(self):
            self._linked = self._linked or self._link_anew()
            return self._linked

    def _link_anew(self) -> Linked:
        common = _copy(self._content)
        shared = {name: getattr(common, name) for name in ("rules", "surface_types", "actions", "hooks")}
        areas = {index: dataclasses.replace(_copy(area._content), **shared) for index, area in self._areas.items()}
        placed = {id(command): details for command, details in self._placed}
        if self._entry and any(area.pieces or area.commands or area.fluids for area in areas.values()):
            message = f"{self.name!r} is defined by its script, so nothing can be added to its areas"
            raise QuarterstepError(message, hint="use World.spawn for objects of your own")
        entry = self._entry or level_script(areas, self._models, placed)
        return Linked(areas[1], entry, self._origin, self._symbols, dict(self._models), placed, dict(self._entrances))

    def _bake(self) -> Baked:
        """The first area."""
        linked = self._link()
        return linked.baked(AreaDefinition(None, linked.common, linked.common.terrain_type))

    def _link_all(self) -> "Levels":
        """This level and all that its warps reach, by name."""
        levels = [self]
        for level in levels:
            levels += dict.fromkeys(other for other in level._links if other not in levels)
        names = [level.name for level in levels]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise QuarterstepError(
                f"two levels that warps join are both named {repeated[0]!r}", hint="give each its own name"
            )
        builders = {name: build for level in levels for name, build in level._builders.items()}
        return Levels({level.name: level._link() for level in levels}, builders)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Level":
        """What was read from source is large and never edited, so copies share it."""
        memo.update({id(part): part for part in (self._entry, self._origin)})
        twin = memo[id(self)] = object.__new__(type(self))
        vars(twin).update(copy.deepcopy(self.__getstate__(), memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_linked": None, "_reader": None}  # What is linked holds addresses, so a copy links anew.

    def __repr__(self) -> str:
        return f"<Level {self.name!r} under {self.rules} rules>"


class Levels:
    """The levels that one world can be in.

    Those from `add_level`, and those of a modder's project, are made when a warp first leads to them.
    """

    def __init__(self, linked: dict[str, Linked], builders: dict[str, Callable[[], Level]]) -> None:
        self._linked: dict[str, Linked | None] = dict(linked)
        self._given, self._builders = list(linked.values()), builders

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*(name for name, linked in self._linked.items() if linked), *self._builders]))

    def __contains__(self, name: str) -> bool:
        return name in self._builders or self.get(name) is not None

    def __getitem__(self, name: str) -> Linked:
        if not (linked := self.get(name)):
            raise KeyError(name)
        return linked

    def is_made(self, name: str) -> bool:
        return self._linked.get(name) is not None

    def place(self, door: Doorway, where: Source | None) -> tuple[int, int]:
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
            joined = self._builders[name]()._link_all()
            self._linked = joined._linked | {known: linked for known, linked in self._linked.items() if linked}
            self._builders = joined._builders | self._builders
        if name not in self._linked:
            self._linked[name] = None
            for linked in self._given:
                try:
                    if level := linked.origin.level(name):
                        self._linked[name] = level._link()
                        break
                except QuarterstepError as error:
                    linked.excuse(error, f"the level {name} is left out")
        return self._linked[name]


def _copy(content: Content) -> Content:
    return Content(**{name: copy.copy(value) for name, value in vars(content).items()})

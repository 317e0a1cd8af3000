"""Gives a level folder the library's behaviours under the well-known names, with the shapes and paths that it has."""

from quarterstep.formats.decomp.lua import LuaBehavior
from quarterstep.formats.decomp.reader import Reader
from quarterstep.importers.lua_behaviors import script_for
from quarterstep.importers.shapes import Shapes
from quarterstep.level import builtins
from quarterstep.library.classic import registry, retired
from quarterstep.library.classic.fitting import needs_of
from quarterstep.library.thing import Thing
from quarterstep.numeric.once import once_function
from quarterstep.script.instructions import Script, Symbol, make


class BehaviorMapping:
    """With `retire`, the names mean what they meant in the first release."""

    def __init__(self, reader: Reader, *, retire: bool) -> None:
        self._retire = retire
        self._sources = reader.sources
        self._shapes = Shapes(reader)
        self._made: dict[str, type | Script | None] = {}

    def behavior(self, name: str) -> type | Script | None:
        """None if the name is not well known, or if it is a platform whose collision is not here."""
        if (key := name.lower()) not in self._made:  # The dialects differ in letter case.
            usual, behavior = self._known(name)
            self._made[key] = self._fitted(usual, name, behavior) if isinstance(behavior, type) else behavior
        return self._made[key]

    def _known(self, name: str) -> tuple[str, type[Thing] | Script | None]:
        """A name as it is usually written, and what the library has for it."""
        usual, behavior = _by_lower_case().get(name.lower(), (name, None))
        if self._retire and usual in registry.LATER:
            return usual, retired.BEHAVIORS.get(usual)
        return usual, behavior

    def hooked(self, name: str, hook: LuaBehavior) -> type | Script | None:
        """A behaviour that a mod's Lua defines or adds to. None if the game's own script stands, and is not ours."""
        usual, behavior = self._known(name)
        is_platform = isinstance(behavior, type) and needs_of(behavior).is_platform
        if behavior and not is_platform:
            return self.behavior(name)
        if hook.replaces:
            return script_for(name, hook)
        if isinstance(behavior, type) and (platform := self._fitted(usual, name, behavior, hook.collision)):
            return platform
        if hook.collision and not self._sources.find(name, "behavior"):
            return script_for(name, hook)
        return None

    def _fitted(self, usual: str, name: str, behavior: type[Thing], own_shape: str = "") -> type | None:
        needs = needs_of(behavior)
        written = needs.shape_script or name
        names = self._shapes.names_for(written, needs.shape_tables, needs.shape_columns) if needs.is_platform else []
        if own_shape:
            names = [own_shape] * max(len(names), 1)
        names += needs.shape_names
        shapes = tuple(map(self._shapes.collision, names))
        if not (names or needs.is_platform):
            return _renamed(usual, behavior)
        if needs.is_platform and not any(shapes[: len(names) - len(needs.shape_names)]):
            return None
        paths = self._shapes.paths(needs.path_tables)
        # These are never run. They make the shapes part of the level, so that a snapshot can name them.
        loads = [
            make("LOAD_COLLISION_DATA", Symbol(str(n), 0, shape))
            for n, shape in zip(names, shapes, strict=True)
            if shape
        ]
        return type(usual, (behavior,), {"_shapes": shapes, "_paths": paths, "script": (behavior.script, loads)})


@once_function
def _by_lower_case() -> dict[str, tuple[str, type[Thing] | Script]]:
    scripts = {name: value for name, value in builtins.symbols().items() if name.startswith("bhv")}
    return {name.lower(): (name, value) for name, value in (scripts | registry.BEHAVIORS).items()}


@once_function
def _renamed(name: str, behavior: type) -> type:
    return type(name, (behavior,), {})

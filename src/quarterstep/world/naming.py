"""Between the handles in a level's object rows and the names by which files know the same things."""

from typing import Any

from quarterstep.errors import QuarterstepError, Source, integer
from quarterstep.level.linked import Linked
from quarterstep.objects import identity
from quarterstep.objects.fields import BehaviorName, plain
from quarterstep.objects.scripted import blueprint_of
from quarterstep.script.instructions import Symbol
from quarterstep.script.linker import Routine, Target
from quarterstep.script.opcodes import BehaviorOp
from quarterstep.world.saved import Place

COLLISION, ANIMATIONS = (BehaviorOp.LOAD_COLLISION, "data"), (BehaviorOp.LOAD_ANIMATIONS, "table")

Loading = tuple[BehaviorOp, str]  # A command that loads data, and its operand.
Definitions = dict[str, identity.Definition]


class Names:
    """With `first_version`, places count from the beginning of the scripts that version 1 had.

    `originals` is what another `Names` has `given`, for a snapshot that goes between levels in one process.
    """

    def __init__(self, level: Linked, *, first_version: bool = False, originals: Definitions | None = None) -> None:
        self._originals = originals or {}
        self._level = level
        self._first_version = first_version
        self._own = set(level.own_routines)
        self._routines = {routine.name: routine for routine in self._own if routine.language == "behavior"}
        self.given: Definitions = {}  # The names of behaviours that the level does not place.
        self.clashes: set[str] = set()  # Names that were given to two behaviours.

    def name_of(self, routine: Routine) -> str:
        if routine in self._own:
            return routine.name
        name = self._reference_to(routine.owner or routine.script)
        if self._routines.setdefault(name, routine) is not routine:
            self.clashes.add(name)
        return name

    def routine(self, name: str) -> Routine:
        if name not in self._routines:
            self._routines[name] = self._level.program.link(self._behavior(name), "behavior", Source("")).routine
        return self._routines[name]

    def place_of(self, target: Target) -> Place:
        routine, index = target
        return self.name_of(routine), index - _script_start(routine)

    def target(self, place: Place) -> Target:
        routine = self.routine(place[0])
        index = place[1] + _script_start(routine)
        if self._first_version and routine.owner:
            index -= self._level.version_1_script_start(routine)
        return Target(routine, integer(f"the saved place in {place[0]}", index, 0, len(routine.steps)))

    def name_of_datum(self, routine: Routine, loading: Loading, datum: object) -> int | str | None:
        """Its name in C source, or else its order among what the object's own script loads."""
        if datum is None:
            return None
        name, loaded = self._level.program.name_of(datum), list(_loaded(routine, loading).values())
        places = [number for number, each in enumerate(loaded) if each is datum]
        return places[0] if places and not name.isidentifier() else name

    def datum(self, routine: Routine, loading: Loading, name: int | str | None) -> Any:
        loaded = _loaded(routine, loading)
        if name is None:
            return None
        if isinstance(name, int) and 0 <= name < len(loaded):
            return list(loaded.values())[name]
        if isinstance(name, str) and self._first_version and routine.owner and loaded and "#" in name:
            index = name.rpartition("#")[2]  # Version 1 named it by a command, perhaps of a class that shares it.
            return next((datum for at, datum in loaded.items() if str(at) == index), next(iter(loaded.values())))
        if name not in self._level.program.data:
            raise QuarterstepError(f"this was saved with {name!r}, which the level does not have")
        return self._level.program.data[str(name)]

    def saved_value(self, value: object) -> object:
        """A plain value. A behaviour goes as text if its name is also its id."""
        if isinstance(value, BehaviorName) and (name := self._reference_to(value.behavior)) != value:
            return {"behavior": name}
        if isinstance(value, tuple):
            return tuple(self.saved_value(item) for item in value)
        return str(value) if isinstance(value, str) else value

    def value(self, what: str, saved: object) -> Any:
        if isinstance(saved, dict) and isinstance(name := saved.get("behavior"), str):
            return plain(what, self._behavior(name, may_be_placed=True))
        if isinstance(saved, list | tuple):
            return tuple(self.value(what, item) for item in saved)
        return plain(what, saved)

    def _reference_to(self, behavior: identity.Definition) -> str:
        """A class from before a reload may still be held, and is no clash: it stands for its successor."""
        name = identity.reference_to(behavior)
        first = self.given.setdefault(name, behavior)
        if first is not behavior and identity.share_globals(first, behavior):
            self.clashes.add(name)
        return name

    def _behavior(self, name: str, *, may_be_placed: bool = False) -> object:
        """One that the level does not place, by what `name_of` gave."""
        level = self._level
        placed = [routine.owner or routine.script for routine in self._own if routine.language == "behavior"]
        linked = [routine.owner or routine.script for routine in level.program.routines.values()]
        functions: list[object] = [*level.common.hooks, *(action.run for action in level.common.actions)]
        functions += [handler.function for handler in level.common.handlers]
        reference = name.partition("~")[0] if self._first_version else name
        unless = () if may_be_placed else placed
        found = identity.find(reference, linked, functions, unless=unless, original=self._originals.get(name))
        if not found and level.forgiving and name.startswith("bhv"):  # What spawned it may have become the library's.
            return Symbol(reference.partition("@")[0])
        if not found:
            raise QuarterstepError(
                f"this was saved with the behaviour {name.partition('@')[0]!r}, which is not defined"
            )
        return found


def _script_start(routine: Routine) -> int:
    return blueprint_of(routine.owner).script_start if routine.owner else 0


def _loaded(routine: Routine, loading: Loading) -> dict[int, object]:
    """What a script loads, by the numbers of the commands."""
    opcode, operand = loading
    return {index: step.operands[operand] for index, step in enumerate(routine.steps) if step.opcode == opcode}

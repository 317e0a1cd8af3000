"""`Translation`: which of a level's functions are to be compiled, and the reasons why any cannot be."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from quarterstep.errors import QuarterstepError, Source
from quarterstep.level.content import called_actions
from quarterstep.level.linked import Linked
from quarterstep.objects.catalog import Kind
from quarterstep.objects.fields import BehaviorName
from quarterstep.objects.natives import KernelNative
from quarterstep.objects.object import Object
from quarterstep.objects.scripted import blueprint_of, is_behavior
from quarterstep.script.linker import Routine, Target
from quarterstep.script.opcodes import BehaviorOp as Op
from quarterstep.state.requests import Hook, Request
from quarterstep.world.compiled import driver
from quarterstep.world.compiled.module import Module
from quarterstep.world.compiled.pools import Pools
from quarterstep.world.compiled.twins import WorldTwin
from quarterstep.world.compiled.values import UnsupportedError
from quarterstep.world.state import catalog_of

LeftOut = frozenset[type | str]  # Classes, and the names of classes.


def is_left_out(subject: object, left_out: LeftOut) -> bool:
    return isinstance(subject, type) and (subject in left_out or subject.__name__ in left_out)


class Refusal(NamedTuple):
    """Why a class, or one of a game's functions, is left to Python."""

    subject: object
    name: str
    where: Source | None
    reason: str

    def __str__(self) -> str:
        return str(QuarterstepError(f"{self.name} does not compile: {self.reason}", where=self.where))


class Translation:
    """`natives`, `hooks` and `handlers` have the names of functions in `module`, or "" for those that are refused.

    Objects of the classes in `left_out` remove themselves in place of running any method.
    """

    def __init__(self, level: Linked, world_class: type, left_out: LeftOut) -> None:
        self.level = level
        self.catalog = catalog_of(level)
        self.pools = Pools(self.catalog)
        self.module = Module(self.pools, self.refuse)
        self.refusals: dict[object, Refusal] = {}
        self.natives: dict[tuple[int, int], str] = {}  # By the handles of a behaviour and of a native.
        self.hooks: dict[tuple[int, int], str] = {}
        self.is_exact = True  # If not, no function may be used.
        self._left_out = left_out
        self._world = WorldTwin(level, world_class)
        self._written: dict[tuple[object, ...], str] = {}
        self.handlers = self._write_handlers()

    def own_kinds(self) -> list[int]:
        return [*placed_kinds(self.level, self.pools), *named_kinds(self.level, self.pools)]

    def write_kinds(self, kinds: list[int]) -> None:
        """Writing one may bring others to light."""
        done: set[int] = set()
        while kinds or self.module.write_callees() or not done.issuperset(self.pools.classes.values()):
            for number in kinds:
                done.add(number)
                self._write_kind(number, self.catalog.kinds[number])
            kinds = [number for number in self.pools.classes.values() if number not in done]

    def _write_kind(self, number: int, kind: Kind) -> None:
        behavior, world = kind.handle_class, self._world
        subject = behavior if is_behavior(behavior) else kind.start.routine
        if special := _special_method(behavior):
            self.refuse(behavior, UnsupportedError(f"it defines {special}, which compiled code would not call"))
            self.is_exact &= is_left_out(behavior, self._left_out)
        for native in natives_of(kind.start.routine, set()):
            name = self._export(subject, kind.name, driver.run_native, behavior, world, native)
            self.natives[number, self.catalog.natives.handle(native)] = name
        for hook in sorted(kind.hooks):
            if hook in _ENGINE_HOOKS:
                name = self._export(subject, kind.name, _ENGINE_HOOKS[hook], behavior, world)
            else:
                method = getattr(behavior, hook.name.lower())
                self.module.rely_on(behavior, hook.name.lower(), method)
                name = self._export(
                    subject, kind.name, driver.run_hook, behavior, world, method, Hook.HARM in kind.hooks
                )
            self.hooks[number, hook] = name

    def _write_handlers(self) -> dict[Request, str]:
        common, world = self.level.common, self._world
        actions = called_actions(common.actions)
        types = tuple(sorted(common.surface_types.items()))
        handlers = {
            Request.EVERY_TICK: ("an every_tick function", driver.every_tick, tuple(common.hooks)),
            Request.OFFER_ACTIONS: ("an action's `when`", driver.offer_actions, actions),
            Request.RUN_ACTION: ("an action", driver.run_action, actions),
            Request.TOUCH_SURFACES: ("a surface's `on_touch`", driver.touch_surfaces, types),
        }
        written = {
            request: self._export(request, name, function, None, world, each)
            for request, (name, function, each) in handlers.items()
            if each
        }
        return written | {Request.LOSE_LIFE: self.module.export(driver.lose_life, None, world)}

    def _export(self, subject: object, name: str, function: Any, behavior: type | None, *constants: object) -> str:
        if is_left_out(behavior, self._left_out):
            function, constants = Object.remove, ()
        key = function, behavior, *map(id, constants)
        if key not in self._written:
            try:
                self._written[key] = self.module.export(function, behavior, *constants)
            except UnsupportedError as error:
                self._written[key] = ""
                self.refuse(subject, error, name)
        return self._written[key]

    def refuse(self, subject: Any, error: UnsupportedError, name: str = "") -> None:
        if not is_left_out(subject, self._left_out):
            where = error.where or (blueprint_of(subject).defined_at if is_behavior(subject) else None)
            self.refusals.setdefault(subject, Refusal(subject, name or subject.__name__, where, str(error)))


_ENGINE_HOOKS = {Hook.HARM: driver.harm, Hook.COME_TO_REST: driver.come_to_rest}


def placed_kinds(level: Linked, pools: Pools) -> list[int]:
    """The behaviours among a level's own scripts, and those of the parts that they make when they are placed."""
    routines = [routine for routine in level.own_routines if routine.language == "behavior"]
    routines.sort(key=lambda routine: routine.name)
    kinds = [pools.kind_of(each.owner) if each.owner else pools.catalog.kind_of(Target(each, 0)) for each in routines]
    return kinds + [pools.kind_of(part) for each in routines if each.owner for part in blueprint_of(each.owner).parts]


def named_kinds(level: Linked, pools: Pools) -> list[int]:
    """The behaviours in the fields of the objects that a level places."""
    values = (value for settings in level.all_placed() for value in settings.fields.values())
    return [pools.kind_of(value.behavior) for value in values if isinstance(value, BehaviorName)]


def refusals_of(level: Linked, world_class: type) -> list[Refusal]:
    """Quickly: nothing is compiled, and the engine's own behaviours, which all compile, are passed over."""
    translation = Translation(level, world_class, frozenset())
    kinds = translation.catalog.kinds
    own = [number for number in dict.fromkeys(translation.own_kinds()) if not _is_built_in(kinds[number].handle_class)]
    for behavior in [each for each in translation.pools.classes if _is_built_in(each)]:
        del translation.pools.classes[behavior]
    translation.write_kinds(own)
    return list(translation.refusals.values())


def _special_method(behavior: type) -> str | None:
    """One that changes whether its objects are true, or equal, wherever they are used."""
    names = "__bool__", "__len__", "__eq__", "__ne__"
    return next((name for name in names if getattr(behavior, name, None) is not getattr(Object, name, None)), None)


def _is_built_in(behavior: type) -> bool:
    return is_behavior(behavior) and behavior.__module__.startswith("quarterstep.")


def natives_of(routine: Routine, seen: set[Routine]) -> Iterator[Any]:
    seen.add(routine)
    for opcode, operands, _ in routine.steps:
        if opcode == Op.CALL_NATIVE and not isinstance(operands["function"], KernelNative | None):
            yield operands["function"]
        elif opcode in (Op.CALL, Op.GOTO) and operands["target"].routine not in seen:
            yield from natives_of(operands["target"].routine, seen)

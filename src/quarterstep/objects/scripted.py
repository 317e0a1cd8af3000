"""`Scripted`: an object whose class has a script and declares fields. It is `Behavior` without the hooks."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple, TypeVar

from quarterstep.assets.model import LONGEST_BLEND, FittedRig, fitted_rig_of
from quarterstep.assets.model import Model as LoadedModel
from quarterstep.errors import QuarterstepError, Source, integer, number, suggest, warn_if_suspended
from quarterstep.gravity import Field, Planetoid
from quarterstep.objects import branching, identity, op, slots
from quarterstep.objects.fields import BehaviorName, share_spare_cells
from quarterstep.objects.fields import Field as DeclaredField
from quarterstep.objects.natives import stay_solid
from quarterstep.objects.object import USUAL_BLEND, Object, Slot
from quarterstep.objects.physics import object_step
from quarterstep.script.instructions import Instruction, Script, caller, make
from quarterstep.script.names import Flag, Interact, List

_SPEEDS = {"speed": slots.SPEED, "vertical_speed": slots.VELOCITY + 1}  # `physics` uses fields of these names.

Function = TypeVar("Function", bound=Callable[..., Any])

IN_PYTHON: set[object] = set()


def in_python(function: Function) -> Function:
    """Have compiled code call a function of the library's, and not translate it. It is for what is seldom done."""
    IN_PYTHON.add(function)
    return function


class Blueprint(NamedTuple):
    """What is worked out once from a behaviour's class."""

    script: Script  # The whole of it, with the steps that set an object up.
    script_start: int  # Where the class's own `script` begins in that.
    fields: Mapping[str, DeclaredField]
    defined_at: Source
    loaded_model: FittedRig | None  # The one that `animate` moves.
    parts: tuple[type, ...]  # The behaviours that its `_configure` spawns.


class _Closed(type):
    """Gives instances no attributes but their declared fields, since a snapshot would lose any other."""

    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any], **keywords: bool) -> "_Closed":
        return super().__new__(cls, name, bases, {"__slots__": ()} | members, **keywords)


class Scripted(Object, metaclass=_Closed):
    script: ClassVar[Sequence[Any]] = ()
    """Steps from `quarterstep.op`, and methods that take the world. It rests when it comes to the end."""
    model: ClassVar[Any] = None
    """A `Mesh`, a `Model`, something made with `quarterstep.geo`, or the name of one of the level's models."""
    animations: ClassVar[Sequence[Any]] = ()
    """For `animate`, if its model is made of `geo.joint`s. The first plays from the start."""
    gravity: ClassVar[Field | Planetoid | Sequence[Field]] = ()
    """Fields in its own space, which follow it; or a `Planetoid`, if it is solid."""

    _blueprint: ClassVar[Blueprint]
    _own_name: ClassVar[BehaviorName]
    _declared_speeds: ClassVar[list[tuple[str, int]]] = []
    _clip_numbers: ClassVar[Mapping[str | int, int] | None] = None  # Of a loaded model, by name and by number.
    _clip_ticks: ClassVar[tuple[int, ...]] = ()
    _gaits: ClassVar[tuple[int, ...]] = ()  # The numbers of the takes in which it walks and runs.
    _before_player: ClassVar[bool] = False  # Whether it is updated with the solid objects, though it is not one.
    _only_dresses: ClassVar[bool] = False  # Its `_configure` sets only its model and drawing, by the model it has.
    _parts: ClassVar[tuple[type, ...]] = ()
    _stands_upright: ClassVar[bool] = True  # Whether a new one takes its up from gravity.

    def __init_subclass__(cls, *, abstract: bool = False) -> None:
        if abstract:
            return
        defined_at = caller()
        if "__init__" in vars(cls):
            hint = "declare fields with qs.field, and set up in a method at the start of its script"
            raise QuarterstepError("a behaviour cannot have an __init__", where=defined_at, hint=hint)
        for name, member in vars(cls).items():
            if name.startswith("on_") and hasattr(super(cls, cls), name):
                warn_if_suspended(member)
        fields = _own_fields(cls, defined_at)
        number("wake_range", cls.wake_range if cls.wake_range != math.inf else 0, 0)
        model = _animated_model(cls.model)
        script, own_steps = _whole_script(cls), op.steps(cls.script)
        script_start = len(script.instructions) - len(own_steps) - 1
        cls._blueprint = Blueprint(script, script_start, fields, defined_at, model, cls._parts)
        cls._declared_speeds = [(name, slot) for name, slot in _SPEEDS.items() if name in fields]
        cls._own_name = BehaviorName(script.name)
        cls._own_name.behavior = cls
        identity.note_class(cls, script, defined_at)  # Saved files know it by the members that it has so far.
        cls._clip_numbers = MappingProxyType(model.clip_numbers()) if model else None
        cls._clip_ticks = tuple(clip.ticks for clip in model.clips) if model else ()
        cls._gaits = model.gaits if model else ()

    @classmethod
    def _first_steps(cls) -> op.Steps:
        """Those that come before its `script`."""
        return ()

    @classmethod
    def _script(cls) -> Script:
        if not is_behavior(cls):
            raise QuarterstepError(f"an object needs a subclass of {cls.__name__}, and not that class itself")
        return cls._blueprint.script

    def _configure(self) -> None:
        """Take its settings from its parameters, as soon as a level has placed it."""

    def physics(self, *, stop_at_edges: bool = False) -> None:
        speeds = self._declared_speeds
        for name, slot in speeds:
            self._floats[slot] = number(name, getattr(self, name))
        object_step.call(self._table.address, self._address, True, stop_at_edges)
        for name, slot in speeds:
            setattr(self, name, self._floats[slot])

    def animate(self, index: int | str, *, loop: bool = True, blend: int = USUAL_BLEND, restart: bool = False) -> bool:
        if self._clip_numbers is None:
            return super().animate(index, loop=loop, blend=blend, restart=restart)
        if not isinstance(index, str | int) or index not in self._clip_numbers:
            self._refuse_clip(index)
        ints, ticks = self._ints, integer("blend", blend, 0, LONGEST_BLEND)
        clip = self._clip_numbers[index] if loop else self._clip_numbers[index] + 1
        if ints[slots.ANIMATION] < 0:  # Its script has not begun, and will begin with this.
            ints[slots.BLEND_FROM] = clip
            return False
        if restart or ints[slots.ANIMATION] != clip:
            age = (ints[slots.CLOCK] >> 16) + 1
            if 2 * age >= ints[slots.BLEND_TICKS]:  # Until then, the clip before is the one that shows most.
                ints[slots.BLEND_FROM] = ints[slots.ANIMATION]
                ints[slots.BLEND_CLOCK] = ints[slots.CLOCK]
            ints[slots.BLEND_TICKS] = ticks
            self._start_clip(clip)
        return not loop and ints[slots.CLOCK] >> 16 >= self._clip_ticks[clip]

    def _start_first_clip(self, world: object) -> None:
        self._start_clip(self._ints[slots.BLEND_FROM])

    @in_python
    def _refuse_clip(self, wanted: object) -> None:
        if model := loaded_model_of(self):
            raise model.no_such_clip(wanted)


def loaded_model_of(thing: Object) -> FittedRig | None:
    """The model from `load_model` that an object's behaviour animates."""
    return thing._blueprint.loaded_model if isinstance(thing, Scripted) else None


def _animated_model(model: object) -> FittedRig | None:
    """Of the loaded models among the parts of a behaviour's, the first that has clips, or else the first."""
    return min(_loaded_models(model), key=lambda found: not found.ticks, default=None)


def _loaded_models(part: object) -> Iterator[FittedRig]:
    match part:
        case LoadedModel():
            yield fitted_rig_of(part)
        case Instruction():
            yield from (operand for operand in part.args if isinstance(operand, FittedRig))
        case Script():
            yield from _loaded_models(part.instructions)
        case tuple() | list():
            for inner in part:
                yield from _loaded_models(inner)


def is_behavior(value: object) -> bool:
    """Whether a value is a class that objects can be made of."""
    return isinstance(value, _Closed) and "_blueprint" in vars(value)


def blueprint_of(behavior: type[Scripted]) -> Blueprint:
    return behavior._blueprint


def behavior_named(name: object) -> type[Any]:
    """The class that a field holds."""
    if not isinstance(name, str) or not (found := getattr(name, "behavior", None) or identity.latest_class(name)):
        raise QuarterstepError(f"{name!r:.60} is not a behaviour", hint="give a subclass of Behavior")
    return found


def checked_values(behavior: Any, values: dict[str, Any]) -> dict[str, Any]:
    """Starting values for a behaviour's fields."""
    if not isinstance(behavior, Script) and not is_behavior(behavior):
        raise QuarterstepError(f"an object needs a subclass of Behavior, or a Script, not {behavior!r:.60}")
    known = {} if isinstance(behavior, Script) else blueprint_of(behavior).fields
    for name in values:
        if name not in known:
            owner = getattr(behavior, "__name__", behavior)
            raise QuarterstepError(f"{owner} has no field {name}", hint=suggest(name, known))
    return {name: known[name].checked(value) for name, value in values.items()}


def _own_fields(cls: type[Scripted], defined_at: Source) -> dict[str, DeclaredField]:
    """Number the fields that a class declares or inherits, and give it a descriptor of its own for each."""
    members = (item for owner in reversed(cls.__mro__) for item in vars(owner).items())
    declared = {name: member for name, member in members if isinstance(member, DeclaredField)}
    behavior = next(
        owner for owner in cls.__mro__[1:] if isinstance(owner, _Closed) and not is_behavior(owner)
    )  # The base.
    fields = {}
    for index, (name, member) in enumerate(declared.items()):
        if hasattr(behavior, name) and not isinstance(getattr(behavior, name), Slot):
            raise QuarterstepError(f"every behaviour has a `{name}`, so a field needs another name", where=defined_at)
        given = getattr(cls, name)  # A subclass may just give a new default.
        fields[name] = DeclaredField(
            member.default if isinstance(given, DeclaredField) else given, member.check, name, index
        )
        setattr(cls, name, fields[name])
    share_spare_cells(fields.values())
    return fields


def _whole_script(cls: type[Scripted]) -> Script:
    body = op.steps(cls._first_steps(), cls.script)
    calls = [step.args[0] for step in body if step.op in ("CALL_NATIVE", "SET_INTERACT_TYPE")]
    if stay_solid in calls or cls.gravity or cls._before_player:
        order = List.SURFACE
    elif Interact.POLE in calls or any(map(branching.offer_of, calls)):  # It takes a press before the character can.
        order = List.POLELIKE
    else:
        order = List.DEFAULT
    head = [
        make("BEGIN", order),
        make("OR_INT", "oFlags", Flag.UPDATE_GFX_POS_AND_ANGLE),
        make("SET_HOME"),
        op.physics(),
    ]
    if (model := _animated_model(cls.model)) and model.ticks:
        head += [make("LOAD_ANIMATIONS", "oAnimations", model.clocks), make("CALL_NATIVE", cls._start_first_clip)]
    elif cls.animations:
        head += [make("LOAD_ANIMATIONS", "oAnimations", tuple(cls.animations)), make("ANIMATE", 0)]
    # A method is called as the subclass has it, even from a script that a base class wrote.
    methods = {id(member): name for owner in cls.__mro__ for name, member in vars(owner).items() if callable(member)}

    def method_for(function: object) -> object:
        return getattr(cls, methods[id(function)]) if id(function) in methods else function

    def bound(step: Instruction) -> Instruction:
        if step.op != "CALL_NATIVE" or (native := branching.with_methods(step.args[0], method_for)) is step.args[0]:
            return step
        return make(step.op, native, source=step.source)

    return Script(identity.script_name(cls), head, list(map(bound, body)), make("BREAK"))

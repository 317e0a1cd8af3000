"""`Behavior`: a kind of object, written in Python."""

import math
import numbers
import weakref
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from quarterstep.errors import QuarterstepError, Source, number, suggest
from quarterstep.gravity import Field, Planetoid
from quarterstep.objects import op, slots
from quarterstep.objects.natives import stay_solid
from quarterstep.objects.object import Object, Slot
from quarterstep.objects.pool import Pool
from quarterstep.script.instructions import Script, caller, make
from quarterstep.script.names import Flag, Interact, List

# So that a snapshot can name a behaviour that the level spawns only at run time. The latest of a name wins.
DEFINED: weakref.WeakValueDictionary[str, type["Behavior"]] = weakref.WeakValueDictionary()

_SPEEDS = {"speed": slots.SPEED, "vertical_speed": slots.VELOCITY + 1}  # `physics` uses fields of these names.
_PLAIN = (float, int, bool, str, type(None))
_LIBRARY = "quarterstep.library."

Check = Callable[[str, Any], Any]


class Kind(str):
    """A behaviour as a field holds it: its name, which also keeps the class from being collected."""

    behavior: type["Behavior"]

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def behavior_named(name: Any) -> type["Behavior"]:
    """The class that a field holds."""
    if not isinstance(name, str) or not (found := getattr(name, "behavior", None) or DEFINED.get(name)):
        raise QuarterstepError(f"{name!r:.60} is not a behaviour", hint="give a subclass of Behavior")
    return found


def plain(what: str, value: Any) -> Any:
    """A value as a field holds it: one that cannot change behind a snapshot's back, and that a file can store."""
    if type(value) in _PLAIN or isinstance(value, Kind):
        return value
    if isinstance(value, _Closed) and value is not Behavior:
        kind = Kind(value._compiled.name)  # type: ignore[attr-defined]
        kind.behavior = value  # type: ignore[assignment]
        return kind
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if hasattr(value, "tolist"):
        return plain(what, value.tolist())
    if isinstance(value, tuple | list):
        return tuple(plain(what, item) for item in value)
    raise QuarterstepError(
        f"{what} cannot hold {value!r:.60}", hint="a field holds numbers, text, None, or a tuple of them"
    )


class _Declared:
    def __init__(self, default: Any, check: Check | None, name: str = "a field", index: int = 0) -> None:
        self.check, self.name, self.index = check, name, index
        self.default = self.checked(default)

    def checked(self, value: Any) -> Any:
        return plain(self.name, self.check(self.name, value) if self.check else value)

    def __get__(self, thing: Object | None, owner: type) -> Any:
        return self if thing is None else thing._values[self.index]

    def __set__(self, thing: Object, value: Any) -> None:
        thing._values[self.index] = value if type(value) in _PLAIN and not self.check else self.checked(value)


def field(default: Any, *, check: Check | None = None) -> Any:
    """Declare something that a behaviour remembers. Declared fields are saved and rewound.

    `check(name, value)` is given each new value, and returns the one to keep or raises a `QuarterstepError`.
    """
    return _Declared(default, check)


class _Closed(type):
    """Gives instances no attributes but their declared fields, since a snapshot would lose any other."""

    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> "_Closed":
        return super().__new__(cls, name, bases, {"__slots__": ()} | members)


class Behavior(Object, metaclass=_Closed):
    """Subclass this: declare what it remembers with `field`, leave waiting to its `script`, and do the rest in methods.

    Place it with `Level.add_object`, or make one with `World.spawn`.
    """

    script: ClassVar[Sequence[Any]] = ()
    """Steps from `quarterstep.op`, and methods that take the world. It rests when it comes to the end."""
    model: ClassVar[Any] = None
    """A `Mesh`, something made with `quarterstep.geo`, or the name of one of the level's models."""
    animations: ClassVar[Sequence[Any]] = ()
    """For `animate`. The first plays from the start."""
    gravity: ClassVar[Field | Planetoid | Sequence[Field]] = ()
    """Fields in its own space, which follow it; or a `Planetoid`, if it is solid."""

    _fields: ClassVar[dict[str, Any]] = {}
    _declared_speeds: ClassVar[list[tuple[str, int]]] = []
    _before_player: ClassVar[bool] = False  # Whether it is updated with the solid objects, though it is not one.
    _stands_upright: ClassVar[bool] = True  # Whether a new one takes its up from gravity.
    _compiled: ClassVar[Script]
    _defined_at: ClassVar[Source]

    def __init__(self, *identity: Any, **others: Any) -> None:
        if others or not (identity and isinstance(identity[0], Pool)):
            hint = "give the class itself to Level.add_object or World.spawn"
            raise QuarterstepError(f"{type(self).__name__} is made by a world", where=caller(), hint=hint)
        super().__init__(*identity)

    def __init_subclass__(cls) -> None:
        cls._defined_at, cls._fields = caller(), {}
        if "__init__" in vars(cls):
            hint = "declare fields with qs.field, and set up in a method at the start of its script"
            raise QuarterstepError("a behaviour cannot have an __init__", where=cls._defined_at, hint=hint)
        members = (item for owner in reversed(cls.__mro__) for item in vars(owner).items())
        declared = {name: member for name, member in members if isinstance(member, _Declared)}
        for index, (name, member) in enumerate(declared.items()):
            if hasattr(Behavior, name) and not isinstance(getattr(Behavior, name), Slot):
                message = f"every behaviour has a `{name}`, so a field needs another name"
                raise QuarterstepError(message, where=cls._defined_at)
            given = getattr(cls, name)
            # A subclass may just give a new default.
            own = _Declared(member.default if isinstance(given, _Declared) else given, member.check, name, index)
            cls._fields[name] = own.default
            setattr(cls, name, own)
        cls._declared_speeds = [(name, slot) for name, slot in _SPEEDS.items() if name in cls._fields]
        number("wake_range", cls.wake_range if cls.wake_range != math.inf else 0, 0)
        cls._compiled = _whole_script(cls, cls._steps())
        DEFINED[cls._compiled.name] = cls

    @classmethod
    def _steps(cls) -> op.Steps:
        return op.steps(cls.script)

    @classmethod
    def _script(cls) -> Script:
        return cls._compiled

    def physics(self, *, stop_at_edges: bool = False) -> None:
        for name, slot in self._declared_speeds:
            self._floats[slot] = number(name, getattr(self, name))
        super().physics(stop_at_edges=stop_at_edges)
        for name, slot in self._declared_speeds:
            setattr(self, name, self._floats[slot])

    def on_collect(self, world: Any) -> None:
        """The player touched it. By default it goes."""
        self.remove()

    def on_stomp(self, world: Any) -> None:
        """The player landed on it. By default it goes."""
        self.remove()

    def on_attack(self, world: Any) -> None:
        """The player hit it. By default it goes."""
        self.remove()

    def on_touch(self, world: Any) -> None:
        """The player is touching a sensor."""

    def on_throw(self, world: Any) -> None:
        """The player threw it. By default `physics` will take it 30 forward and 20 up a tick."""
        self.speed, self.vertical_speed = 30, 20


def _whole_script(cls: type[Behavior], body: op.Steps) -> Script:
    calls = [step.args[0] for step in body if step.op in ("CALL_NATIVE", "SET_INTERACT_TYPE")]
    order = (
        List.SURFACE
        if stay_solid in calls or cls.gravity or cls._before_player
        else List.POLELIKE
        if Interact.POLE in calls
        else List.DEFAULT
    )
    head = [
        make("BEGIN", order),
        make("OR_INT", "oFlags", Flag.UPDATE_GFX_POS_AND_ANGLE),
        make("SET_HOME"),
        op.physics(),
    ]
    if cls.animations:
        head += [make("LOAD_ANIMATIONS", "oAnimations", tuple(cls.animations)), make("ANIMATE", 0)]
    # A method is called as the subclass has it, even from a script that a base class wrote.
    methods = {id(member): name for owner in cls.__mro__ for name, member in vars(owner).items() if callable(member)}
    bound = [
        make(step.op, getattr(cls, methods[id(step.args[0])]), source=step.source)
        if step.op == "CALL_NATIVE" and id(step.args[0]) in methods
        else step
        for step in body
    ]
    # A game's own `Coin` must not be taken for the library's in a snapshot.
    return Script("library." * cls.__module__.startswith(_LIBRARY) + cls.__qualname__, head, bound, make("BREAK"))


def checked_values(behavior: Any, values: dict[str, Any]) -> dict[str, Any]:
    """Starting values for a behaviour's fields."""
    if not isinstance(behavior, Script) and not (isinstance(behavior, _Closed) and behavior is not Behavior):
        raise QuarterstepError(f"an object needs a subclass of Behavior, or a Script, not {behavior!r:.60}")
    known = getattr(behavior, "_fields", {})
    for name in values:
        if name not in known:
            owner = getattr(behavior, "__name__", behavior)
            raise QuarterstepError(f"{owner} has no field {name}", hint=suggest(name, known))
    return {name: getattr(behavior, name).checked(value) for name, value in values.items()}

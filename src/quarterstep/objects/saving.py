"""The state of a pool as immutable values, and those values by name for files."""

import math
import operator
from typing import Any, NamedTuple

from quarterstep.errors import QuarterstepError, Source, instance, integer
from quarterstep.objects import slots
from quarterstep.objects.behavior import DEFINED, plain
from quarterstep.objects.interpreter import STACK_SLOTS
from quarterstep.objects.object import Object
from quarterstep.objects.pool import FIRST_CAPACITY, MOST_OBJECTS, Pool
from quarterstep.script.linker import Program, Routine, Target

_NOT_FINITE = 0x7F80_0000  # The exponent of a float32.

Place = tuple[str, int]  # A routine's name, and a command's number in it.


class Saved(NamedTuple):
    uid: int
    name: str
    behavior: str
    list: int
    memory: bytes
    place: Place
    stack: tuple[Place | int, ...]
    model: int | str
    collision: str
    animations: str
    parent: int
    child: int
    fields: tuple[tuple[str, Any], ...]


class SavedPool(NamedTuple):
    objects: tuple[Saved, ...]
    next_uid: int
    capacity: int
    time_stop: int
    holder: int


def save_pool(pool: Pool) -> SavedPool:
    """What has not changed since the last time is shared with that, since rewinding keeps thousands of these."""
    earlier, pool.last_saved = pool.last_saved, {}
    for thing in pool:
        parts = thing._kind, thing._name, thing._list, thing._code, thing._index, thing._model, thing._collision
        state = *parts, thing._animations, thing._parent, thing._child, *thing._stack, *thing._values
        was, saved = earlier.get(thing._uid, ((), None))
        if len(was) != len(state) or not all(map(operator.is_, was, state)):
            saved = _save(thing, pool.program)
        elif saved.memory != thing._memory:
            saved = saved._replace(memory=bytes(thing._memory))
        pool.last_saved[thing._uid] = state, saved
    objects = tuple([saved for _, saved in pool.last_saved.values()])
    return SavedPool(objects, pool.next_uid, pool.capacity, pool.stop_asked, pool.holder)


def _save(thing: Object, program: Program) -> Saved:
    name_of = program.name_of
    return Saved(
        *(thing._uid, thing._name, thing._kind.name, thing._list, bytes(thing._memory)),
        (thing._code.routine.name, thing._index),
        tuple([(item.routine.name, item.index) if type(item) is Target else item for item in thing._stack]),
        *(thing._model, name_of(thing._collision), name_of(thing._animations), thing._parent, thing._child),
        tuple(zip(getattr(thing, "_fields", ()), thing._values, strict=True)),
    )


def _routine(program: Program, name: str) -> Routine:
    if name not in program.routines and name in DEFINED:
        program.link(DEFINED[name], "behavior", Source(""))
    if name not in program.routines or program.routines[name].language != "behavior":
        raise QuarterstepError(f"this was saved with the behaviour {name!r}, which is not defined")
    return program.routines[name]


def _target(program: Program, place: Place) -> Target:
    routine = _routine(program, place[0])
    return Target(routine, integer(f"the saved place in {place[0]}", place[1], 0, len(routine.steps)))


def check_pool(program: Program, saved: SavedPool) -> None:
    """Raise if restoring would fail, so that it never fails half done."""
    for thing in saved.objects:
        _routine(program, thing.behavior)
        for place in (thing.place, *thing.stack):
            if not isinstance(place, int):
                _target(program, place)
        if missing := [name for name in (thing.collision, thing.animations) if name and name not in program.data]:
            raise QuarterstepError(f"this was saved with {missing[0]!r}, which the level does not have")
        table = program.data.get(thing.animations, ())
        integer("an animation's number", memoryview(thing.memory).cast("i")[slots.ANIMATION], -1, len(table) - 1)


def restore_pool(pool: Pool, saved: SavedPool) -> None:
    """Objects that were in the world then and are now keep their handles."""
    program, old = pool.program, pool.by_uid
    pool.by_uid, pool.leaving, pool.lists = {}, [], {number: [] for number in pool.lists}
    for state in saved.objects:
        kind = program.routines[state.behavior]
        kept = state.uid in old and (old[state.uid]._kind, old[state.uid]._name) == (kind, state.name)
        thing: Object = old.pop(state.uid) if kept else pool.blank(state.uid, kind, state.name)
        thing._memory[:] = state.memory
        routine, thing._index = _target(program, state.place)
        thing._code, thing._list, thing._model = pool.code_of(routine), state.list, state.model
        thing._stack = [item if isinstance(item, int) else _target(program, item) for item in state.stack]
        thing._collision, thing._animations = program.data.get(state.collision), program.data.get(state.animations)
        thing._parent, thing._child = state.parent, state.child
        values = dict(state.fields)
        thing._values = [values.get(name, default) for name, default in getattr(thing, "_fields", {}).items()]
        pool.lists[state.list].append(thing)
        pool.by_uid[state.uid] = thing
        if not thing._ints[slots.ACTIVE_FLAGS]:
            pool.leaving.append(thing)
    for thing in old.values():
        thing._detach()
    pool.next_uid, pool.capacity, pool.stop_asked = saved.next_uid, saved.capacity, saved.time_stop
    pool.holder = saved.holder


def encode_pool(saved: SavedPool) -> dict[str, Any]:
    def encode(thing: Saved) -> dict[str, Any]:
        ints, floats = memoryview(thing.memory).cast("i"), memoryview(thing.memory).cast("f")
        named = {  # A float that is not finite goes as its bits, since a script may have put an int there.
            slots.NAMES[slot]: floats[slot] if slot in slots.FLOATS and math.isfinite(floats[slot]) else bits
            for slot, bits in enumerate(ints)
            if bits
        }
        return thing._asdict() | {"memory": named, "fields": dict(thing.fields)}

    return saved._asdict() | {"objects": [encode(thing) for thing in saved.objects]}


def decode_pool(data: dict[str, Any]) -> SavedPool:
    def place(item: Any) -> Place:
        name, index = item
        return instance("a script's name", name, str), integer("a place in a script", index, 0, 1 << 30)

    def decode(thing: dict[str, Any]) -> Saved:
        memory = bytearray(4 * slots.SLOT_COUNT)
        for name, value in thing["memory"].items():
            slot = slots.NAMES.index(name)
            as_bits = slot not in slots.FLOATS or (type(value) is int and value & _NOT_FINITE == _NOT_FINITE)
            memoryview(memory).cast("i" if as_bits else "f")[slot] = value
        stack = tuple(item if type(item) is int else place(item) for item in thing["stack"][:STACK_SLOTS])
        texts = {name: instance(name, thing[name], str) for name in ("name", "behavior", "collision", "animations")}
        numbers = {name: integer(name, thing[name], -1, 1 << 62) for name in ("uid", "parent", "child")}
        return Saved(
            list=integer("list", thing["list"], 0, 12),
            memory=bytes(memory),
            place=place(thing["place"]),
            stack=stack,
            model=thing["model"] if type(thing["model"]) is int else instance("model", thing["model"], str),
            fields=tuple((name, plain(name, value)) for name, value in thing["fields"].items()),
            **texts | numbers,  # type: ignore[arg-type]
        )

    objects = tuple(map(decode, data["objects"]))
    if len({thing.uid for thing in objects}) != len(objects):
        raise QuarterstepError("two objects have the same number")
    next_uid = integer("next_uid", data["next_uid"], max((thing.uid + 1 for thing in objects), default=0), 1 << 62)
    capacity = integer("capacity", data["capacity"], FIRST_CAPACITY, MOST_OBJECTS)
    holder = integer("holder", data.get("holder", -1), -1, 1 << 62)
    return SavedPool(objects, next_uid, capacity, integer("time_stop", data["time_stop"], 0, 7), holder)

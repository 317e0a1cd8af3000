"""The engine's checks of arguments. This is written in the subset, and is only ever compiled.

`TWINS` has what is compiled in place of each. It passes what is plainly right, and leaves the rest to the real one.
"""

import sys

from quarterstep import errors
from quarterstep.errors import LARGEST
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import fields, motion, scripted
from quarterstep.objects.object import Object, as_word
from quarterstep.world.compiled.intrinsics import (
    Any_,
    fail,
    float_of,
    is_int,
    is_iterator,
    is_number,
    is_sequence,
    known_length,
    narrow,
    payload_of,
    python,
    tag_of,
    tagged,
    unpack,
)
from quarterstep.world.compiled.records import Tag
from quarterstep.world.compiled.runtime import count_of

_MOST_FINITE = sys.float_info.max


def checked_number(what: str, value: Any_, low: float = -LARGEST, high: float = LARGEST) -> float:
    number = float_of(value if is_number(value) else python(errors.number, what, value, low, high))
    if not (max(low, -_MOST_FINITE) <= number) & (number <= min(high, _MOST_FINITE)):
        fail(errors.number, what, value, low, high)
    return number


def _integer(what: str, value: Any_, low: int, high: int) -> int:
    if not (is_int(value) and low <= payload_of(value) <= high):
        value = python(errors.integer, what, value, low, high)
    return narrow(payload_of(value), max(abs(low), abs(high)).bit_length() + 1)


def checked_triple(what: str, value: Any_) -> Vec:
    if is_iterator(value):
        value = tuple(value)
    if known_length(value) is None:
        if not (is_sequence(value) and count_of(value) == 3):
            value = python(errors.triple, what, value)
    elif known_length(value) != 3:
        fail(errors.triple, what, value)
    x, y, z = unpack(value, 3)
    return checked_number(what, x), checked_number(what, y), checked_number(what, z)


def _choice(what: str, value: Any_, known: Any_) -> Any_:
    if value not in tuple(known):
        fail(errors.choice, what, value, known)
    return value


def _instance(what: str, value: Any_, kind: type) -> Any_:
    if kind is str and tag_of(value) == Tag.CONSTANT and payload_of(value) == 0:
        return value
    return python(errors.instance, what, value, kind)


def _as_word(what: str, value: Any_) -> int:
    return payload_of(value if is_int(value) else python(as_word, what, value))


def _plain(what: str, value: Any_) -> Any_:
    if tag_of(value) == Tag.CLASS:
        return tagged(Tag.BEHAVIOR_NAME, payload_of(value))
    return value if tag_of(value) <= Tag.FLOAT else python(fields.plain, what, value)


def _behavior_named(name: Any_) -> Any_:
    if tag_of(name) == Tag.BEHAVIOR_NAME:
        return tagged(Tag.CLASS, payload_of(name))
    return python(scripted.behavior_named, name)


def _move(thing: Any_, forward: Any_ = 0, *, up: Any_ = 0, right: Any_ = 0, pitch: Any_ = False) -> None:
    if is_number(forward) and is_number(up) and is_number(right):
        ahead, above, aside = float_of(forward), float_of(up), float_of(right)
        if abs(ahead) + abs(above) + abs(aside) < LARGEST / 2:
            if pitch:
                thing.position = thing.to_world((-aside, above, ahead))
            else:
                motion.move.call(thing._address, ahead, above, aside)
            return
    python(Object.move, thing, forward, up=up, right=right, pitch=pitch)


TWINS: dict[object, Any_] = {
    Object.move: _move,
    errors.number: checked_number,
    errors.integer: _integer,
    errors.triple: checked_triple,
    errors.choice: _choice,
    errors.instance: _instance,
    as_word: _as_word,
    fields.plain: _plain,
    scripted.behavior_named: _behavior_named,
}

"""A snapshot as a file holds it. Everything goes by name, so that the file outlives the layout of the block."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np

from quarterstep.character.catalog import Action, After
from quarterstep.collision.poses import PoseRow
from quarterstep.envelope import convert
from quarterstep.errors import QuarterstepError, choice, integer, number
from quarterstep.numeric.records import Array
from quarterstep.objects import slots
from quarterstep.objects.pool import FIRST_CAPACITY, MOST_OBJECTS
from quarterstep.state.body import Death
from quarterstep.state.objects import STACK_SLOTS
from quarterstep.state.world import CameraMode, PlayerRow, WorldRow
from quarterstep.world.dialogue import Dialogue, Talk

Place = tuple[str, int]  # A script, and a command's number in it.
Record = dict[str, Any]  # By the names of a layout's fields.

_NOT_FINITE = 0x7F80_0000  # The exponent of a float32.
_SLOTS = {name: slot for slot, name in enumerate(slots.NAMES)}
_NAMED = {"action": Action, "previous": Action, "death": Death}
_LATEST = 1 << 62

# Kernels index tables by the variants of these actions.
_LAST_VARIANTS = dict.fromkeys((Action.LAND, Action.LONG_JUMP), int(After.SLOW_LONG_JUMP))
_LAST_VARIANTS |= {Action.RECOVER: max(After), Action.ATTACK: 4, Action.RUNNING_ATTACK: 4, Action.BURIED: 2}


class SavedLevel(TypedDict):
    name: str
    hash: str


class SavedScript(TypedDict):
    place: Place | None
    register: int
    stack: tuple[Place | int, ...]
    base: int
    sleeps: tuple[int, int]
    status: int
    variables: tuple[int, int, int, int, int]
    log: tuple[tuple[str, int, int], ...]


class SavedMover(TypedDict):
    solid: bool
    collision: int | str | None  # What it was solid as, if that is not the object's present collision.
    before: Record
    now: Record


class SavedObject(TypedDict):
    """In a Python behaviour, commands count from the start of its own `script`, and data by their order in it."""

    uid: int
    name: str
    behavior: str
    list: int
    slots: dict[str, int | float]
    place: Place | None  # None before its first tick.
    stack: tuple[Place | int, ...]
    model: int | str
    collision: int | str | None
    animations: int | str | None
    parent: int
    child: int
    fields: dict[str, Any]
    mover: SavedMover | None


class SavedTalk(TypedDict):
    owner: int
    page: int
    speaker: str
    text: str
    choices: tuple[str, ...]
    selected: int
    lean: int
    holds: bool


class SavedWorld(TypedDict):
    level: SavedLevel
    player: Record
    world: Record
    script: SavedScript
    objects: tuple[SavedObject, ...]
    fields_on: tuple[bool, ...]
    gone: tuple[tuple[int, int], ...]
    music: int | str | None
    warp_level: str
    checkpoint: tuple[str, int, int] | None
    tuning: dict[str, bool | int | float | None]
    progress: dict[str, Any]
    dialogue: SavedTalk | None


def checked(data: object) -> SavedWorld:
    """A file's content, if it makes sense whatever the level."""
    saved = convert(data, SavedWorld)
    player, world = player_row(saved["player"])[0], filled(WorldRow.dtype, saved["world"])[0]
    body, uids = player["body"], [thing["uid"] for thing in saved["objects"]]
    _check_position(body)
    if body["action"] in _LAST_VARIANTS:
        integer("variant", body["variant"], 0, _LAST_VARIANTS[body["action"]])
    integer("timer", body["timer"], 0, 1 << 30)
    integer("power_timer", body["power_timer"], 0, 1 << 30)
    integer("the camera's mode", player["camera"]["mode"], 0, max(CameraMode))
    integer("swing", player["camera"]["swing"], -0x8000, 0x8000)
    _check_direction(player["camera"])
    integer("area", world["area"], -1, _LATEST)
    integer("the race clock", world["race"]["ticks"], 0, _LATEST)
    integer("time_stop", world["time_stop"], 0, 7)
    integer("capacity", world["capacity"], FIRST_CAPACITY, MOST_OBJECTS)
    integer("next_uid", world["next_uid"], max(uids, default=-1) + 1, _LATEST)
    for part in ("red", "green", "blue"):
        integer("a colour", world["fade"][part], 0, 255)
    if not np.isfinite(np.frombuffer(world["start"].tobytes())).all():
        raise QuarterstepError("the start must be finite")
    number("a blow's reach", float(player["blow"]["reach"]), 0)
    if world["warp"]["pending"] and not saved["warp_level"]:
        raise QuarterstepError("a warp is under way, but leads to no level")
    if talk := saved["dialogue"]:
        integer("the speaker's number", talk["owner"], 0, _LATEST)
        integer("the page of the dialogue", talk["page"], 0, _LATEST)
        integer("the selected answer", talk["selected"], 0, max(len(talk["choices"]) - 1, 0))
    if len(set(uids)) != len(uids):
        raise QuarterstepError("two objects have the same number")
    for thing in saved["objects"]:
        for name in ("uid", "parent", "child"):
            integer(name, thing[name], 0 if name == "uid" else -1, _LATEST)
        integer("list", thing["list"], 0, 12)
        integer("the depth of a stack", len(thing["stack"]), 0, STACK_SLOTS)
        if mover := thing["mover"]:
            _check_pose(mover["before"])
            _check_pose(mover["now"])
        thing["fields"] = _with_tuples(thing["fields"])
    saved["progress"] = _with_tuples(saved["progress"])
    return saved


def _check_position(body: np.void) -> None:
    """Under free rules the body's own coordinates count from the origin of its frame."""
    own, frame = [body[axis] for axis in "xyz"], np.frombuffer(body["frame"].tobytes())
    if not (np.isfinite(own).all() and np.isfinite(frame).all()):
        raise QuarterstepError("the player's position must be finite")


def _check_direction(camera: np.void) -> None:
    shot, shake = camera["shot"], camera["shake"]
    for name in ("start", "goal", "now", "own_eye", "own_focus"):
        for value in np.frombuffer(shot[name].tobytes()).tolist():
            number("a part of the camera's shot", value, -1e30, 1e30)
    for name in ("start", "goal", "now"):
        number("a shot's weight", shot[name]["weight"], 0, 1)
    integer("a shot's elapsed ticks", shot["elapsed"], 0, shot["ticks"])
    number("a shake's strength", shake["strength"], 0)
    integer("a shake's ticks", shake["ticks_left"], 0, shake["ticks"])


def _check_pose(pose: Record) -> None:
    filled(PoseRow.dtype, pose)  # It raises if a part is missing or is no number.


def _with_tuples(value: Any) -> Any:
    """JSON gives lists where a pickle gives tuples, and the two must compare equal."""
    if isinstance(value, dict):
        return {name: _with_tuples(item) for name, item in value.items()}
    return tuple(map(_with_tuples, value)) if isinstance(value, list | tuple) else value


def talk_record(talk: Talk) -> Record:
    record = talk._asdict()
    return dataclasses.asdict(record.pop("dialogue")) | record


def talk_of(saved: SavedTalk) -> Talk:
    dialogue = Dialogue(saved["speaker"], saved["text"], saved["choices"], saved["selected"])
    return Talk(saved["owner"], saved["page"], dialogue, saved["lean"], saved["holds"])


def as_record(row: np.void) -> Record:
    return {name: as_record(row[name]) if row[name].dtype.names else row[name].item() for name in row.dtype.names or ()}


def filled(dtype: np.dtype[Any], values: Record) -> Array:
    """An array of one row, from what `as_record` gave."""
    rows = np.zeros(1, dtype)
    _fill(rows[0], values)
    return rows


def _fill(row: np.void, values: Record) -> None:
    for name in row.dtype.names or ():
        if row[name].dtype.names:
            _fill(row[name], values[name])
        elif row[name].dtype.kind == "i":
            limits = np.iinfo(row[name].dtype)
            row[name] = integer(name, values[name], int(limits.min), int(limits.max))
        else:
            with np.errstate(over="ignore"):
                row[name] = float(values[name])


def player_record(row: np.void, custom_action: str) -> Record:
    """The body's fields stand beside the player's others."""
    record = as_record(row)
    body = record.pop("body")
    named = {name: names(body[name]).name.lower() for name, names in _NAMED.items()}
    return body | named | {"custom_action": custom_action, "camera": record.pop("camera"), "hands": record}


def player_row(record: Record) -> Array:
    named = {
        name: names[choice(name, record[name], map(str.lower, names.__members__)).upper()]
        for name, names in _NAMED.items()
    }
    convert(record["custom_action"], str)
    return filled(PlayerRow.dtype, record["hands"] | {"body": record | named, "camera": record["camera"]})


def named_slots(ints: list[int], floats: Sequence[float]) -> dict[str, int | float]:
    """Those that are not zero. A float that is not finite goes as its bits, as a script may have put an int there."""
    return {
        slots.NAMES[slot]: floats[slot] if slot in slots.FLOATS and math.isfinite(floats[slot]) else bits
        for slot, bits in enumerate(ints)
        if bits
    }


def write_slots(memory: memoryview, named: dict[str, int | float]) -> None:
    ints, floats = memory.cast("i"), memory.cast("f")
    for name, value in named.items():
        slot = _SLOTS[choice("an object's slot", name, _SLOTS)] if name not in _SLOTS else _SLOTS[name]
        if slot not in slots.FLOATS or (isinstance(value, int) and value & _NOT_FINITE == _NOT_FINITE):
            ints[slot] = integer(name, value, -(1 << 31), (1 << 31) - 1)
        else:
            floats[slot] = value if isinstance(value, float) else integer(name, value, -_LATEST, _LATEST)

"""Snapshots of a world's state, and the fields by which they are saved."""

import dataclasses
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from quarterstep.character.catalog import Action, After
from quarterstep.character.tuning import Tuning
from quarterstep.collision.poses import Pose
from quarterstep.envelope import FileKind
from quarterstep.errors import choice, instance, integer, triple
from quarterstep.files import PathLike
from quarterstep.level.area import start_point
from quarterstep.level.content import StartPoint
from quarterstep.level.interpreter import SavedMachine
from quarterstep.numeric.angles import to_degrees
from quarterstep.objects.behavior import plain
from quarterstep.objects.saving import SavedPool, decode_pool, encode_pool
from quarterstep.state.body import Body, Death
from quarterstep.world.camera import MODES
from quarterstep.world.solids import SavedSolids
from quarterstep.world.warps import Fade, Pending

FORMAT_VERSION = 1
_FILE = FileKind("snapshot", FORMAT_VERSION, has_rules_version=True)

_ACTION_FIELDS = ("action", "previous")

# Kernels index tables by the variants of these actions.
_LAST_VARIANTS = dict.fromkeys((Action.LAND, Action.LONG_JUMP), int(After.SLOW_LONG_JUMP))
_LAST_VARIANTS |= {Action.RECOVER: max(After), Action.ATTACK: 4, Action.RUNNING_ATTACK: 4, Action.BURIED: 2}


class Flow(NamedTuple):
    """Where play is in the level, and what is under way."""

    area: int
    room: int
    gone: tuple[tuple[int, int], ...]
    screen: tuple[tuple[str, Any], ...]
    start: StartPoint
    warp: Pending | None
    checkpoint: tuple[str, int, int] | None
    fade: Fade
    held: int
    pole: int
    ignored: int


@dataclass(frozen=True, repr=False)
class Snapshot:
    """A world's whole state at one moment. Snapshots compare, hash, copy and pickle."""

    _level_name: str = dataclasses.field(compare=False)
    _level_hash: str
    _body: bytes
    _custom_action: str
    _script: SavedMachine
    _flow: Flow
    _objects: SavedPool
    _solids: SavedSolids
    _fields_on: tuple[bool, ...]
    _camera: tuple[bool, str, int]  # Whether it follows, its mode, and the swing that is left.
    _race: tuple[bool, int]  # Whether the clock runs; and the tick of its start if so, or else its reading.
    _tuning: Tuning
    _progress: tuple[tuple[str, Any], ...]

    def save(self, path: PathLike) -> None:
        """Write a file that every later release can open."""
        _FILE.save(path, self._encode())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a file that `save` wrote."""
        return _FILE.load(path, lambda document: cls._decode(document.content, document.version))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (FORMAT_VERSION, self._encode())  # By name, so that a pickle outlives the layout too.

    def __repr__(self) -> str:
        return f"<Snapshot of {self._level_name!r} at tick {np.frombuffer(self._body, Body.dtype)[0]['tick']}>"

    def _encode(self) -> dict[str, Any]:
        player = _as_dict(np.frombuffer(self._body, Body.dtype)[0])
        player |= {name: Action(player[name]).name.lower() for name in _ACTION_FIELDS}
        return {
            "level": {"name": self._level_name, "hash": self._level_hash},
            "player": player | {"death": Death(player["death"]).name.lower(), "custom_action": self._custom_action},
            "script": self._script._asdict(),
            "flow": {
                name: value._asdict() if hasattr(value, "_asdict") else value
                for name, value in self._flow._asdict().items()
            },
            "pool": encode_pool(self._objects),
            "solids": [[uid, before._asdict(), now._asdict()] for uid, before, now in self._solids],
            "fields_on": self._fields_on,
            "camera": dict(zip(("follow", "mode", "swing"), self._camera, strict=True)),
            "race": dict(zip(("running", "ticks"), self._race, strict=True)),
            "tuning": dataclasses.asdict(self._tuning),
            "progress": dict(self._progress),
        }

    @classmethod
    def _decode(cls, data: dict[str, Any], version: int) -> Self:
        player, camera, race = dict(data["player"]), data["camera"], data["race"]
        for name, names in (*((name, Action) for name in _ACTION_FIELDS), ("death", Death)):
            player[name] = names[choice(name, player[name], map(str.lower, names.__members__)).upper()]
        if player["action"] in _LAST_VARIANTS:
            integer("variant", player["variant"], 0, _LAST_VARIANTS[player["action"]])
        integer("timer", player["timer"], 0, 1 << 30)
        body = np.zeros(1, Body.dtype)
        _fill(body[0], player)
        return cls(
            str(data["level"]["name"]),
            instance("the level's hash", data["level"]["hash"], str),
            body.tobytes(),
            instance("custom_action", player["custom_action"], str),
            SavedMachine(**{name: plain(name, value) for name, value in data["script"].items()}),
            _flow(data["flow"]),
            decode_pool(data["pool"]),
            tuple((int(uid), _pose(before), _pose(now)) for uid, before, now in data["solids"]),
            tuple(map(bool, data["fields_on"])),
            (
                bool(camera["follow"]),
                choice("mode", camera["mode"], MODES),
                integer("swing", camera["swing"], -0x8000, 0x8000),
            ),
            (bool(race["running"]), integer("the race clock", race["ticks"], 0, 1 << 62)),
            Tuning(**data["tuning"]),
            tuple((name, plain(name, value)) for name, value in data.get("progress", {}).items()),
        )


def has_objects(snapshot: Snapshot) -> bool:
    return bool(snapshot._objects.objects)


def camera_follows(snapshot: Snapshot) -> bool:
    return snapshot._camera[0]


def camera_heading(snapshot: Snapshot) -> float:
    """In degrees."""
    return to_degrees(int(np.frombuffer(snapshot._body, Body.dtype)["camera_yaw"][0]))


def level_hash(snapshot: Snapshot) -> str:
    return snapshot._level_hash


def area_index(snapshot: Snapshot) -> int:
    return snapshot._flow.area


def _unpickle(version: int, data: dict[str, Any]) -> Snapshot:
    return Snapshot._decode(*_FILE.upgraded(data, version))


def _pose(data: dict[str, Any]) -> Pose:
    return Pose(*(triple(name, data[name]) for name in Pose._fields))


def _flow(data: dict[str, Any]) -> Flow:
    numbers: dict[str, Any] = {
        name: integer(name, data[name], -1, 1 << 62) for name in ("area", "room", "held", "pole", "ignored")
    }
    start, warp, fade = data["start"], data["warp"], data["fade"]
    red, green, blue = (integer("a colour", part, 0, 255) for part in fade["color"])
    return Flow(
        gone=tuple((int(area), int(spawn)) for area, spawn in data["gone"]),
        screen=tuple((name, plain(name, dict(data["screen"])[name])) for name in ("blackout", "gamma", "music")),
        start=start_point(start["position"], start["yaw"], None)._replace(
            facing=start["facing"] and triple("facing", start["facing"])
        ),
        warp=warp and Pending(*(kind(warp[name]) for name, kind in Pending.__annotations__.items())),
        checkpoint=data["checkpoint"]
        and (str(data["checkpoint"][0]), int(data["checkpoint"][1]), int(data["checkpoint"][2])),
        fade=Fade(bool(fade["inward"]), int(fade["ticks"]), int(fade["elapsed"]), (red, green, blue)),
        **numbers,
    )


def _as_dict(record: Any) -> dict[str, Any]:
    return {
        name: _as_dict(record[name]) if record[name].dtype.names else record[name].item() for name in record.dtype.names
    }


def _fill(record: Any, values: dict[str, Any]) -> None:
    for name in record.dtype.names:
        if record[name].dtype.names:
            _fill(record[name], values[name])
        elif record[name].dtype.kind == "i":
            limits = np.iinfo(record[name].dtype)
            record[name] = integer(name, values[name], int(limits.min), int(limits.max))
        else:
            with np.errstate(over="ignore"):
                record[name] = float(values[name])

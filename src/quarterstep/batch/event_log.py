"""The events of a batch's last rollout. They are turned into an array only if that is asked for."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from types import UnionType

import numpy as np

from quarterstep.batch.rolling import LOG_ROWS, Log, Logged
from quarterstep.collision.geometry import TerrainType
from quarterstep.numeric.records import Array, address_of
from quarterstep.world.event_decoder import character_event, codes_of
from quarterstep.world.events import Event

_codes: dict[type[Event], int] = {}


class EventLog:
    """One thread's. The events of one tick of one world are all `decoded` or all `logged`."""

    def __init__(self) -> None:
        self.decoded: list[tuple[int, int, Event]] = []
        self.logged = bytearray()  # Of `Logged` rows.
        self.progress_before: dict[int, Mapping[str, object]] = {}  # Of the worlds in which that has changed.
        self._rows = Logged.zeros(LOG_ROWS)
        self._bytes = self._rows.view(np.uint8).data
        self._memory = Log.zeros(1)
        self._log = Log.view(self._memory)
        self._log.rows = address_of(self._rows)
        self.address = address_of(self._memory)

    def collect(self) -> None:
        """Take what compiled code has logged."""
        self.logged += self._bytes[: self._log.count * Logged.dtype.itemsize]
        self._log.count = 0

    def add(self, world: int, tick: int, events: Iterable[Event]) -> None:
        self.decoded += [(world, tick, event) for event in events]

    def clear(self) -> None:
        self.decoded.clear()
        self.logged.clear()
        self.progress_before.clear()


def event_array(logs: Sequence[EventLog], terrain_types: Sequence[TerrainType]) -> Array:
    logged = _all_logged(logs)
    decoded = [entry for log in logs for entry in log.decoded]
    codes, places = np.unique(logged[["code", "value", "setting"]], return_inverse=True)
    events = [character_event(code, value, terrain_types[setting]) for code, value, setting in codes.tolist()]
    places = np.concatenate([places, len(events) + np.arange(len(decoded))])
    events += [event for _, _, event in decoded]
    columns = {
        "world": np.concatenate([logged["world"], np.array([world for world, _, _ in decoded], np.int32)]),
        "tick": np.concatenate([logged["tick"], np.array([tick for _, tick, _ in decoded], np.int32)]),
        "kind": np.array([type(event).__name__ for event in events], str)[places],
        "name": np.array([_first_field(event, str, "") for event in events], str)[places],
        "value": np.array([_first_field(event, int | float, math.nan) for event in events], float)[places],
        "event": np.array(events, object)[places],
    }
    table = np.empty(len(places), [(name, column.dtype) for name, column in columns.items()])
    for name, column in columns.items():
        table[name] = column
    return table[np.lexsort((table["tick"], table["world"]))]


def event_counts(
    logs: Sequence[EventLog], terrain_types: Sequence[TerrainType], worlds: int, kind: type[Event], name: str | None
) -> Array:
    """How many events of a class, and perhaps of a name, each world had. It is far quicker than `event_array`."""

    def matches(event: Event) -> bool:
        return isinstance(event, kind) and name in (None, _first_field(event, str, ""))

    found = [world for log in logs for world, _, event in log.decoded if matches(event)]
    logged = _all_logged(logs)
    for world, _, code, value, setting in logged[_codes_for(kind) >> logged["code"] & 1 != 0].tolist():
        if matches(character_event(code, value, terrain_types[setting])):
            found.append(world)
    return np.bincount(np.array(found, np.intp), minlength=worlds)


def _codes_for(kind: type[Event]) -> int:
    if kind not in _codes:
        _codes[kind] = codes_of((kind,))
    return _codes[kind]


def _all_logged(logs: Sequence[EventLog]) -> Array:
    return np.frombuffer(b"".join(log.logged for log in logs), Logged.dtype)


def _first_field(event: Event, kind: type | UnionType, default: object) -> object:
    values = (getattr(event, field.name) for field in dataclasses.fields(event))
    return next((value for value in values if isinstance(value, kind)), default)

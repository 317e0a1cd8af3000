"""The events of a batch's last rollout. They are turned into an array only if that is asked for."""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from types import UnionType

import numpy as np

from quarterstep.batch.rolling import Logged
from quarterstep.collision.geometry import TerrainType
from quarterstep.numeric.records import Array
from quarterstep.world.event_decoder import character_event
from quarterstep.world.events import Event


class EventLog:
    """One thread's. The events of one tick of one world are all `decoded` or all `logged`."""

    def __init__(self) -> None:
        self.decoded: list[tuple[int, int, Event]] = []
        self.logged: list[Array] = []

    def add(self, world: int, tick: int, events: Iterable[Event]) -> None:
        self.decoded += [(world, tick, event) for event in events]

    def add_logged(self, rows: Array) -> None:
        if len(rows):
            self.logged.append(rows)


def event_array(logs: Sequence[EventLog], terrain_types: Sequence[TerrainType]) -> Array:
    logged = np.concatenate([Logged.zeros(0), *(rows for log in logs for rows in log.logged)])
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


def _first_field(event: Event, kind: type | UnionType, default: object) -> object:
    values = (getattr(event, field.name) for field in dataclasses.fields(event))
    return next((value for value in values if isinstance(value, kind)), default)

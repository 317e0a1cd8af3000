"""`WorldObserver`: the spaces of a whole world's observations, and the memory that `sensing` fills."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from quarterstep.batch.looking import EYE, View, picture_size
from quarterstep.batch.rays import Axes
from quarterstep.batch.sight import KIND_NAMES, Seen
from quarterstep.collision.layout import name_key
from quarterstep.errors import QuarterstepError, choice, instance, integer, positive, suggest
from quarterstep.gym.observations import rings
from quarterstep.gym.sensing import BODY_SIZE, OBJECT_SIZE, Group, Readings, Senses
from quarterstep.gym.task import Observations
from quarterstep.numeric.records import STACK_ROWS, Array, address_of

NEARBY = {"pickup": 4, "enemy": 2, "platform": 2, "star": 1, "object": 1}

_OBJECT_KINDS = KIND_NAMES[Seen.PLATFORM :]
_CAMERA = {"size": (32, 32), "eye": EYE, "pitch": 20, "fov": 90}


class WorldObserver:
    def __init__(self, count: int, rays: int, nearby: Mapping[str, int], sight: float, pictures: Any) -> None:
        self._sight = positive("sight", sight)
        self._view = view = View(count)
        view.add_rays(np.array(EYE), rings(integer("rays", rays, 0, 1024)), sight, Axes.FACING, hitboxes=False)
        self._pictures = (
            None if pictures is None else view.add_pictures(**_camera(pictures), limit=sight, hitboxes=True)
        )
        self._groups = _groups(nearby)
        self._names = [name for name in nearby if name not in _OBJECT_KINDS]
        slots = int(self._groups["count"].sum())
        self._states = np.zeros((count, BODY_SIZE + view.row.rays.count + slots * OBJECT_SIZE), np.float32)
        self._readings, self._memory = Readings.zeros(count), Senses.zeros(1)
        self.address = address_of(self._memory)
        senses = Senses.view(self._memory)
        senses.view_row, senses.sight = view.address, self._sight
        senses.groups, senses.group_count, senses.slot_count = address_of(self._groups), len(self._groups), slots
        senses.observations, senses.size = address_of(self._states), self._states.shape[1]
        senses.readings = address_of(self._readings)
        self.space: spaces.Space[Any] = spaces.Box(-1, 1, self._states.shape[1:], np.float32)
        if self._pictures:
            shape = self._pictures[0].shape[1:]
            depth, kinds = spaces.Box(0, 1, shape, np.float32), spaces.Box(0, len(KIND_NAMES) - 1, shape, np.uint8)
            self.space = spaces.Dict({"state": self.space, "depth": depth, "kinds": kinds})

    def check_names(self, known: Collection[str]) -> None:
        for name in self._names:
            if name not in known:
                message = f"nearby has {name!r}, which is neither a kind of object nor the name of one in these levels"
                raise QuarterstepError(message, hint=suggest(name, [*_OBJECT_KINDS, *known]))

    def observations(self) -> Observations:
        if not self._pictures:
            return self._states.copy()
        depths, kinds = self._pictures
        shares = depths / np.float32(self._sight)
        return {"state": self._states.copy(), "depth": np.minimum(shares, 1, out=shares), "kinds": kinds.copy()}

    def vectors(self, name: str) -> Array:
        """A new (n, 3) array of one of the `Readings`."""
        return self._readings.view(np.float64).reshape(len(self._readings), -1, 3)[:, _READINGS.index(name)].copy()


_READINGS = Readings.dtype.names or ()


def _camera(pictures: Any) -> dict[str, Any]:
    if not isinstance(pictures, Mapping):
        return _CAMERA | {"size": picture_size("pictures", pictures)}
    return _CAMERA | {choice("a key of pictures", name, _CAMERA): value for name, value in pictures.items()}


def _groups(nearby: Mapping[str, int]) -> Array:
    if not isinstance(nearby, Mapping):
        raise QuarterstepError(f"nearby must be a dict such as {{'enemy': 3}}, not {nearby!r:.60}")
    rows, first = [], 0
    for name, given in nearby.items():
        kind = KIND_NAMES.index(name) if instance("a key of nearby", name, str) in _OBJECT_KINDS else Seen.NOTHING
        if count := integer(f"nearby[{name!r}]", given, 0, STACK_ROWS):
            rows.append((kind, name_key(name), first, count))
        first += count
    if first > STACK_ROWS:
        raise QuarterstepError(f"nearby can have {STACK_ROWS} objects in all, not {first}")
    return np.array(rows, Group.dtype)

"""The shadows straight under things: a blot for each object, and a column for the character."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from quarterstep.numeric.records import Array
from quarterstep.presentation.billboards import BillboardShape, plate_vertices
from quarterstep.scene.traversal import Draw, Shadow

_SHAPES = {"circle": float(BillboardShape.DISC), "square": float(BillboardShape.SQUARE)}
_BLACK = 0, 0, 0
_LIFT = 2  # Off the ground.
_HEAD_ROOM = 40  # The column starts this far above the feet, so that it falls on a slope's upper side too.


def _darkness(shadow: Shadow) -> float:
    return shadow.darkness * (0.55 if shadow.ground.kind == "ice" else 1)


def blots(draws: Sequence[Draw], eye: Array) -> Array | None:
    """The billboards for the shadows of objects."""
    rows = [_plate(shadow, matrix) for _, matrix, shadow in draws if shadow.form != "column"]
    if not rows:
        return None
    plates = np.array(rows, float)
    plates[:, :3] += _LIFT * plates[:, 3:6] - eye
    return plate_vertices(plates)


def _plate(shadow: Shadow, matrix: Array) -> tuple[float, ...]:
    ahead = matrix.item(0, 2) + 1e-6, matrix.item(1, 2) + 1e-6, matrix.item(2, 2) + 1e-6
    look = shadow.radius, *_BLACK, _darkness(shadow), _SHAPES[shadow.form]
    return *shadow.ground.point, *shadow.ground.normal, *ahead, *look


def column(draws: Iterable[Draw], eye: Array) -> dict[str, Any]:
    """The uniforms by which the character darkens whatever is drawn, from its feet to just past the first surface."""
    for _, _, shadow in draws:
        if type(shadow) is Shadow and shadow.form == "column":
            ground, drop = shadow.ground, math.dist(shadow.ground.point, shadow.centre)
            radius = shadow.radius * (1 - 0.4 * min(drop / 900, 1))
            slope = math.tan(math.acos(min(max(-float(np.dot(ground.normal, ground.down)), 0.3), 1)))
            return {
                "shadow": (radius, _darkness(shadow), _HEAD_ROOM + drop + radius * slope + 30),
                "shadow_centre": shadow.centre - _HEAD_ROOM * np.array(ground.down) - eye,
                "shadow_axis": ground.down,
            }
    return {"shadow": (1.0, 0.0, 0.0)}

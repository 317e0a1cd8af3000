"""Turns an area's climate into the light and fog that shaders are given."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from quarterstep.assets.mesh import color_of
from quarterstep.assets.skies import CLIMATES
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.presentation.camera_rig import Shot
from quarterstep.presentation.climate import climate_of, has_no_up
from quarterstep.presentation.point_lights import lights_in_view
from quarterstep.render.shaders import MOST_LIGHTS
from quarterstep.scene.traversal import Draw, Lens
from quarterstep.world.frame import Frame

UNDER_WATER = CLIMATES["underwater"]._replace(fog=4000)
_LEAST_CLEAR_VIEW = 24000
_PLANET_RIM = (0.2, 0.24, 0.42)


class Lighting:
    """Of one area."""

    def __init__(self, frame: Frame) -> None:
        baked = frame.baked
        self.climate = climate_of(frame)
        self._follows_camera = has_no_up(frame)
        self.sun = normalized(self.climate.sun)
        self.casts_shadows = self.climate.casts_shadows and not self._follows_camera
        self._centre = (baked.low + baked.high) / 2
        self._span = math.dist(baked.low, baked.high)
        waters = [fluid for fluid in baked.geometry.fluids if not fluid.gas]
        self._into_waters = np.array([np.linalg.pinv(fluid.matrix)[:3] for fluid in waters]).reshape(-1, 3, 4)
        self._balls = np.array([fluid.ball for fluid in waters], bool)

    def is_under_water(self, point: Array) -> bool:
        if not len(self._balls):
            return False
        squares = (self._into_waters @ (*point, 1)) ** 2
        return bool((np.where(self._balls, squares.sum(axis=1), squares.max(axis=1)) < 1).any())

    def uniforms(self, lens: Lens, shot: Shot, *, under_water: bool) -> dict[str, Any]:
        """Where there is no one up, the sun keeps over the camera's shoulder, so that no side of a planet is dark."""
        climate = UNDER_WATER if under_water else self.climate
        lamp = normalized(0.8 * shot.up + 0.45 * lens.basis[0] + 0.4 * lens.basis[2])
        fog = climate.fog or max(_LEAST_CLEAR_VIEW, 1.5 * (math.dist(lens.eye, self._centre) + self._span))
        if not under_water:
            fog = max(fog, 3 * math.dist(shot.eye, shot.focus))  # A view from afar sees what it looks at.
        colors = {name: color_of(getattr(climate, name))[:3] for name in ("sunlight", "skylight", "bounce")}
        return colors | {
            "sun": lamp if self._follows_camera else self.sun,
            "lamp": lamp,
            "up": shot.up,
            "rim": _PLANET_RIM if self._follows_camera else (0, 0, 0),
            "haze": color_of(climate.horizon)[:3],
            "fog_distance": fog,
            "submerged": float(under_water),
            "daylight": self.climate.brightness,
        }


def point_light_uniforms(draws: Sequence[Draw], lens: Lens, focus: Array, most: int, seconds: float) -> dict[str, Any]:
    """From the draws that are lights."""
    if not draws:
        return {"light_count": 0}
    places = np.array([draw.matrix for draw in draws])[:, :3, 3]
    offsets, radii, colors = lights_in_view([draw.what for draw in draws], places, lens, focus, most, seconds)
    rows = np.zeros((MOST_LIGHTS, 7))
    rows[: len(radii)] = np.column_stack([offsets, radii**-2, colors])
    return {
        "light_count": len(radii),
        "light_places": list(map(tuple, rows[:, :4].tolist())),
        "light_tints": list(map(tuple, rows[:, 4:].tolist())),
    }

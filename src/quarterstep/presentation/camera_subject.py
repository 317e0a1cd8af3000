"""The character as every camera sees it: where it is going, the level that it jumps from, and how its world curves."""

import math

import numpy as np

from quarterstep.character.catalog import Action, Does
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import read_vector
from quarterstep.presentation.easing import Spring, rotation_between, smoothstep, soft_limit, turned_toward
from quarterstep.presentation.sight_lines import SightLines
from quarterstep.world.frame import Frame

CAMERA_TURN = 6  # The most degrees in one tick by which the picture follows up.
CHEST = 90  # Above the feet. This is the point that the camera keeps in sight.
SOARING = (Action.FLY, Action.CANNON_SHOT)  # In the air, but not in a jump that will come back down.

_TURN_GAIN = 1.2  # Degrees a tick, each tick.
_HEADROOM = 70  # From the chest to the middle of the picture.
_PLANET_SINK = 300  # How much lower that is on a small planet, so that ground and not sky fills the picture.
_HIGHEST_LEVEL_JUMP = 300
_LEAD_TICKS, _LONGEST_LEAD = 7, 230
_SMALL_PLANET = 850  # The radius from which down a world counts as wholly curved.
_CURVE_REACH = 550
_CURVE_INTERVAL = 3  # Ticks.
_LEAST_CURVING = 0.22  # Wherever gravity is curved at all.
_USUAL_HALF_VIEW = 490


class Subject:
    """With `rolls` off its `axes` stay the world's. With `calm` there is no lead and no looking down in a fall."""

    def __init__(self, frame: Frame, *, rolls: bool) -> None:
        self.frame = frame
        self.calm = False
        self.rolls = rolls
        self._look()
        self.axes = self.own_axes if rolls else np.eye(3)  # Columns: left, up and forward, before the heading.
        self.velocity = np.zeros(3)
        self.drift = np.zeros(3)  # The velocity, over the last few ticks.
        self.lines = SightLines(frame, self.up)
        self._level = Spring(0.0)  # The height that the camera keeps to, from the feet.
        self._held_level = 0.0
        self._dropped = self._turn_rate = 0.0
        self._lead = Spring(np.zeros(3))
        self._fall = Spring(0.0)
        self._curve_here = self._curve()
        self._curving = Spring(self._curve_here)

    @property
    def up(self) -> Array:
        return self.axes[:, 1]

    @property
    def curving(self) -> float:
        """From 0 on flat ground to 1 on a small planet."""
        return self._curving.value

    @property
    def falling(self) -> float:
        """From 0 to 1 in a long fall."""
        return self._fall.value

    def update(self) -> None:
        before = self.chest
        self._look()
        body, up = self.frame.body, self.own_axes[:, 1]
        self.velocity = self.chest - before
        self.drift = self.drift + (self.velocity - self.drift) * 0.2
        if self.rolls:
            self._follow_up()
        self.lines = SightLines(self.frame, self.up)
        rise = float(self.velocity @ up)
        airborne = bool(body.does & Does.FLIES) and body.action not in SOARING
        self._follow_height(rise, airborne)
        lead = (self.velocity - rise * up) * _LEAD_TICKS
        lead *= 0 if self.calm else _LONGEST_LEAD / max(math.hypot(*lead), _LONGEST_LEAD)
        if (length := math.hypot(*lead)) > 1:  # It does not lead into a wall.
            lead *= min(max(2 * self.lines.room(self.chest, 3 * lead) / (3 * length) - 1, 0), 1)
        self._lead.pull(lead, 18)
        self._dropped = max(self._dropped - rise, 0) if airborne else 0
        self._fall.pull(self._long_fall(), 16)
        is_jumping = airborne and body.pull.curved and self._dropped < _HIGHEST_LEVEL_JUMP
        if not is_jumping and body.tick % _CURVE_INTERVAL == 0:
            self._curve_here = self._curve()
        self._curving.pull(self._curve_here, 20 if self._curve_here > self.curving else 50)

    def aim(self, half_view: float, leading: float = 1) -> Array:
        """From the chest to where to look, for a picture that reaches so far above its middle there.

        `leading` is the share of the lead to take.
        """
        up, lead = self.own_axes[:, 1], self._lead.value
        headroom = (_HEADROOM - _PLANET_SINK * self.curving**2) * (1 - self.falling)
        limit = max(0.62 * half_view - 60, 20)
        height = soft_limit(headroom + self._level.value, limit)
        leading *= 1 - 0.75 * (height / limit) ** 2  # The two together must leave the character in the picture.
        leading *= min(half_view / _USUAL_HALF_VIEW, 1.6) * (1 - 0.6 * self.curving)
        return up * height + (lead - up * (lead @ up)) * leading

    def _look(self) -> None:
        frame = self.frame.body.frame
        self.own_axes = np.array([read_vector(frame.x), read_vector(frame.y), read_vector(frame.z)]).T
        self.chest: Array = np.array(self.frame.player.position) + CHEST * self.own_axes[:, 1]

    def _follow_up(self) -> None:
        """The turn gathers speed, so that a sudden change of gravity does not jerk the eye."""
        before = self.axes
        self.axes = turned_toward(before, self.own_axes, min(self._turn_rate + _TURN_GAIN, CAMERA_TURN))
        self._turn_rate = 0.0 if self.axes is self.own_axes else rotation_between(before, self.axes)[1]

    def _follow_height(self, rise: float, airborne: bool) -> None:
        """Keep to the level of the take-off until the landing, unless the character goes far above it, or below."""
        self._level.value = min(max(self._level.value - rise, -600), 300)
        self._held_level = min(max(self._held_level - rise, -_HIGHEST_LEVEL_JUMP), 0) if airborne else 0
        self._level.pull(self._held_level, 7)

    def _long_fall(self) -> float:
        body = self.frame.body
        if self.calm or self._held_level < 0:
            return 0
        return smoothstep((self._dropped - 150) / 350) * smoothstep((body.y - body.floor_height - 200) / 600)

    def _curve(self) -> float:
        """From how far down swings between points on either side of the character."""
        if not (self.frame.body.pull.curved and self.rolls):
            return 0.0
        left, up, ahead = self.own_axes.T
        ways = np.array([left, -left, ahead, -ahead])
        points = self.chest + _CURVE_REACH * ways
        pulls = self.frame.gravity_at_each(map(tuple, points.tolist()), [tuple(up.tolist())] * 4)
        downs = np.array([pull.direction for pull in pulls])
        slopes = -(downs * ways).sum(axis=1) / np.maximum(-downs @ up, 0.3)
        one_over_radius = float(slopes.reshape(2, 2).mean(axis=1).max()) / _CURVE_REACH
        return max(math.pow(min(max(one_over_radius * _SMALL_PLANET, 0), 1), 0.65), _LEAST_CURVING)

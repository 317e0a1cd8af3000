"""The view along the character's course, which takes over from the follow camera in a cannon and in flight.

It is worked out in the world's axes. So when gravity changes, the picture only rolls, and what is ahead stays in it.
"""

import math

import numpy as np

from quarterstep.character.catalog import Action
from quarterstep.numeric import matrices
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.presentation.camera_subject import SOARING, Subject
from quarterstep.presentation.camera_views import Blend, Viewpoint
from quarterstep.presentation.easing import Spring, smoothstep

_BLEND_TICKS = 14
_LAG_TICKS = 7
_FASTEST_ROLL = 8  # Degrees a tick,
_ROLL_GAIN = 1.5  # and the most by which that changes in one.
_ROLL_SHARE = 0.2  # Of what is left to roll.
_BEHIND, _ABOVE = 720, 100  # From the chest to the eye, in flight.
_DIP = 0.12  # The radians by which it looks below the course,
_PLANET_DIP = 1.0  # further below over a small planet, whose horizon is low,
_CANNON_DIP = 0.2  # and below a cannon's aim.
_CANNON_BEHIND, _CANNON_ABOVE = 420, 170
_WIDENING = 16  # The degrees that the lens gains at a shot's speed, and in a cannon.
_SHOT_SPEED = 100


class ChaseView:
    def __init__(self) -> None:
        self._ticks = 0  # Of the blend into this view.
        self._blend = Blend()
        self._offset = Spring(np.zeros(3))  # From the chest to the eye.
        self._gaze = Spring(np.zeros(3))
        self._widening = Spring(0.0)
        self._up = np.zeros(3)
        self._roll = 0.0

    def over(self, usual: Viewpoint, subject: Subject, zoom: float) -> Viewpoint:
        """This tick's view: the usual one, this one, or one on the way between them."""
        action = subject.frame.body.action
        is_wanted = action in SOARING or action == Action.CANNON
        if is_wanted and not self._ticks:
            self._begin(usual, subject)
        self._ticks = min(self._ticks + 1, _BLEND_TICKS) if is_wanted else max(self._ticks - 1, 0)
        if not self._ticks:
            return usual
        if is_wanted:
            self._follow(subject, zoom)
        gaze, offset = normalized(self._gaze.value), self._offset.value
        distance = math.hypot(*offset)
        eye = subject.chest + offset
        own = Viewpoint(eye, eye + gaze * distance, self._up, usual.fov + self._widening.value)
        return _in_sight(self._blend.between(usual, own, smoothstep(self._ticks / _BLEND_TICKS)), subject)

    def _begin(self, usual: Viewpoint, subject: Subject) -> None:
        self._blend = Blend()
        self._offset = Spring(usual.eye - subject.chest)
        self._gaze = Spring(normalized(usual.focus - usual.eye))
        self._widening = Spring(0.0)
        self._up = usual.up
        self._roll = 0.0

    def _follow(self, subject: Subject, zoom: float) -> None:
        body, up = subject.frame.body, subject.own_axes[:, 1]
        facing, pitch = np.array(subject.frame.player.facing), math.radians(body.pitch * DEGREES_A_UNIT)
        dip = _CANNON_DIP if body.action == Action.CANNON else _DIP
        if body.action == Action.FLY:
            dip += _PLANET_DIP * subject.curving * math.cos(pitch) ** 2
        gaze = facing * math.cos(pitch - dip) + up * math.sin(pitch - dip)
        if body.action == Action.CANNON:  # The eye sinks as the barrel rises, which keeps the muzzle in the picture.
            offset = up * _CANNON_ABOVE * (1 - min(pitch, 1)) ** 2 - facing * _CANNON_BEHIND
            widening = float(_WIDENING)
        else:
            offset = (self._up * _ABOVE - gaze * _BEHIND) * zoom
            widening = _WIDENING * min(math.hypot(*subject.velocity) / _SHOT_SPEED, 1)
        self._offset.pull(offset, _LAG_TICKS)
        self._gaze.pull(gaze, _LAG_TICKS)
        self._widening.pull(0.0 if subject.calm else widening, 2 * _LAG_TICKS)
        self._roll_toward(up * math.cos(pitch) - facing * math.sin(pitch) if subject.rolls else subject.up)

    def _roll_toward(self, goal: Array) -> None:
        gaze = normalized(self._gaze.value)
        up = normalized(self._up - gaze * (self._up @ gaze))
        degrees = math.degrees(math.atan2(np.cross(up, goal) @ gaze, up @ goal))
        self._roll = min(max(_ROLL_SHARE * degrees, self._roll - _ROLL_GAIN), self._roll + _ROLL_GAIN)
        self._roll = min(max(self._roll, -_FASTEST_ROLL), _FASTEST_ROLL)
        self._up = matrices.rotation(gaze, self._roll, portable=False) @ up


def _in_sight(view: Viewpoint, subject: Subject) -> Viewpoint:
    """Bring the eye in past whatever is between it and the character, and look the same way."""
    span = view.eye - subject.chest
    share = min(subject.lines.room(subject.chest, span) / math.hypot(*span), 1)
    eye = subject.lines.pushed_clear(subject.chest + span * share)
    return view._replace(eye=eye, focus=view.focus + eye - view.eye)

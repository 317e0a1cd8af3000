"""The part of the camera that affects play: its heading, which gives the stick its meaning, and its mode."""

from quarterstep.character.catalog import Action, Does
from quarterstep.errors import number
from quarterstep.numeric.angles import from_degrees, sin, to_degrees
from quarterstep.state.body import Body

MODES = ("follow", "close", "free_roam", "boss", "eight_directions")

# For each unit of sideways speed, how far the heading trails round, in angle units.
_LEASH = {"follow": 7, "close": 12, "boss": 4, "free_roam": 0, "eight_directions": 0}
_SWING_RATE = 730  # 4 degrees a tick.
_EIGHTH = 0x2000


def _wrapped(angle: int) -> int:
    return (angle + 0x8000) % 0x10000 - 0x8000


class Camera:
    """Where the camera looks, in the character's frame."""

    follow: bool
    """Whether the heading trails the character and obeys camera surfaces. It is off in a new world; `play` sets it."""

    def __init__(self, body: Body) -> None:
        self._body, self._mode, self._swing = body, MODES[0], 0
        self.follow = False

    @property
    def heading(self) -> float:
        """The yaw that the stick's up asks for, in degrees."""
        return to_degrees(self._body.camera_yaw)

    @heading.setter
    def heading(self, degrees: float) -> None:
        self._body.camera_yaw = from_degrees(number("heading", degrees))

    @property
    def mode(self) -> str:
        """`follow`; or over a camera surface `close`, `free_roam`, `boss` or `eight_directions`."""
        return self._mode

    def _turn(self, angle: int) -> None:
        self._body.camera_yaw = _wrapped(self._body.camera_yaw + angle)

    def _start_swing(self, degrees_right: int) -> None:
        """Swing round the character to the right; or, for 0, to behind it."""
        body = self._body
        self._swing = from_degrees(degrees_right) if degrees_right else _wrapped(body.yaw - body.camera_yaw)

    def _trail(self, steered: bool) -> None:
        body = self._body
        behind = _wrapped(body.yaw - body.camera_yaw)
        if steered:
            self._swing = 0
            return
        if self._swing:
            step = max(-_SWING_RATE, min(_SWING_RATE, self._swing))
            self._swing -= step
        elif self._mode == "eight_directions":
            step = (_EIGHTH // 2 - body.camera_yaw) % _EIGHTH - _EIGHTH // 2
        elif body.does & Does.SWIMS or (body.action == Action.BUTT_SLIDE and body.speed > 10):
            step = int(behind / 12)  # These are steered relative to the character, so the camera keeps behind it.
        elif body.does & Does.CLINGS or not abs(body.speed) > 0:
            return
        else:
            step = int(max(-48.0, min(48.0, body.speed)) * float(sin(behind)) * _LEASH[self._mode])
        self._turn(max(-_SWING_RATE, min(_SWING_RATE, step)))

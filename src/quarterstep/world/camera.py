"""The part of the camera that affects play: its heading, which gives the stick its meaning, and its mode."""

from quarterstep.attributes import KnownAttributes
from quarterstep.character.catalog import Action, Does
from quarterstep.errors import number
from quarterstep.numeric.angles import from_degrees, sin, to_degrees
from quarterstep.numeric.kernels import f64, wide_kernel
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.world import CameraMode, PlayerRow
from quarterstep.world.character_state import CharacterState

MODES = tuple(mode.name.lower() for mode in CameraMode)

# By mode: for each unit of sideways speed, how far the heading trails round, in angle units.
_LEASHES = (7, 12, 0, 4, 0)
_SWING_RATE = 730  # 4 degrees a tick.
_EIGHTH = 0x2000


class Camera(KnownAttributes):
    """Where the camera looks, in the character's frame."""

    def __init__(self, character: CharacterState) -> None:
        self._character = character

    @property
    def follow(self) -> bool:
        """Whether the heading trails the character and obeys camera surfaces. It is off until `play` sets it."""
        return bool(self._character.block.head.player.camera.follow)

    @follow.setter
    def follow(self, on: bool) -> None:
        self._character.block.head.player.camera.follow = bool(on)

    @property
    def heading(self) -> float:
        """The yaw that the stick's up asks for, in degrees."""
        return to_degrees(self._character.body.camera_yaw)

    @heading.setter
    def heading(self, degrees: float) -> None:
        self._character.body.camera_yaw = from_degrees(number("heading", degrees))

    @property
    def mode(self) -> str:
        """`follow`; or over a camera surface `close`, `free_roam`, `boss` or `eight_directions`."""
        return MODES[self._character.block.head.player.camera.mode]


@wide_kernel
def turn_camera(player: PlayerRow, angle: int) -> None:
    player.body.camera_yaw = wrap16(player.body.camera_yaw + angle)


@wide_kernel
def start_swing(player: PlayerRow, angle: int) -> None:
    """Swing round the character by an angle; or, for 0, to behind it."""
    player.camera.swing = angle if angle else wrap16(player.body.yaw - player.body.camera_yaw)


@wide_kernel
def trail_character(player: PlayerRow, steered: bool) -> None:
    body, camera = player.body, player.camera
    behind = wrap16(body.yaw - body.camera_yaw)
    if steered:
        camera.swing = 0
        return
    if camera.swing:
        step = max(-_SWING_RATE, min(_SWING_RATE, int(camera.swing)))
        camera.swing -= step
    elif camera.mode == CameraMode.EIGHT_DIRECTIONS:
        step = (_EIGHTH // 2 - body.camera_yaw) % _EIGHTH - _EIGHTH // 2
    elif body.does & Does.SWIMS or (body.action == Action.BUTT_SLIDE and body.speed > 10.0):
        step = int(behind / 12.0)  # These are steered relative to the character, so the camera keeps behind it.
    elif body.does & Does.CLINGS or not abs(body.speed) > 0.0:
        return
    else:
        step = int(max(-48.0, min(48.0, f64(body.speed))) * f64(sin(behind)) * _LEASHES[camera.mode])
    turn_camera(player, max(-_SWING_RATE, min(_SWING_RATE, step)))

"""The part of the camera that is state: its heading, which gives the stick its meaning, its mode, and any shot."""

from quarterstep.attributes import KnownAttributes
from quarterstep.character.catalog import Action, Does
from quarterstep.errors import QuarterstepError, instance, number
from quarterstep.numeric.angles import from_degrees, sin, to_degrees
from quarterstep.numeric.kernels import f64, wide_kernel
from quarterstep.numeric.scalars import wrap16
from quarterstep.numeric.vectors import Triple, read_vector, write_vector
from quarterstep.objects.directing import checked_shake, checked_shot, checked_ticks
from quarterstep.objects.object import Object, number_of
from quarterstep.state.block import Block
from quarterstep.state.objects import NO_OBJECT
from quarterstep.state.world import DIRECTION, CameraMode, PlayerRow
from quarterstep.world.character_state import CharacterState
from quarterstep.world.shots import give_back, start_move

MODES = tuple(mode.name.lower() for mode in CameraMode)

# By mode: for each unit of sideways speed, how far the heading trails round, in angle units.
_LEASHES = (7, 12, 0, 4, 0)
_SWING_RATE = 730  # 4 degrees a tick.
_EIGHTH = 0x2000


class Camera(KnownAttributes):
    """The camera's heading, in the character's frame, and the means to direct it."""

    def __init__(self, character: CharacterState) -> None:
        self._character = character

    @property
    def follow(self) -> bool:
        """Whether the heading trails the character and obeys zones, shots and camera floors. Only `play` sets it."""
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

    def shot(
        self,
        eye: Triple,
        focus: Triple,
        *,
        by: Object | None = None,
        ticks: int = 20,
        hold: int | None = None,
        fov: float | None = None,
        track: bool = False,
    ) -> None:
        """Move to an `eye` that looks at a `focus`, over so many `ticks`; or cut there, with 0.

        Both points are in the own axes of the object `by`, or else in the world. With `track` they move with it. The
        shot ends by itself after `hold` more ticks. Without that it lasts until `end_shot`, or until `by` is removed.
        """
        asked = checked_shot(eye, focus, ticks, hold, fov)
        if track and by is None:
            raise QuarterstepError("a shot can only track an object", hint="give it as `by`")
        director = NO_OBJECT if by is None else number_of(instance("by", by, Object))
        shot = self._character.block.head.player.camera.shot
        last = shot.director, read_vector(shot.own_eye), read_vector(shot.own_focus), shot.goal.weight
        write_vector(shot.own_eye, asked.eye)
        write_vector(shot.own_focus, asked.focus)
        write_vector(shot.goal.eye, asked.eye if by is None else by.to_world(asked.eye))
        write_vector(shot.goal.focus, asked.focus if by is None else by.to_world(asked.focus))
        write_vector(shot.goal.up, self._character.to_world(0.0, 1.0, 0.0) if by is None else by.up)
        shot.goal.weight = 1
        shot.goal.fov = asked.fov or shot.goal.fov
        shot.goal.fov_weight = 0 if asked.fov is None else 1
        shot.director = director
        shot.tracks = bool(track)
        if last != (director, asked.eye, asked.focus, 1) or not asked.ticks:  # A method may ask again on every tick.
            start_move.call(self._character.body_address, asked.ticks)
        shot.ticks_left = 0 if asked.hold is None else shot.ticks - shot.elapsed + asked.hold + 1

    def end_shot(self, ticks: int = 20) -> None:
        """Give control back to the camera of play, over so many ticks."""
        give_back.call(self._character.body_address, checked_ticks(ticks))

    def shake(self, strength: float = 20, ticks: int = 15) -> None:
        """Shake the picture by up to `strength` units, dying away over so many ticks. A stronger shake goes on."""
        strength, ticks = checked_shake(strength, ticks)
        shake = self._character.block.head.player.camera.shake
        if strength * shake.ticks >= shake.strength * shake.ticks_left:
            shake.strength = strength
            shake.ticks = shake.ticks_left = ticks


def forget_direction(block: Block) -> None:
    """Zones, shots and shakes belong to the area that is being left."""
    for name in DIRECTION:
        block.part("player", "camera", name)[0] = 0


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
    elif Action.FLY <= body.action <= Action.CANNON_SHOT or body.action == Action.CANNON:
        step = int(behind / 5.0)
    elif body.does & (Does.SWIMS | Does.SUNK) == Does.SWIMS or (body.action == Action.BUTT_SLIDE and body.speed > 10.0):
        step = int(behind / 12.0)  # These are steered relative to the character, so the camera keeps behind it.
    elif body.does & Does.CLINGS or not abs(body.speed) > 0.0:
        return
    else:
        step = int(max(-48.0, min(48.0, f64(body.speed))) * f64(sin(behind)) * _LEASHES[camera.mode])
    turn_camera(player, max(-_SWING_RATE, min(_SWING_RATE, step)))

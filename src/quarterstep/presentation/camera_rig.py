"""What is seen of a world: the drawn body and the camera's eye, which follow the simulation smoothly.

This only reads the world, so a run is the same with or without it.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from quarterstep.level.camera_zones import NO_ZONE, zone_at
from quarterstep.level.script_writer import FIELD_OF_VIEW
from quarterstep.numeric import matrices
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import read_vector
from quarterstep.presentation.camera_subject import CHEST, Subject
from quarterstep.presentation.camera_views import Blend, Viewpoint, Wishes, backward, half_view
from quarterstep.presentation.easing import rotation_between, smoothstep, turned_toward, wrapped, yawed
from quarterstep.presentation.follow_camera import PITCH_RANGE, FollowCamera, usual_pitch
from quarterstep.presentation.zone_cameras import CameraOperator, FirstPerson, operator_of
from quarterstep.scene.graph import NodeKind
from quarterstep.scene.traversal import cross
from quarterstep.state.world import CameraRow
from quarterstep.world.events import Event, Respawned, Warped
from quarterstep.world.frame import Frame

BODY_TURN = 12  # The most degrees in one tick by which the drawn body follows up.
ZOOM_RANGE = (0.4, 4.0)

_MIDDLE = 80  # Above the feet.
_NEAREST_EYE = 110  # From the chest.
_JUMP_CUT = 1500  # A longer move in one tick is a warp.
_LOOK_TICKS = 9  # Into first person, and out of it.
_MOST_LAYERS = 4


class Shot(NamedTuple):
    """One tick's picture. Rotations are 3 x 3, with the columns left, up and forward."""

    feet: Array
    body: Array
    eye: Array
    focus: Array
    up: Array
    widening: float = 1.0  # How much more it takes in across than the level's own lens does.
    reveals: bool = False  # Whether objects in front of the character fade, and its silhouette shows.
    every_room: bool = False  # Otherwise only the character's and the eye's are drawn.

    @property
    def is_inside_player(self) -> bool:
        """As in first person. The character is then not drawn."""
        return math.dist(self.eye, self.feet + CHEST * self.body[:, 1]) < _NEAREST_EYE

    def toward(self, later: "Shot", share: float) -> "Shot":
        """The picture part of the way to the next tick's."""
        feet, _, eye, focus, up = (a + (b - a) * share for a, b in zip(self[:5], later[:5], strict=True))
        axis, degrees = rotation_between(self.body, later.body)
        body = matrices.rotation(axis, degrees * share, portable=False) @ self.body if degrees else self.body
        widening = self.widening + (later.widening - self.widening) * share
        return Shot(feet, body, eye, focus, normalized(up), widening)


@dataclass
class _Layer:
    """A camera that is taking over from those before it."""

    operator: CameraOperator
    ticks: int
    heading: float = 0  # It keeps the last that it had on top, since the next camera may turn the world's at once.
    elapsed: int = 0
    blend: Blend = field(default_factory=Blend)


def field_of_view(frame: Frame) -> float:
    """That of the area's own lens, in degrees."""
    nodes = graph.walk() if (graph := frame.graph) else []
    degrees = next((node.operands["degrees"] for node in nodes if node.kind == NodeKind.PERSPECTIVE), FIELD_OF_VIEW)
    return float(min(max(degrees, 1), 170))


class CameraRig:
    """Call `update` with each tick's events, and draw `between(share)`.

    With `rolls` off the camera keeps the world's up and its own `orbit`, and `stick_turn` keeps the stick true to
    the screen. `tilt` and `zoom` are the player's changes to the follow camera's pitch and distance.
    """

    def __init__(self, frame: Frame, *, rolls: bool = True) -> None:
        self._frame = frame
        self.rolls = rolls
        self.orbit = frame.camera_heading
        self.tilt = 0.0
        self.zoom = 1.0
        self._lens = 1.0
        self._calm = False
        self._stick_angle: float | None = None
        self.cut()

    @property
    def pitch(self) -> float:
        """How far the follow camera looks down when nothing is in its way."""
        top = self._layers[-1].operator
        return self.tilt + (top.pitch(self._subject) if isinstance(top, FollowCamera) else usual_pitch(self._subject))

    @property
    def swing(self) -> float:
        """The degrees by which the follow camera has gone round something, away from the heading."""
        top = self._layers[-1].operator
        return top.swing if isinstance(top, FollowCamera) and not self.is_in_a_shot else 0.0

    @property
    def is_free(self) -> bool:
        """Whether the view is the follow camera's, which the player can tilt and zoom."""
        return isinstance(self._layers[-1].operator, FollowCamera) and not self.is_in_a_shot

    @property
    def is_in_a_shot(self) -> bool:
        return self._frame.camera.shot.goal.weight > 0

    def suit(self, lens: float, *, calm: bool) -> None:
        """Take the player's settings: a factor on the field of view, and whether to move less."""
        self._calm = calm
        if lens != self._lens:
            self._lens = lens
            self._before = self.now = self._shoot()  # It shows at once, behind the menu.

    def tilt_by(self, degrees: float) -> None:
        """The pitch may already be out of its range, as a zone's can be. It then goes no further out."""
        pitch = self.pitch
        self.tilt += min(max(pitch + degrees, min(PITCH_RANGE[0], pitch)), max(PITCH_RANGE[1], pitch)) - pitch

    def enter_first_person(self) -> None:
        """It begins by facing as the character does."""
        left, _, ahead = self.now.body[:, 2] @ self._subject.axes
        self.first_person: FirstPerson | None = FirstPerson(math.degrees(math.atan2(left, ahead)))
        self._layers.append(_Layer(self.first_person, _LOOK_TICKS))

    def leave_first_person(self) -> None:
        self.first_person = None
        self._layers.append(_Layer(operator_of(self._frame.camera_zones, self._zone), _LOOK_TICKS))

    def cut(self) -> None:
        """Show the world as it now is, with no easing."""
        frame = self._frame
        self._subject = Subject(frame, rolls=self.rolls)
        self._body_axes = self._subject.own_axes
        self._yaw = frame.player.yaw
        self._place = frame.level_name, frame.area
        self._own_fov = field_of_view(frame)
        self._warp_is_due = frame.instant_warp_is_due
        self._zone = self._zone_here()
        self._layers = [_Layer(operator_of(frame.camera_zones, self._zone), 0)]
        self._shot_blend = Blend()
        self._heading = self._true_heading()
        self._heading_lag = 0.0
        self._shot_weight = frame.camera.shot.now.weight
        self.first_person = None
        self._before = self.now = self._shoot()

    def update(self, happened: Iterable[Event] = ()) -> None:
        """Follow the world through one tick; or cut, if the character has warped."""
        frame, subject = self._frame, self._subject
        warped = self._warp_is_due or any(isinstance(event, Warped | Respawned) for event in happened)
        has_jumped = not math.dist(frame.player.position, subject.chest) < _JUMP_CUT
        if warped or has_jumped or self._place != (frame.level_name, frame.area):
            self.cut()
            return
        self._warp_is_due = frame.instant_warp_is_due
        subject.calm = self._calm
        subject.update()
        self._body_axes = turned_toward(self._body_axes, subject.own_axes, BODY_TURN)
        self._yaw += wrapped(frame.player.yaw - self._yaw) * 0.6
        has_cut = self._follow_zone() | self._follow_shot()
        before, self.now = self.now, self._shoot()
        # No frame is drawn from part of the way through a cut, or through a wall.
        if has_cut or (self.is_free and len(self._layers) == 1 and not subject.lines.joins(before.eye, self.now.eye)):
            before = self.now._replace(feet=before.feet, body=before.body)
        self._before = before

    def between(self, share: float) -> Shot:
        """The picture for the player, at a fraction of the way from the last tick but one to the last."""
        reveals = self._shot_weight < 0.5 and not self.first_person and not self._frame.body.death
        return self._before.toward(self.now, share)._replace(reveals=reveals)

    def stick_turn(self, stick: tuple[float, float]) -> float:
        """For a camera that does not roll: the `Input.turn` that makes the stick point where it does on the screen.

        While the stick is held steady its meaning is carried along, so that one can run right round a planet.
        """
        if not self.is_pushed_anew(stick):
            return 0.0
        axes, ahead = self._subject.own_axes, normalized(self.now.focus - self.now.eye)
        right = normalized(np.cross(ahead, self.now.up))
        wish = stick[0] * right + stick[1] * np.cross(right, ahead)
        # The way along the ground that looks like the stick's; where the ground is edge on, up is away.
        facing = float(ahead @ axes[:, 1])
        way = wish - ahead * (wish @ axes[:, 1]) / facing if abs(facing) > 0.15 else wish + stick[1] * ahead
        yaw = math.degrees(math.atan2(way @ axes[:, 0], way @ axes[:, 2]))
        return yaw + math.degrees(math.atan2(*stick)) - self._frame.camera_heading

    def is_pushed_anew(self, stick: tuple[float, float]) -> bool:
        """Whether this tick's stick has just left the middle, or gone to another direction. Ask once a tick."""
        if math.hypot(*stick) < 0.1:
            self._stick_angle = None
            return False
        angle = math.degrees(math.atan2(*stick))
        if self._stick_angle is not None and abs(wrapped(angle - self._stick_angle)) <= 30:
            return False
        self._stick_angle = angle
        return True

    def _true_heading(self) -> float:
        return self._frame.camera_heading if self.rolls else self.orbit

    def _zone_here(self) -> int:
        """The zone that the next tick will find."""
        zones, subject = self._frame.camera_zones, self._subject
        if not zones.count:
            return NO_ZONE
        middle = subject.chest + (_MIDDLE - CHEST) * subject.own_axes[:, 1]
        return zone_at.call(zones.address, zones.count, tuple(middle.tolist()), self._frame.camera.zone)

    def _follow_zone(self) -> bool:
        """Begin the blend to another zone's camera, if one is due. Say whether that is a cut."""
        zones, last = self._frame.camera_zones, self._zone
        self._zone = self._zone_here()
        if self._zone == last or self.first_person:
            return False
        ticks = zones[min({last, self._zone} - {NO_ZONE})].blend  # That of the zone which wins over the other.
        self._layers.append(_Layer(operator_of(zones, self._zone), ticks))
        return ticks == 0

    def _follow_shot(self) -> bool:
        """Ease over any turn of the heading that a shot makes. Say whether the shot has cut."""
        shot, heading = self._frame.camera.shot, self._true_heading()
        if shot.now.weight > 0:
            self._heading_lag = wrapped(self._heading_lag + self._heading - heading)
        else:
            self._shot_blend = Blend()
        self._heading_lag *= 0.8
        self._heading = heading
        was_weighted, self._shot_weight = self._shot_weight > 0, shot.now.weight
        if shot.ticks or not (was_weighted or shot.now.weight):
            return False
        return not (was_weighted and shot.now.weight) or math.dist(self.now.eye, read_vector(shot.now.eye)) > 200

    def _shoot(self) -> Shot:
        subject, camera = self._subject, self._frame.camera
        view = self._with_shot(self._view_of_play(), camera)
        sight, up = (view.focus - view.eye) / max(math.dist(view.focus, view.eye), 1e-9), view.up
        if abs(sight @ up) > 0.9999:  # Straight up or down, the heading is at the top.
            up = normalized(up - 0.01 * backward(subject.axes, self._heading, 0))
        shake = self._shake(camera, sight, up)
        drawn = self._body_axes @ yawed(self._yaw)
        feet = subject.chest + (_MIDDLE - CHEST) * subject.own_axes[:, 1] - _MIDDLE * drawn[:, 1]
        widening = half_view(view.fov, 1) / half_view(self._own_fov, 1)
        return Shot(feet, drawn, view.eye + shake, view.focus + shake, up, widening)

    def _view_of_play(self) -> Viewpoint:
        layers, fov = self._layers, min(self._own_fov * self._lens, 170)
        layers[-1].heading = self._heading + self._heading_lag
        for layer in layers:
            layer.elapsed += 1
        finished = max(index for index, layer in enumerate(layers) if index == 0 or layer.elapsed >= layer.ticks)
        del layers[: max(finished, len(layers) - _MOST_LAYERS)]
        wishes = Wishes(0, self.tilt, self.zoom, fov)
        views = [layer.operator.update(self._subject, wishes._replace(heading=layer.heading)) for layer in layers]
        view = views[0]
        for layer, later in zip(layers[1:], views[1:], strict=True):
            view = layer.blend.between(view, later, smoothstep(layer.elapsed / layer.ticks))
        return view

    def _with_shot(self, view: Viewpoint, camera: CameraRow) -> Viewpoint:
        now = camera.shot.now
        if not now.weight:
            return view
        eye, focus, up = (np.array(read_vector(vector)) for vector in (now.eye, now.focus, now.up))
        blended = self._shot_blend.between(view, Viewpoint(eye, focus, up, view.fov), now.weight)
        usual = view.fov + (self._own_fov * self._lens - view.fov) * now.weight
        return blended._replace(fov=usual + (now.fov - usual) * now.fov_weight)

    def _shake(self, camera: CameraRow, sight: Array, up: Array) -> Array:
        """An offset across the line of sight."""
        left = camera.shake.ticks_left
        if self._calm or not left:
            return np.zeros(3)
        size, right = camera.shake.strength * left / camera.shake.ticks, normalized(cross(sight, up))
        return size * (0.6 * math.sin(1.7 * left) * right + 0.8 * math.cos(2.6 * left) * cross(right, sight))

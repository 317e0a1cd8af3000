"""Turns a reading of the controls into the camera's movement and a tick's input."""

from quarterstep.app.input.controls import ControlReading
from quarterstep.character.catalog import Does
from quarterstep.numeric import matrices
from quarterstep.presentation.camera_rig import ZOOM_RANGE, CameraRig, Shot
from quarterstep.presentation.easing import wrapped
from quarterstep.presentation.zone_cameras import FirstPerson
from quarterstep.world.frame import Frame
from quarterstep.world.inputs import Input

_CENTRING_RATE = 18  # Degrees a tick.
_LEVELLING_RATE = 8
_ZOOM_STEP = 1.12
_LOOK_RATE = 3  # Degrees a tick, for the stick in first person.
_LOOKING_UP = 35  # Degrees.
_MOVES = ("jump", "attack", "crouch")


class CameraInput:
    def __init__(self, frame: Frame, camera_rig: CameraRig) -> None:
        self._frame = frame
        self._camera_rig = camera_rig
        self._centring = 0.0
        self._levelling = False
        self._owed_turn = 0.0

    def input_of(self, reading: ControlReading, *, waits: bool = False) -> Input:
        """While the world `waits`, a turn of the camera is only shown, and goes into the next input that is used."""
        turn = self._switch_view(reading) + self._owed_turn
        if first_person := self._camera_rig.first_person:
            return _look_round(first_person, reading)
        turn += self._steer_camera(reading, waits)
        self._owed_turn = turn if waits and self._camera_rig.rolls else 0.0
        jump, attack, crouch = (name in reading.held for name in _MOVES)
        return Input(stick=reading.stick, jump=jump, attack=attack, crouch=crouch, turn=turn, **reading.own)

    def turned(self, shot: Shot) -> Shot:
        """The picture with the turn that the world has not yet been given."""
        if not self._owed_turn or not self._camera_rig.is_free:
            return shot
        return shot._replace(
            eye=shot.focus + matrices.rotation(shot.up, self._owed_turn, portable=False) @ (shot.eye - shot.focus)
        )

    def _switch_view(self, reading: ControlReading) -> float:
        """Go into first person or out of it. Coming out turns the heading to where the player was looking."""
        camera_rig, body = self._camera_rig, self._frame.body
        can_look = not (body.does & Does.FLIES or body.death or camera_rig.is_in_a_shot)
        is_asked, first_person = "first_person" in reading.pressed, camera_rig.first_person
        if not first_person:
            if is_asked and can_look:
                camera_rig.enter_first_person()
            return 0.0
        if can_look and not is_asked and reading.pressed.isdisjoint(_MOVES):
            return 0.0
        camera_rig.leave_first_person()
        if not camera_rig.rolls:
            camera_rig.orbit = first_person.yaw
        return wrapped(first_person.yaw - self._frame.camera_heading) if camera_rig.rolls else 0.0

    def _steer_camera(self, reading: ControlReading, waits: bool) -> float:
        """Apply what only changes the picture, and give the turn of the heading, which is part of the input."""
        camera_rig, frame = self._camera_rig, self._frame
        centres = "centre" in reading.pressed
        if camera_rig.is_free:
            self._tilt(reading.pitch, centres)
            camera_rig.zoom = min(max(camera_rig.zoom * _ZOOM_STEP**reading.zoom, ZOOM_RANGE[0]), ZOOM_RANGE[1])
        if not camera_rig.rolls:
            camera_rig.orbit += reading.turn
            return camera_rig.stick_turn(reading.stick)
        if centres:
            self._centring = wrapped(frame.player.yaw - frame.camera_heading)
        step = min(max(self._centring, -_CENTRING_RATE), _CENTRING_RATE)
        self._centring -= step
        # A new push of the stick goes by the picture, wherever walls have swung that to.
        is_pushed_anew = camera_rig.is_pushed_anew(reading.stick)
        return reading.turn + step + (camera_rig.swing if is_pushed_anew and not (waits or step) else 0)

    def _tilt(self, degrees: float, centres: bool) -> None:
        camera_rig = self._camera_rig
        camera_rig.tilt_by(degrees)
        self._levelling = (self._levelling or centres) and not degrees and camera_rig.tilt != 0
        if self._levelling:
            camera_rig.tilt -= min(max(camera_rig.tilt, -_LEVELLING_RATE), _LEVELLING_RATE)


def _look_round(first_person: FirstPerson, reading: ControlReading) -> Input:
    """Both sticks turn the head, and the character stands still."""
    right, up = reading.stick
    first_person.turn(reading.turn - _LOOK_RATE * right, _LOOK_RATE * up - reading.pitch)
    return Input(look_up=first_person.pitch >= _LOOKING_UP)

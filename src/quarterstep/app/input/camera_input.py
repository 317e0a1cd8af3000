"""Turns a reading of the controls into the camera's movement and a tick's input."""

from quarterstep.app.input.controls import ControlReading
from quarterstep.numeric import matrices
from quarterstep.presentation.camera_rig import PITCH_RANGE, ZOOM_RANGE, CameraRig, Shot
from quarterstep.world.frame import Frame
from quarterstep.world.inputs import Input

_CENTRING_RATE = 18  # Degrees a tick.
_ZOOM_STEP = 1.12


class CameraInput:
    def __init__(self, frame: Frame, camera_rig: CameraRig) -> None:
        self._frame = frame
        self._camera_rig = camera_rig
        self._centring = 0.0
        self._owed_turn = 0.0

    def input_of(self, reading: ControlReading, *, waits: bool = False) -> Input:
        """While the world `waits`, a turn of the camera is only shown, and goes into the next input that is used."""
        turn = self._steer_camera(reading) + self._owed_turn
        self._owed_turn = turn if waits and self._camera_rig.rolls else 0.0
        jump, attack, crouch = (name in reading.held for name in ("jump", "attack", "crouch"))
        return Input(stick=reading.stick, jump=jump, attack=attack, crouch=crouch, turn=turn, **reading.own)

    def turned(self, shot: Shot) -> Shot:
        """The picture with the turn that the world has not yet been given."""
        if not self._owed_turn:
            return shot
        return shot._replace(
            eye=shot.focus + matrices.rotation(shot.up, self._owed_turn, portable=False) @ (shot.eye - shot.focus)
        )

    def _steer_camera(self, reading: ControlReading) -> float:
        """Apply what only changes the picture, and give the turn of the heading, which is part of the input."""
        camera_rig, frame = self._camera_rig, self._frame
        camera_rig.pitch = min(max(camera_rig.pitch + reading.pitch, PITCH_RANGE[0]), PITCH_RANGE[1])
        camera_rig.zoom = min(max(camera_rig.zoom * _ZOOM_STEP**reading.zoom, ZOOM_RANGE[0]), ZOOM_RANGE[1])
        if not camera_rig.rolls:
            camera_rig.orbit += reading.turn
            return camera_rig.stick_turn(reading.stick)
        if "centre" in reading.pressed:
            self._centring = (frame.player.yaw - frame.camera_heading + 180) % 360 - 180
        step = min(max(self._centring, -_CENTRING_RATE), _CENTRING_RATE)
        self._centring -= step
        return reading.turn + step

"""Poles and trees as the reference has them. Without the corrections, `carry_and_pole.py` has a plainer climb."""

from enum import IntEnum

import numpy as np

from quarterstep.character.actions.flying import sail
from quarterstep.character.actions.motion import turn_round, turn_toward, turned
from quarterstep.character.actions.starts import fall, launch, take_off
from quarterstep.character.actions.twirling import level_out
from quarterstep.character.body import Stage
from quarterstep.character.catalog import Action, After, Does, lasted, switch_next_tick, switch_now
from quarterstep.character.steps.classic import classic_fit_at
from quarterstep.character.steps.results import Grab
from quarterstep.numeric.angles import HALF_TURN
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import HEIGHT, WEDGE, Body, Button, Mark

TIP = f32(100)  # The feet climb to this far below the top.

_FASTEST_SWING = 4096
# How far above the top of the climb the feet are, on each tick of rising to a handstand and then in it.
_LIFTS = np.array([50, 61, 76, 93, 107, 119, 130, 140, 148, 156, 162, 167, 169, 171, 172, 173, 173, 174], np.float32)
_RISING_TICKS = len(_LIFTS) - 1


class Hold(IntEnum):
    """The phases of `POLE`, whose variant is its rate of turning, and of `HANDSTAND`."""

    CATCHING = 0
    SWINGING = 1
    HOLDING = 2
    CLIMBING = 3
    RISING = 4
    STANDING = 5
    LOWERING = 6


@kernel
def can_catch(body: Body) -> bool:
    """Whether the character's move is one from which it catches a pole."""
    if body.load or not body.does & Does.FLIES:
        return False
    action = body.action
    return action <= Action.DIVE or action == Action.AIR_SLIDE or Action.UPDRAFT <= action <= Action.SHELL_FALL


@kernel
def _hold(body: Body, action: int, phase: int) -> bool:
    switch_now(body, action, 0)
    body.phase = phase
    return True


@kernel
def catch_pole(body: Body) -> None:
    if body.speed <= 10.0:
        _hold(body, Action.POLE, Hold.CATCHING)
    else:
        level_out(body)
        _hold(body, Action.POLE, Hold.SWINGING)
        body.variant = _FASTEST_SWING
    body.speed = body.vx = body.vy = body.vz = 0.0


@kernel
def _highest(body: Body) -> float:
    return body.pole_top - body.pole_bottom - TIP


@kernel
def _drop_back(body: Body) -> bool:
    body.speed = -2.0
    return take_off(body, Action.DROP_BACK, 0)


@kernel
def _take_place(body: Body, stage: Stage, lift: float) -> bool:
    """Go to the pole. The floor, a wall or the pole's foot ends the hold."""
    body.pole_height = min(body.pole_height, _highest(body))
    point = body.pole_x, body.pole_bottom + body.pole_height + lift, body.pole_z
    met_wall, ceiling, floor = classic_fit_at(body, stage, point)
    if body.y > ceiling - HEIGHT:
        body.y = ceiling - HEIGHT
        body.pole_height = body.y - body.pole_bottom
    if body.y < floor:
        body.y = floor
        switch_next_tick(body, Action.IDLE, 0)
    elif body.pole_height < 0.0:
        body.y = body.pole_bottom
        fall(body)
    elif met_wall and body.y > floor + 20.0:
        _drop_back(body)
    elif met_wall:
        switch_next_tick(body, Action.IDLE, 0)
    body.safe_x, body.safe_y, body.safe_z = body.x, body.y, body.z
    return False


@kernel
def _settle(body: Body) -> None:
    """After a catch. A fast one swings round the pole."""
    body.yaw = wrap16(body.yaw + body.variant)
    body.variant = body.variant * 8 // 10
    if lasted(body, 23 if body.phase == Hold.SWINGING else 12):
        body.phase = Hold.HOLDING
        body.variant = 0


@kernel
def _slide_or_circle(body: Body) -> None:
    if body.stick_y < -16.0:
        body.variant = min(int(f32(body.variant) - body.stick_y * 2.0), _FASTEST_SWING)
        body.yaw = wrap16(body.yaw + body.variant)
        body.pole_height -= f32(body.variant // 256)
    else:
        body.variant = 0
        body.yaw = turned(body.yaw, -body.stick_x * 16.0)


@kernel
def _cling(body: Body, stage: Stage) -> bool:
    if body.phase <= Hold.SWINGING:
        _settle(body)
        return _take_place(body, stage, 0.0)
    if body.health < WEDGE or (body.pressed & Button.CROUCH and body.phase == Hold.HOLDING):
        return _drop_back(body)
    if body.pressed & Button.JUMP:
        turn_round(body)
        return launch(body, stage, Action.WALL_KICK)
    if body.phase == Hold.CLIMBING and body.stick_y < 8.0:
        return _hold(body, Action.POLE, Hold.HOLDING)
    if body.phase == Hold.CLIMBING or (body.stick_y > 16.0 and body.pole_height < _highest(body) - 0.4):
        body.phase = Hold.CLIMBING
        body.variant = 0
        body.pole_height += body.stick_y / 8.0
        turn_toward(body, wrap16(body.camera_yaw + HALF_TURN), 1024)
    elif body.stick_y > 50.0 and not body.marks & Mark.NO_HANDSTAND:
        return _hold(body, Action.HANDSTAND, Hold.RISING)
    else:
        _slide_or_circle(body)
    return _take_place(body, stage, 0.0)


@kernel
def _stand_on_hands(body: Body, stage: Stage) -> bool:
    if body.phase != Hold.STANDING:
        rises = body.phase == Hold.RISING
        if lasted(body, _RISING_TICKS + 1):
            return _hold(body, Action.HANDSTAND, Hold.STANDING) if rises else _hold(body, Action.POLE, Hold.HOLDING)
        return _take_place(body, stage, _LIFTS[body.timer - 1 if rises else _RISING_TICKS - body.timer])
    if body.pressed & Button.JUMP:
        return launch(body, stage, Action.POLE_LEAP)
    if body.stick_y < -16.0:
        return _hold(body, Action.HANDSTAND, Hold.LOWERING)
    body.yaw = turned(body.yaw, -body.stick_x * 16.0)
    return _take_place(body, stage, _LIFTS[_RISING_TICKS])


@kernel
def climb(body: Body, stage: Stage) -> bool:
    """Run `POLE` or `HANDSTAND`."""
    if not body.pole_top > body.pole_bottom:
        return _drop_back(body)
    return _cling(body, stage) if body.action == Action.POLE else _stand_on_hands(body, stage)


@kernel
def pole_leap(body: Body, stage: Stage) -> bool:
    return sail(body, stage, Grab.LEDGE, After.FALL)

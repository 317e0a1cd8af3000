"""How the character holds itself in each action."""

import math
from typing import NamedTuple

from quarterstep.character.actions.starts import SWEEP
from quarterstep.character.body import Body, Mark
from quarterstep.character.catalog import Action, Does, Knock

Limb = tuple[float, float]  # Degrees forward, and outward, from hanging straight down.


class Posture(NamedTuple):
    """Angles are degrees. The whole body turns about its middle."""

    pitch: float = 0  # Forward.
    spin: float = 0
    roll: float = 0
    rise: float = 0
    ahead: float = 0
    squat: float = 1  # Scales the height.
    left_arm: Limb = (0, 14)
    right_arm: Limb = (0, 14)
    left_leg: Limb = (0, 3)
    right_leg: Limb = (0, 3)


def _even(arms: Limb, legs: Limb = (0, 3), **rest: float) -> Posture:
    return Posture(left_arm=arms, right_arm=arms, left_leg=legs, right_leg=legs, **rest)


def _stride(phase: float, reach: float, **rest: float) -> Posture:
    swing = math.cos(phase * math.pi) * reach
    return Posture(left_arm=(-swing, 16), right_arm=(swing, 16), left_leg=(swing, 3), right_leg=(-swing, 3), **rest)


_CROUCHED = _even((30, 30), (25, 22), squat=0.66, pitch=8)
_TUCKED = _even((70, 10), (75, 8), squat=0.85)
_PRONE = _even((170, 18), (-8, 8), pitch=88, rise=-42)
_SEATED = _even((-30, 45), (80, 14), pitch=-16, rise=-34)
_REACHING = _even((172, 14), (8, 6))
_SPRAWLED = _even((60, 70), (35, 22), pitch=-50)
_STILL = {
    Action.BRAKE: _even((40, 55), (28, 8), pitch=-16),
    Action.SKID: _even((40, 65), (30, 14), pitch=-22, spin=35),
    Action.LEAN: _even((70, 10)),
    Action.STUCK: _even((20, 110)),
    Action.JUMP: Posture(left_arm=(-35, 25), right_arm=(165, 12), left_leg=(50, 4), right_leg=(-22, 4)),
    Action.DOUBLE_JUMP: _even((15, 125), (-14, 12)),
    Action.FALL: _even((10, 105), (14, 12)),
    Action.LONG_JUMP: _even((-55, 40), (-25, 8), pitch=48),
    Action.UPDRAFT: _even((10, 100), (-10, 25), pitch=80),
    Action.CUSTOM: _even((5, 92), (-12, 5), pitch=35),
    Action.WALL_CONTACT: _even((90, 25), (55, 12)),
    Action.LAVA_BOOST: _even((-45, 20), (70, 14), pitch=25),
    Action.AIR_KICK: Posture(pitch=-18, left_arm=(-30, 50), right_arm=(-30, 50), right_leg=(100, 4), left_leg=(-20, 4)),
    Action.LEDGE_HANG: _REACHING._replace(rise=-138, ahead=-44),
    Action.CEILING_GRAB: _REACHING._replace(rise=-4),
    Action.POLE: _even((120, 6), (45, 16), ahead=-34),
    Action.HANDSTAND: _REACHING._replace(pitch=180, rise=-12),
    Action.THROW: _even((140, 10), pitch=16),
    **dict.fromkeys((Action.PICK_UP, Action.PUT_DOWN), _CROUCHED._replace(pitch=24, squat=0.85)),
    Action.DEAD: _even((0, 80), (0, 20), pitch=-88, rise=-44),
    Action.DROWN: _even((60, 40), (10, 15), pitch=70),
    Action.SINK: _even((10, 150)),
    Action.SQUISHED: _even((0, 80), (0, 40)),
    **dict.fromkeys((Action.STEEP_JUMP, Action.WATER_JUMP, Action.WALL_KICK), _even((140, 35), (25, 8), pitch=12)),
    **dict.fromkeys((Action.CROUCH_START, Action.CROUCH, Action.CROUCH_SLIDE), _CROUCHED),
    **dict.fromkeys((Action.CRAWL_START, Action.CRAWL_STOP), _CROUCHED._replace(pitch=30)),
    **dict.fromkeys((Action.BELLY_SLIDE, Action.DIVE_SLIDE), _PRONE),
    **dict.fromkeys((Action.BUTT_SLIDE, Action.AIR_SLIDE, Action.POUND_IMPACT), _SEATED),
    **dict.fromkeys((Action.SLIDE_KICK, Action.SLIDE_KICK_SLIDE), _SEATED._replace(pitch=-52, right_leg=(40, 4))),
    **dict.fromkeys((Action.DROP_BACK, Action.AIR_KNOCKBACK, Action.WATER_KNOCKBACK), _SPRAWLED),
}


def _mix(start: Posture, end: Posture, share: float) -> Posture:
    def blend(a: float, b: float) -> float:
        return a + (b - a) * min(max(share, 0), 1)

    numbers = [blend(a, b) for a, b in zip(start[:6], end[:6], strict=True)]
    limbs = [(blend(a[0], b[0]), blend(a[1], b[1])) for a, b in zip(start[6:], end[6:], strict=True)]
    return Posture(*numbers, *limbs)  # type: ignore[arg-type]


def _somersault(ticks: float, length: float, turns: float) -> Posture:
    share = min(ticks / length, 1)
    tuck = _mix(_STILL[Action.FALL], _TUCKED, 3 * math.sin(math.pi * share))
    return tuck._replace(pitch=360 * turns * (1 - (1 - share) ** 1.6))


def _attack(body: Body) -> Posture:
    out = 1.0 if body.marks & Mark.STRIKING else 0.35
    if body.variant == SWEEP:
        return _CROUCHED._replace(spin=min(body.phase, 12) * 30, right_leg=(85, 20))
    if body.variant == 2:
        return _mix(Posture(), _STILL[Action.AIR_KICK], out)
    fists = (92, 0), (-35, 25)
    right, left = fists if body.variant == 0 else fists[::-1]
    return _mix(
        Posture(), Posture(pitch=10, spin=-32 if body.variant else 32, ahead=14, left_arm=left, right_arm=right), out
    )


def _swim(body: Body, time: float) -> Posture:
    pitch = 78 - body.pitch * 360 / 0x10000
    if body.action == Action.TREAD or body.action == Action.PLUNGE:
        return _stride(time / 12, 22, pitch=pitch - 66)._replace(left_arm=(20, 70), right_arm=(20, 70))
    sweep = min(body.timer / 13, 1) * 140 if body.action == Action.STROKE else 150 * (body.action == Action.GLIDE)
    return _stride(time / 3, 25, pitch=pitch, rise=-8)._replace(left_arm=(0, 170 - sweep), right_arm=(0, 170 - sweep))


def _by_action(body: Body, share: float) -> Posture:
    action, ticks, time = Action(body.action), body.timer + share, body.tick + share
    if action in _STILL:
        return _STILL[action]
    if body.does & Does.SWIMS:
        return _swim(body, time)
    pace = min(abs(body.speed) / 32, 1.2)
    gait = body.gait + share * (abs(body.speed) + 6) / 190
    match action:
        case Action.WALK | Action.SLOW_DOWN | Action.SKID_EXIT:
            return _stride(gait, 22 + 42 * pace, pitch=14 * pace, rise=5 * pace * abs(math.cos(gait * math.pi)))
        case Action.CRAWL:
            step = _stride(2 * gait, 22, pitch=66, rise=-26)
            return step._replace(left_arm=(85 + step.left_arm[0], 14), right_arm=(85 + step.right_arm[0], 14))
        case Action.TRIPLE_JUMP:
            return _somersault(ticks, 26, 2)
        case Action.BACKFLIP:
            return _somersault(ticks, 24, -1)
        case Action.ROLLOUT:
            return _somersault(ticks, 10, 1)
        case Action.SIDE_FLIP:
            return _even((0, 120), (0, 25), roll=360 * min(ticks / 18, 1))
        case Action.GROUND_POUND:
            return _somersault(ticks, 10, 1) if ticks < 10 else _SEATED._replace(rise=-20)
        case Action.DIVE:
            return _PRONE._replace(pitch=75 - body.pitch * 360 / 0x10000, rise=-25)
        case Action.LAND | Action.STRUGGLE:
            return _mix(_CROUCHED, Posture(), 0.3 + ticks / 5)
        case Action.CROUCH_END:
            return _mix(_CROUCHED, Posture(), ticks / 8)
        case Action.GET_UP:
            return _mix(_PRONE, Posture(), (ticks - 12) / 22)
        case Action.ATTACK | Action.RUNNING_ATTACK:
            return _attack(body)
        case Action.KNOCKBACK:
            return _PRONE if body.variant & Knock.FORWARD else _SEATED._replace(pitch=-45)
        case Action.LEDGE_VAULT | Action.LEDGE_CLIMB | Action.LEDGE_DESCEND:
            done = (
                1 - ticks / 10
                if action == Action.LEDGE_DESCEND
                else ticks / (14 if action == Action.LEDGE_VAULT else 27)
            )
            top = _mix(_CROUCHED._replace(ahead=-25, pitch=35), Posture(), 3 * done - 2)
            return _mix(_STILL[Action.LEDGE_HANG], top, 1.5 * done)
        case Action.CEILING_MOVE:
            swing = 16 * math.sin(time / 3)
            return _stride(time / 9.4, 20)._replace(left_arm=(172 + swing, 14), right_arm=(172 - swing, 14), rise=-4)
        case Action.BURIED:
            return _stride(time / 3, 25, pitch=180 * (body.variant == 1), rise=-70)
    return Posture(squat=1 + 0.014 * math.sin(time / 9))


def posture_of(body: Body, share: float) -> Posture:
    """The posture at a fraction of a tick after the body's state."""
    posture = _by_action(body, share)
    if body.load:
        posture = posture._replace(left_arm=(80, 8), right_arm=(80, 8))
    squat = posture.squat * (1 - 0.6 * min(body.squash_timer / 10, 1))
    if body.action == Action.SQUISHED:
        squat = min(max((body.ceiling_height - body.floor_height) / 160, 0.06), 1)
    return posture._replace(squat=squat, rise=posture.rise - body.sand_depth)

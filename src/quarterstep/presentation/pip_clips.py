"""Pip's clips, as key poses. Each is made when it is first played."""

import functools
from collections.abc import Callable
from typing import Any

from quarterstep.assets.animation import Animation
from quarterstep.presentation.keyframes import KeyPose, cycle, once, repeating, stride

STAND = KeyPose(planted=1, left_leg=(4, 6, 8), right_leg=(4, 6, 8))
AIR = KeyPose(toes=25)
CROUCH = STAND.but(pitch=14, bend=24, nod=-24, arms=(45, 28, 70), legs=(88, 20, 132))
ALL_FOURS = KeyPose(pitch=72, rise=-32, nod=-52, toes=40, ahead=-6).but(arms=(85, 12, 25), legs=(75, 10, 92))
TUCK = AIR.but(bend=32, nod=18, arms=(55, 14, 80), legs=(105, 10, 125))
STAR = AIR.but(nod=-12, arms=(10, 115, 10), legs=(0, 28, 8))
PRONE = AIR.but(pitch=88, rise=-50, bend=-14, nod=-42, arms=(165, 30, 8), legs=(-6, 9, 18))
SUPINE = KeyPose(pitch=-86, rise=-48, nod=14).but(arms=(0, 75, 20), legs=(10, 20, 14))
SEATED = KeyPose(pitch=-14, rise=-42, nod=10).but(arms=(-35, 40, 15), legs=(76, 15, 8))
REACH = AIR.but(nod=-22, arms=(176, 24, 4), legs=(8, 6, 18))
LEDGE = REACH.but(rise=-134, ahead=-42, arms=(160, 22, 6), left_leg=(30, 6, 55))
HEAVE = AIR.but(rise=-62, ahead=-32, pitch=22, bend=22, nod=-30, arms=(45, 30, 45), left_leg=(95, 25, 100))
HANG = REACH.but(rise=10, nod=-38)
PUNCH = STAND.but(ahead=14, twist=42, turn=-36, bend=8, right_arm=(95, 36, 0), left_arm=(-35, 25, 105)).but(
    left_leg=(32, 8, 30), right_leg=(-28, 8, 8)
)
GUARD = STAND.but(arms=(25, 22, 105), legs=(16, 10, 30))
KICK = AIR.but(pitch=-24, nod=20, arms=(-25, 60, 40), right_leg=(88, 4, 0), left_leg=(-14, 6, 30))
SCISSOR = SEATED.but(pitch=-56, nod=40, rise=-44, right_leg=(36, 4, 0), left_leg=(60, 22, 100), left_arm=(20, 120, 30))
SWIM = AIR.but(pitch=80, nod=-50, toes=60, arms=(170, 16, 4), legs=(0, 5, 4))
RECOIL = AIR.but(pitch=-42, bend=20, nod=18, arms=(80, 45, 25), left_leg=(50, 16, 30), right_leg=(25, 16, 50))
FLUNG = AIR.but(pitch=48, bend=-28, nod=-22, arms=(-50, 65, 20), legs=(-20, 16, 60))
CHEER = STAND.but(bend=-8, nod=-12, tilt=-10, right_arm=(170, 36, 6), left_arm=(-15, 48, 85), legs=(0, 14, 0))


def _step(reach: float, **changes: Any) -> tuple[KeyPose, KeyPose]:
    """The moment at which the left foot comes down, and the one at which the right passes it."""
    lean, elbow = reach * reach / 260, reach * 1.2
    base = STAND.but(pitch=lean, nod=-0.8 * lean)
    down = base.but(twist=reach / 4, turn=-reach / 5, left_arm=(-reach, 18, elbow), right_arm=(0.8 * reach, 18, elbow))
    down = down.but(left_leg=(reach + lean, 4, reach / 4), right_leg=(lean - reach, 4, reach / 2), rise=1.1 * lean)
    passing = base.but(arms=(0, 20, elbow), left_leg=(lean + 8, 4, reach / 2), right_leg=(reach, 4, 1.8 * reach))
    return down._replace(**changes), passing._replace(**changes)


def _held(pose: KeyPose, ticks: int = 20, **sway: Any) -> Animation:
    """A pose that is kept alive by swaying to another and back."""
    return cycle(ticks, pose, pose.but(**sway))


def _somersault(ticks: int, degrees: float, end: KeyPose) -> Animation:
    keys = {0: REACH, ticks // 5: TUCK.but(pitch=0.2 * degrees), 3 * ticks // 4: TUCK.but(pitch=0.86 * degrees)}
    return once(keys | {ticks: end.but(pitch=degrees)})


def _climb(ticks: int, top: KeyPose) -> Animation:
    return once({0: LEDGE, 2 * ticks // 5: HEAVE, 3 * ticks // 4: top.but(ahead=-14), ticks: STAND})


def _blow(pose: KeyPose, ticks: int = 12) -> Animation:
    return once({0: GUARD, 2: pose, ticks // 2: pose, ticks: GUARD})


def _idle() -> Animation:
    out = STAND.but(bend=3, nod=2, arms=(2, 20, 22), legs=(11, 6, 22))
    glance = STAND.but(turn=32, twist=8, tilt=-7)
    return cycle(200, STAND, out, STAND, out, glance, out.but(turn=28), STAND, out, glance.mirrored(), out)


def _spin() -> Animation:
    whirl = AIR.but(nod=-10, arms=(0, 88, 4), left_leg=(6, 4, 8), right_leg=(30, 14, 70))
    return repeating(*(whirl.but(spin=degrees) for degrees in range(0, 360, 45)))


def _celebrate() -> Animation:
    leap = STAR.but(rise=46, spin=200)
    return once({0: STAND, 4: CROUCH, 11: leap, 18: GUARD.but(spin=360), 23: CHEER.but(spin=360)})


_ON_THE_GROUND: dict[str, Callable[[], Animation]] = {
    "idle": _idle,
    "pant": lambda: _held(STAND.but(bend=34, nod=-8, arms=(38, 16, 20), legs=(26, 10, 42)), 18, bend=24, nod=-16),
    "lean": lambda: _held(STAND.but(pitch=10, nod=-14, arms=(92, 20, 40), right_leg=(-18, 5, 4)), 40, pitch=14),
    "stuck": lambda: stride(16, STAND.but(twist=22, nod=22, left_arm=(20, 120, 30), right_arm=(10, 70, 50))),
    "duck": lambda: once({0: STAND, 5: CROUCH}),
    "crouch": lambda: _held(CROUCH, 50, bend=28, nod=-30),
    "stand_up": lambda: once({0: CROUCH, 7: STAND}),
    "kneel": lambda: once({0: CROUCH, 6: ALL_FOURS}),
    "sit_back": lambda: once({0: ALL_FOURS, 6: CROUCH}),
    "crawl": lambda: stride(
        16,
        ALL_FOURS.but(left_arm=(115, 12, 10), right_arm=(60, 12, 40), left_leg=(52, 10, 70), right_leg=(100, 10, 115)),
    ),
    "tiptoe": lambda: stride(16, *_step(24, bend=12, left_arm=(25, 30, 95), right_arm=(25, 30, 95))),
    "walk": lambda: stride(16, *_step(38)),
    "run": lambda: stride(16, *_step(64)),
    "slow_down": lambda: stride(16, *_step(30, bend=-12)),
    "wade": lambda: stride(16, *_step(42, bend=18, left_arm=(20, 95, 50), right_arm=(20, 95, 50))),
    "brake": lambda: _held(
        STAND.but(pitch=-20, nod=16, arms=(55, 55, 20), left_leg=(26, 8, 0), right_leg=(14, 10, 62)), 6, pitch=-23
    ),
    "skid": lambda: _held(
        STAND.but(
            pitch=-24, spin=42, twist=24, turn=40, arms=(20, 80, 30), left_leg=(5, 16, 66), right_leg=(24, 22, 0)
        ),
        6,
        spin=47,
    ),
    "push_off": lambda: stride(16, *_step(52, pitch=30, nod=-26)),
    "land": lambda: once({0: CROUCH.but(arms=(25, 55, 30), legs=(62, 14, 95)), 6: STAND}),
    "recover": lambda: once({0: GUARD.but(bend=16, arms=(15, 40, 40), legs=(34, 10, 58)), 7: STAND}),
    "flourish": lambda: once({0: CROUCH, 4: STAND.but(nod=-14, bend=-8, arms=(10, 130, 4))}),
    "pound_impact": lambda: once(
        {0: SEATED.but(pitch=4, bend=18, arms=(10, 80, 0), legs=(92, 34, 0)), 6: SEATED, 12: CROUCH}
    ),
    "get_up": lambda: once({0: PRONE, 10: PRONE.but(arms=(90, 40, 100)), 19: ALL_FOURS, 27: CROUCH, 34: STAND}),
    "punch": lambda: _blow(PUNCH),
    "second_punch": lambda: _blow(PUNCH.mirrored()),
    "kick": lambda: _blow(KICK.but(left_leg=(-20, 4, 6), toes=0), 16),
    "sweep": lambda: once(
        {tick: CROUCH.but(spin=30 * tick, right_leg=(95, 30, 0), arms=(20, 60, 0)) for tick in (0, 12)}
        | {16: CROUCH.but(spin=360)}
    ),
    "spin": _spin,
    "lunge": lambda: _blow(PUNCH.but(pitch=16, nod=-18, ahead=24, left_leg=(66, 8, 60), right_leg=(-30, 8, 10))),
    "pick_up": lambda: once({0: STAND, 3: CROUCH.but(arms=(85, 20, 10)), 9: STAND.but(arms=(70, 14, 25))}),
    "carry": lambda: once({0: STAND.but(bend=-7, arms=(62, 16, 24))}),
    "carry_heavy": lambda: once({0: STAND.but(bend=-18, arms=(42, 30, 40))}),
    "throw": lambda: once(
        {
            0: STAND.but(bend=-20, arms=(160, 24, 40)),
            5: PUNCH.but(twist=0, turn=0, bend=26, arms=(105, 18, 0)),
            14: STAND,
        }
    ),
    "put_down": lambda: once({0: STAND.but(arms=(70, 14, 25)), 6: GUARD.but(bend=46, arms=(85, 20, 5)), 12: STAND}),
    "crouch_slide": lambda: _held(CROUCH.but(pitch=0, arms=(-55, 40, 10), left_leg=(70, 14, 70)), 8, roll=3),
    "slide": lambda: stride(30, SEATED.but(roll=5, tilt=-8, left_arm=(25, 110, 25), right_arm=(25, 85, 25))),
    "belly_slide": lambda: stride(12, PRONE.but(arms=(150, 60, 15), left_leg=(-8, 12, 65))),
    "dive_slide": lambda: _held(PRONE, 10, legs=(-12, 9, 34)),
    "kick_slide": lambda: _held(SCISSOR.but(pitch=-66, nod=46), 8, roll=4),
    "knocked_back": lambda: once(
        {0: RECOIL, 5: SUPINE.but(legs=(60, 20, 20)), 14: SEATED.but(tilt=18), 24: SEATED.but(tilt=-18), 32: CROUCH}
    ),
    "knocked_forward": lambda: once(
        {0: FLUNG, 5: PRONE.but(nod=0, legs=(-20, 14, 80)), 18: PRONE, 26: ALL_FOURS, 32: CROUCH}
    ),
    "celebrate": _celebrate,
}

_JUMP = AIR.but(
    twist=16, nod=-14, right_arm=(168, 28, 8), left_arm=(-40, 28, 45), left_leg=(75, 6, 95), right_leg=(-16, 4, 14)
)
_FALL = AIR.but(nod=14, left_arm=(25, 125, 25), right_arm=(-5, 100, 30), left_leg=(38, 14, 55), right_leg=(-4, 14, 30))
_IN_THE_AIR: dict[str, Callable[[], Animation]] = {
    "jump": lambda: once({0: _JUMP, 9: _JUMP, 18: _JUMP.but(nod=8, right_arm=(120, 55, 35), left_leg=(35, 8, 45))}),
    "double_jump": lambda: once(
        {0: AIR.but(nod=-24, bend=-12, arms=(-35, 30, 0), legs=(-8, 3, 0)), 10: STAR.but(legs=(25, 22, 70))}
    ),
    "triple_jump": lambda: _somersault(26, 720, STAR),
    "backflip": lambda: _somersault(24, -360, STAR.but(legs=(0, 5, 5))),
    "rollout": lambda: _somersault(10, 360, AIR.but(arms=(20, 60, 30), legs=(25, 8, 40))),
    "side_flip": lambda: once({0: STAR, 14: STAR.but(roll=320, legs=(0, 42, 0)), 20: STAR.but(roll=360)}),
    "long_jump": lambda: once(
        {
            0: AIR.but(pitch=52, nod=-42, arms=(150, 30, 5), legs=(-14, 6, 10)),
            8: AIR.but(pitch=42, nod=-36, arms=(-60, 45, 10), left_leg=(85, 6, 40), right_leg=(-25, 6, 55)),
            26: AIR.but(pitch=8, bend=22, nod=-20, arms=(85, 28, 10), legs=(78, 10, 20)),
        }
    ),
    "wall_kick": lambda: once({0: TUCK.but(spin=-110), 6: _JUMP.mirrored().but(pitch=20, right_leg=(-40, 10, 0))}),
    "fall": lambda: stride(14, _FALL),
    "steep_jump": lambda: stride(12, _JUMP.but(pitch=14, left_arm=(110, 25, 60))),
    "water_jump": lambda: once({0: REACH.but(legs=(-5, 2, 0), toes=60), 12: STAR.but(bend=-16, legs=(-15, 8, 70))}),
    "dive": lambda: _held(PRONE.but(pitch=76, rise=-26, bend=-4, arms=(172, 18, 0), legs=(0, 4, 4)), 10, toes=60),
    "slide_kick": lambda: once({0: TUCK.but(rise=-20), 3: SCISSOR.but(rise=-32)}),
    "air_kick": lambda: once({0: TUCK.but(bend=0), 2: KICK, 10: KICK, 18: _FALL}),
    "ground_pound": lambda: once(
        {0: TUCK, 9: TUCK.but(pitch=360), 12: SEATED.but(pitch=352, rise=-24, arms=(10, 140, 10), legs=(88, 24, 10))}
    ),
    "wall_contact": lambda: once({0: AIR.but(turn=60, ahead=8, arms=(120, 45, 45), legs=(70, 30, 90))}),
    "drop_back": lambda: stride(10, RECOIL.but(pitch=-20, left_arm=(140, 50, 30))),
    "blown_back": lambda: stride(8, RECOIL),
    "blown_forward": lambda: stride(8, FLUNG.but(left_leg=(10, 16, 30))),
    "air_slide": lambda: _held(
        SEATED.but(rise=-26, pitch=-26, arms=(20, 145, 15), legs=(80, 24, 25)), 8, legs=(66, 24, 45)
    ),
    "scorched": lambda: stride(
        6, AIR.but(pitch=18, bend=-20, nod=-22, arms=(-50, 14, 35), left_leg=(85, 12, 60), right_leg=(15, 12, 85))
    ),
    "updraft": lambda: stride(24, STAR.but(pitch=78, spin=9, nod=-48, arms=(-12, 108, 35), legs=(-10, 26, 55))),
    "glide": lambda: stride(40, AIR.but(pitch=42, roll=5, nod=-34, arms=(0, 92, 0), legs=(-8, 4, 12))),
}

_CLINGING: dict[str, Callable[[], Animation]] = {
    "hang": lambda: _held(LEDGE, 44, left_leg=(8, 6, 18), right_leg=(26, 6, 50)),
    "vault": lambda: _climb(14, TUCK.but(rise=6, arms=(10, 70, 10))),
    "climb": lambda: _climb(27, CROUCH),
    "climb_down": lambda: once({0: CROUCH, 4: HEAVE.mirrored(), 10: LEDGE}),
    "ceiling_hang": lambda: _held(HANG.but(legs=(-6, 6, 14)), 46, legs=(16, 6, 26)),
    "ceiling_move": lambda: stride(
        39,
        HANG.but(twist=18, left_arm=(152, 20, 4), right_arm=(196, 20, 4), left_leg=(-22, 6, 35), right_leg=(42, 6, 45)),
    ),
    "pole": lambda: stride(
        16,
        AIR.but(
            ahead=-36,
            nod=-20,
            left_arm=(135, -8, 25),
            right_arm=(80, -8, 50),
            left_leg=(55, 14, 70),
            right_leg=(88, 14, 100),
        ),
    ),
    "handstand": lambda: stride(
        50, REACH.but(pitch=180, rise=-6, nod=-50, roll=3, left_leg=(14, 26, 8), right_leg=(-12, 14, 30))
    ),
}

_TREAD = AIR.but(pitch=12, arms=(35, 70, 35), left_leg=(48, 12, 70), right_leg=(4, 12, 25))
_IN_WATER: dict[str, Callable[[], Animation]] = {
    "plunge": lambda: once({0: REACH.but(arms=(10, 150, 10), legs=(35, 12, 50)), 16: _TREAD}),
    "tread": lambda: stride(36, _TREAD, _TREAD.but(rise=4, arms=(5, 55, 15), legs=(26, 12, 50))),
    "stroke": lambda: once(
        {
            0: SWIM.but(legs=(50, 32, 110)),
            6: SWIM.but(arms=(20, 95, 15), legs=(5, 32, 10)),
            13: SWIM.but(arms=(0, 16, 0)),
        }
    ),
    "coast": lambda: once({0: SWIM.but(arms=(0, 16, 0)), 8: SWIM.but(arms=(70, 20, 110)), 15: SWIM}),
    "swim": lambda: stride(8, SWIM.but(twist=8, left_leg=(24, 5, 8), right_leg=(-20, 5, 34))),
    "water_punch": lambda: once(
        {
            0: SWIM.but(arms=(30, 25, 110)),
            4: SWIM.but(twist=30, left_arm=(-10, 25, 90)),
            16: SWIM.but(arms=(70, 30, 70)),
        }
    ),
    "water_hurt": lambda: stride(20, RECOIL.but(pitch=-64, roll=12, bend=34)),
}

_HELPLESS: dict[str, Callable[[], Animation]] = {
    "drown": lambda: once(
        {
            0: _TREAD.but(nod=-35, arms=(110, 20, 110)),
            30: AIR.but(pitch=74, bend=16, nod=18, arms=(80, 30, 20), legs=(40, 14, 35)),
        }
    ),
    "squished": lambda: once({0: STAND.but(arms=(0, 88, 0), legs=(0, 44, 0))}),
    "buried": lambda: stride(10, STAND.but(rise=-52, twist=20, nod=20, arms=(25, 65, 45))),
    "buried_head": lambda: stride(8, AIR.but(pitch=180, rise=-66, left_leg=(40, 16, 15), right_leg=(-25, 16, 65))),
    "sink": lambda: stride(12, STAND.but(nod=-38, left_arm=(175, 30, 5), right_arm=(135, 40, 50))),
    "dead": lambda: once(
        {
            0: STAND.but(bend=30, nod=30),
            8: SEATED.but(bend=20, nod=30),
            15: SUPINE.but(legs=(50, 20, 10)),
            20: SUPINE.but(turn=35),
        }
    ),
}

_DOZING = SEATED.but(pitch=4, bend=26, nod=34, tilt=14, arms=(24, 22, 30), legs=(92, 20, 8))
_YAWN = STAND.but(bend=-16, nod=-30, arms=(20, 150, 50))
_HUDDLE = STAND.but(bend=16, nod=14, arms=(52, -12, 112), legs=(22, 0, 38))
_RESTING: dict[str, Callable[[], Animation]] = {
    "yawn": lambda: once(
        {0: STAND, 25: _YAWN, 55: _YAWN.but(tilt=12), 80: STAND.but(nod=16), 130: STAND.but(bend=14, nod=34)}
        | {138: STAND, 190: STAND.but(bend=16, nod=36), 215: CROUCH.but(nod=20), 235: _DOZING}
    ),
    "sleep": lambda: _held(_DOZING, 80, bend=18, nod=26),
    "wake": lambda: once({0: _DOZING, 4: SEATED.but(nod=-16, arms=(10, 110, 20)), 12: CROUCH, 19: STAND}),
    "shiver": lambda: repeating(*(_HUDDLE.but(twist=side, turn=-side) for side in (5, 0, -5, 0))),
}

_SOARING = AIR.but(pitch=84, nod=-58, toes=60, arms=(8, 96, 0), legs=(-4, 6, 6))
_SURFING = STAND.but(
    spin=62, twist=-24, turn=-36, bend=12, left_arm=(10, 82, 14), right_arm=(-10, 66, 30), legs=(40, 20, 62)
)
_TWIRL = AIR.but(nod=-16, toes=55, arms=(0, 94, 0), left_leg=(0, 2, 2), right_leg=(34, 22, 88))
_DONNING = STAND.but(nod=12, arms=(150, 30, 70))
_JOLT = STAR.but(bend=-14, arms=(10, 125, 0), legs=(0, 30, 0))
_POWERED: dict[str, Callable[[], Animation]] = {
    "put_on_cap": lambda: once({0: STAND, 7: _DONNING, 15: _DONNING, 20: CROUCH, 27: CHEER, 33: CHEER, 37: STAND}),
    "flying_jump": lambda: _somersault(19, 440, _SOARING),
    "fly": lambda: _held(_SOARING, 26, arms=(-8, 88, 6), legs=(-8, 8, 18)),
    "cannon_shot": lambda: repeating(
        *(_SOARING.but(pitch=90, arms=(174, 12, 0), legs=(0, 2, 0), twist=twist) for twist in (0, 6, 0, -6))
    ),
    "shell_ride": lambda: _held(_SURFING, 24, bend=18, left_arm=(10, 68, 20), right_arm=(-10, 82, 20)),
    "shell_jump": lambda: once({0: _SURFING, 6: _SURFING.but(bend=26, arms=(10, 128, 10), legs=(72, 20, 108))}),
    "twirl": lambda: _held(_TWIRL, 14, arms=(0, 102, 0)),
    "twirl_land": lambda: once({0: GUARD.but(arms=(0, 90, 0), legs=(44, 12, 70)), 10: STAND}),
    "metal_walk": lambda: stride(34, *_step(46, pitch=16, nod=-14)),
    "burn_run": lambda: stride(7, *_step(62, bend=-24, left_arm=(-52, 14, 35), right_arm=(-52, 14, 35))),
    "shocked": lambda: repeating(_JOLT, _JOLT.but(roll=7, tilt=-16), _JOLT.but(rise=7), _JOLT.but(roll=-7, tilt=16)),
    "grabbed": lambda: stride(8, RECOIL.but(pitch=-70, rise=-40, left_arm=(150, 50, 30), left_leg=(80, 16, 70))),
    "thrown": lambda: repeating(*(STAR.but(pitch=degrees) for degrees in range(0, 360, 24))),
}

_MAKERS = _ON_THE_GROUND | _IN_THE_AIR | _CLINGING | _IN_WATER | _HELPLESS | _RESTING | _POWERED
CLIP_NAMES = _MAKERS.keys()


@functools.cache
def clip(name: str) -> Animation:
    return _MAKERS[name]()

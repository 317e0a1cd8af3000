"""All of one character's state."""

from enum import IntEnum

from quarterstep.gravity.pull import Pull
from quarterstep.numeric.kernels import f32
from quarterstep.numeric.records import F32, I16, I32, I64, Record
from quarterstep.numeric.vectors import Affine, Vector

HEIGHT = f32(160)
CROUCHED_HEIGHT = f32(100)  # Only sm64coopdx's steps use it.
WEDGE = 256
FULL_HEALTH = 2176
FIRST_OWN_BUTTON = 16  # A game's own buttons have this bit and those above it, in the order of their adding.


class Button(IntEnum):
    JUMP = 1
    ATTACK = 2
    CROUCH = 4
    LOOK_UP = 8


class Sense(IntEnum):
    """What the start of a tick found."""

    ABOVE_SLIDE = 1
    SQUISHED = 2
    OFF_FLOOR = 4
    IN_WATER = 8
    IN_GAS = 16
    STEERING = 32  # The stick is out of its dead zone.
    LOST = 64  # There is nowhere to be, so no action runs.


class Mark(IntEnum):
    JUMPED = 1  # Letting go of jump can cut the rise short.
    HIT_WALL = 2
    FLUTTERING = 4
    PUNCHING = 8
    KICKING = 16
    SWEEPING = 32
    STRIKING = 56
    PROTECTED = 64  # The count of invulnerable ticks was running when this tick began.
    NO_HANDSTAND = 128  # The world sets this on each tick on a pole that has no top to stand on.


class Power(IntEnum):
    VANISH = 1  # Only the passing through walls, which a game turns on and off.
    WING = 2
    METAL = 4
    VANISH_CAP = 8
    PASSES_WALLS = VANISH | VANISH_CAP
    CAPS = WING | METAL | VANISH_CAP  # These end together, with `power_timer`.
    HIDDEN = 0x100
    INVULNERABLE = 0x200


class Happened(IntEnum):
    """What a tick reports."""

    JUMPED = 1
    LANDED = 2
    FOOTSTEP = 4
    SPLASHED = 8
    HURT = 16
    DIED = 32
    RESPAWNED = 64
    CUE = 128  # `cue` has changed.
    TOUCHED = 256  # A game's own surface.
    THREW = 512
    DROPPED = 1024


class Load(IntEnum):
    NONE = 0
    LIGHT = 1
    HEAVY = 2


class Death(IntEnum):
    NONE = 0
    FELL = 1
    OUT_OF_BOUNDS = 2
    HURT = 3
    QUICKSAND = 4
    DROWNED = 5
    CRUSHED = 6


class Contact(Record):
    """A remembered floor, ceiling or wall, in the character's frame."""

    index: I32  # The surface's id; -1 for none, and -2 for the water under a shell.
    type: I32
    traits: I32
    owner: I32  # Its moving object under classic rules, or -1; its part under free rules.
    nx: F32
    ny: F32
    nz: F32
    flow: I32  # The yaw of its force.
    calm: I32  # Its force's step, from 0 for the strongest to 3.


class Riding(IntEnum):
    FASTENED = 1  # The platform will carry the place and the yaw that are noted.
    COASTS = 2  # It keeps some of a platform's motion.
    JUST_LEFT = 4


class Ride(Record):
    """What HackerSM64's platforms remember of their rider. Under other rules it stays zero."""

    x: F32
    y: F32
    z: F32
    carried_x: F32  # How far the last ride took it.
    carried_y: F32
    carried_z: F32
    yaw: I16
    flags: I16


class Body(Record):
    """Under classic rules the frame is the world's. Under free rules it is recentred on the feet after each tick."""

    x: F32
    y: F32
    z: F32
    vx: F32
    vy: F32
    vz: F32
    speed: F32  # Signed, along the facing.
    slide_x: F32
    slide_z: F32
    drift_x: F32  # Sideways velocity kept through a change of gravity.
    drift_z: F32
    yaw: I32
    pitch: I32
    yaw_rate: I32
    slide_yaw: I32
    safe_x: F32  # Where the last step ended.
    safe_y: F32
    safe_z: F32

    floor: Contact
    ceiling: Contact
    wall: Contact
    floor_height: F32
    ceiling_height: F32
    water_level: F32
    peak_height: F32
    floor_angle: I32
    senses: I32
    platform: I32  # The `owner` that carries it, or -1.

    action: I32
    variant: I32  # Which form of the action.
    timer: I32
    phase: I32
    previous: I32
    previous_variant: I32
    does: I32
    was: I32  # What it did at the start of the tick.
    falls: I32
    marks: I32

    buttons: I32  # As given. `held` and `pressed` are what the character is able to heed.
    held: I32
    pressed: I32
    stick_x: F32
    stick_y: F32
    stick_size: F32
    push: F32  # The stick's demand, from 0 to 32.
    wanted_yaw: I32
    camera_yaw: I32  # The way that stick up goes.

    load: I32
    throw_timer: I32
    pole_x: F32  # The world sets these four on each tick on a pole.
    pole_z: F32
    pole_bottom: F32
    pole_top: F32
    pole_height: F32  # Of the feet above its bottom.

    health: I32
    hurting: I32  # Quarter wedges still to lose.
    healing: I32
    damage: I32  # Wedges taken since the last report.
    powers: I32
    sand_depth: F32
    stroke_limit: I32
    blown_gravity: F32
    chain_timer: I32
    wall_kick_timer: I32
    coyote_timer: I32
    buffer_timer: I32
    squash_timer: I32
    invulnerable_timer: I32
    boost_timer: I32  # Half ticks.
    respawn_timer: I32
    death: I32
    gait: F32  # Footsteps taken, modulo 2.
    cue: I32  # The type of the floor whose cue holds, or 0.
    happened: I32
    tick: I64  # Its own clock, which a world keeps equal to the world's.

    frame: Affine
    pull: Pull
    anchor: Vector  # A place in the world that it has stayed near,
    stalled: I32  # and the ticks that it has spent there on a floor that forces a slide.
    ride: Ride

    power_timer: I32
    pitch_rate: I16
    spin: I16  # The angle that twirls have turned the drawing through.
    clip: I16  # The `Clip` that this tick has selected,
    last_clip: I16  # the one that the tick before did,
    clock: I16  # and the ticks for which it has been selected.
    uncorrected: I16  # It comes from a file that is older than the corrections to the moves, and plays as it did.

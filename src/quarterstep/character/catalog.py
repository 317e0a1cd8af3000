"""The list of actions, what the rest of the engine knows of each, and how one gives way to another."""

from enum import IntEnum, auto

import numpy as np

from quarterstep.numeric.kernels import kernel
from quarterstep.state.body import Body


class Does(IntEnum):
    """The first five bits are the groups, which decide what can interrupt an action."""

    STANDS = 1
    MOVES = 2
    FLIES = 4
    SWIMS = 8
    CLINGS = 16
    GROUNDED = STANDS | MOVES
    VARIABLE_HEIGHT = 32
    INVULNERABLE = 64
    HELPLESS = 128  # Nothing interrupts it.
    CRAWLS = 256
    IGNORES_UPDRAFT = 512
    RIDES_UPDRAFT = 1024  # An updraft does not turn it into `UPDRAFT`.
    WALKS_ON_WATER = 2048
    CARRIES = 4096  # It can be done with something in hand.
    CROUCHES = 8192
    SUNK = 16384  # It is in the water, but too heavy to swim: it feels no current and needs no breath.


class Falls(IntEnum):
    """How gravity acts. The steps know all of these, though no move of the character's is `BLOWN`."""

    NORMAL = 0
    FLOATY = 1
    SCORCHED = 2
    NOT = 3
    TWIRLING = 4
    SHOT = 5
    BLOWN = 6
    SINKING = 7


class Action(IntEnum):
    IDLE = 0
    LEAN = auto()
    STUCK = auto()
    CROUCH_START = auto()
    CROUCH = auto()
    CROUCH_END = auto()
    CRAWL_START = auto()
    CRAWL_STOP = auto()
    RECOVER = auto()
    POUND_IMPACT = auto()
    GET_UP = auto()
    ATTACK = auto()
    PICK_UP = auto()
    THROW = auto()
    PUT_DOWN = auto()
    WALK = auto()
    SLOW_DOWN = auto()
    BRAKE = auto()
    SKID = auto()
    SKID_EXIT = auto()
    CRAWL = auto()
    LAND = auto()
    STRUGGLE = auto()
    RUNNING_ATTACK = auto()
    CROUCH_SLIDE = auto()
    BUTT_SLIDE = auto()
    BELLY_SLIDE = auto()
    DIVE_SLIDE = auto()
    SLIDE_KICK_SLIDE = auto()
    KNOCKBACK = auto()
    JUMP = auto()
    DOUBLE_JUMP = auto()
    TRIPLE_JUMP = auto()
    BACKFLIP = auto()
    SIDE_FLIP = auto()
    LONG_JUMP = auto()
    WALL_KICK = auto()
    FALL = auto()
    STEEP_JUMP = auto()
    WATER_JUMP = auto()
    DIVE = auto()
    ROLLOUT = auto()
    SLIDE_KICK = auto()
    AIR_KICK = auto()
    GROUND_POUND = auto()
    WALL_CONTACT = auto()
    DROP_BACK = auto()
    AIR_KNOCKBACK = auto()
    AIR_SLIDE = auto()
    LAVA_BOOST = auto()
    UPDRAFT = auto()
    LEDGE_HANG = auto()
    LEDGE_VAULT = auto()
    LEDGE_CLIMB = auto()
    LEDGE_DESCEND = auto()
    CEILING_GRAB = auto()
    CEILING_MOVE = auto()
    POLE = auto()
    HANDSTAND = auto()
    PLUNGE = auto()
    TREAD = auto()
    STROKE = auto()
    GLIDE = auto()
    FLUTTER = auto()
    WATER_ATTACK = auto()
    WATER_KNOCKBACK = auto()
    DROWN = auto()
    SQUISHED = auto()
    BURIED = auto()
    SINK = auto()
    DEAD = auto()
    FLYING_JUMP = auto()  # From here on, each comes of a power or an object.
    FLY = auto()
    CANNON_SHOT = auto()
    POLE_LEAP = auto()
    SHELL_JUMP = auto()
    SHELL_FALL = auto()
    TWIRL = auto()
    BURN_JUMP = auto()
    BURN_FALL = auto()
    THROWN = auto()
    SHELL_RIDE = auto()
    BURN_RUN = auto()
    TWIRL_LAND = auto()
    METAL_STAND = auto()
    METAL_LAND = auto()
    METAL_WALK = auto()
    METAL_FALL = auto()
    METAL_JUMP = auto()
    WATER_SHOCKED = auto()
    GRABBED = auto()
    SHOCKED = auto()
    PUT_ON_CAP = auto()
    CANNON = auto()
    CUSTOM = auto()  # One of a game's own; the variant says which.


class After(IntEnum):
    """The variants of `LAND` and `RECOVER`: what has just ended."""

    JUMP = 0
    FALL = 1
    DOUBLE_JUMP = 2
    SIDE_FLIP = 3
    TRIPLE_JUMP = 4
    BACKFLIP = 5
    LONG_JUMP = 6
    SLOW_LONG_JUMP = 7
    LAVA_BOOST = 8
    BRAKE = 9
    SLIDE = 10
    SLIDE_KICK = 11


class Rest(IntEnum):
    """The variants of `IDLE`."""

    AWAKE = 0
    PANTING = 1
    DROWSY = 2
    ASLEEP = 3
    WAKING = 4
    SHIVERING = 5
    WARMING = 6


class Knock(IntEnum):
    """The variants of the knockbacks: a strength, with flags."""

    SOFT = 0
    MEDIUM = 1
    HARD = 2
    BONK = 3
    STRENGTH = 3
    FORWARD = 4
    HURT = 8


_GROUP_STARTS = {
    Action.IDLE: Does.STANDS,
    Action.WALK: Does.MOVES,
    Action.JUMP: Does.FLIES,
    Action.LEDGE_HANG: Does.CLINGS,
    Action.PLUNGE: Does.SWIMS,
    Action.SQUISHED: Does.HELPLESS | Does.INVULNERABLE,
    Action.FLYING_JUMP: Does.FLIES,
    Action.SHELL_RIDE: Does.MOVES,
    Action.TWIRL_LAND: Does.STANDS,
    Action.METAL_STAND: Does.SWIMS | Does.SUNK | Does.STANDS,
    Action.METAL_WALK: Does.SWIMS | Does.SUNK | Does.MOVES,
    Action.METAL_FALL: Does.SWIMS | Does.SUNK,
    Action.WATER_SHOCKED: Does.SWIMS,
    Action.GRABBED: Does.CLINGS,
    Action.SHOCKED: Does.HELPLESS,
    Action.CUSTOM: Does.HELPLESS | Does.INVULNERABLE,
}
_EXTRAS = {
    Does.VARIABLE_HEIGHT: (
        *(Action.JUMP, Action.DOUBLE_JUMP, Action.STEEP_JUMP, Action.WALL_KICK, Action.AIR_SLIDE),
        *(Action.FLYING_JUMP, Action.POLE_LEAP, Action.SHELL_JUMP),
    ),
    Does.INVULNERABLE: (
        Action.KNOCKBACK,
        Action.DROP_BACK,
        Action.AIR_KNOCKBACK,
        Action.LAVA_BOOST,
        Action.WATER_KNOCKBACK,
        Action.DROWN,
        *(Action.BURN_JUMP, Action.BURN_FALL, Action.BURN_RUN, Action.SHOCKED, Action.WATER_SHOCKED),
        *(Action.GRABBED, Action.THROWN),
    ),
    Does.WALKS_ON_WATER: (Action.SHELL_RIDE, Action.SHELL_JUMP, Action.SHELL_FALL),
    Does.CARRIES: (
        *(Action.IDLE, Action.STUCK, Action.LEAN, Action.RECOVER, Action.PICK_UP, Action.THROW, Action.PUT_DOWN),
        *(Action.WALK, Action.SLOW_DOWN, Action.BRAKE, Action.LAND, Action.STRUGGLE, Action.BUTT_SLIDE),
        *(Action.JUMP, Action.FALL, Action.STEEP_JUMP, Action.AIR_SLIDE),
    ),
    Does.CRAWLS: (Action.CRAWL,),
    Does.CROUCHES: (
        *(Action.CROUCH_START, Action.CROUCH, Action.CROUCH_END, Action.CROUCH_SLIDE),
        *(Action.CRAWL_START, Action.CRAWL, Action.CRAWL_STOP),
    ),
    Does.IGNORES_UPDRAFT: (Action.GROUND_POUND,),
    Does.RIDES_UPDRAFT: (
        *(Action.GROUND_POUND, Action.WALL_CONTACT, Action.UPDRAFT, Action.FLY, Action.CANNON_SHOT),
        *(Action.SHELL_JUMP, Action.SHELL_FALL, Action.TWIRL),
    ),
}
_FALL_RULES = {
    Action.LONG_JUMP: Falls.FLOATY,
    Action.SLIDE_KICK: Falls.FLOATY,
    Action.LAVA_BOOST: Falls.SCORCHED,
    Action.FLY: Falls.NOT,
    Action.CANNON_SHOT: Falls.SHOT,
    Action.TWIRL: Falls.TWIRLING,
    Action.METAL_JUMP: Falls.SINKING,
}

_DOES = np.array(
    [
        _GROUP_STARTS[max(start for start in _GROUP_STARTS if start <= action)]
        | sum(trait for trait, actions in _EXTRAS.items() if action in actions)
        for action in Action
    ],
    np.int32,
)
_FALLS = np.array([_FALL_RULES.get(action, Falls.NORMAL) for action in Action], np.int32)

# Some actions are stages or forms of one move, and share its name.
_SHARED_NAMES = {
    Action.LEAN: "idle",
    Action.CROUCH_START: "crouch",
    Action.CROUCH_END: "crouch",
    Action.RUNNING_ATTACK: "attack",
    Action.DIVE_SLIDE: "belly_slide",
    Action.AIR_KNOCKBACK: "knockback",
    Action.WATER_KNOCKBACK: "knockback",
}
NAMES = tuple(_SHARED_NAMES.get(action, action.name.lower()) for action in Action)


def traits_of_action(action: int) -> tuple[int, int]:
    """What a built-in action does, and how it falls."""
    return int(_DOES[action]), int(_FALLS[action])


@kernel
def switch_now(body: Body, action: int, variant: int) -> bool:
    """Start an action that gets the rest of this tick. An action returns this if it has not yet moved."""
    body.previous, body.previous_variant = body.action, body.variant
    body.action, body.variant, body.timer, body.phase = action, variant, 0, 0
    body.does, body.falls = _DOES[action], _FALLS[action]
    return True


@kernel
def switch_next_tick(body: Body, action: int, variant: int) -> bool:
    """Start an action that first runs in the next tick. An action returns this after its step."""
    switch_now(body, action, variant)
    return False


@kernel
def lasted(body: Body, ticks: int) -> bool:
    """Count this tick, and say whether the action has now run for `ticks`."""
    body.timer = min(body.timer + 1, 1 << 30)
    return body.timer >= ticks

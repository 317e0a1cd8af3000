"""Why a kernel has returned to Python. It is resumed when the request has been met."""

from enum import IntEnum, auto


class Request(IntEnum):
    NONE = 0
    CALL_NATIVE = auto()
    CALL_HOOK = auto()
    END_WITH_EVENTS = auto()  # The tick is over, and is not resumed.
    TAKE_EVENTS = auto()
    MORE_ROWS = auto()
    MORE_SOLIDS = auto()
    RELEASE_ROWS = auto()
    FAULT = auto()
    RAISE = auto()  # A compiled method has failed, and Python holds its error.
    ALREADY_IN_A_TICK = auto()
    RUN_LEVEL_SCRIPT = auto()
    FINISH_LEVEL_SCRIPT = auto()
    EVERY_TICK = auto()
    OFFER_ACTIONS = auto()
    RUN_ACTION = auto()
    TOUCH_SURFACES = auto()
    LOSE_LIFE = auto()
    WARP_INSTANTLY = auto()
    WARP_THROUGH = auto()
    WARP_ON_SUCCESS = auto()
    WARP_BY_FLOOR = auto()
    WARP_ON_DEATH = auto()
    HANDLE_EVENTS = auto()


class Hook(IntEnum):
    """The methods of a behaviour that interactions call."""

    ON_COLLECT = 0
    ON_STOMP = 1
    ON_ATTACK = 2
    ON_TOUCH = 3
    ON_THROW = 4
    HARM = 5  # These two are only for a behaviour that declares `value`, or a speed, as a field.
    COME_TO_REST = 6


class Fault(IntEnum):
    """What is wrong with a behaviour script."""

    RUNS_PAST_ITS_END = 0
    NEVER_PAUSES = 1
    STACK_OVERFLOW = 2
    NO_MATCH = 3
    NO_SUCH_ANIMATION = 4
    TOO_MANY_OBJECTS = 5
    NO_SUCH_LIST = 6

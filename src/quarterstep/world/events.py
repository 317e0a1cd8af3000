"""What `World.step` reports. Events are plain values: they compare, hash, print and can be matched by class."""

from dataclasses import dataclass

from quarterstep.level.handlers import Event

__all__ = [
    "Answered",
    "Attacked",
    "CameraModeChanged",
    "Collected",
    "Died",
    "Dropped",
    "Emitted",
    "Event",
    "Footstep",
    "Hurt",
    "InstantWarp",
    "Jumped",
    "Landed",
    "LookUpSpot",
    "LookedUp",
    "MusicCue",
    "PaintingEntered",
    "PaintingRippled",
    "PickedUp",
    "Quit",
    "Respawned",
    "Said",
    "ScreenShown",
    "Splashed",
    "Stomped",
    "Threw",
    "TimerStarted",
    "TimerStopped",
    "WarpFloor",
    "Warped",
]


@dataclass(frozen=True)
class Jumped(Event):
    """A jump of any kind began."""


@dataclass(frozen=True)
class Landed(Event):
    """The character came down on the ground."""


@dataclass(frozen=True)
class Footstep(Event):
    """A foot came down."""

    sound: str
    """`water` in a puddle, `quicksand` on it, `ice` on a very slippery floor, or else the level's terrain type."""
    alternative: bool = False
    """The floor asks for the terrain's other sound."""


@dataclass(frozen=True)
class Splashed(Event):
    """The character plunged into water."""


@dataclass(frozen=True)
class Hurt(Event):
    """The character lost this many `wedges` of health."""

    wedges: int


@dataclass(frozen=True)
class Died(Event):
    """The character died."""

    cause: str
    """`fell`, `out_of_bounds`, `hurt`, `quicksand`, `drowned` or `crushed`. A respawn follows."""


@dataclass(frozen=True)
class Respawned(Event):
    """The character is back at its respawn point, in full health."""


@dataclass(frozen=True)
class TimerStarted(Event):
    """The race clock started."""


@dataclass(frozen=True)
class TimerStopped(Event):
    """The race clock stopped at this many `ticks`."""

    ticks: int


@dataclass(frozen=True)
class WarpFloor(Event):
    """The character came over a warp floor."""


@dataclass(frozen=True)
class InstantWarp(Event):
    """The character came over an instant warp floor."""

    slot: int
    """0 to 3."""


@dataclass(frozen=True)
class PaintingRippled(Event):
    """The character came over the floor in front of this `painting`."""

    painting: int
    third: int
    """0 left, 1 middle, 2 right."""


@dataclass(frozen=True)
class PaintingEntered(Event):
    """The character came over the floor that enters this `painting`, by this `third` of it."""

    painting: int
    third: int


@dataclass(frozen=True)
class LookUpSpot(Event):
    """The character came over a floor from which looking up warps."""


@dataclass(frozen=True)
class LookedUp(Event):
    """The player looked up from such a floor."""


@dataclass(frozen=True)
class MusicCue(Event):
    """The character came over a floor that cues music."""


@dataclass(frozen=True)
class CameraModeChanged(Event):
    """The character came over a camera floor, or left one, and `mode` is now the camera's."""

    mode: str


@dataclass(frozen=True)
class Collected(Event):
    """The character collected the object of this `name` and `value`."""

    name: str
    value: int


@dataclass(frozen=True)
class Stomped(Event):
    """The character landed on the enemy of this `name`."""

    name: str


@dataclass(frozen=True)
class Attacked(Event):
    """A blow hit the object of this `name`."""

    name: str


@dataclass(frozen=True)
class PickedUp(Event):
    """The character picked up the object of this `name`."""

    name: str


@dataclass(frozen=True)
class Threw(Event):
    """The character threw the object of this `name`."""

    name: str


@dataclass(frozen=True)
class Dropped(Event):
    """The character let go of the object of this `name`."""

    name: str


@dataclass(frozen=True)
class Warped(Event):
    """The character arrived in this `level` and `area`, by any warp but an instant one."""

    level: str
    area: int


@dataclass(frozen=True)
class Said(Event):
    """A page of dialogue opened, with this `speaker` and `text`."""

    speaker: str
    text: str


@dataclass(frozen=True)
class Answered(Event):
    """The player gave this `choice` as the answer to a question."""

    choice: str


@dataclass(frozen=True)
class ScreenShown(Event):
    """The game asked for the screen of this `name`."""

    name: str


@dataclass(frozen=True)
class Quit(Event):
    """The game asked for its window to close."""


@dataclass(frozen=True)
class Emitted(Event):
    """The `name`, the place `at` and the `value` that `World.emit` was given."""

    name: str
    at: tuple[float, float, float] | None = None
    value: object = None

"""What `World.step` reports. Events are plain values: they compare, hash, print and can be matched by class."""

from dataclasses import dataclass

__all__ = [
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
    "MusicCue",
    "PaintingEntered",
    "PaintingRippled",
    "PickedUp",
    "Respawned",
    "Splashed",
    "Stomped",
    "Threw",
    "TimerStarted",
    "TimerStopped",
    "WarpFloor",
    "Warped",
]


@dataclass(frozen=True)
class Event:
    """The base of all events."""


@dataclass(frozen=True)
class Jumped(Event):
    """A jump of any kind began."""


@dataclass(frozen=True)
class Landed(Event):
    """The character came down on the ground."""


@dataclass(frozen=True)
class Footstep(Event):
    sound: str
    """`water` in a puddle, `quicksand` on it, `ice` on a very slippery floor, or else the level's terrain type."""
    alternative: bool = False
    """The floor asks for the terrain's other sound."""


@dataclass(frozen=True)
class Splashed(Event):
    """The character plunged into water."""


@dataclass(frozen=True)
class Hurt(Event):
    wedges: int


@dataclass(frozen=True)
class Died(Event):
    cause: str
    """`fell`, `out_of_bounds`, `hurt`, `quicksand`, `drowned` or `crushed`. A respawn follows."""


@dataclass(frozen=True)
class Respawned(Event):
    """The character is back at the start, in full health."""


@dataclass(frozen=True)
class TimerStarted(Event):
    """The race clock started."""


@dataclass(frozen=True)
class TimerStopped(Event):
    ticks: int


@dataclass(frozen=True)
class WarpFloor(Event):
    """The character came over a warp floor."""


@dataclass(frozen=True)
class InstantWarp(Event):
    slot: int
    """0 to 3."""


@dataclass(frozen=True)
class PaintingRippled(Event):
    painting: int
    third: int
    """0 left, 1 middle, 2 right."""


@dataclass(frozen=True)
class PaintingEntered(Event):
    painting: int
    third: int


@dataclass(frozen=True)
class LookUpSpot(Event):
    """The character came over a floor from which looking up warps."""


@dataclass(frozen=True)
class MusicCue(Event):
    """The character came over a floor that cues music."""


@dataclass(frozen=True)
class CameraModeChanged(Event):
    mode: str


@dataclass(frozen=True)
class Collected(Event):
    name: str
    value: int


@dataclass(frozen=True)
class Stomped(Event):
    name: str


@dataclass(frozen=True)
class Attacked(Event):
    name: str


@dataclass(frozen=True)
class PickedUp(Event):
    name: str


@dataclass(frozen=True)
class Threw(Event):
    name: str


@dataclass(frozen=True)
class Dropped(Event):
    name: str


@dataclass(frozen=True)
class Warped(Event):
    level: str
    area: int


@dataclass(frozen=True)
class Emitted(Event):
    """From `World.emit`."""

    name: str
    at: tuple[float, float, float] | None = None
    value: object = None

"""The cameras that a zone can have. Points and directions are in the world, and angles are in degrees."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from quarterstep.errors import QuarterstepError, direction, number, several, triple
from quarterstep.numeric.vectors import Triple
from quarterstep.objects.directing import FOV_RANGE

__all__ = ["Fixed", "Follow", "Rail", "SideOn", "TopDown", "View"]

_DISTANCE_RANGE = (200, 100_000)
_STEEPEST = 89


@dataclass(frozen=True, kw_only=True)
class View:
    """What all cameras have."""

    fov: float | None = None
    """The field of view, across the shorter side of the picture. None keeps the level's."""

    def __post_init__(self) -> None:
        if self.fov is not None:
            self._keep("fov", number("fov", self.fov, *FOV_RANGE))
        self._check()

    def _check(self) -> None:
        raise QuarterstepError("a camera needs a kind", hint="use Fixed, SideOn, TopDown, Rail or Follow")

    def _keep(self, name: str, checked: object) -> None:
        object.__setattr__(self, name, checked)


@dataclass(frozen=True, kw_only=True)
class Follow(View):
    """The usual camera, from another distance or height. The player can still turn it."""

    distance: float | None = None
    """From the character. None keeps the usual one, which is 1000 on flat ground."""
    pitch: float | None = None
    """How far it looks down. None keeps the usual one."""

    def _check(self) -> None:
        if self.distance is not None:
            self._keep("distance", number("distance", self.distance, *_DISTANCE_RANGE))
        if self.pitch is not None:
            self._keep("pitch", number("pitch", self.pitch, -_STEEPEST, _STEEPEST))


@dataclass(frozen=True)
class Fixed(View):
    """A camera that stays in one place."""

    eye: Triple
    """Where it is."""
    focus: Triple | None = None
    """What it looks at. With None it turns to watch the character."""
    up: Triple | None = None
    """The direction that is up in the picture. With None that is +y if it has a `focus`, or else the character's up."""

    def _check(self) -> None:
        self._keep("eye", triple("eye", self.eye))
        if self.focus is not None:
            self._keep("focus", triple("focus", self.focus))
        if self.focus == self.eye:
            raise QuarterstepError("a camera's eye and its focus must be apart")
        if self.up is not None:
            self._keep("up", direction("up", self.up))


@dataclass(frozen=True)
class SideOn(View):
    """A camera that travels beside the character, and always looks the same way."""

    toward: Triple = (0, 0, 1)
    """The way that it looks. On a planet, give the axis of the ring that the character runs round."""
    distance: float = 1400
    """From the character."""
    pitch: float = 8
    """How far it looks down."""

    def _check(self) -> None:
        self._keep("toward", direction("toward", self.toward))
        self._keep("distance", number("distance", self.distance, *_DISTANCE_RANGE))
        self._keep("pitch", number("pitch", self.pitch, -_STEEPEST, _STEEPEST))


@dataclass(frozen=True)
class TopDown(View):
    """A camera that travels above the character."""

    toward: Triple | None = (0, 0, 1)
    """The way along the ground that is up in the picture. With None, which suits a planet, the player turns it."""
    distance: float = 1800
    """From the character."""
    pitch: float = 75
    """How far it looks down, up to 90."""

    def _check(self) -> None:
        if self.toward is not None:
            self._keep("toward", direction("toward", self.toward))
        self._keep("distance", number("distance", self.distance, *_DISTANCE_RANGE))
        self._keep("pitch", number("pitch", self.pitch, 0, 90))


@dataclass(frozen=True)
class Rail(View):
    """A camera that slides along a path to the point nearest the character, and turns to watch it."""

    points: Sequence[Triple]
    """The path's corners, in order. There are two or more."""
    behind: float = 0
    """How far back along the path it keeps from that point. If this is negative, it goes ahead."""

    def _check(self) -> None:
        given = [triple("a rail's point", point) for point in several("points", self.points)]
        points = given[:1] + [point for before, point in itertools.pairwise(given) if point != before]
        if len(points) < 2:
            raise QuarterstepError("a rail needs two or more points that are apart", hint="for one, use Fixed")
        self._keep("points", tuple(points))
        self._keep("behind", number("behind", self.behind))

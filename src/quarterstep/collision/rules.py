"""`Rules`: which collision a level is played under."""

import numbers
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from quarterstep.errors import QuarterstepError, choice

BOUNDS = (8192, 16384, 32768)


class Family(StrEnum):
    CLASSIC = "classic"  # The reference's exact collision.
    FREE = "free"  # Any gravity and geometry.


class HeightLimits(NamedTuple):
    """No floor is found below `lowest`, and no ceiling above `highest`. They are also the heights of finding none."""

    lowest: int
    highest: int


CLASSIC_HEIGHTS = HeightLimits(-11000, 20000)
FAMILIES = tuple(family.value for family in Family)


def checked_bounds(bounds: int | None) -> int | None:
    if bounds is not None and (not isinstance(bounds, numbers.Real) or bounds not in BOUNDS):
        raise QuarterstepError(f"bounds cannot be {bounds!r}", hint="choose 8192, 16384 or 32768")
    return None if bounds is None else int(bounds)


@dataclass(frozen=True)
class Rules:
    """One value is chosen when a level is loaded.

    `bounds` is how far collision reaches along x and z. Free rules have none. A classic level may leave them open, and
    then each of its areas has the least that hold it, so the classic rules of a `Geometry` always have bounds.
    """

    family: Family
    bounds: int | None = None

    def __post_init__(self) -> None:
        if checked_bounds(self.bounds) and self.free:
            raise QuarterstepError("free rules have no bounds")

    @classmethod
    def named(cls, name: str, classic_bounds: int | None = None) -> "Rules":
        """The rules that a user asks for by name, with the bounds that they are to have if they are classic."""
        family = Family(choice("rules", name, FAMILIES))
        bounds = checked_bounds(classic_bounds)
        return cls(family, None if family is Family.FREE else bounds)

    @property
    def free(self) -> bool:
        return self.family is Family.FREE

    @property
    def classic(self) -> bool:
        """Whether surfaces have whole coordinates and lie in a grid, and gravity is always down."""
        return not self.free

    @property
    def heights(self) -> HeightLimits | None:
        return CLASSIC_HEIGHTS if self.classic else None

    def fitted(self, reach: float) -> "Rules":
        """These rules for an area that reaches this far along x or z."""
        if self.free or self.bounds:
            return self
        return replace(self, bounds=next((bounds for bounds in BOUNDS if reach <= bounds), BOUNDS[-1]))

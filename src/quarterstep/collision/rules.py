"""`Rules`: which collision, and which variant of the moves, a level is played under."""

import numbers
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from typing import NamedTuple

from quarterstep.errors import QuarterstepError, choice
from quarterstep.numeric.kernels import kernel
from quarterstep.numeric.records import F32, F64, I32, I64, Record

BOUNDS = (8192, 16384, 32768)


class Family(StrEnum):
    CLASSIC = "classic"  # The reference's exact collision.
    HACKER = "hacker"  # HackerSM64's.
    COOP = "coop"  # sm64coopdx's.
    FREE = "free"  # Any gravity and geometry.


class Switch(IntEnum):
    """How a fork differs from the reference, as bits. The reference has none, and nor do free rules.

    A level's hash covers them, so a bit never changes its meaning.
    """

    # Each of these three stands for all the differences that cannot be had apart.
    HACKER = 1 << 0
    COOP = 1 << 1
    COOP_FIXES = 1 << 2

    # Surfaces and queries.
    NO_CELL_MARGIN = 1 << 3
    NEARBY_CELLS = 1 << 4  # A wall query visits every cell within its radius.
    LAST_EQUAL_FLOOR = 1 << 5
    BOX_EDGES = 1 << 6  # The edges of a water box belong to it.
    ALL_FORCES = 1 << 7  # Every type of surface has a force.
    SUPER_SLIPPERY = 1 << 8  # Type 0x07 is.
    DEGENERATE_FLOORS = 1 << 9  # A triangle with no area is a level floor.
    DEGENERATES_TRAP = 1 << 10  # On a console it stops the game. Here it is dropped, and `check` reports it.
    ROUNDED_WALLS = 1 << 11
    VANISH_FLOORS = 1 << 12

    # Steps.
    BEST_WALL = 1 << 13  # The wall that is faced most squarely is remembered, and not the last.
    NO_STEEP_LEDGES = 1 << 14
    NO_UNSAFE_LEDGES = 1 << 15
    ANY_JUMP_HANGS = 1 << 16
    LIMITED_SNAP = 1 << 17  # Standing still drops to the floor only from 160 above it.
    BOUNCY_BOUNDS = 1 << 18

    # Platforms.
    MATRIX_PLATFORMS = 1 << 19  # They carry by their poses, and not by their rates.
    LATE_BOARDING = 1 << 20  # They do not carry in the tick after a landing.
    UPWARD_INERTIA = 1 << 21
    DOWNWARD_INERTIA = 1 << 22
    LATERAL_INERTIA = 1 << 23

    # Moves.
    BETTER_HANGING = 1 << 24
    NO_FALL_DAMAGE = 1 << 25
    NO_BURIAL = 1 << 26
    NO_POUND_BONK = 1 << 27
    ROUGH_FLOORS_NOT_STEEP = 1 << 28
    NO_PLUNGE_UPWARP = 1 << 29
    EASIER_LONG_JUMPS = 1 << 30
    NO_BACKWARD_LONG_JUMPS = 1 << 31
    SLOW_SIDE_FLIPS = 1 << 32
    REPEATED_TURNS = 1 << 33
    TURNS_BY_SPEED = 1 << 34
    SLIDE_JUMP_BUFFER = 1 << 35

    OWN_LIMITS = 1 << 62  # Only kernels see this: the height limits are not the reference's.

    NEAREST_SURFACE = HACKER | COOP_FIXES  # The highest floor and the lowest ceiling win, and not the first listed.
    ALL_WALLS = HACKER | COOP_FIXES  # A step heeds all the walls that are recorded, and not only the last.
    MOVING_POINT = HACKER | ROUNDED_WALLS  # Each wall is tested from where the last one left the point.


class HeightLimits(NamedTuple):
    """No floor is found below `lowest`, and no ceiling above `highest`. They are also the heights of finding none."""

    lowest: int
    highest: int


class Numbers(NamedTuple):
    """The other values that a project can set. The defaults are the reference's."""

    cell_size: int = 1024
    floor_reach: int = 78  # How far above a point a floor is still found.
    wall_radius: float = 200  # The most that a query can have.
    floor_normal: float = 0.01  # A floor's ny is greater,
    ceiling_normal: float = -0.01  # and a ceiling's is less.
    wall_kick_degrees: float = 45  # How far from head-on a wall can be hit in the air.
    hanging_speed: float = 4
    fall_damage_height: float = 1150
    hard_fall_height: float = 3000


class Origin(NamedTuple):
    """What was found in a project's files, in the project's own words. Play does not depend on it."""

    engine: str = ""  # Such as "HackerSM64 2.3.0".
    settings: tuple[str, ...] = ()
    not_modelled: tuple[str, ...] = ()
    static_pools: tuple[int, ...] = ()  # The triangles and the cell entries that it has room for, if it has limits.


CLASSIC_HEIGHTS = HeightLimits(-11000, 20000)
REFERENCE_POOLS = 2300, 7000
UNLIMITED_RADIUS = 1e9
FAMILIES = tuple(family.value for family in Family)

# HackerSM64 2.3 as it comes.
_HACKER_SWITCHES = (
    *(Switch.HACKER, Switch.NO_CELL_MARGIN, Switch.NEARBY_CELLS, Switch.BOX_EDGES, Switch.ALL_FORCES),
    *(Switch.SUPER_SLIPPERY, Switch.DEGENERATES_TRAP, Switch.NO_STEEP_LEDGES, Switch.LIMITED_SNAP),
    *(Switch.MATRIX_PLATFORMS, Switch.UPWARD_INERTIA, Switch.NO_FALL_DAMAGE, Switch.NO_POUND_BONK),
    *(Switch.ROUGH_FLOORS_NOT_STEEP, Switch.NO_PLUNGE_UPWARP),
)
_LEAST_BOUNDS = {Family.CLASSIC: 8192, Family.HACKER: 16384, Family.COOP: 32768}


class RulesRow(Record):
    """`Rules` as kernels read them."""

    switches: I64
    lowest: F32
    highest: F32
    floor_reach: F32
    wall_radius: F32
    floor_normal: F64
    ceiling_normal: F64
    wall_kick_angle: I32  # A wall is hit in the air if the way it faces differs from the yaw by more.
    hanging_speed: F32


@kernel
def ceiling_search_height(switches: int, floor: float, feet: float) -> float:
    """The height from which a step seeks the ceiling."""
    if switches & Switch.HACKER:
        return max(floor, feet) + 3.0
    # Quirk(exposed-ceilings): it is sought from the floor, so one with no floor over it blocks at any height.
    return max(floor + 80.0, feet - 2.0) if switches & Switch.COOP_FIXES else floor + 80.0


def checked_bounds(bounds: int | None) -> int | None:
    if bounds is not None and (not isinstance(bounds, numbers.Real) or bounds not in BOUNDS):
        raise QuarterstepError(f"bounds cannot be {bounds!r}", hint="choose 8192, 16384 or 32768")
    return None if bounds is None else int(bounds)


@dataclass(frozen=True)
class Rules:
    """One value is chosen when a level is loaded.

    `bounds` is how far collision reaches along x and z. Free rules have none. Any other level may leave them open, and
    then each of its areas has the least that hold it, so the classic rules of a `Geometry` always have bounds.
    """

    family: Family
    bounds: int | None = None
    switches: int = 0
    heights: HeightLimits = CLASSIC_HEIGHTS
    numbers: Numbers = field(default_factory=Numbers)
    origin: Origin = field(default_factory=Origin, compare=False)

    def __post_init__(self) -> None:
        if checked_bounds(self.bounds) and self.free:
            raise QuarterstepError("free rules have no bounds")

    @classmethod
    def named(cls, name: str, classic_bounds: int | None = None) -> "Rules":
        """The rules that a user asks for by name, as their engine comes, with the bounds that they are to have."""
        family = Family(choice("rules", name, FAMILIES))
        bounds = checked_bounds(classic_bounds)
        if family is Family.HACKER:
            return cls(family, bounds, sum(_HACKER_SWITCHES), numbers=Numbers(wall_radius=UNLIMITED_RADIUS))
        if family is Family.COOP:
            return cls(family, bounds, int(Switch.COOP))
        return cls(family, None if family is Family.FREE else bounds)

    @property
    def free(self) -> bool:
        return self.family is Family.FREE

    @property
    def classic(self) -> bool:
        """Whether surfaces have whole coordinates and lie in a grid, and gravity is always down. The forks' do too."""
        return not self.free

    @property
    def differences(self) -> tuple[object, ...]:
        """What sets these rules apart from the reference's, but for the bounds, in a form that a hash can take."""
        defaults = Numbers._field_defaults
        numbers = [(name, float(value)) for name, value in self.numbers._asdict().items() if value != defaults[name]]
        if not self.switches and not numbers and self.heights == CLASSIC_HEIGHTS:
            return ()
        return self.switches, *self.heights, *numbers

    @property
    def static_pools(self) -> tuple[int, ...]:
        """The triangles and the cell entries that their engine has room for; empty if it has no such limits."""
        return self.origin.static_pools or (REFERENCE_POOLS if self.family is Family.CLASSIC else ())

    def has(self, switch: Switch) -> bool:
        return self.switches & switch != 0

    def fitted(self, reach: float) -> "Rules":
        """These rules for an area that reaches this far along x or z."""
        if self.free or self.bounds:
            return self
        reach = max(reach, _LEAST_BOUNDS[self.family])
        return replace(self, bounds=next((bounds for bounds in BOUNDS if reach <= bounds), BOUNDS[-1]))

    def write(self, row: RulesRow) -> None:
        numbers = self.numbers
        row.switches = self.switches | (0 if self.heights == CLASSIC_HEIGHTS else Switch.OWN_LIMITS)
        row.lowest, row.highest = self.heights
        row.floor_reach = numbers.floor_reach
        row.wall_radius = numbers.wall_radius
        row.floor_normal = numbers.floor_normal
        row.ceiling_normal = numbers.ceiling_normal
        row.wall_kick_angle = int((180 - numbers.wall_kick_degrees) * 8192 // 45)
        row.hanging_speed = numbers.hanging_speed

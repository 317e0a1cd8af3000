"""What counts as the same place: a cell of space, and a way of being in it."""

from enum import IntEnum

import numpy as np

from quarterstep.character.catalog import Action, Does
from quarterstep.numeric.records import Array
from quarterstep.state.body import FULL_HEALTH, WEDGE


class Manner(IntEnum):
    ON_FOOT = 0
    CLINGING = 1
    WALL_KICKING = 2
    SWIMMING = 3
    SOARING = 4  # In a jump that takes a run-up or a chain.
    IN_AIR = 5


_SIZES = np.array([160, 160, 160, 320, 320, 480])  # Of a cell, by manner.
_REGION_SIZE = 640
REGIONS = 1 << 18

_AXIS_BITS, _MANNER_BITS = 19, 3
_TICKS_A_WEDGE = 30  # How much longer a way may be, to save this much health.

_MANNERS = np.full(len(Action), Manner.IN_AIR)
_MANNERS[[Action.WALL_KICK, Action.WALL_CONTACT]] = Manner.WALL_KICKING
_MANNERS[[Action.DOUBLE_JUMP, Action.TRIPLE_JUMP, Action.LONG_JUMP]] = Manner.SOARING


def cell_keys(bodies: Array, positions: Array) -> Array:
    does = bodies["does"]
    manners = np.where(does & Does.FLIES != 0, _MANNERS[bodies["action"]], Manner.ON_FOOT)
    manners[does & Does.CLINGS != 0] = Manner.CLINGING
    manners[does & Does.SWIMS != 0] = Manner.SWIMMING
    return _packed(positions / _SIZES[manners, None]) << _MANNER_BITS | manners


def manners_of(keys: Array) -> Array:
    return keys & (1 << _MANNER_BITS) - 1


def regions_of(positions: Array) -> Array:
    """A number under `REGIONS` for the large cell that each is in. Few share one by chance."""
    return _packed(positions / _REGION_SIZE) * 0x2545_F491_4F6C_DD1D >> 40 & REGIONS - 1


def health_costs(bodies: Array) -> Array:
    """The health that each has lost, as ticks."""
    return (FULL_HEALTH - bodies["health"]) * _TICKS_A_WEDGE // WEDGE


def cheapest_of_each(keys: Array, costs: Array) -> Array:
    """For each key, in order, the index of its least cost. A tie goes to the first."""
    order = np.lexsort((costs, keys))
    return order[np.diff(keys[order], prepend=-1) != 0]


def distances(points: Array, others: Array) -> Array:
    """Worked out in one order, so that every machine gives the same bits."""
    x, y, z = (points[..., axis] - others[..., axis] for axis in range(3))
    return np.sqrt(x * x + y * y + z * z)


def _packed(points: Array) -> Array:
    with np.errstate(invalid="ignore"):
        x, y, z = np.floor(points).astype(np.int64).T & (1 << _AXIS_BITS) - 1
    return (x << _AXIS_BITS | y) << _AXIS_BITS | z

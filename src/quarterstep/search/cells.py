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
    SOARING = 4  # In a jump that takes a run-up, a chain or some help.
    IN_AIR = 5
    CARRIED = 6  # Held or shot when its scout stopped, so that where it ends up is not yet known. No cell has this.


_SIZES = np.array([160, 160, 160, 320, 320, 480])  # Of a cell, by manner.
_NODE_SIZE = 320
_REGION_SIZE = 640
REGIONS = 1 << 16

_AXIS_BITS, _MANNER_BITS = 19, 3
_SCRAMBLE = 0x2545_F491_4F6C_DD1D
_TICKS_A_WEDGE = 30  # How much longer a way may be, to save this much health.

_MANNERS = np.full(len(Action), Manner.IN_AIR)
_MANNERS[[Action.WALL_KICK, Action.WALL_CONTACT]] = Manner.WALL_KICKING
_MANNERS[[Action.DOUBLE_JUMP, Action.TRIPLE_JUMP, Action.LONG_JUMP]] = Manner.SOARING
_MANNERS[[Action.FLYING_JUMP, Action.FLY, Action.CANNON_SHOT, Action.POLE_LEAP, Action.TWIRL]] = Manner.SOARING


def cell_keys(bodies: Array, positions: Array) -> Array:
    does = bodies["does"]
    manners = np.where(does & Does.FLIES != 0, _MANNERS[bodies["action"]], Manner.ON_FOOT)
    manners[does & Does.CLINGS != 0] = Manner.CLINGING
    manners[does & Does.SWIMS != 0] = Manner.SWIMMING
    return _packed(positions / _SIZES[manners, None]) << _MANNER_BITS | manners


def manners_of(keys: Array) -> Array:
    return keys & (1 << _MANNER_BITS) - 1


def can_wait(manners: Array) -> Array:
    return manners <= Manner.CLINGING


def node_keys(bodies: Array, positions: Array, areas: Array) -> Array:
    """For the chart. Rising and falling are told apart, or it would seem that one can fly up wherever one can fall."""
    flight = np.where(bodies["does"] & Does.FLIES != 0, 1 + (bodies["vy"] > 0), 0)
    return mixed(_packed(positions / _NODE_SIZE) << _MANNER_BITS | flight, areas)


def mixed(first: Array, *others: Array) -> Array:
    """One key for several. Two that differ are all but sure to give different keys."""
    keys = first.astype(np.int64)
    for other in others:
        keys = keys * _SCRAMBLE
        keys = (keys ^ keys >> 29) * _SCRAMBLE + other
    return keys


def regions_of(positions: Array) -> Array:
    """A number under `REGIONS` for the large cell that each is in. Few share one by chance."""
    return _packed(positions / _REGION_SIZE) * _SCRAMBLE >> 40 & REGIONS - 1


def health_costs(bodies: Array) -> Array:
    """The health that each has lost, as ticks."""
    return (FULL_HEALTH - bodies["health"]) * _TICKS_A_WEDGE // WEDGE


def best_of_each(keys: Array, *demerits: Array) -> Array:
    """For each key, in order, the index with the least of the first demerit, then of the next. Ties go to the first."""
    order = np.lexsort((*demerits[::-1], keys))
    is_first = np.ones(len(order), bool)
    is_first[1:] = keys[order[1:]] != keys[order[:-1]]
    return order[is_first]


def distances(points: Array, others: Array) -> Array:
    """Worked out in one order, so that every machine gives the same bits."""
    x, y, z = (points[..., axis] - others[..., axis] for axis in range(3))
    return np.sqrt(x * x + y * y + z * z)


def _packed(points: Array) -> Array:
    with np.errstate(invalid="ignore"):
        x, y, z = np.floor(points).astype(np.int64).T & (1 << _AXIS_BITS) - 1
    return (x << _AXIS_BITS | y) << _AXIS_BITS | z

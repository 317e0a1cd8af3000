"""What kernels can ask of the processor that Python has no word for. These are the interpreted forms."""

import ctypes
import threading
from typing import cast

import numpy as np

from quarterstep.numeric.records import Array, Float, Int, Record

LANES = 16
RAY_SLACK = 1 + 2**-16  # More than float32 can shorten a ray by.

Corner = tuple[float, float, float]

_ticket_lock = threading.Lock()


def address_in(record: Record) -> int:
    """Where a row, or a record inside one, is."""
    return ctypes.addressof(cast(ctypes.Structure, record))


def copy_bytes(target: int, source: int, size: int) -> None:
    """The two stretches of memory must not overlap."""
    ctypes.memmove(int(target), int(source), int(size))


def take_ticket(address: int) -> int:
    """Give the `Int` at an address and add one to it, so that no two threads get the same number."""
    with _ticket_lock:
        counter = Int.at(address, 0)
        counter.value += 1
        return counter.value - 1


def call_function(address: int, first: int, second: int, third: int) -> int:
    """Call machine code that takes three 64-bit ints and gives one."""
    function = ctypes.PYFUNCTYPE(*[ctypes.c_int64] * 4)(int(address))
    return int(function(int(first), int(second), int(third)))


def prefetch(address: int) -> None:
    """Start to bring the memory at an address into the cache. Any address is harmless."""


def lowest_bit(mask: int) -> int:
    """The place of the lowest bit that is set. There must be one."""
    return (mask & -mask).bit_length() - 1


def boxes_meeting(address: int, low: Corner, high: Corner) -> int:
    """A bit for each of `LANES` boxes that meets the box from `low` to `high`, as rounded to float32.

    The boxes are six rows of `LANES` floats: their least x, y and z, then their greatest. A NaN meets nothing.
    """
    lows, highs = _boxes_at(address)
    return _mask(((lows <= np.array(high, np.float32)) & (highs >= np.array(low, np.float32))).all(axis=1))


def boxes_crossed(address: int, start: Corner, inverse: Corner, spare: float, limit: float) -> int:
    """A bit for each of such boxes, made larger by `spare`, that a ray comes into within `limit` steps.

    `inverse` has the reciprocals of the parts of a step. It is all worked out in float32.
    """
    lows, highs = _boxes_at(address)
    first = (lows - np.add(start, spare).astype(np.float32)) * np.array(inverse, np.float32)
    second = (highs - np.subtract(start, spare).astype(np.float32)) * np.array(inverse, np.float32)
    enters = np.maximum(np.minimum(first, second).max(axis=1), 0)
    leaves = np.minimum(np.maximum(first, second).min(axis=1), np.float32(limit))
    return _mask(enters <= leaves * np.float32(RAY_SLACK))


def _boxes_at(address: int) -> Array:
    Float.at(address, 6 * LANES - 1)  # Checks the bounds.
    data = ctypes.string_at(address, 6 * LANES * Float.dtype.itemsize)
    return np.frombuffer(data, np.float32).reshape(2, 3, LANES).transpose(0, 2, 1)


def _mask(lanes: Array) -> int:
    return sum(1 << lane for lane in np.flatnonzero(lanes).tolist())

"""Integer wrapping and small float32 helpers."""

from quarterstep.numeric.kernels import kernel


@kernel
def wrap16(value: int) -> int:
    """Wrap to signed 16 bits."""
    return ((value + 0x8000) & 0xFFFF) - 0x8000


@kernel
def wrap32(value: int) -> int:
    """Wrap to signed 32 bits."""
    return ((value + 0x8000_0000) & 0xFFFF_FFFF) - 0x8000_0000


@kernel
def truncate16(value: float) -> int:
    """Truncate toward zero and wrap to 16 bits.

    NaN and magnitudes from 2^31 give -32768, which is outside every level, so they never become an index.
    """
    if not abs(value) < 2147483648.0:
        return -0x8000
    return wrap16(int(value))


@kernel
def approach(value: float, target: float, rise: float, fall: float) -> float:
    """Move toward `target` without passing it: up by at most `rise`, or down by at most `fall`."""
    if value < target:
        return min(value + rise, target)
    return max(value - fall, target)


@kernel
def approach_int(value: int, target: int, rise: int, fall: int) -> int:
    """`approach` for integers."""
    if value < target:
        return min(value + rise, target)
    return max(value - fall, target)

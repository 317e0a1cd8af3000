"""The classic 16-bit random generator. A draw's value is also the next state."""

from quarterstep.numeric.kernels import kernel


@kernel
def next_random(state: int) -> int:
    """The state after one draw. From 0 the cycle has 65114 values."""
    if state == 22026:
        state = 0
    high, low = state >> 8, state & 0xFF
    mixed = (low << 8 | high ^ low) ^ low << 1
    shifted = mixed >> 1 ^ 0xFF80
    if mixed & 1:
        return shifted ^ 0x8180
    return 0 if shifted == 43605 else shifted ^ 0x1FF4

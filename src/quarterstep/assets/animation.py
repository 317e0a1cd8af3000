"""Animation data: a value for each channel on each frame, with no interpolation."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Self

import numpy as np

from quarterstep.errors import QuarterstepError, positive

ONE_FRAME = 1 << 16  # Clocks are 16.16 fixed point.


class Playing(IntEnum):
    ONCE = 1
    BACKWARD = 2
    FROZEN = 4
    ONLY_Y = 8
    ONLY_XZ = 0x10
    STILL_SHADOW = 0x20
    NO_TRANSLATION = 0x40


class Frame(NamedTuple):
    translation: Sequence[float]
    rotations: Sequence[Sequence[float]]  # Degrees about x, y and z, for each joint.
    shadow_follows: bool = True


class Animation:
    """`rotations` is (frames, joints, 3): degrees about x, then y, then z. `translations`, (frames, 3), moves the first
    joint. `rate` is frames per tick."""

    def __init__(self, rotations: Any, translations: Any = None, *, loop: bool = True, rate: float = 1) -> None:
        try:
            turns = np.array(rotations, float)
            moves = np.zeros((len(turns), 3)) if translations is None else np.array(translations, float)
        except (TypeError, ValueError):
            turns = moves = np.zeros(0)
        if (
            turns.ndim != 3
            or turns.shape[2] != 3
            or moves.shape != (len(turns), 3)
            or not np.isfinite(turns + moves[:, None]).all()
        ):
            raise QuarterstepError(
                "an animation takes finite rotations as (frames, joints, 3), and translations as (frames, 3)"
            )
        self._channels: list[list[float]] = [*moves.T.tolist(), *turns.reshape(len(turns), -1).T.tolist()]
        self._flags, self._start, self._loop = 0 if loop else int(Playing.ONCE), 0, (0, len(turns))
        self._rate, self._divisor = round(positive("rate", rate) * ONE_FRAME), 0

    @classmethod
    def _from_struct(cls, header: Sequence[int], values: Sequence[int], index: Sequence[int]) -> Self:
        """From the flags, divisor, start, loop start and loop end of C source, and its two arrays."""
        made = cls.__new__(cls)
        made._flags, made._divisor, made._start, made._rate = header[0], header[1], header[2], ONE_FRAME
        made._loop = header[3], header[4]
        runs = [values[offset : offset + count] for count, offset in zip(index[::2], index[1::2], strict=False)]
        if len(runs) < 3 or not all(runs):
            raise QuarterstepError("this animation's index runs outside its values")
        made._channels = [[value * (1 if n < 3 else 360 / 0x10000) for value in run] for n, run in enumerate(runs)]
        return made

    def _first_clock(self) -> int:
        """One step before the start, since the clock advances before it is first drawn."""
        step = 0 if self._flags & Playing.FROZEN else -self._rate if self._flags & Playing.BACKWARD else self._rate
        return self._start * ONE_FRAME - step

    def _advance(self, clock: int) -> int:
        first, end = self._loop
        once = self._flags & Playing.ONCE
        if self._flags & Playing.FROZEN:
            return clock
        if self._flags & Playing.BACKWARD:
            clock -= self._rate
            return clock if clock >> 16 >= first else (first if once else end - 1) * ONE_FRAME
        clock += self._rate
        return clock if clock >> 16 < end else (end - 1 if once else first) * ONE_FRAME

    def _frame(self, clock: int, height: float) -> Frame:
        values = [channel[min(max(clock >> 16, 0), len(channel) - 1)] for channel in self._channels]
        masks = {Playing.ONLY_Y: (0, 1, 0), Playing.ONLY_XZ: (1, 0, 1), Playing.NO_TRANSLATION: (0, 0, 0)}
        mask = next((mask for flag, mask in masks.items() if self._flags & flag), (1, 1, 1))
        gain = height / self._divisor if self._divisor else 1
        translation = [value * on * gain for value, on in zip(values, mask, strict=False)]
        rotations = [values[n : n + 3] for n in range(3, len(values) - 2, 3)]
        return Frame(translation, rotations, not self._flags & Playing.STILL_SHADOW)

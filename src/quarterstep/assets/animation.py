"""Animation data: a value for each channel on each frame, with no interpolation."""

import functools
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Self

import numpy as np

from quarterstep.errors import QuarterstepError, positive
from quarterstep.numeric.records import Array

ONE_FRAME = 1 << 16  # Clocks are 16.16 fixed point.
_KEPT_FRAMES = 1024


class Playing(IntEnum):
    ONCE = 1
    BACKWARD = 2
    FROZEN = 4
    ONLY_Y = 8
    ONLY_XZ = 0x10
    STILL_SHADOW = 0x20
    NO_TRANSLATION = 0x40


_MASKS = {Playing.ONLY_Y: (0, 1, 0), Playing.ONLY_XZ: (1, 0, 1), Playing.NO_TRANSLATION: (0, 0, 0)}


class Posture(NamedTuple):
    """A pose, in the form in which it is drawn."""

    turns: Sequence[Array]  # A 4 x 4 matrix for each joint. The first also moves.
    shadow_shift: tuple[float, float] = (0, 0)  # Along x and z.


def posture_of(pose: Array, *, shadow_follows: bool = True) -> Posture:
    """From rows of three: the first joint's translation, and then each joint's degrees about x, y and z."""
    radians = np.radians(pose[1:].T)
    (sx, sy, sz), (cx, cy, cz) = np.sin(radians), np.cos(radians)
    turns = np.zeros((len(sx), 4, 4))
    turns[:, :3, :3] = np.array(
        [
            [cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz],
            [cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz],
            [-sy, sx * cy, cx * cy],
        ]
    ).transpose(2, 0, 1)
    turns[:, 3, 3], turns[:1, :3, 3] = 1, pose[0]
    x, _, z = pose[0].tolist() if shadow_follows else (0, 0, 0)
    return Posture(list(turns), (x, z))


def pose_change(start: Array, end: Array) -> Array:
    """What takes one pose to another, with each angle going the short way round."""
    change = end - start
    change[1:] = (change[1:] + 180) % 360 - 180
    return change


class Animation:
    """`rotations` is (frames, joints, 3): degrees about x, then y, then z. `translations`, (frames, 3), moves the first
    joint. `rate` is frames per tick."""

    def __init__(self, rotations: Any, translations: Any = None, *, loop: bool = True, rate: float = 1) -> None:
        try:
            turns = np.array(rotations, float)
            moves = np.zeros((len(turns), 3)) if translations is None else np.array(translations, float)
        except (TypeError, ValueError, OverflowError):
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
        made = cls.__new__(cls)
        made._flags, made._divisor, made._start, made._rate = header[0], header[1], header[2], ONE_FRAME
        made._loop = header[3], header[4]
        runs = [values[offset : offset + count] for count, offset in zip(index[::2], index[1::2], strict=False)]
        if len(runs) < 3 or not all(runs):
            raise QuarterstepError("this animation's index runs outside its values")
        made._channels = [[value * (1 if n < 3 else 360 / 0x10000) for value in run] for n, run in enumerate(runs)]
        return made


def animation_from_struct(header: Sequence[int], values: Sequence[int], index: Sequence[int]) -> Animation:
    """From the flags, divisor, start, loop start and loop end of C source, and its two arrays."""
    return Animation._from_struct(header, values, index)


def duration(animation: Animation) -> float:
    """The ticks that it takes to play once."""
    return animation._loop[1] * ONE_FRAME / animation._rate


def loops(animation: Animation) -> bool:
    return not animation._flags & Playing.ONCE


def pose_on(animation: Animation, frame: int) -> Array:
    """Rows of three, as `posture_of` takes them."""
    return _kept_pose(animation, frame).copy()


@functools.lru_cache(_KEPT_FRAMES)
def _kept_pose(animation: Animation, frame: int) -> Array:
    values = [channel[min(max(frame, 0), len(channel) - 1)] for channel in animation._channels]
    return np.array(values[: len(values) // 3 * 3], float).reshape(-1, 3)


def pose_after(animation: Animation, ticks: float) -> Array:
    """The pose this long after the start, which may be between two frames."""
    frame, share = divmod(max(ticks, 0) * animation._rate / ONE_FRAME, 1)
    frames = int(frame), int(frame) + 1
    start, end = (pose_on(animation, n % animation._loop[1] if loops(animation) else n) for n in frames)
    return start + pose_change(start, end) * share if share else start


def posture_at(animation: Animation, clock: int, height: float) -> Posture:
    """Of an object with this animation clock. `height` scales the first joint's moves, if the animation asks for it."""
    return _kept_posture(animation, clock >> 16, height / animation._divisor if animation._divisor else 1)


@functools.lru_cache(_KEPT_FRAMES)
def _kept_posture(animation: Animation, frame: int, gain: float) -> Posture:
    pose, flags = pose_on(animation, frame), animation._flags
    pose[0] *= np.multiply(next((mask for flag, mask in _MASKS.items() if flags & flag), 1), gain)
    return posture_of(pose, shadow_follows=not flags & Playing.STILL_SHADOW)


def clock_of(animation: Animation) -> tuple[int, int, int, int, int]:
    """How an object's clock runs: its first reading, its rate, the loop's start and end, and the bits of `Playing`.

    The first reading is one step before the start, since the clock advances before it is first drawn.
    """
    flags, rate = animation._flags, animation._rate
    step = 0 if flags & Playing.FROZEN else -rate if flags & Playing.BACKWARD else rate
    return animation._start * ONE_FRAME - step, rate, *animation._loop, flags

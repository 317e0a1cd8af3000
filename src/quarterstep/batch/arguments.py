"""Checks of the arrays that a batch is given. What passes them is safe for kernels."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from quarterstep.errors import LARGEST, QuarterstepError
from quarterstep.numeric.angles import HALF_TURN
from quarterstep.numeric.records import Array

Shape = tuple[int, ...]

_STICK_HINT = "give raw axes, where 80 is full travel: np.round(sticks * 80).astype(np.int8)"
_BUILT_IN = 7
_BUTTON_HINT = "add up 1 for jump, 2 for attack and 4 for crouch"


def _as_array(what: str, values: Any, kinds: str, wanted: str, hint: str = "") -> Array:
    try:
        array = np.asarray(values)
    except (TypeError, ValueError):
        raise QuarterstepError(f"{what} must be an array of {wanted}, not {values!r:.80}", hint=hint) from None
    if array.dtype.kind not in kinds and array.size:
        raise QuarterstepError(f"{what} must be {wanted}, not {array.dtype}", hint=hint)
    return array


def _refuse_first(what: str, array: Array, wrong: Array, wanted: str, hint: str = "") -> QuarterstepError:
    place = tuple(np.argwhere(wrong)[0].tolist())
    name = f"{what}[{', '.join(map(str, place))}]" if place else "this"
    return QuarterstepError(f"{what} must be {wanted}, and {name} is {array[place]}", hint=hint)


def _whole_numbers(what: str, values: Any, low: int, high: int, hint: str = "") -> Array:
    array = _as_array(what, values, "iu", "whole numbers", hint)
    if array.size and not low <= array.min() <= array.max() <= high:
        raise _refuse_first(what, array, (array < low) | (array > high), f"from {low} to {high}", hint)
    return array


def raw_sticks(values: Any) -> Array:
    if not (isinstance(values, np.ndarray) and values.dtype == np.int8):
        values = _whole_numbers("sticks", values, -128, 127, _STICK_HINT)
    return np.asarray(values, np.int8, order="C")


def raw_buttons(values: Any, own: Mapping[str, int], *, whole_worlds: bool) -> Array:
    """`own` has the bits of the level's own buttons. Only whole worlds have those, and so take 16 bits."""
    most = max([_BUILT_IN, *(2 * bit - 1 for bit in own.values() if whole_worlds)])
    is_unsigned = isinstance(values, np.ndarray) and values.dtype.kind == "u"
    if not (is_unsigned and values.max(initial=0) <= most):
        needs = "" if whole_worlds else " with objects=True"
        hint = _BUTTON_HINT + "".join(f", and {bit} for {name}{needs}" for name, bit in own.items())
        values = _as_array("buttons", values, "biuf", "whole numbers", hint)
        if (wrong := ~((values >= 0) & (values <= most) & (values == np.round(values)))).any():
            raise _refuse_first("buttons", values, wrong, f"whole numbers from 0 to {most}", hint)
    return np.asarray(values, np.int16 if whole_worlds else np.uint8, order="C")


def finite(what: str, values: Any) -> Array:
    array = _as_array(what, values, "iuf", "numbers").astype(np.float64, copy=False)
    if not (fine := np.abs(array) <= LARGEST).all():
        raise _refuse_first(what, array, ~fine, f"finite and within {LARGEST:g}")
    return array


def angles(degrees: Array) -> Array:
    """`from_degrees` for an array."""
    return (np.round(np.fmod(degrees, 360) * HALF_TURN / 180).astype(np.int32) + HALF_TURN) % 0x10000 - HALF_TURN


def shaped(what: str, array: Array, *shapes: Shape) -> Array:
    """`array`, if it has one of these shapes."""
    if array.shape not in shapes:
        wanted = " or ".join(map(str, dict.fromkeys(shapes)))
        raise QuarterstepError(f"{what} must have the shape {wanted}, not {array.shape}")
    return array


def indices(what: str, values: Any, count: int) -> Array:
    return _whole_numbers(what, values, 0, count - 1).astype(np.int32)


def _bounds(where: slice, count: int) -> tuple[int, int, int]:
    try:
        return where.indices(count)
    except (TypeError, ValueError) as error:
        raise QuarterstepError(f"where cannot be {where!r:.80}: {error}") from None


class Selection:
    """The characters that a `where=` names: all, or those of a mask, a list of indices or a slice."""

    def __init__(self, where: Any, count: int) -> None:
        self._count, self._masked = count, False
        if where is None or isinstance(where, slice):
            self.indices: Array = np.arange(*_bounds(where or slice(None), count), dtype=np.int32)
            return
        if isinstance(where, tuple) and len(where) == 1:
            (where,) = where  # As `np.nonzero` gives it.
        array = _as_array("where", where, "biu", "booleans or indices")
        self._masked = array.dtype.kind == "b"
        if self._masked:
            self.indices = np.flatnonzero(shaped("a mask", array, (count,))).astype(np.int32)
        else:
            self.indices = indices("where", shaped("where", array, (array.size,), ()), count).reshape(-1)

    def each(self, what: str, array: Array, *item: int) -> Array:
        """An item for each of them: from one for all, one for each, or with a mask one for each of the whole batch."""
        own, whole = (len(self.indices), *item), (self._count, *item)
        shaped(what, array, own, whole if self._masked else own, item)
        return array[self.indices] if array.shape == whole != own else np.broadcast_to(array, own)

"""Records: fixed-layout structures that kernels reach by address and Python reaches as NumPy arrays.

A record is declared as a class with annotated fields. The class is never instantiated: it names a layout.
"""

import ctypes
import inspect
import weakref
from typing import Annotated, Any, ClassVar, Self, get_args

import numpy as np
from numpy.typing import NDArray

from quarterstep.numeric.once import once_function

F32 = Annotated[float, np.float32]
F64 = Annotated[float, np.float64]
I8 = Annotated[int, np.int8]
I16 = Annotated[int, np.int16]
U16 = Annotated[int, np.uint16]
I32 = Annotated[int, np.int32]
I64 = Annotated[int, np.int64]
Address = Annotated[int, np.int64]

Array = NDArray[Any]

STACK_ROWS = 64
CACHE_LINE = 64

# Interpreted kernels find arrays here, and so get the bounds checks that compiled ones lack.
_arrays: weakref.WeakValueDictionary[int, Array] = weakref.WeakValueDictionary()


class _Scratch(int):
    """The address of an interpreted kernel's scratch space, which lasts while it or one of its rows is held."""

    memory: Array


class Record:
    """Base of all layouts. A field is one of the numbers above, or another record."""

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        hints = inspect.get_annotations(cls).items()
        cls.dtype = np.dtype(
            [(name, get_args(hint)[1] if get_args(hint) else hint.dtype) for name, hint in hints], True
        )

    @classmethod
    def at(cls, address: int, index: int) -> Self:
        """In a kernel: row `index` of the array at `address`."""
        if not 0 <= index < _bytes_from(address) // cls.dtype.itemsize:
            raise IndexError(f"row {index} of {cls.__name__}")
        row = _typed_structure(cls.dtype).from_address(address + int(index) * cls.dtype.itemsize)
        vars(row)["scratch"] = address  # It lasts while the row does.
        return row

    @classmethod
    def stack(cls) -> int:
        """In a kernel: the address of `STACK_ROWS` rows of scratch space that last until the kernel returns."""
        address = _Scratch(address_of(memory := cls.zeros(STACK_ROWS)))
        address.memory = memory
        return address

    @classmethod
    def zeros(cls, count: int) -> Array:
        """A zeroed array of this record that starts on a cache line."""
        size = count * cls.dtype.itemsize
        raw = np.zeros(size + CACHE_LINE, np.uint8)
        start = -raw.ctypes.data % CACHE_LINE
        return raw[start : start + size].view(cls.dtype)

    @classmethod
    def view(cls, array: Array, index: int = 0) -> Self:
        """One row, with fields that Python reads and writes in tens of nanoseconds. It keeps the array alive."""
        return _structure(cls.dtype).from_buffer(array.view(np.uint8), index * cls.dtype.itemsize)


def _bytes_from(address: int) -> int:
    """How much of an array there is from an address, which may be inside it."""
    if (array := _arrays.get(address)) is not None:
        return array.nbytes
    known = ((ref.key, ref()) for ref in _arrays.valuerefs())  # A copy, since other threads may add to it.
    ends = (start + array.nbytes for start, array in known if array is not None and start < address)
    return max(ends, default=address) - address


@once_function
def _structure(dtype: np.dtype[Any]) -> Any:
    if dtype.names is None:
        return np.ctypeslib.as_ctypes_type(dtype)
    return type("View", (ctypes.Structure,), {"_fields_": [(name, _structure(dtype[name])) for name in dtype.names]})


@once_function
def _typed_structure(dtype: np.dtype[Any]) -> Any:
    """A structure whose floats are read as NumPy's, so that interpreted kernels round as compiled ones do."""
    if dtype.names is None:
        return np.ctypeslib.as_ctypes_type(dtype)

    def converted(stored: str, read: Any, write: Any) -> property:
        return property(lambda row: read(getattr(row, stored)), lambda row, value: setattr(row, stored, write(value)))

    members: dict[str, Any] = {"_fields_": []}
    for name in dtype.names:
        kind = dtype[name].kind
        members["_fields_"].append((name if kind == "V" else f"_{name}", _typed_structure(dtype[name])))
        if kind != "V":
            members[name] = converted(f"_{name}", *((dtype[name].type, float) if kind == "f" else (int, int)))
    return type("Row", (ctypes.Structure,), members)


def address_of(array: Array) -> int:
    """Where a contiguous array starts. The caller keeps this very array alive while kernels use the address."""
    if not array.flags.c_contiguous:
        raise ValueError("kernels need contiguous arrays")
    address = int(array.ctypes.data)
    if array.size:  # An empty slice has the address of the array that it was cut from.
        _arrays[address] = array
    return address


def extended(record: type[Record], rows: Array, count: int) -> Array:
    """A copy of some rows, with zeroed ones after them."""
    longer = record.zeros(count)
    longer[: len(rows)] = rows
    return longer


class Span(Record):
    """Rows inside a record, declared as `Annotated[Span, span(Int, 8)]`. Kernels reach them through `address_in`."""

    first: I8


def span(record: type[Record], count: int) -> np.dtype[Any]:
    return np.dtype([(f"row_{number}", record.dtype) for number in range(count)], True)


class Byte(Record):
    """A row of an int8 array."""

    value: I8


class Long(Record):
    """A row of an int64 array."""

    value: I64


class Double(Record):
    """A row of a float64 array."""

    value: F64


class Int(Record):
    """A row of an int32 array."""

    value: I32


class Float(Record):
    """A row of a float32 array."""

    value: F32


class Point(Record):
    """A row of an (n, 3) float32 array."""

    x: F32
    y: F32
    z: F32

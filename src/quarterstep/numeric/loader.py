"""Makes object files into functions that Python can call."""

import ctypes
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from quarterstep.numeric import elf
from quarterstep.numeric.cache import name_of, wrapper_name_of
from quarterstep.numeric.declarations import Kernel

FROZEN_ENGINE = Path(__file__).with_name("engine.zip")
"""Only a program that PyInstaller has made has this file. It holds the object file of each entry."""

_FAST_CALL = 0x80  # Python's METH_FASTCALL.
_FROM_PYTHON = """
    PyBool_FromLong PyErr_Occurred PyErr_SetString PyEval_RestoreThread PyEval_SaveThread PyExc_IndexError
    PyExc_TypeError PyFloat_AsDouble PyFloat_FromDouble PyLong_AsLongLong PyLong_FromLongLong PyNumber_Long
    PyObject_IsTrue PyTuple_GetItem PyTuple_New PyTuple_SetItem PyTuple_Size Py_DecRef Py_IncRef _Py_NoneStruct
"""
# Windows has several C libraries, and these must come from Python's. Only compiled behaviours use the second line.
_FROM_C = """
    memcpy memmove memset ceil ceilf exp floor floorf fmod fmodf rint rintf sqrt sqrtf trunc truncf
    acos asin atan atan2 cos fma log pow sin tan
"""


class _Method(ctypes.Structure):
    _fields_ = (("name", ctypes.c_char_p), ("code", ctypes.c_void_p), ("flags", ctypes.c_int), ("doc", ctypes.c_char_p))


def _addresses(library: ctypes.CDLL, names: str) -> dict[str, int]:
    return {name: ctypes.addressof(ctypes.c_char.in_dll(library, name)) for name in names.split()}


symbols = _addresses(ctypes.pythonapi, _FROM_PYTHON)
"""What compiled code can refer to: parts of Python and of C's library, and the entries that have been loaded."""
if os.name == "nt":  # PyInstaller would look for what is named in a call of `CDLL`, on every system.
    symbols |= _addresses(ctypes.cdll["ucrtbase"], _FROM_C) | _addresses(ctypes.cdll["ntdll"], "__chkstk")
else:
    symbols |= _addresses(ctypes.CDLL(None), _FROM_C)

_new_function = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(("PyCFunction_NewEx", ctypes.pythonapi))
_alive: list[object] = []  # A function does not keep its own code loaded.


def machine_code(roots: list[Kernel]) -> list[Callable[..., Any]]:
    """A native function for each kernel. The entries that each calls must be ready, or come before it in the list."""
    is_frozen = FROZEN_ENGINE.exists()
    files = _frozen_files(roots) if is_frozen else _built_files(roots)
    if is_frozen and elf.can_load(files[0]):
        addresses = elf.load(files, symbols)
    else:
        _alive.append(
            code := LoadedByLlvm(files, [name(root) for root in roots for name in (name_of, wrapper_name_of)])
        )
        addresses = code.addresses
    symbols.update({name_of(root): addresses[name_of(root)] for root in roots})
    return [_function(root, addresses[wrapper_name_of(root)]) for root in roots]


def _frozen_files(roots: list[Kernel]) -> list[bytes]:
    import zipfile

    with zipfile.ZipFile(FROZEN_ENGINE) as archive:
        return [archive.read(name_of(root)) for root in roots]


def _built_files(roots: list[Kernel]) -> list[bytes]:
    from quarterstep.numeric import build, linker  # Importing the package does not load LLVM.

    return list(build.object_files(roots, linker.own_processor()).values())


def _function(kernel: Kernel, address: int) -> Callable[..., Any]:
    method = _Method(kernel.function.__name__.encode(), address, _FAST_CALL, None)
    _alive.append(method)
    return _new_function(ctypes.addressof(method), None, None)


class LoadedByLlvm:
    """The code stays loaded while this lives."""

    def __init__(self, files: Iterable[bytes], exported: Iterable[str]) -> None:
        import llvmlite.binding as llvm

        from quarterstep.numeric import linker

        for name, address in list(symbols.items()):
            llvm.add_symbol(name, address)
        machine = linker.target_machine(linker.own_processor(), 0)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        for file in files:
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(file))
        self._engine.finalize_object()
        self.addresses: dict[str, int] = {name: self._engine.get_function_address(name) for name in exported}

"""The disk cache of compiled kernels, keyed by everything that goes into them."""

import contextlib
import dis
import enum
import functools
import hashlib
import os
import sys
import tempfile
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import numpy as np
import platformdirs

from quarterstep.errors import QuarterstepError
from quarterstep.files import write_atomically
from quarterstep.numeric.declarations import Kernel, SharedCode, kernel_of
from quarterstep.numeric.records import STACK_ROWS, Record

_COMPILER_FILES = ("compiler.py", "linker.py", "lowering.py", "wrapper.py")
_KEPT_VERSIONS = 8  # Of each entry, so that several installations can share the folder.


@functools.cache
def _global_names(code: types.CodeType) -> list[str]:
    """The names that a function loads from its module. `dis` would take ten times as long, at every start."""
    names, extension, load, extend = [], 0, dis.opmap["LOAD_GLOBAL"], dis.opmap["EXTENDED_ARG"]
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == load:
            names.append(code.co_names[(extension | argument) >> 1])
        extension = (extension | argument) << 8 if operation == extend else 0
    return names


def globals_of(kernel: Kernel) -> dict[str, Any]:
    """The module-level values that a kernel uses."""
    known = kernel.function.__globals__
    return {name: known[name] for name in _global_names(kernel.function.__code__) if name in known}


def closure(root: Kernel) -> list[Kernel]:
    """A kernel and all that it calls, callees first."""
    seen: set[Kernel] = set()
    order: list[Kernel] = []

    def visit(kernel: Kernel) -> None:
        seen.add(kernel)
        for value in globals_of(kernel).values():
            if (callee := kernel_of(value)) and callee not in seen:
                visit(callee)
        order.append(kernel)

    visit(root)
    return order


def shared_code(root: Kernel) -> list[SharedCode]:
    """The entries that a kernel calls."""
    values = (value for kernel in closure(root) for value in globals_of(kernel).values())
    return [value for value in values if isinstance(value, SharedCode)]


def fingerprints(roots: list[Kernel], toolchain: str) -> dict[Kernel, str]:
    """For each, a hash of the code, constants, tables and layouts that it reaches, and of what compiles them."""
    common = hashlib.sha256(f"{toolchain} {sys.version} {np.__version__} {STACK_ROWS}".encode())
    for name in _COMPILER_FILES:
        common.update(Path(__file__).with_name(name).read_bytes())
    described: dict[int, str] = {}

    def describe(value: Any) -> str:
        if id(value) not in described:
            described[id(value)] = _describe(value)
        return described[id(value)]

    @functools.cache
    def alone(kernel: Kernel) -> bytes:
        code = kernel.function.__code__
        values = [describe(value) for value in (*kernel.parameters, kernel.result, *globals_of(kernel).values())]
        details = part_name_of(kernel), kernel.inlining, kernel.threaded, code.co_consts, code.co_names, values
        return code.co_code + repr(details).encode()

    return {
        root: hashlib.sha256(b"".join([common.digest(), *map(alone, closure(root))])).hexdigest()[:32] for root in roots
    }


def name_of(kernel: Kernel) -> str:
    return f"{kernel.function.__module__}.{kernel.function.__name__}"


def part_name_of(kernel: Kernel) -> str:
    """The name of the copy of a kernel that an entry takes."""
    return f"{name_of(kernel)}.{kernel.real.__name__}"


def wrapper_name_of(kernel: Kernel) -> str:
    """The name of the function through which Python calls an entry."""
    return f"{name_of(kernel)}.python"


def _describe(value: Any) -> str:
    if callee := kernel_of(value):
        return name_of(callee)
    if isinstance(value, SharedCode):
        called = value.kernel
        return repr((name_of(called), called.real, [_describe(hint) for hint in (*called.parameters, called.result)]))
    if isinstance(value, types.FunctionType):
        return value.__name__
    if isinstance(value, np.ndarray):
        return hashlib.sha256(f"{value.dtype} {value.shape}".encode() + value.tobytes()).hexdigest()
    if isinstance(value, types.GenericAlias):
        return repr([_describe(part) for part in get_args(value)])
    if isinstance(value, type) and issubclass(value, Record):
        return hashlib.sha256(repr(value.dtype.descr).encode()).hexdigest()
    if isinstance(value, type) and issubclass(value, enum.IntEnum):
        return repr([(name, int(member)) for name, member in value.__members__.items()])
    if isinstance(value, types.ModuleType):
        if value.__name__ not in ("math", "numpy"):
            raise TypeError(f"kernels import names from {value.__name__}, so that the cache sees their values")
        return value.__name__
    return repr(value)


def _folders() -> Iterator[Path]:
    """Where the cache may be, best first."""
    if chosen := os.environ.get("QUARTERSTEP_CACHE"):
        yield Path(chosen)
    else:
        with contextlib.suppress(RuntimeError):  # No home folder.
            yield platformdirs.user_cache_path("quarterstep", appauthor=False, opinion=False)
    with contextlib.suppress(OSError):  # No temporary folder.
        yield Path(tempfile.gettempdir()) / f"quarterstep-{os.getuid() if hasattr(os, 'getuid') else 'cache'}"


def _private(folder: Path) -> bool:
    """Whether only this user, or root, can have put code there."""
    status = folder.stat()
    return not hasattr(os, "getuid") or (status.st_uid in (0, os.getuid()) and not status.st_mode & 0o002)


def load(name: str, key: str) -> bytes | None:
    """What `store` was given, unless it is missing or damaged."""
    for folder in _folders():
        with contextlib.suppress(OSError):
            data = (folder / f"{name}-{key}.bin").read_bytes()
            if _private(folder) and hashlib.sha256(data[32:]).digest() == data[:32]:
                return data[32:]
    return None


def writable_folders() -> Iterator[Path]:
    """Those that are there or can be made, and that can be trusted."""
    for folder in _folders():
        with contextlib.suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if _private(folder):
                yield folder


def store(name: str, key: str, data: bytes, kept: int = _KEPT_VERSIONS) -> None:
    """Keep compiled code in the first folder that takes it. With none, the next start compiles again."""
    for folder in writable_folders():
        with contextlib.suppress(OSError, QuarterstepError):
            write_atomically(folder / f"{name}-{key}.bin", hashlib.sha256(data).digest() + data)
            versions = sorted(folder.glob(f"{name}-*.bin"), key=lambda path: path.stat().st_mtime)
            for old in versions[:-kept]:
                old.unlink()
            return

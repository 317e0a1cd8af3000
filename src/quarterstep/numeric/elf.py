"""Loads the engine's object files without LLVM, which would be two thirds of an exported game.

It knows only what `linker` writes for x86-64, on Windows as on Linux: ELF files with code and constants, in which every
reference is a whole 64-bit address.
"""

import ctypes
import mmap
import os
import struct
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_HEADER = struct.Struct("<4s14xH20xQ12xH2x")  # The magic, the machine, and where and how many the sections are.
_SECTION = struct.Struct("<4xIQ8xQQII16x")
_SYMBOL = struct.Struct("<IBxHQ8x")
_RELOCATION = struct.Struct("<QIIq")
_X86_64 = 62
_CONTENT, _SYMBOLS, _RELOCATIONS = 1, 2, 4  # Kinds of section.
_WRITABLE, _LOADED = 1, 2  # Flags of a section.
_GLOBAL = 1
_WHOLE_ADDRESS = 1  # R_X86_64_64.
_ALIGNMENT = 64  # Enough for any section.


class _Section(NamedTuple):
    kind: int
    flags: int
    start: int
    size: int
    link: int  # For symbols, the section of their names.
    target: int  # For relocations, the section that they change.


def can_load(file: bytes) -> bool:
    return _HEADER.unpack_from(file)[:2] == (b"\x7fELF", _X86_64)


def load(files: Iterable[bytes], known: Mapping[str, int]) -> dict[str, int]:
    """Put them in memory for good, and give the addresses of what they define.

    A file may refer to what is `known`, and to what the files before it define.
    """
    addresses = dict(known)
    for file in files:
        _load_one(file, addresses)
    return addresses


def _load_one(file: bytes, addresses: dict[str, int]) -> None:
    _, _, table, count = _HEADER.unpack_from(file)
    sections = [_Section(*_SECTION.unpack_from(file, table + number * _SECTION.size)) for number in range(count)]
    contents = [file[section.start : section.start + section.size] for section in sections]
    image, places = bytearray(), {}
    for number, section in enumerate(sections):
        if section.flags & _WRITABLE and section.size:
            raise ValueError("compiled code cannot have variables of its own")
        if section.kind == _CONTENT and section.flags & _LOADED:
            image += bytes(-len(image) % _ALIGNMENT)
            places[number] = len(image)
            image += contents[number]
    base = _allocate(len(image))

    values = []
    symbols = next(number for number, section in enumerate(sections) if section.kind == _SYMBOLS)
    names = contents[sections[symbols].link]
    for name_start, info, number, offset in _SYMBOL.iter_unpack(contents[symbols]):
        value = base + places[number] + offset if number in places else 0
        if info >> 4 == _GLOBAL:
            name = names[name_start : names.index(0, name_start)].decode()
            if not (value or name in addresses):
                raise ValueError(f"compiled code calls {name}, which is not among the loader's symbols")
            value = addresses[name] = value or addresses[name]
        values.append(value)

    for section, content in zip(sections, contents, strict=True):
        if section.kind == _RELOCATIONS and section.target in places:
            for offset, kind, symbol, addend in _RELOCATION.iter_unpack(content):
                if kind != _WHOLE_ADDRESS or not values[symbol]:
                    raise ValueError(f"compiled code has a relocation of kind {kind}, which cannot be made")
                struct.pack_into("<Q", image, places[section.target] + offset, values[symbol] + addend)
    ctypes.memmove(base, bytes(image), len(image))
    _make_executable(base, len(image))


_POINTER, _SIZE = ctypes.c_void_p, ctypes.c_size_t

if os.name == "nt":
    _COMMIT_AND_RESERVE, _READ_AND_WRITE, _READ_AND_EXECUTE = 0x3000, 0x04, 0x20
    _system = ctypes.LibraryLoader(ctypes.CDLL)["kernel32"]
    _system.VirtualAlloc.restype = _POINTER

    def _allocate(size: int) -> int:
        if not (address := _system.VirtualAlloc(None, _SIZE(size), _COMMIT_AND_RESERVE, _READ_AND_WRITE)):
            raise MemoryError
        return address

    def _make_executable(address: int, size: int) -> None:
        if not _system.VirtualProtect(
            _POINTER(address), _SIZE(size), _READ_AND_EXECUTE, ctypes.byref(ctypes.c_ulong())
        ):
            raise OSError("the system does not let the engine's code run")

else:
    _system = ctypes.CDLL(None)
    _pages: list[mmap.mmap] = []

    def _allocate(size: int) -> int:
        _pages.append(pages := mmap.mmap(-1, size, mmap.MAP_PRIVATE))
        return ctypes.addressof(ctypes.c_char.from_buffer(pages))

    def _make_executable(address: int, size: int) -> None:
        if _system.mprotect(_POINTER(address), _SIZE(size), mmap.PROT_READ | mmap.PROT_EXEC):
            raise OSError("the system does not let the engine's code run")

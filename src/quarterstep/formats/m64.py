"""Mupen64's movie files: a header, and then four bytes for each poll of each controller."""

import functools
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import read_bytes
from quarterstep.formats.inputs_csv import Row, check_length
from quarterstep.numeric.records import Array

SIGNATURE = b"M64\x1a"

_HEADER = struct.Struct("<4sIIIIBBxxIHxxI")
_HEADER_SIZES = {1: 0x200, 2: 0x200, 3: 0x400}  # By version.
_NEWEST = max(_HEADER_SIZES)
_AUTHOR, _DESCRIPTION = slice(0x222, 0x300), slice(0x300, 0x400)
_FROM_SAVESTATE = 1  # A bit of the start flags. Mupen64 refuses such a movie unless the savestate is beside it.
_FROM_POWER_ON = 2
_PRESENT = 0b1111  # Of the controller flags, one for each port.
_REFRESH_RATE, _REFRESHES_A_TICK = 60, 2

_SAMPLE = np.dtype([("buttons", "<u2"), ("x", "i1"), ("y", "i1")])
_BUTTONS = (0x80, 0x40, 0x20)  # A, B and Z, in the order of our own bits.
_UNPLAYED = {"Start": 0x0010, "the C buttons": 0x0F00, "R": 0x1000}
_RESET = 0xC000
_CHUNK = 1 << 16  # Samples that are converted at once.


class _Header(NamedTuple):
    signature: bytes
    version: int
    uid: int
    refreshes: int
    rerecords: int
    refresh_rate: int
    controllers: int
    samples: int
    start: int
    controller_flags: int


class Movie(NamedTuple):
    rows: list[Row]
    description: str
    from_savestate: bool
    warnings: list[str]  # What the file holds that is not in `rows`.


def read_movie(path: Path) -> Movie:
    """The first controller's input, up to any reset of the console."""
    data, warnings = read_bytes(path), list[str]()
    try:
        header = _header(data)
        size = _HEADER_SIZES[header.version]
        polls = _polls(header, memoryview(data)[size:], warnings)
    except QuarterstepError as error:
        raise QuarterstepError(error.message, where=Source(str(path)), hint=error.hint) from None
    samples = _before_reset(polls, warnings)[:, 0]
    if pressed := [name for name, mask in _UNPLAYED.items() if (samples["buttons"] & mask).any()]:
        warnings.append(f"it presses {' and '.join(pressed)}, and only the stick, A, B and Z are played")
    description = data[:size][_DESCRIPTION].split(b"\0")[0].decode(errors="replace")
    return Movie(_rows(samples), description, bool(header.start & _FROM_SAVESTATE), warnings)


def _rows(samples: Array) -> list[Row]:
    """Equal rows share their memory, so that the longest movie fits."""

    @functools.cache
    def row(x: int, y: int, pressed: int) -> Row:
        return x, y, sum(1 << bit for bit, mask in enumerate(_BUTTONS) if pressed & mask)

    rows: list[Row] = []
    for first in range(0, len(samples), _CHUNK):
        chunk = samples[first : first + _CHUNK]
        rows += map(row, chunk["x"].tolist(), chunk["y"].tolist(), (chunk["buttons"] & sum(_BUTTONS)).tolist())
    return rows


def movie_bytes(rows: Sequence[Row], description: str) -> bytes:
    """A movie of the newest version, for one controller."""
    x, y, buttons = np.array(rows, np.int16).reshape(-1, 3).T
    samples = np.zeros(len(rows), _SAMPLE)
    samples["x"], samples["y"] = x, y
    samples["buttons"] = sum((buttons >> bit & 1) * mask for bit, mask in enumerate(_BUTTONS))
    fields = _Header(
        SIGNATURE,
        _NEWEST,
        uid=zlib.crc32(samples.tobytes()) >> 1,
        refreshes=_REFRESHES_A_TICK * len(rows),
        rerecords=0,
        refresh_rate=_REFRESH_RATE,
        controllers=1,
        samples=len(rows),
        start=_FROM_POWER_ON,
        controller_flags=1,
    )
    header = bytearray(_HEADER.pack(*fields).ljust(_HEADER_SIZES[_NEWEST], b"\0"))
    for place, text in ((_AUTHOR, "Quarterstep"), (_DESCRIPTION, description)):
        room = place.stop - place.start
        header[place] = text.encode()[: room - 1].ljust(room, b"\0")
    return bytes(header) + samples.tobytes()


def _header(data: bytes) -> _Header:
    if not data.startswith(SIGNATURE):
        raise QuarterstepError(
            "this is not a Mupen64 movie, which begins with 'M64'",
            hint="the game's music sequences also end in .m64, but hold no input",
        )
    header = _Header(*_HEADER.unpack_from(data.ljust(_HEADER.size, b"\0")))
    if len(data) >= _HEADER.size and header.version not in _HEADER_SIZES:
        raise QuarterstepError(f"this movie has version {header.version}, and only 1 to {_NEWEST} are known")
    if len(data) < _HEADER_SIZES.get(header.version, _HEADER.size):
        raise QuarterstepError(f"this movie is cut short: it ends in its header, after {len(data)} bytes")
    return header


def _polls(header: _Header, data: memoryview, warnings: list[str]) -> Array:
    """The samples that the header counts, as (ticks, controllers)."""
    controllers = (header.controller_flags & _PRESENT).bit_count() or header.controllers or 1
    if controllers > _PRESENT.bit_count():
        raise QuarterstepError(f"this movie is damaged: it has {controllers} controllers")
    held, counted = len(data) // _SAMPLE.itemsize, header.samples
    if counted in (0, 0xFFFF_FFFF) or counted * controllers == held:
        counted = held  # Mupen64 counts the samples of all controllers. Other tools count one's, or none.
    if counted > held:
        warnings.append(f"it may be cut short: its header counts {counted:,} samples, and it holds {held:,}")
        counted = held  # As in Mupen64.
    elif spare := len(data) - counted * _SAMPLE.itemsize:
        warnings.append(f"the {spare:,} bytes after its {counted:,} samples are not played")
    ticks = counted // controllers
    check_length(ticks)
    polls = np.frombuffer(data, _SAMPLE, ticks * controllers).reshape(ticks, controllers)
    if (polls[:, 1:].view("<u4") & ~np.uint32(_RESET)).any():
        warnings.append(f"only the first of its {controllers} controllers is played")
    return polls


def _before_reset(polls: Array, warnings: list[str]) -> Array:
    """A reset on the very first tick loses nothing, so it passes as a tick without input."""
    resets = np.flatnonzero((polls[1:].view("<u4") == _RESET).any(axis=1)) + 1
    if not len(resets):
        return polls
    warnings.append(f"it resets the console after {resets[0]:,} of its {len(polls):,} ticks, and is played up to there")
    return polls[: resets[0]]

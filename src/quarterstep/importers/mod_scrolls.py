"""A mod's scrolling: its Lua names vertex arrays as targets, and objects whose placement is only data drive them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from quarterstep.assets.display_list import Coordinate, Scroll
from quarterstep.formats.decomp.graphics.scrolling import VertexScroll
from quarterstep.formats.decomp.lua import ScrollTarget
from quarterstep.formats.decomp.reader import Reader
from quarterstep.script.instructions import Script, Symbol
from quarterstep.script.tables import MACROS

SCROLLERS = ("RM_Scroll_Texture", "editor_Scroll_Texture")

_COORDINATES = {0: Coordinate.X, 1: Coordinate.Y, 2: Coordinate.Z, 4: Coordinate.S, 5: Coordinate.T}
_STEADY, _WAVE, _JUMPS = range(3)
_TEXTURE_PERIOD = 4096
_WAVE_RATE = 35 * math.tau / 0x10000  # Radians a tick, for each unit of the cycle.


class _Driver(NamedTuple):
    """An object's operands, by what they mean here."""

    speed: int
    axis: int
    vertices: int
    first: int
    mode: int
    cycle: int
    target: int


def add_scrolls(reader: Reader, entry: str, targets: list[ScrollTarget]) -> None:
    """Those that the level's own scripts place."""
    units = reader.sources.units
    arrays = {each.name: each for unit in units for each in unit.declarations.values() if each.type == "Vtx"}
    for driver in _drivers(reader, entry):
        if not (scroll := _scroll_of(driver)):
            continue
        passed = 0  # A target is the vertices of its arrays, one after another.
        for target in (target for target in targets if target.id == driver.target):
            for name in (name for name in arrays if target.part in name):
                rows = range(target.first, len(reader.lists.vertices(arrays[name])))[: target.size or None]
                driven = rows[max(driver.first - passed, 0) : max(driver.first + driver.vertices - passed, 0)]
                reader.lists.scrolls.add(name, VertexScroll(driven, scroll))
                passed += len(rows)


def _drivers(reader: Reader, entry: str) -> Iterator[_Driver]:
    names = [entry]
    for name in names:
        script = reader.value(reader.sources.own(name))
        for step in script.instructions if isinstance(script, Script) else ():
            given = dict(zip((each.name for each in MACROS["level"][step.op].operands), step.args, strict=True))
            if isinstance(target := given.get("target"), Symbol) and target.name not in names:
                names.append(target.name)
            elif isinstance(behavior := given.get("behavior"), Symbol) and behavior.name.endswith(SCROLLERS):
                yield _Driver(*(int(given.get(key, 0)) for key in ("x", "y", "z", "pitch", "yaw", "roll", "params")))


def _scroll_of(driver: _Driver) -> Scroll | None:
    """None for what the game ignores too."""
    if (coordinate := _COORDINATES.get(driver.axis)) is None:
        return None
    if driver.mode == _WAVE:
        return Scroll(coordinate, driver.speed, frequency=driver.cycle * _WAVE_RATE, phase=-math.pi / 2)
    is_texture = coordinate in (Coordinate.S, Coordinate.T)
    if driver.mode == _JUMPS:
        interval = abs(driver.cycle) + 2
        return Scroll(coordinate, driver.speed / interval, 0x10000, interval)
    period = _TEXTURE_PERIOD if is_texture else abs(driver.speed * driver.cycle)
    return Scroll(coordinate, driver.speed, period) if driver.mode == _STEADY and period else None

"""The pictures that a project has for its skies."""

import re
from pathlib import Path

import numpy as np

from quarterstep.assets.skies import Panorama
from quarterstep.errors import Source
from quarterstep.files import note, read_bytes
from quarterstep.formats import textures
from quarterstep.formats.cmacro import Declaration
from quarterstep.formats.decomp.graphics.lists import GraphicsReader
from quarterstep.formats.decomp.graphics.texels import Texture
from quarterstep.formats.decomp.sources import items_of
from quarterstep.numeric.once import once
from quarterstep.numeric.records import Array

_SEGMENT = r"_(\w+?)_skybox_\w*SegmentRomStart"
_FOR_THE_LEVEL = re.compile(rf"\bLOAD_\w+\s*\(\s*\w+\s*,\s*{_SEGMENT}|\bLOAD_SKYBOX\s*\(\s*(\w+)")
_FOR_AN_AREA = re.compile(rf"\bCHANGE_AREA_SKYBOX\s*\(\s*(0x[0-9a-fA-F]{{1,2}}|[1-9]?\d)\s*,\s*{_SEGMENT}")
# A tree has these only once a ROM has been unpacked.
_THE_GAMES_OWN = ("bbh", "bidw", "bitfs", "bits", "ccm", "cloud_floor", "clouds", "ssl", "water", "wdw")
_TILE_SIDE = 32
_ROWS, _COLUMNS = 8, 10  # Of a mod's list of tiles. The last two columns repeat the first two.


class Skyboxes:
    def __init__(self, graphics: GraphicsReader) -> None:
        self._graphics = graphics
        self._sources = graphics.sources
        self._pictures: dict[str | Declaration, Panorama | None] = {}

    @property
    def names(self) -> list[str]:
        """Of the pictures that have been read."""
        return [getattr(source, "name", str(source)) for source, picture in self._pictures.items() if picture]

    def of_area(self, index: int, background: object) -> Panorama | None:
        """In a tree the segment that the script loads decides. In a mod, the layout may name a list of tiles."""
        project = self._sources.project
        if isinstance(background, str) and (tiles := self._sources.own(background)):
            return once(self._pictures, tiles, lambda: self._from_tiles(tiles))
        if project and not project.is_mod and (loaded := self._loaded(index)):
            name, where = loaded
            path = project.root / "textures/skyboxes" / f"{name}.png"
            return once(self._pictures, name, lambda: self._from_file(path, where))
        return None

    def _loaded(self, index: int) -> tuple[str, Source] | None:
        """The name of an area's skybox. The commands that load it have no other effect, so they are read as text."""
        declarations = (each for unit in self._sources.units for each in unit.declarations.values())
        scripts = [each for each in declarations if each.type == "LevelScript"]
        texts = [(text.text, script) for script in scripts for text in script.texts]
        names = [
            (name, script)
            for text, script in texts
            for area, name in _FOR_AN_AREA.findall(text)
            if int(area, 0) == index
        ]
        names += [(long or short, script) for text, script in texts for long, short in _FOR_THE_LEVEL.findall(text)]
        return next(((name, script.place_of(name, whole=False)) for name, script in names), None)

    def _from_file(self, path: Path, where: Source) -> Panorama | None:
        assert self._sources.project
        note(path)
        if not self._sources.project.holds(path):
            if path.stem not in _THE_GAMES_OWN:
                self._sources.warn(f"{where}: there is no textures/skyboxes/{path.name}, so one of our skies is drawn")
            return None
        pixels = textures.decode(read_bytes(path), path.name, lambda text: self._sources.warn(f"{where}: {text}"))
        return None if pixels is None else Panorama(pixels)

    def _from_tiles(self, table: Declaration) -> Panorama | None:
        names = [self._sources.address(item, table, table.source)[0] for item in items_of(table)]
        tiles = [_pixels_of(self._graphics.texture(name, table)) for name in names]
        if len(tiles) != _ROWS * _COLUMNS or len({tile.shape for tile in tiles}) > 1 or not tiles[0].size:
            message = (
                f"{table.name} does not name {_ROWS * _COLUMNS} textures of one size, so one of our skies is drawn"
            )
            self._sources.warn(f"{table.source}: {message}")
            return None
        rows = [np.hstack(tiles[first : first + _COLUMNS - 2]) for first in range(0, len(tiles), _COLUMNS)]
        return Panorama(np.vstack(rows))


def _pixels_of(tile: Texture) -> Array:
    """Empty if it is missing."""
    if tile.png is not None:
        return tile.png
    if tile.data is None or len(tile.data) != 2 * _TILE_SIDE**2:
        return np.zeros((0, 0, 4), np.uint8)
    return tile.texels("RGBA", 16).reshape(_TILE_SIDE, _TILE_SIDE, 4)

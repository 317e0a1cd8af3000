"""Reads the `.mtl` libraries of a Wavefront model."""

import dataclasses
import functools
import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quarterstep.assets.patch import Color, Material
from quarterstep.errors import QuarterstepError
from quarterstep.formats import textures
from quarterstep.formats.textures import Warn
from quarterstep.formats.wavefront.statements import Statement, statements
from quarterstep.numeric.records import Array

_READ = {"kd", "ke", "d", "tr", "map_kd", "map_ke", "map_d"}
# Exporters write these for every material. They tune shine and ambient light, for which the engine has its own.
_SHINE = {"ka", "ks", "ns", "ni", "illum", "sharpness", "pr", "pm", "ps", "pc", "pcr", "aniso", "anisor"}
_NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
_OPTION = re.compile(rf"(-(?:imfchan|type))\s+(\w+)\s+|(-[a-z]+)((?:\s+(?:{_NUMBER}|on|off)){{1,3}})\s+", re.IGNORECASE)
_NO_EFFECT = {"-blendu": "on", "-blendv": "on", "-cc": "off", "-mm": "0 1", "-t": "0 0 0", "-bm": "1", "-boost": "0"}
_CHANNELS = {"r": 0, "g": 1, "b": 2, "m": 3}
_GREY = 0.8, 0.8, 0.8, 1


class Placement(NamedTuple):
    """Where a texture lies, as the options `-s` and `-o` have it."""

    scale: tuple[float, float] = (1, 1)
    offset: tuple[float, float] = (0, 0)

    def apply(self, coordinates: Array) -> Array:
        """From a model's texture coordinates, where v runs up, to a patch's, where it runs down."""
        return (coordinates * self.scale + self.offset) * (1, -1) + (0, 1)


class PlacedMaterial(NamedTuple):
    material: Material | None
    placement: Placement = Placement()
    glow_placement: Placement = Placement()


class _Map(NamedTuple):
    pixels: Array
    placement: Placement
    repeats: tuple[bool, bool]
    channel: str


class Libraries:
    """The materials that a model can name. Only those that it uses are made, and warned of."""

    def __init__(self, model: Path, warn: Warn) -> None:
        self._model = model
        self._warn = warn
        self._written: dict[str, dict[str, Statement]] = {}  # Each material's statements, by lower-case keyword.
        self._load = functools.cache(lambda library, name: textures.load(library, name, warn))
        self._ignored: set[str] = set()

    def add(self, statement: Statement) -> None:
        """Read an `mtllib`, which names one library whose name may have spaces, or else several."""
        whole = statement.file_name(statement.rest)
        found = {whole: textures.find_beside(self._model, whole)}
        if not found[whole]:
            several = {name: textures.find_beside(self._model, name.strip('"')) for name in whole.split()}
            found = several if any(several.values()) else found
        for name, path in found.items():
            if path:
                self._read(path)
            else:
                self._warn(f"the material library {name} is left out: it is not in the project's folder")

    def materials(self, names: list[str]) -> dict[str, PlacedMaterial]:
        """Those of these names that are defined."""
        made = {name: self._material(name, self._written[name]) for name in names if name in self._written}
        if undefined := [repr(name) for name in names if name not in made and name not in ("", "(null)")]:
            self._warn(f"no library defines these materials, so their faces are plain: {', '.join(undefined)}")
        if self._ignored:
            listed = ", ".join(sorted(self._ignored))
            self._warn(f"these parts of its materials are not supported, and are ignored: {listed}")
        return made

    def _read(self, path: Path) -> None:
        written: dict[str, Statement] | None = None
        for statement in statements(path):
            if statement.keyword.lower() == "newmtl":
                written = self._written[statement.name] = {}
            elif written is None:
                self._warn(f"{statement.where}: what comes before the first newmtl is ignored")
                written = {}
            else:
                written[statement.keyword.lower()] = statement

    def _material(self, name: str, written: dict[str, Statement]) -> PlacedMaterial:
        for keyword, statement in written.items():
            is_clear_filter = keyword == "tf" and set(self._numbers(statement) or ()) == {1}
            if keyword not in _READ | _SHINE and not is_clear_filter:
                self._ignored.add(statement.keyword[:40])
        picture = self._map(written.get("map_kd"))
        # Exporters leave any colour beside a texture, so the texture takes its place and is not tinted by it.
        red, green, blue, _ = (1, 1, 1, 1) if picture else self._color(written.get("kd")) or _GREY
        if mask := self._map(written.get("map_d"), takes_channel=True):
            picture = self._masked(name, picture, mask)
        opacity = self._opacity(name, written, has_mask=mask is not None)
        material = Material((red, green, blue, opacity), alpha="blend" if opacity < 1 else "opaque")
        if picture:
            material = dataclasses.replace(material, texture=picture.pixels, repeats=picture.repeats)
            if opacity == 1:
                material = dataclasses.replace(material, alpha=_alpha_mode(picture.pixels, mask is not None))
        glow, glow_placement = self._glow(written)
        material = dataclasses.replace(material, glow=glow)
        return PlacedMaterial(material, picture.placement if picture else Placement(), glow_placement)

    def _glow(self, written: dict[str, Statement]) -> tuple[Material | None, Placement]:
        if "map_ke" not in written:
            color = self._color(written.get("ke"), most=math.inf)
            return Material(color) if color and any(color[:3]) else None, Placement()
        if picture := self._map(written["map_ke"]):
            return Material(texture=picture.pixels, repeats=picture.repeats), picture.placement
        return None, Placement()

    def _numbers(self, statement: Statement | None) -> list[float] | None:
        """A statement's numbers; None, with a warning, if it has none that can be used."""
        if statement is None:
            return None
        try:
            values = statement.numbers(1)
        except QuarterstepError as error:
            self._warn(f"{error.where}: {statement.keyword} is ignored: {error.message}")
            return None
        if not all(map(math.isfinite, values)):
            self._warn(f"{statement.where}: {statement.keyword} is ignored: {statement.rest[:60]} is not finite")
            return None
        return values

    def _shares(self, statement: Statement | None, most: float = 1) -> list[float] | None:
        """A statement's numbers, brought within 0 and `most`."""
        if not statement or not (values := self._numbers(statement)):
            return None
        shares = [min(most, max(0, value)) for value in values]
        if shares != values:
            self._warn(f"{statement.where}: {statement.keyword} {statement.rest[:60]} is out of range, and is clamped")
        return shares

    def _color(self, statement: Statement | None, most: float = 1) -> Color | None:
        if not (parts := self._shares(statement, most)):
            return None
        red, green, blue = (part ** (1 / textures.GAMMA) for part in (parts * 3)[:3])
        return red, green, blue, 1

    def _opacity(self, name: str, written: dict[str, Statement], *, has_mask: bool) -> float:
        """From `d`, or else from `Tr`, which is its opposite."""
        if shares := self._shares(written.get("d")):
            if shares[0] == 0 and has_mask:  # Old versions of Blender write this when the mask alone decides.
                return 1
            if shares[0] == 0:
                self._warn(f"the material {name!r} is invisible, since its d is 0")
            return shares[0]
        if shares := self._shares(written.get("tr")):
            if shares[0] < 1:
                return 1 - shares[0]
            self._warn(f"the material {name!r} is drawn opaque, as some exporters mean by Tr 1; write d 0 to hide it")
        return 1

    def _map(self, statement: Statement | None, *, takes_channel: bool = False) -> _Map | None:
        if statement is None:
            return None
        options = {}
        rest = statement.rest
        while found := _OPTION.match(rest):
            option, values = filter(None, found.groups())
            options[option.lower()] = values.lower().replace(",", ".").split()
            rest = rest[found.end() :]
        placement = Placement(_pair(options, "-s", 1), _pair(options, "-o", 0))
        repeats = options.pop("-clamp", None) not in (["on"], ["1"])
        channel = options.pop("-imfchan", [""])[0] if takes_channel else ""
        for option, values in options.items():
            if [re.sub(r"\.0*$", "", value) for value in values] != _NO_EFFECT.get(option, "").split():
                self._ignored.add(f"{statement.keyword} {option}")
        pixels = self._load(statement.path, statement.file_name(rest))
        return None if pixels is None else _Map(pixels, placement, (repeats, repeats), channel)

    def _masked(self, name: str, picture: _Map | None, mask: _Map) -> _Map:
        """The picture, or plain white, with the mask as its alpha."""
        if picture and picture.placement != mask.placement:
            self._warn(f"the map_d of the material {name!r} is placed as its map_Kd is, whatever its own -s and -o")
        if mask.channel in _CHANNELS:
            alpha = mask.pixels[..., _CHANNELS[mask.channel]]
        elif mask.channel != "l" and (mask.pixels[..., 3].min() < 255 or (picture and picture.pixels is mask.pixels)):
            alpha = mask.pixels[..., 3]
        else:
            alpha = mask.pixels[..., :3].mean(axis=2).astype(np.uint8)
        picture = picture or mask._replace(pixels=np.full_like(mask.pixels, 255))
        return picture._replace(pixels=textures.with_alpha(picture.pixels, alpha))


def _pair(options: dict[str, list[str]], option: str, default: float) -> tuple[float, float]:
    """Take out an option's u and v. One that is not numbers stays, to be warned of."""
    try:
        values = [float(value) for value in options.get(option, ())]
    except ValueError:
        return default, default
    if not all(map(math.isfinite, values)):
        return default, default
    options.pop(option, None)
    u, v = (*values, default, default)[:2]
    return u, v


def _alpha_mode(pixels: Array, has_mask: bool) -> str:
    """Clear pixels are holes. A mask that is more half clear than wholly so, as for glass, is blended."""
    alpha = pixels[..., 3]
    clear = np.count_nonzero(alpha < 16)
    if has_mask and np.count_nonzero(alpha < 240) - clear > clear:
        return "blend"
    return "cutout" if alpha.min() < 128 else "opaque"

"""Reads one display list's macros into the few commands that decide what is drawn."""

import itertools
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from quarterstep.assets.display_list import Blending, Light, Scroll
from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.cmacro import Call, Declaration, Name, Node, Operation
from quarterstep.formats.decomp.graphics import gbi
from quarterstep.formats.decomp.graphics.scrolling import Scrolls
from quarterstep.formats.decomp.graphics.splitting import commands_of
from quarterstep.formats.decomp.graphics.texels import PALETTE_ADDRESS, Axis, Texture, Tile
from quarterstep.formats.decomp.sources import SourceFiles
from quarterstep.numeric.records import Array

MAX_WORK = 5_000_000  # Triangles and other commands that one list may reach.
VERTEX_SLOTS = 256

Command = tuple[Any, ...]  # The name of a method of `DisplayListInterpreter`, and its arguments.

_IGNORED = re.compile(
    r"gsDP(\w+Sync|NoOp\w*|PipelineMode|Set(AlphaDither|ColorDither|Scissor|Convert|Key\w+"
    r"|CombineKey|Texture(Persp|LOD|Detail|Convert)))|gsSP(NoOp|CullDisplayList|ClipRatio|PerspNormalize|AmbOcclusion\w*"
    r"|Fresnel\w*|AttrOffset\w+|Copy(Light|Player)\w+|DontSkipTexLoadsAcross|Flush|CameraWorld|OcclusionPlane)"
)
# The 8-byte words of the macros that have more than one, which Fast64 counts to find a tile.
_WORDS = {"gsSPSetLights": 3, "gsSPLightColor": 2, "gsDPLoadTLUT": 6, "gsDPLoadTexture": 7, "gsDPLoadMulti": 7}
_MOST_MISCOUNTED = 2  # Microcodes differ by so many words in how they set lights.


@dataclass(eq=False)
class DisplayList:
    name: str
    source: Source
    commands: list[Command] = field(default_factory=list, repr=False)
    triangles: int = 0  # That it reaches; a list that is called twice counts twice.
    work: int = 0
    depth: int = 1


def color_of(parts: list[int]) -> tuple[float, ...]:
    return tuple((part & 0xFF) / 255 for part in parts)


def _words_of(macro: str) -> int:
    is_short = macro.endswith("Cmd")
    return next((words for stem, words in _WORDS.items() if macro.startswith(stem) and not is_short), 1)


def _names(node: Node) -> Iterator[str]:
    if isinstance(node, Name):
        yield node.text
    elif isinstance(node, Call | Operation):
        for inner in node.arguments if isinstance(node, Call) else node.operands:
            yield from _names(inner)


class Graphics(Protocol):
    """Finds and reads what a display list names."""

    sources: SourceFiles
    scrolls: Scrolls

    def find(self, name: str, near: Declaration | None, where: Source) -> Declaration | None: ...
    def named(self, name: str, near: Declaration | None, where: Source) -> DisplayList | None: ...
    def vertices(self, declaration: Declaration) -> Array: ...
    def texture(self, name: str, near: Declaration | None) -> Texture: ...
    def lights(self, declaration: Declaration) -> list[Light]: ...


class ListReader:
    def __init__(self, lists: Graphics, declaration: Declaration) -> None:
        self._lists, self._sources, self._near = lists, lists.sources, declaration
        self._list, self._where = DisplayList(declaration.name, declaration.source), declaration.source
        self._ended = False
        self._words = 0
        self._tile_sizes: dict[int, int] = {}  # The place among our commands of each, by its word.
        self._snake: tuple[int, int, int] | None = None  # The last triangle of one that may go on.

    def read(self) -> DisplayList:
        for item in commands_of(self._near):
            if isinstance(item, Call):
                self._where = item.source
                self._obey(item)
                self._words += _words_of(item.name)
            elif isinstance(item, list):
                self._triangles(item)
                self._words += (len(item) + 3) // 6
            else:
                error = QuarterstepError(f"{self._near.name} has a command written as numbers", where=self._where)
                self._sources.excuse(error, "it is left out", "numbers")
            if self._ended:
                break
        self._scroll_tiles()
        return self._list

    def _scroll_tiles(self) -> None:
        by_place: dict[int, list[Scroll]] = {}
        for command, scroll in self._lists.scrolls.of_tiles(self._near):
            miscount, place = min(
                ((abs(word - command), place) for word, place in self._tile_sizes.items()), default=(math.inf, 0)
            )
            if miscount <= _MOST_MISCOUNTED:
                by_place.setdefault(place, []).append(scroll)
            else:
                message = f"command {command} of {self._near.name} is to scroll, but sets no tile's size"
                self._sources.warn(f"{self._near.source}: {message}, so it stands still")
        commands = self._list.commands
        for place in sorted(by_place, reverse=True):
            commands.insert(place + 1, ("scroll_tile", commands[place][1], tuple(by_place[place])))

    def _obey(self, call: Call) -> None:
        name = re.sub(r"(?<=^gsSPSetLights)\d", "", call.name)
        if _IGNORED.fullmatch(name):
            return
        try:
            if name not in _READERS:
                raise QuarterstepError(f"the display-list command {name} is not supported", where=call.source)
            count, reader = _READERS[name]
            if len(call.arguments) not in count:
                raise QuarterstepError(f"{name} does not take {len(call.arguments)} arguments", where=call.source)
        except QuarterstepError as error:
            self._sources.excuse(error, "it is left out", name)
            return
        reader(self, *call.arguments)

    def _add(self, *command: Any, work: int = 1) -> None:
        self._list.commands.append(command)
        self._list.work += work
        if self._list.work > MAX_WORK:
            message = f"the display list {self._near.name} reaches over {MAX_WORK:,} triangles and commands"
            raise QuarterstepError(message, where=self._where)

    def _ints(self, *nodes: Node) -> list[int]:
        return [int(self._sources.number(node, self._near, self._where)) for node in nodes]

    def _triangles(self, slots: list[int]) -> None:
        if not 0 <= min(slots) <= max(slots) < VERTEX_SLOTS:
            raise QuarterstepError(
                f"a triangle after this uses a vertex slot outside 0 to {VERTEX_SLOTS - 1}", where=self._where
            )
        self._list.triangles += len(slots) // 3
        self._add("triangles", slots, self._where, work=len(slots) // 3)

    def triangles(self, *nodes: Node) -> None:
        self._triangles(self._ints(*nodes[:3], *nodes[4:7]))

    def quadrangle(self, *nodes: Node) -> None:
        a, b, c, d = self._ints(*nodes[:4])
        self._triangles([a, b, c, a, c, d])

    def strip(self, *nodes: Node) -> None:
        self._wind(self._ints(*nodes), (0, gbi.SNAKE_LEFT) * 2)

    def fan(self, *nodes: Node) -> None:
        self._wind(self._ints(*nodes), (gbi.SNAKE_LEFT,) * 4)

    def _wind(self, slots: list[int], turns: tuple[int, ...]) -> None:
        """A snake that ends before its first negative slot."""
        first, second, *rest = slots
        self._snake = second, first, first
        self._go_on(
            list(zip(itertools.takewhile(lambda slot: slot >= 0, rest), (gbi.SNAKE_LEFT, *turns), strict=False))
        )

    def snake(self, first: Node, second: Node, third: Node, *nodes: Node) -> None:
        one, two = self._ints(first, second)
        self._snake = two, one, one
        self.continue_snake(third, gbi.SNAKE_LEFT, *nodes)

    def continue_snake(self, *nodes: Node) -> None:
        values = self._ints(*nodes)
        self._go_on(list(zip(values[::2], values[1::2], strict=True)))

    def _go_on(self, steps: list[tuple[int, int]]) -> None:
        """Each new vertex makes a triangle with the left or the right edge of the one before."""
        for slot, turn in steps:
            if self._snake:
                newest, left, right = self._snake
                edge = (left, newest) if turn == gbi.SNAKE_LEFT else (newest, right)
                triangle = slot & ~gbi.SNAKE_LAST, *edge
                self._triangles(list(triangle))
                self._snake = None if slot & gbi.SNAKE_LAST else triangle

    def vertex(self, address: Node, count: Node, first: Node) -> None:
        (name, offset), (number, slot) = (
            self._sources.address(address, self._near, self._where),
            self._ints(count, first),
        )
        if min(offset, number, slot) < 0 or slot + number > VERTEX_SLOTS:
            raise QuarterstepError(f"this loads outside the {VERTEX_SLOTS} vertex slots", where=self._where)
        found = self._lists.find(name, self._near, self._where) if name else None
        scrolls = self._lists.scrolls.of_vertices(found) if found else ()
        self._add("vertices", found and self._lists.vertices(found), offset, number, slot, scrolls)

    def call(self, address: Node, _hint: Node = 0) -> None:
        name = self._sources.address(address, self._near, self._where)[0]
        if name and (called := self._lists.named(name, self._near, self._where)):
            self._list.triangles += called.triangles
            self._list.depth = max(self._list.depth, called.depth + 1)
            self._add("run", called, work=called.work + 1)

    def branch(self, address: Node, _hint: Node = 0) -> None:
        self.call(address)
        self.end()

    def end(self, _hint: Node = 0) -> None:
        self._ended = True

    def modes(self, clear: Node, set: Node, set_first: bool = False) -> None:
        off, on = self._ints(clear, set)
        self._add("modes", off, on & ~off if set_first else on)

    def combiner(self, *nodes: Node) -> None:
        words = [node.text if isinstance(node, Name) else str(node) for node in nodes]
        inputs = tuple(part for word in words for part in gbi.COMBINERS.get(word, (word,)))
        if len(inputs) != 16 or not gbi.COMBINER_INPUTS.issuperset(inputs):
            unknown = next((part for part in inputs if part not in gbi.COMBINER_INPUTS), "of this length")
            error = QuarterstepError(f"there is no combiner {unknown:.40}", where=self._where)
            self._sources.excuse(error, "the texture is multiplied by the shade", unknown)
            inputs = gbi.COMBINERS["G_CC_MODULATERGBA"] * 2
        self._add("set", {"combiner": inputs})

    def other_modes(self, *nodes: Node) -> None:
        """The cycle type, filter, palette mode, alpha test and render mode are all read from the names given."""
        names = [name for node in nodes for name in _names(node)]
        unknown = [name for name in names if name.startswith("G_") and not gbi.OTHER_MODE_NAME.fullmatch(name)]
        for name in unknown:
            self._sources.warn_of_mode(name, self._where)
        words = " ".join(name for name in names if name not in unknown)
        changes: dict[str, Any] = {}
        for setting, pattern in _OTHER_MODES.items():
            if found := re.search(pattern, words):
                changes[setting] = found[1]
        if re.search(r"\bG_RM_|\bG_BL_|ZMODE_", words):
            changes |= {
                "blending": _blending(words),
                "blends_fog": bool(re.search("G_RM_FOG_SHADE|G_BL_CLR_FOG", words)),
            }
        self._add("set", changes)

    def color(self, setting: str, *nodes: Node) -> None:
        self._add("set", {setting: color_of(self._ints(*nodes))})

    def primitive(self, _: Node, detail: Node, *nodes: Node) -> None:
        self._add("set", {"primitive": color_of(self._ints(*nodes)), "detail": color_of(self._ints(detail))[0]})

    def fixed_depth(self, depth: Node, _: Node) -> None:
        self._add("set", {"fixed_depth": (self._ints(depth)[0] & 0x7FFF) / 0x7FFF})

    def fog_position(self, *nodes: Node) -> None:
        near, far = self._ints(*nodes)
        self.fog_factor(128000 // (far - near or 1), int((500 - near) * 256 / (far - near or 1)))

    def fog_factor(self, *nodes: Node) -> None:
        self._add(
            "set", {"fog_factors": tuple(((value + 0x8000) % 0x10000 - 0x8000) / 255 for value in self._ints(*nodes))}
        )

    def move_word(self, place: Node, offset: Node, word: Node) -> None:
        """RM2C writes the fog's factors so."""
        if place == Name("G_MW_FOG"):
            [both] = self._ints(word)
            self.fog_factor(both >> 16, both & 0xFFFF)
        else:
            error = QuarterstepError("gsMoveWd is supported only for the fog", where=self._where)
            self._sources.excuse(error, "it is left out", "gsMoveWd")

    def texture(self, *nodes: Node) -> None:
        s, t, _, tile, on = self._ints(*nodes)
        if on:  # Turning it off only saves work on the machine; the combiner says whether it is used.
            self._add(
                "set",
                {
                    "scale": tuple((part & 0xFFFF) / 0x10000 if part & 0xFFFF != 0xFFFF else 1 for part in (s, t)),
                    "tile": tile & 7,
                },
            )

    def image(self, _: Node, size: Node, width: Node, address: Node) -> None:
        name, offset = self._sources.address(address, self._near, self._where)
        texture, (number, texels) = self._lists.texture(name, self._near), self._ints(size, width)
        self._add("set", {"image": (texture, offset * texture.item_bytes, gbi.BITS[number & 3], texels)})

    def tile(self, *nodes: Node) -> None:
        format, size, line, address, number, palette, *axes = self._ints(*nodes)
        t, s = (Axis(flags, mask & 15, shift & 15) for flags, mask, shift in (axes[:3], axes[3:]))
        self._add("tile", number & 7, Tile(format & 7, size & 3, max(line, 0), address, palette & 15, s, t))

    def tile_size(self, tile: Node, *nodes: Node) -> None:
        self._tile_sizes[self._words] = len(self._list.commands)
        self._add("tile_size", self._ints(tile)[0] & 7, *self._ints(*nodes))

    def load_block(self, tile: Node, s: Node, t: Node, last: Node, _: Node) -> None:
        self._add("load_block", self._ints(tile)[0] & 7, *self._ints(s, t, last))

    def load_tile(self, tile: Node, *nodes: Node) -> None:
        self._add("load_tile", self._ints(tile)[0] & 7, *self._ints(*nodes))

    def load_palette(self, tile: Node, last: Node) -> None:
        self._add("load_palette", self._ints(tile)[0] & 7, self._ints(last)[0] + 1)

    def whole_palette(self, count: Node, address: Node, data: Node) -> None:
        self.image(0, 2, 1, data)
        self.tile(0, 0, 0, address, 7, *[0] * 7)
        self.load_palette(7, self._ints(count)[0] - 1)

    def whole_texture(self, data: Node, address: Node, tile: Node, format: Node, size: Node, *nodes: Node) -> None:
        """A source, a load and a tile in one: of a whole image, or of a rectangle if there are four more numbers."""
        width, height, *corners, palette, flags_s, flags_t, mask_s, mask_t, shift_s, shift_t = self._ints(*nodes)
        left, top, right, bottom = (4 * end for end in corners or (0, 0, width - 1, height - 1))
        self.image(format, size, width, data)
        self.tile(format, size, 0, address, tile, palette, flags_t, mask_t, shift_t, flags_s, mask_s, shift_s)
        self.load_tile(tile, left, top, right, bottom)

    def light(self, address: Node, slot: Node) -> None:
        member, index = "l", 0
        while isinstance(address, Operation):
            index += self._ints(address.operands[1])[0] if address.symbol == "[" else 0
            member = next(_names(address.operands[1]), "") if address.symbol == "." else member
            address = address.operands[0]
        if lights := self._named_lights(address):
            self._add("light", self._ints(slot)[0], *(lights[-1] if member == "a" else lights[index % len(lights)]))

    def all_lights(self, address: Node) -> None:
        if lights := self._named_lights(address):
            lights = [Light((0, 0, 0), (0, 0, 0))] * (len(lights) == 1) + lights
            self.light_count(len(lights) - 1)
            for slot, light in enumerate(lights, 1):
                self._add("light", slot, *light)

    def _named_lights(self, address: Node) -> list[Light]:
        name = self._sources.address(address, self._near, self._where)[0]
        if not (found := self._sources.find(name, "list", self._near)):
            self._sources.excuse(
                QuarterstepError(f"unknown name {name}", where=self._where), "the lights stay as they are", name
            )
        return self._lists.lights(found) if found else []

    def light_color(self, slot: Node, color: Node) -> None:
        number, value = self._ints(slot, color)
        self._add("light", number, color_of([value >> 24, value >> 16, value >> 8]), None)

    def light_count(self, count: Node) -> None:
        self._add("set", {"light_count": min(max(self._ints(count)[0], 0), 9)})


_OTHER_MODES = {
    "cycles": r"G_CYC_(\w+)",
    "filter": r"G_TF_(\w+)",
    "palette_format": r"G_TT_(RGBA|IA|NONE)",
    "depth_source": r"G_ZS_(\w+)",
    "alpha_test": r"G_AC_(\w+)",
}


def _blending(words: str) -> Blending:
    """From the names of render modes, or of the flags that they are made of."""
    translucent = bool(
        re.search(r"XLU|CLD_SURF|OVL_SURF|G_RM_ADD", words)
        or ("FORCE_BL" in words and "G_BL_CLR_MEM G_BL_1MA" in words)
    )
    named_depth = "_ZB_" in words
    return Blending(
        translucent,
        bool(re.search(r"TEX_EDGE|TEX_TERR|TEX_INTER|CVG_X_ALPHA", words)),
        bool(re.search(r"DECAL|ZMODE_DEC|OVL_SURF", words)),
        named_depth or "Z_CMP" in words,
        "Z_UPD" in words
        or "G_RM_CUSTOM_AA_ZB_XLU_SURF" in words
        or (named_depth and not translucent and "DECAL" not in words),
    )


def _taking(count: int, reader: Callable[..., None]) -> tuple[range, Callable[..., None]]:
    return range(count, count + 1), reader


_R = ListReader
_READERS: dict[str, tuple[range, Callable[..., None]]] = {
    "gsSP1Triangle": _taking(4, _R.triangles),
    "gsSP2Triangles": _taking(8, _R.triangles),
    "gsSP1Quadrangle": _taking(5, _R.quadrangle),
    "gsSPTriStrip": _taking(7, _R.strip),
    "gsSPTriFan": _taking(7, _R.fan),
    "gsSPTriSnake": _taking(11, _R.snake),
    "gsSPContinueSnake": _taking(16, _R.continue_snake),
    "gsSPVertex": _taking(3, _R.vertex),
    "gsSPVertexNonGlobal": _taking(3, _R.vertex),
    "gsSPDisplayListHint": _taking(2, _R.call),
    "gsSPBranchListHint": _taking(2, _R.branch),
    "gsSPEndDisplayListHint": _taking(1, _R.end),
    "gsSPDisplayList": _taking(1, _R.call),
    "gsSPBranchList": _taking(1, _R.branch),
    "gsSPEndDisplayList": _taking(0, _R.end),
    "gsSPSetGeometryMode": _taking(1, lambda r, bits: r.modes(0, bits)),
    "gsSPClearGeometryMode": _taking(1, lambda r, bits: r.modes(bits, 0)),
    "gsSPLoadGeometryMode": _taking(1, lambda r, bits: r.modes(-1, bits)),
    "gsSPGeometryMode": _taking(2, _R.modes),
    "gsSPGeometryModeSetFirst": _taking(2, lambda r, clear, set: r.modes(clear, set, True)),
    "gsDPSetCombineLERP": _taking(16, _R.combiner),
    "gsDPSetCombineMode": (range(2, 17), _R.combiner),
    **{
        f"gsDPSet{name}": (range(1, 3), _R.other_modes)
        for name in (
            "CycleType",
            "TextureFilter",
            "TextureLUT",
            "AlphaCompare",
            "DepthSource",
            "RenderMode",
            "OtherMode",
        )
    },
    "gsSPSetOtherMode": _taking(4, _R.other_modes),
    "gsDPSetEnvColor": _taking(4, lambda r, *parts: r.color("environment", *parts)),
    "gsDPSetFogColor": _taking(4, lambda r, *parts: r.color("fog_color", *parts)),
    "gsDPSetBlendColor": _taking(4, lambda r, *parts: r.color("blend_color", *parts)),
    "gsDPSetPrimColor": _taking(6, _R.primitive),
    "gsDPSetPrimDepth": _taking(2, _R.fixed_depth),
    "gsSPFogPosition": _taking(2, _R.fog_position),
    "gsSPFogFactor": _taking(2, _R.fog_factor),
    "gsMoveWd": _taking(3, _R.move_word),
    "gsSPTexture": _taking(5, _R.texture),
    "gsDPSetTextureImage": _taking(4, _R.image),
    "gsDPSetTile": _taking(12, _R.tile),
    "gsDPSetTileSize": _taking(5, _R.tile_size),
    "gsDPLoadBlock": _taking(5, _R.load_block),
    "gsDPLoadTile": _taking(5, _R.load_tile),
    "gsDPLoadTLUTCmd": _taking(2, _R.load_palette),
    "gsDPLoadTLUT": _taking(3, _R.whole_palette),
    "gsDPLoadTLUT_pal16": _taking(
        2, lambda r, bank, data: r.whole_palette(16, PALETTE_ADDRESS + 16 * r._ints(bank)[0], data)
    ),
    "gsDPLoadTLUT_pal256": _taking(1, lambda r, data: r.whole_palette(256, PALETTE_ADDRESS, data)),
    **{
        name: reader
        for shape, count in (("Block", 12), ("BlockS", 12), ("Tile", 16))
        for name, reader in {
            f"gsDPLoadTexture{shape}": _taking(count, lambda r, data, *rest: r.whole_texture(data, 0, 0, *rest)),
            f"gsDPLoadTexture{shape}_4b": _taking(
                count - 1, lambda r, data, format, *rest: r.whole_texture(data, 0, 0, format, 0, *rest)
            ),
            f"gsDPLoadMulti{shape}": _taking(count + 2, _R.whole_texture),
            f"gsDPLoadMulti{shape}_4b": _taking(count + 1, lambda r, *all: r.whole_texture(*all[:4], 0, *all[4:])),
        }.items()
    },
    "gsSPLight": _taking(2, _R.light),
    "gsSPAmbient": _taking(2, _R.light),
    "gsSPSetLights": (range(1, 3), lambda r, *counted: r.all_lights(counted[-1])),
    "gsSPLightColor": _taking(2, _R.light_color),
    "gsSPNumLights": _taking(1, _R.light_count),
}

"""What a level gives collision: its triangles and fluids, and the fixed indexes built from them."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from quarterstep.collision.classic.cell_summary import CellSummary, survey
from quarterstep.collision.classic.fine_index import list_statics
from quarterstep.collision.classic.grid import INDEXED_RADIUS, Grid, Lists
from quarterstep.collision.classic.surfaces import Kind, Surface, derive_all
from quarterstep.collision.free.bvh import Node, Triangle, build_hierarchy
from quarterstep.collision.free.wide_bvh import BUNDLE_WORDS, build_bundles
from quarterstep.collision.rules import Rules, Switch
from quarterstep.collision.surface_types import CustomTypes, Trait, traits_of
from quarterstep.errors import QuarterstepError
from quarterstep.numeric.once import once_property
from quarterstep.numeric.records import Array, Int, Record, address_of
from quarterstep.numeric.vectors import Vec

MAX_CELL_ENTRIES = 30_000_000
FINE_SIDE = 256  # At most. The forks, whose bounds are wide by default, can have twice as many.
_LEAST_FINE_WIDTH = 64
_ROUNDED_EDGE = 513  # More than sm64coopdx's floats can move a floor's edge test.
_FINE_BUDGET = 8_000_000  # Fine cells are made larger for a level that would fill more entries than this.


class TerrainType(IntEnum):
    GRASS = 0
    STONE = 1
    SNOW = 2
    SAND = 3
    SPOOKY = 4
    WATER = 5
    SLIDE = 6


class Fluid(NamedTuple):
    """A volume of water or gas: the box, or the ball, from -1 to 1 under a 4 x 4 matrix."""

    matrix: Array
    ball: bool
    gas: bool


class Hierarchy(NamedTuple):
    nodes: Array
    triangles: Array
    bundles: Array


@dataclass(frozen=True, eq=False)
class Solid:
    """Triangles that move together or not at all, with their surface ids."""

    corners: Array  # (n, 3, 3) float64; whole numbers under classic rules.
    types: Array
    forces: Array
    flows: Array  # (n, 3): the direction that the force stands for.
    ids: Array
    moves: bool = False  # Then its ids count from 0.
    switches: int = 0  # Of the rules, which give some types other traits.

    @property
    def traits(self) -> Array:
        return traits_of(self.types, self.switches) | np.int32(Trait.DYNAMIC if self.moves else 0)

    @once_property
    def tree(self) -> Hierarchy:
        """The hierarchy over the triangles that have an area. Without any, it holds one that cannot be hit."""
        a, b, c = self.corners.transpose(1, 0, 2)
        sides = np.linalg.norm(b - a, axis=1) * np.linalg.norm(c - a, axis=1)
        kept = np.flatnonzero(np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-12 * sides)
        if not len(kept):
            nodes = Node.zeros(1)
            nodes["count"] = -1
            return Hierarchy(nodes, Triangle.zeros(1), np.full(BUNDLE_WORDS, np.nan, np.float32))
        corners, boxes, nodes = self.corners[kept], Node.zeros(len(kept)), Node.zeros(2 * len(kept))
        margin = 1e-6 + 1e-12 * np.abs(corners).max()
        _fill(boxes["low"], corners.min(axis=1) - margin)
        _fill(boxes["high"], corners.max(axis=1) + margin)
        order = np.arange(len(kept), dtype=np.int32)
        used = build_hierarchy.call(address_of(nodes), address_of(boxes), address_of(order), len(kept))
        bundles = Int.zeros(used * BUNDLE_WORDS)
        bundled = build_bundles.call(*map(address_of, (bundles, nodes, boxes, order)))
        kept, triangles = kept[order], Triangle.zeros(len(kept))
        for corner, name in enumerate("abc"):
            _fill(triangles[name], self.corners[kept, corner])
        _fill(triangles["flow"], self.flows[kept])
        triangles["index"], triangles["type"] = self.ids[kept], self.types[kept]
        triangles["traits"], triangles["force"] = self.traits[kept], self.forces[kept]
        return Hierarchy(_trimmed(Node, nodes, used), triangles, _trimmed(Int, bundles, bundled * BUNDLE_WORDS))

    @once_property
    def classic_model(self) -> Array:
        """What `classic_surfaces` gives, for all worlds to read."""
        return self.classic_surfaces()

    def classic_surfaces(self) -> Array:
        """The triangles, as a new array of classic surfaces whose planes are still to be derived."""
        surfaces = Surface.zeros(len(self.corners))
        for corner, name in enumerate("abc"):
            _fill(surfaces[name], self.corners[:, corner])
        surfaces["type"], surfaces["traits"], surfaces["owner"] = self.types, self.traits, -1
        surfaces["force"] = self.forces
        return surfaces


def _trimmed(record: type[Record], rows: Array, count: int) -> Array:
    trimmed = record.zeros(count)
    trimmed[:] = rows[:count]
    return trimmed


def _fill(vectors: Array, values: Array) -> None:
    vectors["x"], vectors["y"], vectors["z"] = values.T


class StaticIndex:
    """The fixed surfaces of a classic level, in their cells. `grid` is the record to copy.

    `starts` and `items` are those of the cells' lists, of the fine cells' and of the water's.
    """

    def __init__(self, solid: Solid, rules: Rules) -> None:
        self.surfaces = solid.classic_surfaces()
        self.grid = Grid.zeros(1)
        grid, address = Grid.view(self.grid), address_of(self.grid)
        _write_rules(grid, rules)
        grid.static_count, grid.statics = len(self.surfaces), address_of(self.surfaces)
        priorities = np.zeros(len(self.surfaces), np.int32)
        derive_all.call(grid.statics, grid.static_count, address, address_of(priorities))
        if rules.has(Switch.COOP_FIXES):  # No one order will do for all the cells, so each sorts its own.
            priorities.fill(0)
        order = np.argsort(-priorities, kind="stable").astype(np.int32)

        shift = rules.numbers.cell_size.bit_length() - 1
        fine_shift = _fine_shift(solid.corners, grid.bounds, shift, 2 * FINE_SIDE if rules.switches else FINE_SIDE)
        cells, fine = (
            _empty_lists(grid.cells, grid.bounds, shift, 3),
            _empty_lists(grid.fine, grid.bounds, fine_shift, 3),
        )
        water = _empty_lists(grid.water, grid.bounds, shift, 1)
        list_statics.call(address, address_of(order), False)
        cell_items, water_items = _make_room(grid.cells, cells), _make_room(grid.water, water)
        list_statics.call(address, address_of(order), False)
        list_statics.call(address, 0, True)
        self.starts = cells, fine, water
        self.items = cell_items, _make_room(grid.fine, fine), water_items
        list_statics.call(address, 0, True)
        if not (self.surfaces["kind"] == Kind.WATER).any():
            grid.water.items = 0
        self.outlooks = CellSummary.zeros(grid.fine.side**2)
        grid.outlooks = address_of(self.outlooks)
        survey.call(address)


def _write_rules(grid: Grid, rules: Rules) -> None:
    assert rules.bounds is not None
    hacker, numbers = rules.has(Switch.HACKER), rules.numbers
    rules.write(grid.rules)
    grid.bounds = rules.bounds
    # sm64coopdx has no test of the bounds, so a point at -32768 is inside.
    grid.extent = rules.bounds + 1 if rules.has(Switch.COOP) and rules.bounds == 0x8000 else rules.bounds
    grid.open_height = min(-rules.heights.lowest, rules.heights.highest - numbers.floor_reach, 0x7FFF) - 1000
    grid.sure_reach = numbers.floor_reach - 1 if hacker else numbers.floor_reach
    grid.sure_edge = _ROUNDED_EDGE if rules.has(Switch.COOP) else 1 if rules.has(Switch.NEAREST_SURFACE) else 0
    # The reference sees a wall along x or z, which may be at 45 degrees to its normal. HackerSM64's test of a sliver
    # can pass anywhere in its cells.
    grid.platform_reach = numbers.cell_size + 3 * INDEXED_RADIUS if hacker else 1.5 * INDEXED_RADIUS


def _empty_lists(lists: Lists, bounds: int, shift: int, per_cell: int) -> Array:
    """Give the starts, in which the lists are to be counted."""
    lists.shift, lists.side = shift, 2 * bounds >> shift
    starts = np.zeros(per_cell * lists.side**2 + 1, np.int32)
    lists.starts = address_of(starts)
    return starts


def _make_room(lists: Lists, starts: Array) -> Array:
    """Give the items of lists that have been counted, and are now to be filled."""
    items = np.zeros(int(starts.sum()) + 1, np.int32)
    starts[1:] = np.cumsum(starts[:-1])
    lists.items = address_of(items)
    return items


def _fine_shift(corners: Array, bounds: int, cell_shift: int, side: int) -> int:
    """The size of the fine cells, as a power of two. Refuses a level whose lists would be unreasonably long."""
    extents = np.minimum(np.ptp(corners[:, :, ::2], axis=1) + 100, 2 * bounds) if len(corners) else np.zeros((0, 2))
    for shift in range(max(2 * bounds // side, _LEAST_FINE_WIDTH).bit_length() - 1, cell_shift + 1):
        entries = (extents / (1 << shift) + 1).prod(axis=1).sum()
        if entries <= _FINE_BUDGET:
            break
    if entries > MAX_CELL_ENTRIES:
        raise QuarterstepError(
            f"the level's triangles would fill over {MAX_CELL_ENTRIES:,} entries of the classic grid",
            hint="use fewer very large triangles, or free rules",
        )
    return shift


@dataclass(frozen=True, eq=False)
class Geometry:
    """An area's fixed collision. It never changes, so worlds share it.

    `solids` starts with the fixed scenery, and then come any fixed planetoids.
    """

    solids: tuple[Solid, ...]
    rules: Rules
    terrain_type: TerrainType = TerrainType.GRASS
    boxes: tuple[tuple[int, ...], ...] = ()  # Classic water and gas: id, x1, z1, x2, z2, y.
    fluids: tuple[Fluid, ...] = ()  # The same and more as volumes, for free rules and for drawing.
    whirlpools: tuple[tuple[Vec, int, bool], ...] = ()  # Centre, strength, and whether it reaches twice as far.
    custom_types: CustomTypes = field(default_factory=CustomTypes)

    @once_property
    def static_index(self) -> StaticIndex:
        return StaticIndex(self.solids[0], self.rules)

    @once_property
    def places(self) -> Array:
        """For each surface id, the number of its solid and its row there."""
        places = np.zeros((sum(len(solid.ids) for solid in self.solids), 2), np.int32)
        for number, solid in enumerate(self.solids):
            places[solid.ids, 0], places[solid.ids, 1] = number, np.arange(len(solid.ids))
        return places

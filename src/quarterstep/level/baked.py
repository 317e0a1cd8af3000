"""An area in the fixed form that worlds share: collision, gravity and a start."""

from collections.abc import Sequence

import numpy as np

from quarterstep.collision.geometry import Fluid, Geometry, Solid
from quarterstep.collision.layout import Layout, Mover
from quarterstep.collision.poses import Pose
from quarterstep.collision.rules import Rules, Switch
from quarterstep.collision.terrain import Terrain
from quarterstep.errors import QuarterstepError, suggest
from quarterstep.gravity import Parallel
from quarterstep.gravity.system import AttractingShape, Gravity, GravitySources, PlacedPlanetoid
from quarterstep.level.content import Content, Piece, StartPoint, as_hacker_reads, scaled_box
from quarterstep.level.start import find_start
from quarterstep.numeric import matrices
from quarterstep.numeric.once import once_property
from quarterstep.numeric.records import Array

PLAIN_GRAVITY = Parallel(priority=-(2**30))  # Any gravity that an object brings hides it.
_GAS_ID = 50
_BOX_DEPTH = 2000  # How far under the level a classic water box, which has no bottom, reaches as a volume.


class Baked:
    """Checks an area as a whole. Nothing here changes afterwards."""

    def __init__(self, content: Content) -> None:
        self.content = content
        if content.rules.classic:
            _check_classic(content)
        fixed = [piece for piece in content.pieces if piece.position is None and piece.solid]
        self.movers = [piece for piece in content.pieces if piece.position is not None]
        groups = [[piece for piece in fixed if not piece.planetoid], *([piece] for piece in fixed if piece.planetoid)]
        firsts = dict(zip(fixed, np.cumsum([0, *(len(piece.mesh) for piece in fixed)]), strict=False))
        solids = [solid_of(group, content.rules, firsts) for group in groups]

        placed = [
            *(solid.corners for solid in solids),
            *(piece.mesh.triangles + piece.position for piece in self.movers),
        ]
        points = np.concatenate([corners.reshape(-1, 3) for corners in placed])
        points = points if len(points) else np.zeros((1, 3))
        self.low: Array = points.min(axis=0)
        self.high: Array = points.max(axis=0)
        self.rules = content.rules.fitted(max(-self.low[::2].min(), self.high[::2].max()))
        boxes = _true_boxes(content)
        self.geometry = Geometry(
            tuple(solids),
            self.rules,
            content.terrain_type,
            (*boxes, *map(_as_box, content.fluids if self.rules.classic else ())),
            (*filter(None, map(self._as_fluid, boxes)), *content.fluids),
            tuple(content.whirlpools),
            content.surface_types,
        )
        self.planetoids = {
            part: PlacedPlanetoid(group[0].planetoid, solids[part])
            for part, group in enumerate(groups)
            if group and group[0].planetoid
        }
        self.has_planetoids = any(piece.planetoid for piece in content.pieces)
        self.fields = content.fields or ([] if self.has_planetoids else [PLAIN_GRAVITY])
        hosts = [piece.name for piece in self.movers]
        for field in self.fields:
            if field.host is not None and field.host not in hosts:
                message = f"a gravity field follows {field.host!r}, but the level has no object of that name"
                raise QuarterstepError(message, hint=suggest(field.host, hosts))

    @once_property
    def start(self) -> StartPoint:
        if self.content.start:
            return self.content.start
        layout = Layout(self.geometry)
        shapes = [
            AttractingShape(solid_of([piece], self.rules, None), piece.position or (0, 0, 0), piece.planetoid)
            for piece in self.movers
        ]
        movers = [Mover(number, piece.name, shapes[number]) for number, piece in enumerate(self.movers)]
        layout.arrange(movers, [Pose(piece.position or (0, 0, 0)) for piece in self.movers])
        gravity = Gravity(GravitySources(layout, self.fields, self.planetoids))
        flat = not self.has_planetoids and len(self.fields) == 1
        return find_start(layout, Terrain(layout), gravity, self.low, self.high, flat=flat)

    def _as_fluid(self, box: tuple[int, ...]) -> Fluid | None:
        id, x1, z1, x2, z2, top = box
        if x1 >= x2 or z1 >= z2 or (id >= _GAS_ID and id % 10):
            return None
        low, high = np.array([x1, min(self.low[1], top) - _BOX_DEPTH, z1]), np.array([x2, top, z2])
        return Fluid(matrices.affine(np.diag(high - low) / 2, (high + low) / 2), False, id >= _GAS_ID)


def _check_classic(content: Content) -> None:
    if content.fields or any(piece.planetoid for piece in content.pieces):
        raise QuarterstepError(
            "classic rules have no gravity but down", hint="use free rules for fields and planetoids"
        )
    for fluid in content.fluids:
        linear = np.abs(fluid.matrix[:3, :3])
        if fluid.ball or not np.allclose(linear.sum(axis=1), linear.max(axis=1)):
            raise QuarterstepError("classic water and gas are upright boxes", hint="use free rules for other shapes")


def _true_boxes(content: Content) -> list[tuple[int, ...]]:
    """Without those that stand in for water surfaces, if the rules have such surfaces."""
    if not content.rules.has(Switch.HACKER):
        return content.boxes
    read = [(piece.read_from, piece.scale) for piece in content.pieces if piece.read_from]
    stand_ins = {scaled_box(box, scale) for data, scale in read for box in data.stand_in_boxes}
    return [box for box in content.boxes if box not in stand_ins]


def _as_box(fluid: Fluid) -> tuple[int, ...]:
    half, centre = np.abs(fluid.matrix[:3, :3]).sum(axis=1), fluid.matrix[:3, 3]
    (x1, _, z1), (x2, top, z2) = (map(round, corner.tolist()) for corner in (centre - half, centre + half))
    return _GAS_ID if fluid.gas else 0, x1, z1, x2, z2, top


def solid_of(group: Sequence[Piece], rules: Rules, firsts: dict[Piece, int] | None) -> Solid:
    """Pieces as one solid. `firsts` has each one's first surface id; without it the solid moves."""
    given = pieces = [piece for piece in group if piece.solid]
    if rules.has(Switch.HACKER):
        pieces = [as_hacker_reads(piece, all_forces=rules.has(Switch.ALL_FORCES)) for piece in given]

    def joined(arrays: list[Array], *shape: int, dtype: type = np.float64) -> Array:
        return np.concatenate([np.zeros((0, *shape)), *arrays]).astype(dtype)

    corners = joined([piece.mesh.triangles for piece in pieces], 3, 3)
    if rules.classic:
        corners = np.round(corners)
        if len(corners) and not -0x8000 <= corners.min() <= corners.max() < 0x8000:
            message = f"the level reaches {np.abs(corners).max():.0f}, and classic rules hold only 32767"
            raise QuarterstepError(message, hint="use a smaller scale, or free rules")
    return Solid(
        corners,
        joined([piece.types for piece in pieces], dtype=np.int32),
        joined([piece.forces for piece in pieces], dtype=np.int32),
        joined([piece.flows for piece in pieces], 3),
        joined([(firsts[piece] if firsts else 0) + np.arange(len(piece.mesh)) for piece in given], dtype=np.int32),
        moves=firsts is None,
        switches=rules.switches,
    )

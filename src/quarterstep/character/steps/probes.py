"""How a body under free rules feels the triangles around it. Points are in its frame, and name where its feet are.

Two things always hold, whatever the level. The body's centre never crosses a triangle, because every move of it is
tested as a segment. And the feet stand on the first triangle below that centre, so they are never through one.
Keeping the body's width clear of walls is then only a matter of looks, and may fail without harm.
"""

from quarterstep.character.body import Stage, clear_contact
from quarterstep.collision.free.bvh import Part, Triangle
from quarterstep.collision.free.local_triangles import (
    FAR,
    TOUCH,
    Local,
    find_column,
    find_overlap,
    find_rim,
    first_crossed,
    gather,
    holds,
    is_wall,
)
from quarterstep.collision.free.queries import WALL_LIMIT, front_normal, nearest_on_triangle
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.angles import angle_of
from quarterstep.numeric.kernels import f64, inlined, outlined, sqrt, wide_kernel
from quarterstep.numeric.vectors import Vec, add, along, get, length, map_vector, put, scale, sub, unmap_vector
from quarterstep.state.body import Body, Contact, Power

CENTRE = f64(80)  # Above the feet.
TALL = f64(160)
RADIUS = f64(50)
SNAP = f64(100)  # A floor this far below still holds a character that is on the ground.
STRIDE = f64(16)  # The longest move that is made in one piece.
STALL_TICKS = 45
_SHIN_RADIUS = f64(24)
_WAIST_RADIUS = f64(17)  # The steepest floor or ceiling is just clear of it.
_LONGEST_PUSH = f64(64)


@wide_kernel
def feet(body: Body) -> Vec:
    return f64(body.x), f64(body.y), f64(body.z)


@wide_kernel
def centre_over(point: Vec) -> Vec:
    return point[0], point[1] + CENTRE, point[2]


@wide_kernel
def unseen(body: Body) -> int:
    """The traits of surfaces that are not there for this body."""
    return Trait.CAMERA_ONLY | Trait.INTANGIBLE | (Trait.VANISH_PASSES if body.powers & Power.PASSES_WALLS else 0)


@outlined
@wide_kernel
def _gather_ahead(body: Body, stage: Stage, centre: Vec, half: Vec) -> None:
    """Gather the triangles of a box, with enough to spare for the rest of the tick's move."""
    ahead = f64(body.vx) / 2.0, f64(body.vy) / 2.0, f64(body.vz) / 2.0
    ahead = scale(ahead, 40.0 / max(40.0, length(ahead)))
    spare = abs(ahead[0]) + 8.0, abs(ahead[1]) + 16.0, abs(ahead[2]) + 8.0
    gather(stage.nearby, stage.space.parts, body.frame, add(centre, ahead), add(half, spare), unseen(body))


@inlined
@wide_kernel
def cover(body: Body, stage: Stage, centre: Vec, half: Vec) -> None:
    """Make sure that the triangles of a box are gathered."""
    if not holds(stage.nearby, centre, half):
        _gather_ahead(body, stage, centre, half)


@wide_kernel
def _cover_body(body: Body, stage: Stage, point: Vec) -> None:
    cover(body, stage, (point[0], point[1] + 70.0, point[2]), (RADIUS + 1.0, 175.0, RADIUS + 1.0))


@wide_kernel
def path_is_clear(body: Body, stage: Stage, start: Vec, end: Vec) -> bool:
    """Whether the centre can go straight from over one point to over another."""
    half = scale(sub(end, start), 0.5)
    cover(body, stage, centre_over(add(start, half)), (abs(half[0]) + 1.0, abs(half[1]) + 1.0, abs(half[2]) + 1.0))
    return first_crossed(stage.nearby, centre_over(start), centre_over(end)) < 0


@inlined
@wide_kernel
def _find_column(body: Body, stage: Stage, point: Vec) -> None:
    find_column(stage.nearby, stage.column, centre_over(point))
    if body.pull.curved:
        find_rim(stage.nearby, stage.column, centre_over(point))


@wide_kernel
def probe(body: Body, stage: Stage, point: Vec) -> None:
    """Leave the floor and ceiling at a point in `stage.column`."""
    _cover_body(body, stage, point)
    _find_column(body, stage, point)


@wide_kernel
def headroom(stage: Stage) -> float:
    return stage.column.ceiling_height - stage.column.floor_height


@wide_kernel
def fits(body: Body, stage: Stage) -> bool:
    """Whether the probed column has room to stand; or, for a body that is already squeezed, no less than it has."""
    present = f64(body.ceiling_height) - body.floor_height
    return headroom(stage) >= (present if present < TALL - 1.0 else TALL) - 10.0 * TOUCH


@wide_kernel
def floor_is_wall(stage: Stage) -> bool:
    return stage.column.floor >= 0 and is_wall(stage.nearby, stage.column.floor)


@wide_kernel
def supports(stage: Stage, y: float) -> bool:
    """Whether the probed floor keeps a character at this height on the ground."""
    return y - stage.column.floor_height <= (1.0 if floor_is_wall(stage) else SNAP)


@wide_kernel
def remember(contact: Contact, body: Body, stage: Stage, number: int, slot: int, normal: Vec) -> None:
    part = Part.at(stage.space.parts.rows, number)
    triangle = Triangle.at(part.triangles, slot)
    contact.index, contact.type, contact.traits, contact.owner = (
        part.first_id + triangle.index,
        triangle.type,
        triangle.traits,
        number,
    )
    contact.nx, contact.ny, contact.nz = normal
    contact.flow, contact.calm = 0, (triangle.force >> 8) & 3
    if triangle.traits & Trait.HAS_FORCE:
        flow = unmap_vector(body.frame, map_vector(part.to_world, get(triangle.flow)))
        contact.flow = angle_of(flow[2], flow[0])


@wide_kernel
def _as_floor(body: Body, number: int, normal: Vec) -> Vec:
    """The normal by which to stand on a triangle.

    A wall that can be stood on counts as level, and so does a planetoid. So does a slope on which a slide is getting
    nowhere: a steep hollow would hold the character for ever, so it finds a footing there.
    """
    if abs(normal[1]) < WALL_LIMIT or abs(normal[1]) > 1.0 - 1e-12 or body.stalled >= STALL_TICKS:
        return 0.0, 1.0, 0.0
    if body.pull.level_ground and body.pull.host == number:
        return 0.0, 1.0, 0.0
    return normal if normal[1] > 0.0 else scale(normal, -1.0)


@wide_kernel
def adopt_hit(body: Body, stage: Stage, height: float) -> None:
    """Remember what a ray found as the floor."""
    part = Part.at(stage.space.parts.rows, stage.hit.part)
    normal = unmap_vector(body.frame, front_normal(part, Triangle.at(part.triangles, stage.hit.slot)))
    remember(body.floor, body, stage, stage.hit.part, stage.hit.slot, _as_floor(body, stage.hit.part, normal))
    body.floor_height = height


@wide_kernel
def adopt(body: Body, stage: Stage) -> None:
    """Remember the probed ceiling, and the probed floor if there is one. The body is on that column."""
    column = stage.column
    body.ceiling_height = column.ceiling_height
    if column.ceiling < 0:
        clear_contact(body.ceiling)
    else:
        local = Local.at(stage.nearby.rows, column.ceiling)
        normal = scale(get(local.normal), 1.0 if local.normal.y < 0.0 else -1.0)
        remember(body.ceiling, body, stage, local.part, local.slot, normal)
    if column.floor < 0:
        if body.y - body.floor_height <= SNAP:
            clear_contact(body.floor)
            body.floor_height = -FAR
        return
    local = Local.at(stage.nearby.rows, column.floor)
    normal = _as_floor(body, local.part, get(local.normal))
    if body.pull.curved and normal[1] < 0.99:
        # On a ridge that gravity points straight at, the faces on both sides slope away and the ridge itself is level.
        under = f64(body.x), column.floor_height, f64(body.z)
        nearest, _, _ = nearest_on_triangle(centre_over(under), get(local.a), get(local.b), get(local.c))
        if length(sub(nearest, under)) < 3.0:
            normal = 0.0, 1.0, 0.0
    remember(body.floor, body, stage, local.part, local.slot, normal)
    body.floor_height = column.floor_height


@wide_kernel
def overlap_at(body: Body, stage: Stage, point: Vec, bottom: float, top: float, radius: float) -> float:
    """How deep the walls reach into a cylinder around a point. `stage.overlap` gets the deepest, if one touches."""
    _cover_body(body, stage, point)
    stage.overlap.depth, stage.overlap.wall = -TOUCH, -1
    find_overlap(stage.nearby, stage.overlap, point[0], point[2], point[1] + bottom, point[1] + top, radius, True)
    return stage.overlap.depth


@wide_kernel
def _body_overlap(body: Body, stage: Stage, point: Vec, airborne: bool) -> float:
    """`overlap_at` for the body, which passes over anything below 30 and on the ground has narrower shins.

    Its waist also keeps clear of the rims of floors and ceilings, which a single sheet has no wall to guard.
    """
    x, y, z = point
    overlap_at(body, stage, point, 30.0 if airborne else 60.0, 150.0, RADIUS)
    if not airborne:
        find_overlap(stage.nearby, stage.overlap, x, z, y + 30.0, y + 60.0, _SHIN_RADIUS, True)
    find_overlap(stage.nearby, stage.overlap, x, z, y + 55.0, y + 105.0, _WAIST_RADIUS, False)
    return stage.overlap.depth


@wide_kernel
def _push_out(body: Body, stage: Stage, target: Vec, airborne: bool) -> bool:
    """Find the nearest place to `target`, at its height, that is clear of walls."""
    point, last_x, last_z, most_opposed = target, 0.0, 0.0, FAR
    overlap = stage.overlap
    for _ in range(6):
        depth = _body_overlap(body, stage, point, airborne)
        opposed = overlap.x * body.vx + overlap.z * body.vz
        if overlap.wall >= 0 and opposed < most_opposed and is_wall(stage.nearby, overlap.wall):
            local = Local.at(stage.nearby.rows, overlap.wall)
            remember(stage.touched, body, stage, local.part, local.slot, (overlap.x, 0.0, overlap.z))
            most_opposed = opposed
        if depth <= TOUCH:
            put(stage.spot, point)
            return True
        # In an acute corner, leave the second wall along the first, or the two would push it to and fro.
        against = min(0.0, overlap.x * last_x + overlap.z * last_z)
        way = overlap.x - against * last_x, 0.0, overlap.z - against * last_z
        point = along(point, way, depth / (1.0 - against * against))
        if not length(sub(point, target)) <= _LONGEST_PUSH:
            return False
        last_x, last_z = overlap.x, overlap.z
    return False


@inlined
@wide_kernel
def _passes_over_all(body: Body, stage: Stage, target: Vec) -> bool:
    """Whether a short move keeps the shins above every wall that is gathered, and the waist above all else."""
    nearby, (x, y, z) = stage.nearby, sub(target, feet(body))
    lowest = min(f64(body.y), target[1]) - 1.0
    return nearby.wall_top < lowest + 30.0 and nearby.floor_top < lowest + 55.0 and abs(x) + abs(y) + abs(z) < 48.0


@wide_kernel
def reach(body: Body, stage: Stage, target: Vec, airborne: bool) -> bool:
    """Find where a move to `target` would end. It is left in `stage.spot`, probed, with any wall in `stage.touched`."""
    clear_contact(stage.touched)
    _cover_body(body, stage, target)
    if not _passes_over_all(body, stage, target):
        return _reach_among_walls(body, stage, target, airborne)
    put(stage.spot, target)
    _find_column(body, stage, target)
    return True


@outlined
@wide_kernel
def _reach_among_walls(body: Body, stage: Stage, target: Vec, airborne: bool) -> bool:
    start = feet(body)
    if not (_push_out(body, stage, target, airborne) and path_is_clear(body, stage, start, get(stage.spot))):
        # There is no clear place. A body that is already squeezed may still go where it is no more so.
        squeeze = max(0.0, _body_overlap(body, stage, start, airborne)) + TOUCH
        if _body_overlap(body, stage, target, airborne) > squeeze or not path_is_clear(body, stage, start, target):
            return False
        put(stage.spot, target)
    probe(body, stage, get(stage.spot))
    return True


@wide_kernel
def reach_through_air(body: Body, stage: Stage, target: Vec) -> bool:
    """`reach`, with feet that slide off walls, and only to where there is room."""
    if not reach(body, stage, target, True):
        return False
    column, y = stage.column, target[1]
    for attempt in range(4):
        if not (floor_is_wall(stage) and column.floor_height > y):
            break
        normal = Local.at(stage.nearby.rows, column.floor).normal
        level = sqrt(normal.x * normal.x + normal.z * normal.z) * (1.0 if normal.y > 0.0 else -1.0)
        away = (column.floor_height - y) * normal.y / level + 0.5
        point = along(get(stage.spot), (normal.x, 0.0, normal.z), away / level)
        if attempt == 3 or not path_is_clear(body, stage, feet(body), point):
            return False
        put(stage.spot, point)
        probe(body, stage, point)
    # The head ducks under a sloping ceiling, but not under the edge of one at chest height.
    ducked = max(0.0, f64(body.y) + TALL - body.ceiling_height) + 3.5 * STRIDE
    return fits(body, stage) and y + TALL - column.ceiling_height <= ducked


@wide_kernel
def take_spot(body: Body, stage: Stage) -> None:
    """Move to the spot that was reached, between its floor and its ceiling."""
    body.x, body.z = stage.spot.x, stage.spot.z
    body.y = max(min(stage.spot.y, stage.column.ceiling_height - TALL), stage.column.floor_height)
    adopt(body, stage)


@wide_kernel
def perch(body: Body, stage: Stage) -> None:
    """Stand, as on level ground, on whatever has just stopped a fall."""
    if stage.touched.index >= 0:
        body.floor.index, body.floor.owner = stage.touched.index, stage.touched.owner
        body.floor.type, body.floor.traits = stage.touched.type, stage.touched.traits
    body.floor.nx, body.floor.ny, body.floor.nz = 0.0, 1.0, 0.0
    body.floor_height = body.y


@wide_kernel
def perch_if_wedged(body: Body, stage: Stage) -> bool:
    """Stand here if there is no floor but no way down either, as in a crevice."""
    if reach_through_air(body, stage, along(feet(body), (0.0, -1.0, 0.0), STRIDE + 1.0)):
        return False
    perch(body, stage)
    return True

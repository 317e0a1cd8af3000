"""Pictures of depth and of kinds, with a ray through the middle of each pixel.

A picture's rays share an eye, so they go down a hierarchy together, as the rectangle of pixels that can meet each box.
A triangle then gives the run of rays in each line that meets it, and no ray is tested by itself.

Points are taken to the lens's space, where z is the depth, and x / z and y / z are pixels from the picture's middle.
Until it is finished, a picture holds the reciprocals of depths, which change evenly across a triangle.
"""

import math

from quarterstep.batch.kernels import position_of
from quarterstep.batch.sight import UNSEEN, Scene, Seen, from_own_axes, hitbox_kind, is_free, ray_hitbox, surface_kind
from quarterstep.collision.free.bvh import Node, Part, Triangle
from quarterstep.collision.poses import pose_part
from quarterstep.collision.space import Space
from quarterstep.numeric.kernels import f32, f64, inlined, wide_kernel
from quarterstep.numeric.records import F64, I32, I64, Address, Byte, Float, Int, Record
from quarterstep.numeric.vectors import (
    Affine,
    Vec,
    Vector,
    add,
    cross,
    dot,
    get,
    get_point,
    map_point,
    map_vector,
    put,
    scale,
    sub,
    unit,
)
from quarterstep.objects.resting import hitbox_reach
from quarterstep.state.body import Body
from quarterstep.state.objects import ObjectRow

Rectangle = tuple[int, int, int, int]  # Its left, right, top and bottom pixels. It is empty if a pair has crossed.

_NEAREST = f64(1e-6)  # A depth that stands for all those at the eye or behind it.
_SEAM = f64(1e-7)  # Triangles are larger by this share of a pixel, so that no ray slips between two.
_FEW_PIXELS = 16  # For a box that covers no more, it pays to see whether all are already hidden.


class Pictures(Record):
    width: I64  # 0 for no pictures.
    height: I64
    zoom: F64  # The pixels that a thing as wide as it is far away would cover.
    eye: Vector  # These two are in the character's own axes.
    ahead: Vector
    limit: F64
    hitboxes: I32
    depths: Address
    kinds: Address


class _Film(Record):
    """One picture, as it is being taken."""

    width: I64
    height: I64
    middle_x: F64
    middle_y: F64
    limit: F64
    nearness: Address
    kinds: Address
    to_lens: Affine  # From the world.
    to_world: Affine


@wide_kernel
def _pixels(low: float, high: float, middle: float, count: int) -> tuple[int, int]:
    """The first and the last pixel between two places. With a NaN there are none."""
    first, last = max(0.0, min(f64(count), low + middle)), min(count - 1.0, max(-1.0, high + middle))
    return math.ceil(first), math.floor(last)


@inlined
@wide_kernel
def _covered(film: _Film, centre: Vec, half: Vec) -> Rectangle:
    """The pixels whose rays may meet a box that is square to the lens."""
    (left, top, near), (right, bottom, far) = sub(centre, half), add(centre, half)
    if not (far > _NEAREST and near <= film.limit):
        return 0, -1, 0, -1
    most, least = 1.0 / max(near, _NEAREST), 1.0 / far
    first_x, last_x = _pixels(
        min(left * most, left * least), max(right * most, right * least), film.middle_x, film.width
    )
    first_y, last_y = _pixels(
        min(top * most, top * least), max(bottom * most, bottom * least), film.middle_y, film.height
    )
    return first_x, last_x, first_y, last_y


@wide_kernel
def _is_hidden(film: _Film, pixels: Rectangle, depth: float) -> bool:
    """Whether there is surely nothing to see in these pixels at a depth or beyond it."""
    left, right, top, bottom = pixels
    if left > right or top > bottom:
        return True
    if (right - left + 1) * (bottom - top + 1) > _FEW_PIXELS:
        return False
    for line in range(top, bottom + 1):
        for place in range(line * film.width + left, line * film.width + right + 1):
            if Float.at(film.nearness, place).value * depth <= 1.0:
                return False
    return True


@inlined
@wide_kernel
def _boundary(edge: Vec, side: float) -> Vec:
    """The rays on one side of an edge: 1 if they are to its right or else -1, and its x as a slope and an offset."""
    a, b, c = scale(edge, side)
    inverse = -1.0 / (a if abs(a) > 1e-100 else 1e-100)
    return -1.0 if inverse > 0.0 else 1.0, b * inverse, (c + _SEAM * (abs(a) + abs(b))) * inverse


@inlined
@wide_kernel
def _narrowed(run: tuple[float, float], boundary: Vec, y: float) -> tuple[float, float]:
    x = boundary[1] * y + boundary[2]
    return (max(run[0], x), run[1]) if boundary[0] > 0.0 else (run[0], min(run[1], x))


@inlined
@wide_kernel
def _draw_triangle(film: _Film, scene: Scene, part: Part, triangle: Triangle, lens: Affine, box: Rectangle) -> None:
    a, b, c = map_point(lens, get(triangle.a)), map_point(lens, get(triangle.b)), map_point(lens, get(triangle.c))
    _, _, top, bottom = box
    if min(a[2], min(b[2], c[2])) > _NEAREST:
        ay, by, cy = a[1] / a[2], b[1] / b[2], c[1] / c[2]
        top, bottom = _pixels(min(ay, min(by, cy)) - _SEAM, max(ay, max(by, cy)) + _SEAM, film.middle_y, film.height)
    bc, ca, ab = cross(b, c), cross(c, a), cross(a, b)
    volume = dot(a, bc)
    if top > bottom or not abs(volume) > 0.0:
        return
    side = 1.0 if volume > 0.0 else -1.0
    first, second, third = _boundary(bc, side), _boundary(ca, side), _boundary(ab, side)
    per_x, per_y, in_middle = scale(add(bc, add(ca, ab)), 1.0 / volume)
    kind, width, nearness, kinds = int(Seen.NOTHING), film.width, film.nearness, film.kinds
    middle_x, middle_y = film.middle_x, film.middle_y
    for line in range(top, bottom + 1):
        y = line - middle_y
        low, high = _narrowed(_narrowed(_narrowed((-1e9, 1e9), first, y), second, y), third, y)
        left, right = _pixels(low, high, middle_x, width)
        at_left = in_middle + per_y * y - per_x * middle_x
        for column in range(left, right + 1):
            near, pixel = f32(at_left + per_x * column), Float.at(nearness, line * width + column)
            if near > pixel.value:
                kind = kind or surface_kind(scene, part, triangle)
                pixel.value = near
                Byte.at(kinds, line * width + column).value = kind


@wide_kernel
def _sizes(vector: Vec) -> Vec:
    return abs(vector[0]), abs(vector[1]), abs(vector[2])


@wide_kernel
def _middle_of(node: Node) -> Vec:
    return scale(add(get(node.low), get(node.high)), 0.5)


@wide_kernel
def _draw_part(film: _Film, scene: Scene, part: Part) -> None:
    maps = Affine.stack()
    lens, spread = Affine.at(maps, 0), Affine.at(maps, 1)  # The second takes a box's size to that of one round it.
    put(lens.x, map_vector(film.to_lens, get(part.to_world.x)))
    put(lens.y, map_vector(film.to_lens, get(part.to_world.y)))
    put(lens.z, map_vector(film.to_lens, get(part.to_world.z)))
    put(lens.origin, map_point(film.to_lens, get(part.to_world.origin)))
    put(spread.x, _sizes(get(lens.x)))
    put(spread.y, _sizes(get(lens.y)))
    put(spread.z, _sizes(get(lens.z)))
    away = lens.x.z, lens.y.z, lens.z.z
    stack, size = Int.stack(), 1
    Int.at(stack, 0).value = 0
    while size:
        size -= 1
        node = Node.at(part.nodes, Int.at(stack, size).value)
        centre, half = map_point(lens, _middle_of(node)), map_vector(spread, sub(get(node.high), _middle_of(node)))
        pixels = _covered(film, centre, half)
        if _is_hidden(film, pixels, centre[2] - half[2]):
            continue
        if node.count == 0:
            gap = sub(_middle_of(Node.at(part.nodes, node.first)), _middle_of(Node.at(part.nodes, node.first + 1)))
            nearer = 1 if dot(gap, away) > 0.0 else 0
            Int.at(stack, size).value = node.first + 1 - nearer
            Int.at(stack, size + 1).value = node.first + nearer
            size += 2
        for slot in range(node.first, node.first + node.count):
            triangle = Triangle.at(part.triangles, slot)
            if not triangle.traits & UNSEEN:
                _draw_triangle(film, scene, part, triangle, lens, pixels)


@wide_kernel
def _covered_by_ball(film: _Film, centre: Vec, radius: float, zoom: float) -> Rectangle:
    return _covered(film, map_point(film.to_lens, centre), (radius * zoom, radius * zoom, radius))


@wide_kernel
def _draw_hitbox(film: _Film, row: ObjectRow, kind: int, zoom: float) -> None:
    left, right, top, bottom = _covered_by_ball(film, get_point(row.position), hitbox_reach(row), zoom)
    for line in range(top, bottom + 1):
        for column in range(left, right + 1):
            step = map_vector(film.to_world, (column - film.middle_x, line - film.middle_y, 1.0))
            depth, place = ray_hitbox(row, get(film.to_world.origin), step), line * film.width + column
            if depth > 0.0 and Float.at(film.nearness, place).value * depth < 1.0:
                Float.at(film.nearness, place).value = 1.0 / depth
                Byte.at(film.kinds, place).value = kind


@wide_kernel
def _aim(film: _Film, pictures: Pictures, scene: Scene) -> None:
    body, zoom = Body.at(scene.body, 0), pictures.zoom
    eye = add(position_of(body, is_free(scene)), from_own_axes(scene, body.yaw, get(pictures.eye)))
    ahead = unit(from_own_axes(scene, body.yaw, get(pictures.ahead)))
    right = unit(from_own_axes(scene, body.yaw, (-1.0, 0.0, 0.0)))
    down = cross(ahead, right)
    put(film.to_world.x, scale(right, 1.0 / zoom))
    put(film.to_world.y, scale(down, 1.0 / zoom))
    put(film.to_world.z, ahead)
    put(film.to_world.origin, eye)
    put(film.to_lens.x, (right[0] * zoom, down[0] * zoom, ahead[0]))
    put(film.to_lens.y, (right[1] * zoom, down[1] * zoom, ahead[1]))
    put(film.to_lens.z, (right[2] * zoom, down[2] * zoom, ahead[2]))
    put(film.to_lens.origin, scale(map_vector(film.to_lens, eye), -1.0))


@wide_kernel
def take_picture_of(pictures: Pictures, scene: Scene, index: int) -> None:
    film, count = _Film.at(_Film.stack(), 0), pictures.width * pictures.height
    film.width, film.height = pictures.width, pictures.height
    film.middle_x, film.middle_y = (pictures.width - 1.0) / 2.0, (pictures.height - 1.0) / 2.0
    film.limit = pictures.limit
    film.nearness = nearness = pictures.depths + 4 * count * index
    film.kinds = kinds = pictures.kinds + count * index
    _aim(film, pictures, scene)
    farthest = f32(1.0 / pictures.limit)
    for place in range(count):
        Float.at(nearness, place).value = farthest
        Byte.at(kinds, place).value = Seen.NOTHING
    parts = Space.at(scene.space, 0).parts
    for number in range(parts.count):
        part = Part.at(parts.rows, number)
        left, right, top, bottom = _covered_by_ball(film, get(part.centre), part.radius, pictures.zoom)
        if left <= right and top <= bottom:
            if part.stale:
                pose_part(parts.rows, number)
            _draw_part(film, scene, part)
    for number in range(scene.row_count if pictures.hitboxes else 0):
        row = ObjectRow.at(scene.rows, number)
        kind = hitbox_kind(scene, row)
        if kind:
            _draw_hitbox(film, row, kind, pictures.zoom)
    for place in range(count):
        pixel = Float.at(nearness, place)
        pixel.value = f32(1.0) / pixel.value if Byte.at(kinds, place).value else f32(math.inf)

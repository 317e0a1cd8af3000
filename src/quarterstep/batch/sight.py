"""What rays and pictures have in common: a character's own axes, and the kinds of thing that can be seen."""

from enum import IntEnum, auto

import numpy as np

from quarterstep.batch.kernels import to_world
from quarterstep.collision.free.bvh import Part, Triangle
from quarterstep.collision.free.queries import WALL_LIMIT, front_normal
from quarterstep.collision.space import Space
from quarterstep.collision.surface_types import DEADLY, Grip, Trait
from quarterstep.library.enemies import Roamer
from quarterstep.library.stars import Star
from quarterstep.numeric.angles import cos, sin
from quarterstep.numeric.kernels import f64, sqrt, wide_kernel
from quarterstep.numeric.records import I64, Address, Array, Byte, Record
from quarterstep.numeric.vectors import Vec, dot, flatten, get_point, sub
from quarterstep.objects.catalog import Catalog
from quarterstep.objects.hitboxes import base_of
from quarterstep.script.names import Interact
from quarterstep.state.body import Body
from quarterstep.state.objects import Active, Held, ObjectRow
from quarterstep.world.interactions import HARMFUL

UNSEEN = Trait.CAMERA_ONLY | Trait.INTANGIBLE
MISSED = f64(-1)

_CLASSIC_WALL_LIMIT = f64(0.01)


class Seen(IntEnum):
    NOTHING = 0
    FLOOR = auto()
    WALL = auto()
    CEILING = auto()
    SLIPPERY = auto()
    DEADLY = auto()
    PLATFORM = auto()  # From here on, each is an object.
    PICKUP = auto()
    STAR = auto()
    ENEMY = auto()
    OBJECT = auto()


KIND_NAMES = tuple(kind.name.lower() for kind in Seen)


class Scene(Record):
    """One character, and all that it can see."""

    body: Address
    space: Address
    rows: Address  # Of its world's objects.
    row_count: I64
    pool: Address  # Only in a whole world.
    kinds: Address  # What `kinds_by_class` gives.
    kind_count: I64


def kinds_by_class(catalog: Catalog) -> Array:
    """What each behaviour's objects are seen as, where the way in which they are touched does not tell."""
    classes = [kind.handle_class for kind in catalog.kinds]
    kinds = [Seen.STAR if issubclass(each, Star) else Seen.ENEMY if issubclass(each, Roamer) else 0 for each in classes]
    return np.array(kinds, np.int8)


@wide_kernel
def is_free(scene: Scene) -> bool:
    return Space.at(scene.space, 0).free != 0


@wide_kernel
def from_own_axes(scene: Scene, yaw: int, vector: Vec) -> Vec:
    """A vector whose y is the character's up and whose z is along a yaw, in the world."""
    x, y, z = vector
    sine, cosine = f64(sin(yaw)), f64(cos(yaw))
    return to_world(Body.at(scene.body, 0), is_free(scene), (x * cosine + z * sine, y, z * cosine - x * sine))


@wide_kernel
def surface_kind(scene: Scene, part: Part, triangle: Triangle) -> int:
    """Floors, walls and ceilings go by the character's up."""
    if triangle.traits & DEADLY:
        return Seen.DEADLY
    if part.moves:
        return Seen.PLATFORM
    rise = dot(front_normal(part, triangle), to_world(Body.at(scene.body, 0), is_free(scene), (0.0, 1.0, 0.0)))
    if abs(rise) < (WALL_LIMIT if is_free(scene) else _CLASSIC_WALL_LIMIT):
        return Seen.WALL
    if rise < 0.0:
        return Seen.CEILING
    return Seen.SLIPPERY if triangle.traits & Trait.GRIP >= Grip.SLIPPERY else Seen.FLOOR


@wide_kernel
def hitbox_kind(scene: Scene, row: ObjectRow) -> int:
    """`NOTHING` for an object that the character could not touch. One that is so only for a moment is still seen."""
    if row.intangible < 0 or not row.interact_type or row.held == Held.HELD or not row.active_flags & Active.ACTIVE:
        return Seen.NOTHING
    if row.kind < scene.kind_count and Byte.at(scene.kinds, row.kind).value:
        return Byte.at(scene.kinds, row.kind).value
    if row.interact_type & HARMFUL:
        return Seen.ENEMY
    if row.interact_type & Interact.STAR_OR_KEY:
        return Seen.STAR
    return Seen.PICKUP if row.interact_type & Interact.COIN else Seen.OBJECT


@wide_kernel
def ray_hitbox(row: ObjectRow, origin: Vec, step: Vec) -> float:
    """The multiple of `step` at which a ray enters an object's hitbox. From inside it, that is `MISSED`."""
    up, offset = get_point(row.up), sub(origin, base_of(row))
    aside, across = flatten(offset, up), flatten(step, up)
    pace, approach = dot(across, across), dot(aside, across)
    outside = dot(aside, aside) - f64(row.hitbox.radius) * f64(row.hitbox.radius)
    square = approach * approach - pace * outside
    if square < 0.0 or (pace == 0.0 and outside > 0.0):
        return MISSED
    enters, leaves = -1e300, 1e300
    if pace > 0.0:
        enters, leaves = (-approach - sqrt(square)) / pace, (-approach + sqrt(square)) / pace
    height, rise = dot(offset, up), dot(step, up) or 1e-200
    bottom, top = -height / rise, (f64(row.hitbox.height) - height) / rise
    enters = max(enters, min(bottom, top))
    return enters if 0.0 < enters <= min(leaves, max(bottom, top)) else MISSED

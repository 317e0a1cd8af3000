"""The bounding-volume hierarchy over one part's triangles, and its construction."""

from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.records import F64, I32, Address, Int, Record
from quarterstep.numeric.vectors import Affine, Vec, Vector, get, put

LEAF_SIZE = 4
_UNBALANCED_DEPTH = 28  # Deeper nodes are halved by count, which keeps every traversal within a kernel's stack.


class Triangle(Record):
    """A triangle in its part's own space."""

    a: Vector
    b: Vector
    c: Vector
    flow: Vector  # The direction of its current, drift or wind.
    index: I32
    type: I32
    traits: I32
    force: I32


class Node(Record):
    """A box around `count` triangles from `first`; or, if `count` is 0, around the nodes `first` and `first + 1`."""

    low: Vector
    high: Vector
    first: I32
    count: I32


class Part(Record):
    """A rigid set of triangles: all the fixed scenery, one planetoid or one moving object."""

    centre: Vector  # Of a ball round it in the world.
    radius: F64
    stale: I32  # The maps, `least_scale` and `moved` are yet to be worked out from `poses`.
    poses: Address  # Two `PoseRow`s: where it is, and where it was a tick ago.
    placed: Vector  # Where it was when the level was built.
    nodes: Address
    triangles: Address
    bundles: Address
    to_world: Affine
    to_own: Affine
    motion: Affine  # From where a point of it was a tick ago to where it is now.
    to_placed: Affine  # From where a point of it is now to where it was when the level was built.
    from_placed: Affine
    least_scale: F64
    first_id: I32  # Added to its triangles' indices.
    moves: I32
    moved: I32  # In the last tick.


class Parts(Record):
    rows: Address
    count: I32


class _Task(Record):
    node: I32
    depth: I32


@wide_kernel
def least(a: Vec, b: Vec) -> Vec:
    return min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2])


@wide_kernel
def greatest(a: Vec, b: Vec) -> Vec:
    return max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2])


@wide_kernel
def _centre(boxes: int, order: int, place: int) -> Vec:
    """Twice the centre of a triangle's box."""
    box = Node.at(boxes, Int.at(order, place).value)
    return box.low.x + box.high.x, box.low.y + box.high.y, box.low.z + box.high.z


@wide_kernel
def _partition(boxes: int, order: int, first: int, count: int) -> int:
    """Sort a run of triangles about the middle of its longest side, and give the size of the lower half."""
    low = high = _centre(boxes, order, first)
    for place in range(first + 1, first + count):
        centre = _centre(boxes, order, place)
        low, high = least(low, centre), greatest(high, centre)
    axis = 0 if high[0] - low[0] >= high[1] - low[1] else 1
    if high[2] - low[2] > high[axis] - low[axis]:
        axis = 2
    middle, lower = (low[axis] + high[axis]) / 2.0, first
    for place in range(first, first + count):
        if _centre(boxes, order, place)[axis] < middle:
            this, other = Int.at(order, place), Int.at(order, lower)
            this.value, other.value = other.value, this.value
            lower += 1
    return lower - first


@Entry
@wide_kernel
def build_hierarchy(nodes: int, boxes: int, order: int, count: int) -> int:
    """Fill `nodes`, which has room for twice `count`, from each triangle's box; permute `order` into leaf order.

    Returns the number of nodes used.
    """
    tasks = _Task.stack()
    _Task.at(tasks, 0).node, _Task.at(tasks, 0).depth = 0, 0
    Node.at(nodes, 0).count = count
    waiting = used = 1
    while waiting:
        waiting -= 1
        node, depth = Node.at(nodes, _Task.at(tasks, waiting).node), int(_Task.at(tasks, waiting).depth)
        first, size = int(node.first), int(node.count)
        box = Node.at(boxes, Int.at(order, first).value)
        low, high = get(box.low), get(box.high)
        for place in range(first + 1, first + size):
            box = Node.at(boxes, Int.at(order, place).value)
            low, high = least(low, get(box.low)), greatest(high, get(box.high))
        put(node.low, low)
        put(node.high, high)
        if size <= LEAF_SIZE:
            continue
        lower = _partition(boxes, order, first, size)
        if lower == 0 or lower == size or depth >= _UNBALANCED_DEPTH:
            lower = size // 2
        node.first, node.count = used, 0
        for side in range(2):
            child, task = Node.at(nodes, used), _Task.at(tasks, waiting)
            child.first, child.count = first + side * lower, size - lower if side else lower
            task.node, task.depth = used, depth + 1
            used += 1
            waiting += 1
    return used

"""A part's hierarchy folded into bundles, each of 16 boxes that are tested at once. It is what a tick gathers from.

Lanes run from the hierarchy's last leaf to its first. That order settles ties, so replays depend on it.
"""

import math

from quarterstep.collision.free.bvh import Node
from quarterstep.numeric.kernels import Entry, inlined, wide_kernel
from quarterstep.numeric.primitives import LANES, boxes_crossed, boxes_meeting
from quarterstep.numeric.records import Float, Int
from quarterstep.numeric.vectors import Vec, get, sub

_BOX_ROWS = 6  # As `boxes_meeting` reads them. One more row has each lane's content: a bundle's number, or ~slot.
BUNDLE_WORDS = (_BOX_ROWS + 1) * LANES


@inlined
@wide_kernel
def lanes_meeting(bundles: int, bundle: int, low: Vec, high: Vec) -> int:
    """A bit for each lane of a bundle whose box may meet another."""
    return boxes_meeting(bundles + 4 * BUNDLE_WORDS * bundle, low, high)


@inlined
@wide_kernel
def lanes_crossed(bundles: int, bundle: int, start: Vec, inverse: Vec, spare: float, limit: float) -> int:
    """A bit for each lane of a bundle whose box a ray may cross."""
    return boxes_crossed(bundles + 4 * BUNDLE_WORDS * bundle, start, inverse, spare, limit)


@wide_kernel
def content(bundles: int, bundle: int, lane: int) -> Int:
    """The number of the bundle in a lane; or, if it is negative, the complement of a triangle's slot."""
    return Int.at(bundles, bundle * BUNDLE_WORDS + _BOX_ROWS * LANES + lane)


@wide_kernel
def _set_box(bundles: int, bundle: int, lane: int, low: Vec, high: Vec) -> None:
    for axis in range(3):
        Float.at(bundles, bundle * BUNDLE_WORDS + axis * LANES + lane).value = low[axis]
        Float.at(bundles, bundle * BUNDLE_WORDS + (3 + axis) * LANES + lane).value = high[axis]


@wide_kernel
def _lane_to_open(bundles: int, bundle: int, used: int, nodes: int) -> int:
    """The lane of the largest node whose children or triangles would fit in its place; or -1."""
    best, largest = -1, -1.0
    for lane in range(used):
        inside = content(bundles, bundle, lane).value
        if inside >= 0 and used + (Node.at(nodes, inside).count or 2) - 1 <= LANES:
            x, y, z = sub(get(Node.at(nodes, inside).high), get(Node.at(nodes, inside).low))
            if x * y + y * z + z * x > largest:
                best, largest = lane, x * y + y * z + z * x
    return best


@wide_kernel
def _spread(bundles: int, bundle: int, nodes: int) -> int:
    """Open the node in a bundle's first lane into as many nodes and triangles as fit. Gives their number."""
    used, lane = 1, 0
    while lane >= 0:
        node = Node.at(nodes, content(bundles, bundle, lane).value)
        parts = int(node.count or 2)
        for later in range(used - 1, lane, -1):
            content(bundles, bundle, later + parts - 1).value = content(bundles, bundle, later).value
        for part in range(parts):
            content(bundles, bundle, lane + part).value = ~(node.first + part) if node.count else node.first + 1 - part
        used += parts - 1
        lane = _lane_to_open(bundles, bundle, used, nodes)
    return used


@Entry
@wide_kernel
def build_bundles(bundles: int, nodes: int, boxes: int, order: int) -> int:
    """Fill zeroed bundles, with room for one to a node, from what `build_hierarchy` left. Gives the number used."""
    bundle, count = 0, 1
    while bundle < count:
        used = _spread(bundles, bundle, nodes)
        for lane in range(used):
            inside = content(bundles, bundle, lane)
            box = (
                Node.at(nodes, inside.value)
                if inside.value >= 0
                else Node.at(boxes, Int.at(order, ~inside.value).value)
            )
            _set_box(bundles, bundle, lane, get(box.low), get(box.high))
            if inside.value >= 0:
                content(bundles, count, 0).value, inside.value = inside.value, count
                count += 1
        for lane in range(used, LANES):
            _set_box(bundles, bundle, lane, (math.nan, math.nan, math.nan), (math.nan, math.nan, math.nan))
        bundle += 1
    return count

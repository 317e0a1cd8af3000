"""A part's triangles in a tree of bundles, each of 16 boxes that are tested at once. It is what a tick gathers from."""

import numpy as np

from quarterstep.numeric.kernels import inlined, wide_kernel
from quarterstep.numeric.primitives import LANES, boxes_meeting
from quarterstep.numeric.records import Array, Int
from quarterstep.numeric.vectors import Vec

_BOX_ROWS = 6  # As `boxes_meeting` reads them. One more row has each lane's content: a bundle's number, or ~slot.
_ROWS = _BOX_ROWS + 1
_BUNDLE_BYTES = 4 * _ROWS * LANES


@inlined
@wide_kernel
def lanes_meeting(bundles: int, bundle: int, low: Vec, high: Vec) -> int:
    """A bit for each lane of a bundle whose box may meet another."""
    return boxes_meeting(bundles + bundle * _BUNDLE_BYTES, low, high)


@wide_kernel
def content(bundles: int, bundle: int, lane: int) -> int:
    """The number of the bundle in a lane; or, if it is negative, the complement of a triangle's slot."""
    return Int.at(bundles, (bundle * _ROWS + _BOX_ROWS) * LANES + lane).value


def build_bundles(lows: Array, highs: Array, slots: Array) -> Array:
    """Bundle the boxes of the triangles in these slots, in this order, and those bundles in turn. The root is first."""
    counts = [max(1, -(-len(slots) // LANES))]
    while counts[-1] > 1:
        counts.append(-(-counts[-1] // LANES))
    words = Int.zeros(sum(counts) * _ROWS * LANES)
    bundles, end = words.view(np.float32).reshape(-1, _ROWS, LANES), sum(counts)
    boxes, contents = np.hstack([lows[slots], highs[slots]]), ~slots
    for count in counts:
        layer, lanes = bundles[end - count : end], np.full((count * LANES, _ROWS), np.nan, np.float32)
        lanes[: len(boxes), :_BOX_ROWS], lanes.view(np.int32)[: len(boxes), _BOX_ROWS] = boxes, contents
        layer.view(np.int32)[:] = lanes.view(np.int32).reshape(count, LANES, _ROWS).transpose(0, 2, 1)
        boxes = np.hstack([np.fmin.reduce(layer[:, :3], axis=2), np.fmax.reduce(layer[:, 3:_BOX_ROWS], axis=2)])
        contents, end = np.arange(end - count, end), end - count
    return words

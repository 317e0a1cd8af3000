"""`Chart`: where scouts have gone from and to, in any stage. It gives the way from each place to a target."""

from typing import NamedTuple

import numpy as np

from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.records import F64, I32, Array, Int, Record, address_of
from quarterstep.numeric.vectors import Vector, get, length, sub
from quarterstep.search.explore import NODE
from quarterstep.search.tables import KeyedTable

PATH_POINTS = 10
EDGE = np.dtype([("key", "<i8"), ("count", "<i4")], align=True)  # The key has its end's number above its start's.
NODE_BITS = 32

# All of these are in units of the way that is left.
_BESIDE = f64(250)  # A node that is this near to a target shows that it can be reached.
_CHARTED_DETOUR = f64(12)  # For each unit straight toward such a target. It is better to follow the chart.
_UNCHARTED_DETOUR = f64(3)  # And toward any other, which
_UNCHARTED = f64(8000)  # also seems this much further off.
_LONGEST_EDGE, _EDGE_COST = f64(600), f64(40)  # A longer one is a warp.
_RARITY = f64(2)  # An edge that was taken only once seems longer by this many times its length.
_TRY_COST = f64(30)  # Of going through a node, or of ending there, for each try from it.


class Spot(Record):
    """A node, while the ways are worked out."""

    position: Vector
    left: F64
    tries: F64
    next: I32  # On the way; or if the way ends here, the complement of its target's number.
    first_edge: I32  # Of those that end here.
    in_area: I32
    is_queued: I32


class Link(Record):
    start: I32
    count: I32


class Ways(NamedTuple):
    """From every node to the nearest of some targets."""

    spots: Array
    targets: Array

    def left_from(self, nodes: Array) -> Array:
        return self.spots["left"][nodes]

    def paths_from(self, nodes: Array) -> Array:
        """As (n, PATH_POINTS, 3). One that ends sooner repeats its target."""
        paths = np.empty((len(nodes), PATH_POINTS, 3))
        for step in range(PATH_POINTS):
            ended = nodes < 0
            paths[:, step] = _points(self.spots["position"][np.maximum(nodes, 0)])
            paths[ended, step] = self.targets[~nodes[ended]]
            nodes = np.where(ended, nodes, self.spots["next"][np.maximum(nodes, 0)])
        return paths


class Chart:
    """The edges are in the order of their keys."""

    def __init__(self, nodes: Array | None = None, edges: Array | None = None) -> None:
        self.nodes = KeyedTable(np.zeros(0, NODE) if nodes is None else nodes)
        self.edges = np.zeros(0, EDGE) if edges is None else edges

    def add_nodes(self, nodes: Array) -> Array:
        """Give their numbers."""
        numbers, is_new = self.nodes.open(nodes["key"])
        self.nodes.rows[numbers[is_new]] = nodes[is_new]
        return numbers

    def add_edges(self, starts: Array, ends: Array, counts: Array) -> None:
        added = np.zeros(len(counts), EDGE)
        added["key"], added["count"] = ends.astype(np.int64) << NODE_BITS | starts, counts
        added, known = added[np.argsort(added["key"])], np.append(self.edges["key"], -1)
        ranks = np.searchsorted(known[:-1], added["key"])
        is_known = known[ranks] == added["key"]
        self.edges["count"][ranks[is_known]] += added["count"][is_known]
        words = np.insert(self.edges.view("V16"), ranks[~is_known], added[~is_known].view("V16"))  # Quicker so.
        self.edges = words.view(EDGE)

    def ways_to(self, targets: Array, area: int, tries: Array) -> Ways:
        """`tries` has a count for each node. Those make a way seem longer, so that in time another is taken."""
        nodes, keys = self.nodes.rows, self.edges["key"]
        spots, links, queue = Spot.zeros(len(nodes) + 1), Link.zeros(len(keys) + 1), Int.zeros(len(nodes))
        for axis, name in enumerate("xyz"):
            spots["position"][name][:-1] = nodes["position"][:, axis]
        spots["left"], spots["next"] = np.inf, ~0
        spots["tries"][:-1], spots["in_area"][:-1] = tries, nodes["area"] == area
        spots["first_edge"][1:] = np.cumsum(np.bincount(keys >> NODE_BITS, minlength=len(nodes)))
        links["start"][:-1], links["count"][:-1] = keys & (1 << NODE_BITS) - 1, self.edges["count"]
        for number, (x, y, z) in enumerate(targets.tolist()):
            _aim_straight.call(address_of(spots), len(nodes), number, x, y, z)
        queue["value"] = np.argsort(spots["left"][:-1], kind="stable")
        _follow_edges.call(address_of(spots), address_of(links), address_of(queue), len(nodes))
        return Ways(spots, targets)


def _points(vectors: Array) -> Array:
    return vectors.view(np.float64).reshape(-1, 3)


@Entry
@wide_kernel
def _aim_straight(spots: int, count: int, target: int, x: float, y: float, z: float) -> None:
    """Let any node of the area end a way, from which the target is then a straight line off."""
    least = np.inf
    for number in range(count):
        if Spot.at(spots, number).in_area:
            least = min(least, length(sub(get(Spot.at(spots, number).position), (x, y, z))))
    for number in range(count):
        spot = Spot.at(spots, number)
        away = length(sub(get(spot.position), (x, y, z)))
        left = _CHARTED_DETOUR * away if least < _BESIDE else _UNCHARTED + _UNCHARTED_DETOUR * away
        left += _TRY_COST * spot.tries
        if spot.in_area and left < spot.left:
            spot.left = left
            spot.next = ~target


@Entry
@wide_kernel
def _follow_edges(spots: int, links: int, queue: int, count: int) -> None:
    """The Bellman-Ford algorithm, backward along the edges. The queue is a ring, which begins with all the nodes."""
    for number in range(count):
        Spot.at(spots, number).is_queued = True
    taken, added = 0, count
    while taken < added:
        number = Int.at(queue, taken % count).value
        end = Spot.at(spots, number)
        end.is_queued = False
        taken += 1
        for edge in range(end.first_edge, Spot.at(spots, number + 1).first_edge):
            link = Link.at(links, edge)
            start = Spot.at(spots, link.start)
            if start.left <= end.left:
                continue
            step = min(length(sub(get(start.position), get(end.position))), _LONGEST_EDGE) + _EDGE_COST
            left = end.left + step * (1.0 + _RARITY / f64(link.count)) + _TRY_COST * start.tries
            if left < start.left:
                start.left = left
                start.next = number
                if not start.is_queued:
                    start.is_queued = True
                    Int.at(queue, added % count).value = link.start
                    added += 1

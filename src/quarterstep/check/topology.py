"""How triangles and points hang together.

Corner k of triangle t has the number 3t + k, and so has the edge that runs from it to the next corner.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from quarterstep.numeric.records import Array


def numbered(rows: Array) -> Array:
    """A number from 0 for each row, which is the same for equal rows."""
    order = np.lexsort(rows.T)
    numbers = np.zeros(len(rows), np.int64)
    numbers[order[1:]] = np.cumsum((rows[order[1:]] != rows[order[:-1]]).any(axis=1))
    return numbers


def following(corners: Array) -> Array:
    """The next corner of the same triangle."""
    return corners - corners % 3 + (corners + 1) % 3


def edges_of(triangles: Array) -> Array:
    return (3 * np.asarray(triangles, np.int64)[:, None] + np.arange(3)).reshape(-1)


def ends_of(vertices: Array, edges: Array) -> Array:
    """The vertices at which each edge starts and ends."""
    return vertices.reshape(-1)[np.column_stack([edges, following(edges)])]


def twins(vertices: Array, edges: Array) -> Array:
    """For each edge, another of them that runs back between the same two vertices; or -1."""
    starts, ends = ends_of(vertices, edges).T
    found = find(starts << 32 | ends, ends << 32 | starts)
    return np.where(found < 0, -1, edges[found])


def find(keys: Array, wanted: Array) -> Array:
    """Where each wanted value is among the keys; or -1."""
    order = np.argsort(keys, kind="stable")
    places = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    return np.where(keys[places] == wanted, places, -1)


def components(count: int, first: Array, second: Array) -> Array:
    """For each of `count` things, the least of those that the links from `first` to `second` join it to."""
    labels = np.arange(count)
    while (labels[first] != labels[second]).any():
        ends = labels[first], labels[second]
        np.minimum.at(labels, np.maximum(*ends), np.minimum(*ends))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def sharing(keys: Array) -> Array:
    """A label for each row of keys, which is the same for rows that a chain of common keys joins."""
    flat = keys.reshape(-1)
    rows = np.arange(len(flat)) // keys.shape[1]
    return components(len(keys), rows, rows[find(flat, flat)])


def clusters(points: Array, spacing: tuple[int, int, int]) -> Array:
    """A label for each point, which is the same along any chain of points that are within `spacing` of the next."""
    weights = np.array([1 << 40, 1 << 20, 1])
    cells, members = np.unique((points // spacing).astype(np.int64) @ weights, return_inverse=True)
    steps = np.array(list(itertools.product((-1, 0, 1), repeat=3))) @ weights
    neighbours = find(cells, (cells[:, None] + steps[steps > 0]).reshape(-1))
    linked = np.flatnonzero(neighbours >= 0)
    return components(len(cells), linked // (len(steps) // 2), neighbours[linked])[members]


def groups(labels: Array) -> list[Array]:
    """The places of each label."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(labels) else []


def loops(ends: Array) -> Iterator[list[int]]:
    """The rows of (start, end) pairs in simple closed chains."""
    leaving: dict[int, list[int]] = {}
    for row, start in enumerate(ends[:, 0].tolist()):
        leaving.setdefault(start, []).append(row)
    for vertex in leaving:
        path: list[int] = []
        visited: dict[int, int] = {}
        while leaving.get(vertex):
            visited[vertex] = len(path)
            path.append(leaving[vertex].pop())
            vertex = int(ends[path[-1], 1])
            if vertex in visited:
                loop, path = path[visited[vertex] :], path[: visited[vertex]]
                for row in loop:
                    del visited[int(ends[row, 0])]
                yield loop

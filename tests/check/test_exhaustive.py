"""On small random levels, a scan of every column finds nothing that the check missed."""

import itertools

import numpy as np
import pytest
from faults import checked, errors, mended, mesh_of, shows

SIDE, TILES = 240, 3


def torn_ground(random):
    """Tiles that should meet, some with a corner astray or with an edge that is cut at a rounded point."""
    grid = np.stack(np.meshgrid(*[np.arange(TILES + 1) * SIDE // TILES] * 2, indexing="ij"), axis=-1)
    grid[1:-1, 1:-1] += random.integers(-15, 16, (TILES - 1, TILES - 1, 2))
    points = np.insert(grid, 1, random.integers(0, 30, grid.shape[:2]), axis=2)
    triangles = []
    for i, j in itertools.product(range(TILES), repeat=2):
        for a, b, c in (points[[i, i, i + 1], [j, j + 1, j + 1]], points[[i, i + 1, i + 1], [j, j + 1, j]]):
            if (chance := random.random()) < 0.1:
                a = a + random.integers(-3, 4, 3)
            middle = np.round((a + c) / 2)
            triangles += [(a, b, middle), (middle, b, c)] if chance > 0.85 else [(a, b, c)]
    return np.array(triangles, float)


def loose_triangles(random):
    """Floors and ceilings that cross each other at random, over plain ground."""
    centres = random.integers((40, 0, 40), (SIDE - 40, 500, SIDE - 40), (8, 1, 3))
    ground = [[(0, 0, 0), (0, 0, SIDE), (SIDE, 0, SIDE)], [(0, 0, 0), (SIDE, 0, SIDE), (SIDE, 0, 0)]]
    return np.concatenate([ground, centres + random.integers(-40, 41, (8, 3, 3)) * (1, 3, 1)]).astype(float)


class Scan:
    """Every column of a level, and the height there of each triangle, or NaN."""

    def __init__(self, triangles, origin):
        self.world, self.findings = checked(mesh_of(triangles := triangles + origin))
        terrain = self.world.terrain
        self.x, self.z = np.meshgrid(np.arange(-4, SIDE + 5) + origin[0], np.arange(-4, SIDE + 5) + origin[2])
        self.surfaces = [terrain.surface(index) for index in range(len(terrain))]
        self.heights = np.array([self._heights(surface) for surface in self.surfaces])
        assert all(shows(terrain, finding) for finding in self.findings)

    def _heights(self, surface):
        if surface.kind not in ("floor", "ceiling"):
            return np.full(self.x.shape, np.nan)
        (nx, ny, nz), corners = surface.normal, surface.vertices
        edges = zip(corners, corners[1:] + corners[:1], strict=True)
        tests = [(a[2] - self.z) * (b[0] - a[0]) - (a[0] - self.x) * (b[2] - a[2]) for a, b in edges]
        x, y, z = corners[0]
        return np.where(
            (np.sign(ny) * np.array(tests) >= 0).all(0), y - ((self.x - x) * nx + (self.z - z) * nz) / ny, np.nan
        )

    def ask(self, query, y):
        points = np.stack(np.broadcast_arrays(self.x, y, self.z), axis=-1).reshape(-1, 3)
        return [each.reshape(self.x.shape) for each in query(points)]

    def of(self, kind):
        return [surface.index for surface in self.surfaces if surface.kind == kind]

    def blamed(self, *kinds):
        return {index for finding in self.findings if finding.kind in kinds for index in finding.surfaces}


def origin_of(random):
    """Anywhere, so that levels lie across the origin and across cells."""
    return random.integers(-1200, 1000, 3) * (random.random() < 0.7) - SIDE // 2


@pytest.mark.parametrize("seed", [*range(25), 132, 507, 716])  # In those, a crack runs into a notch of the outer edge.
def test_every_column_without_a_floor_inside_the_ground_is_in_a_gap(seed):
    random = np.random.default_rng(seed)
    scan = Scan(torn_ground(random), origin := origin_of(random))
    missing = scan.ask(scan.world.terrain.find_floors, origin[1] + 50)[1] < 0
    missing[:12] = missing[-12:] = missing[:, :12] = missing[:, -12:] = False
    gaps = [finding for finding in errors(scan.findings) if finding.kind == "floor-gap"]
    for x, z in zip(scan.x[missing], scan.z[missing], strict=True):
        assert any(gap.low[0] - 3 <= x <= gap.high[0] + 3 and gap.low[2] - 3 <= z <= gap.high[2] + 3 for gap in gaps)
    assert len(gaps) <= 6


@pytest.mark.parametrize("seed", range(25))
def test_every_fault_of_one_surface_over_another_is_in_a_finding(seed):
    random = np.random.default_rng(seed)
    scan = Scan(loose_triangles(random), origin_of(random))
    terrain = scan.world.terrain
    top = np.fmax.reduce(scan.heights[scan.of("floor")])
    under = scan.ask(terrain.find_floors, 10_000)[0]
    heights, ceilings = scan.ask(terrain.find_ceils, under + 80)
    exposed = set(ceilings[(ceilings >= 0) & ~(top > heights - 2)].tolist())
    assert exposed <= scan.blamed("exposed-ceiling", "leaning-wall")
    for index in scan.of("floor"):
        own = scan.heights[index]
        under, found = scan.ask(terrain.find_floors, np.nan_to_num(own))
        if ((found >= 0) & (under < own - 3)).sum() > 1:  # One column is a corner that only touches.
            assert index in scan.blamed("shadowed-floor", "leaning-wall")
        over, ceilings = scan.ask(terrain.find_ceils, under + 80)
        if scan.surfaces[index].normal[1] >= 0.5:
            low = (found == index) & (ceilings >= 0) & (3 < over - under) & (over - under < 159)
            assert set(ceilings[low].tolist()) <= scan.blamed("low-clearance")


@pytest.mark.parametrize("seed", range(25))
def test_following_the_mends_closes_torn_ground(seed):
    triangles = torn_ground(np.random.default_rng(seed))
    for _ in range(12):
        if not (found := errors(checked(mesh_of(triangles))[1])):
            break
        triangles = mended(triangles, found[0])
    assert found == []

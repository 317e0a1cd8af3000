"""Finds a place from which to look at a finding."""

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.findings import Finding
from quarterstep.level.content import StartPoint
from quarterstep.state.body import HEIGHT

_DISTANCES = 220, 130, 350, 60, 600, 1200
_BEARINGS = np.arange(16) * (np.pi / 8)
_CAMERA_DISTANCE = 800


def viewpoint(area: AreaGeometry, finding: Finding) -> tuple[StartPoint, bool]:
    """A place that faces the finding, and whether it is on safe ground."""
    target = np.array(finding.position)
    if area.bounds is None:
        if not finding.surfaces:
            return StartPoint(finding.position), False
        spot = area.corners[finding.surfaces[0]].mean(axis=0)
        facing = vec(target - spot) if np.linalg.norm(target - spot) > 1 else None
        return StartPoint(vec(spot + area.normals[finding.surfaces[0]]), facing=facing), False
    choices = []
    for rank, distance in enumerate(_DISTANCES):
        for bearing in _BEARINGS:
            way = np.array([np.sin(bearing), 0, np.cos(bearing)])
            x, y, z = (target - distance * way).tolist()
            if (level := _standing_height(area, x, y + HEIGHT, z)) is not None:
                eye = np.array([x, level + HEIGHT, z])
                cramped = area.terrain.ray_cast(eye, (0, 0.3, 0) - way, _CAMERA_DISTANCE) is not None
                blind = area.terrain.ray_cast(eye, way, distance - 50) is not None
                cost = abs(level - y) + 30 * rank + (200 if cramped else 0) + (300 if blind else 0)
                choices.append((cost, StartPoint((x, level, z), float(np.degrees(bearing)))))
    start = next((start for _, start in sorted(choices, key=lambda each: each[0]) if not area.buried(start[0])), None)
    return start or StartPoint(vec(target - (0, 0, _DISTANCES[0]))), start is not None


def _standing_height(area: AreaGeometry, x: float, y: float, z: float) -> float | None:
    terrain = area.terrain
    level, floor = terrain.find_floor(x, y, z)
    if floor is None or floor.index >= len(area.ground) or not area.ground[floor.index]:
        return None
    free = terrain.find_ceil(x, level + 80, z).height > level + HEIGHT
    return level if free and not terrain.find_wall_collisions(x, level, z).count else None

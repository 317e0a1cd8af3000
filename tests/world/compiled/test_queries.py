"""Terrain and gravity queries in compiled code: the same answers as Python's, and mostly without calling it."""

import sys

import numpy as np
import pytest
from three_ways import Cases

import quarterstep as qs

SHARED = """
WELL = qs.gravity.Point((900, 600, 0), range=700, priority=1)
"""

COMPILED = {
    "Heights": """
        floor, (top, roof) = world.terrain.find_floor(a, b, c), world.terrain.find_ceil(a, b, c, camera=True)
        return floor.height, top, (floor.surface is None) + 2 * bool(roof)
    """,
    "Ray": """
        nearest = None
        for toward in ((0, -1, 0), (a, 1, c)):
            hit = world.terrain.ray_cast((a, b, c), toward, 900)
            if hit and (nearest is None or hit.distance < nearest.distance):
                nearest = hit
        return nearest and (nearest.distance, nearest.point[1], nearest.normal[1])
    """,
    "Water": "return world.terrain.find_water_level(a, c), world.terrain.find_water_level(c, a, y=b), 0",
    "Gravity": "down = world.gravity.at((a, b, c))\nreturn down.direction[0], down.distance, int(down.source is None)",
}
DESCRIBED = {
    "Surfaces": """
        floor, hit = world.terrain.find_floor(a, b, c), world.terrain.ray_cast((a, b, c), (0, -1, 0))
        match hit:
            case (distance, _, _, _):
                return distance, hit, hit.surface.type_name, floor.surface == hit.surface, len(hit)
        return floor, hit
    """,
    "Sources": "down = world.gravity.at((a, b, c))\nreturn down.source is WELL, type(down.source).__name__",
    "NotANumber": "return world.terrain.find_floor(a, None if b > 400 else b, c).height",
}


@pytest.fixture(scope="module", params=["free", "classic"])
def cases(request, tmp_path_factory):
    level = qs.Level("queries", rules=request.param)
    level.add(qs.Mesh.box((900, 100, 900)), at=(-300, 400, 0), surface="ice")
    level.add_water((600, 100, 0), size=(900, 300, 900))
    if request.param == "free":
        level.add_gravity(qs.gravity.Point((900, 600, 0), range=700, priority=1))
    return Cases(tmp_path_factory.mktemp("queries"), COMPILED | DESCRIBED, SHARED, level)


@pytest.mark.parametrize("name", COMPILED | DESCRIBED)
def test_every_path_agrees(cases, name):
    points = np.random.default_rng(0).uniform((-1200, -400, -600), (1200, 900, 600), (12, 3)).tolist()
    outcomes = [cases.outcomes(name, *point) for point in [*points, (0, 200, 0), (9000, 0, 9000)]]
    assert all(python == compiled == batched for python, compiled, batched in outcomes)
    assert any(python[0] == "done" for python, _, _ in outcomes)


@pytest.mark.parametrize("name", COMPILED)
def test_the_usual_queries_do_not_call_python(cases, name):
    world, called = cases.compiled, set()
    world.restore(cases.start(name, 700, 300.0, 0))
    sys.setprofile(lambda frame, *_: called.add(frame.f_code.co_name))
    try:
        world.step()
    finally:
        sys.setprofile(None)
    assert len(world.object(name).out) == 3
    assert "finish_tick" in called
    assert "_call_site" not in called

"""`drawn-not-solid`: scenery against collision."""

import numpy as np
import pytest
from small_project import (
    DIALECTS,
    ENTRY,
    EXITS,
    GROUND,
    PIT,
    block,
    collision,
    display_list,
    draw,
    found_in,
    line_of,
    outline,
    slab,
    thing,
)

from quarterstep.check.drawn.probes import Obstacles, crossings

ERROR, NOTE = [("drawn-not-solid", "error")], [("drawn-not-solid", "note")]
BEYOND = slab(z=(1000, 3000))
FENCE = [((3000, -50, 700), (-3000, -50, 700), (0, 9000, 700), "SURFACE_DEFAULT")]
HOLE = slab((-300, 300), (1000, 1600))
RING = GROUND + slab((-1000, -300), (1000, 1600)) + slab((300, 1000), (1000, 1600)) + slab(z=(1600, 2000))
BLUE = 40, 80, 200


def beside_the_ground(
    root, extra, dialect="reference", *, name="path", color=(60, 170, 80), layer="LAYER_OPAQUE", **parts
):
    data = display_list("ground", GROUND) + display_list(name, extra, color)
    return found_in(
        root, dialect, **{"solid": GROUND + PIT} | parts, data=data, scene=draw("ground") + draw(name, layer)
    )


@pytest.mark.parametrize("dialect", DIALECTS)
def test_ground_that_is_only_drawn(tmp_path, dialect):
    (found,) = beside_the_ground(tmp_path, BEYOND, dialect)
    x, y, z = found.position
    assert outline([found]) == ERROR
    assert (abs(x) < 1000, y, 1000 < z < 1100) == (True, 0, True)
    assert "falls through it to a death plane" in found.cause
    assert line_of(found).startswith("Gfx path[]")
    assert beside_the_ground(tmp_path, BEYOND, dialect, solid=GROUND + BEYOND + PIT) == []


WATER = "COL_WATER_BOX_INIT(1), COL_WATER_BOX(0, -1000, 1000, 1000, 3000, 0),"
CASES = {
    "a jump away": (slab(z=(1300, 2000), y=150), {}, ERROR),
    "far more than is solid": (slab((-7000, 7000), (1000, 7000)), {}, ERROR),
    "over the ground": (slab((300, 900), (300, 900), 500), {}, ERROR),
    "a low table": (slab((300, 900), (300, 900), 200), {}, NOTE),
    "another material": (BEYOND, {"color": BLUE}, NOTE),
    "named as scenery": (BEYOND, {"name": "yard_dl_NoCol_mesh"}, NOTE),
    "the edge of the level": (BEYOND, {"solid": GROUND}, NOTE),
    "an object's code may be solid": (BEYOND, {"area": [*ENTRY, *EXITS, thing("bhvOwnBridge", (0, 0, 2000))]}, NOTE),
    "a hole with no floor": (HOLE, {"solid": RING}, ERROR),
    "water": (BEYOND, {"tail": WATER}, []),
    "see-through": (BEYOND, {"color": BLUE, "layer": "LAYER_TRANSPARENT"}, []),
    "a backdrop": (slab(z=(3000, 7000)), {}, []),
    "a sea far below": (slab((-7000, 7000), (-7000, 7000), -1500), {"color": BLUE}, []),
    "behind a wall": (BEYOND, {"solid": GROUND + PIT + FENCE}, []),
    "under the ground": (slab(y=-200), {}, []),
    "a trim": (slab(z=(1000, 1070)), {}, []),
    "a rug": (slab((0, 900), (0, 900), 20), {}, []),
}


@pytest.mark.parametrize("name", CASES)
def test_decoration_does_not_bury_the_real_ones(tmp_path, name):
    extra, options, expected = CASES[name]
    assert outline(beside_the_ground(tmp_path, extra, **options)) == expected


def test_scenery_that_is_placed_as_an_object(tmp_path):
    layout = f"GeoLayout piece[] = {{ {draw('half')} GEO_END() }};"
    data = display_list("half", GROUND) + layout
    pieces = [thing("bhvStaticObject", (0, 0, z), model=3) for z in (0, 2000)]
    parts = {"head": ["LOAD_MODEL_FROM_GEO(3, piece)"], "area": [*ENTRY, *EXITS, *pieces], "data": data}
    assert outline(found_in(tmp_path, **parts, solid=GROUND + PIT)) == ERROR
    assert found_in(tmp_path, **parts, solid=GROUND + BEYOND + PIT) == []


STEPS = GROUND + block((400, 200, 300), (500, 100, 500)) + block((300, 400, 500), (-500, 200, 400))


@pytest.mark.parametrize(
    ("dialect", "node", "words", "expected"),
    [
        ("reference", "GEO_SCALE(0, 0x20000)", "is 2 times the size of its", ERROR),
        ("hacker", "GEO_SCALE(0, 0x8000)", "is 0.5 times the size of its", ERROR),
        ("coop", "GEO_TRANSLATE_NODE(0, 300, 0, -40)", "shifted by (300, 0, -40) from", ERROR),
        ("hacker", "GEO_TRANSLATE_NODE(0, 0, 20, 0)", "shifted by (0, 20, 0) from", NOTE),
    ],
)
def test_scenery_that_is_scaled_or_shifted_is_one_finding(tmp_path, dialect, node, words, expected):
    scene = f"{node}, GEO_OPEN_NODE(), {draw('all')} GEO_CLOSE_NODE(),"
    found = found_in(tmp_path, dialect, solid=STEPS + PIT, data=display_list("all", STEPS), scene=scene)
    assert outline(found) == expected
    assert words in found[0].cause


def test_one_mesh_that_is_shifted_and_a_copy_that_is_not(tmp_path):
    blocks = STEPS[2:]
    scene = f"{draw('ground')} GEO_TRANSLATE_NODE(0, 0, 0, -900), GEO_OPEN_NODE(), {draw('blocks')} GEO_CLOSE_NODE(),"
    parts = {"solid": STEPS, "data": display_list("ground", GROUND) + display_list("blocks", blocks, BLUE)}
    (found,) = found_in(tmp_path, **parts, scene=scene)
    assert "scenery of blocks is shifted by (0, 0, -900)" in found.cause
    assert not any("shifted" in each.cause for each in found_in(tmp_path, **parts, scene=scene + draw("blocks")))


@pytest.mark.parametrize(
    ("scale", "code", "expected"), [(1, "", []), (2, "", ERROR), (2, "CALL_NATIVE(own_loop),", NOTE)]
)
def test_a_model_against_the_collision_of_its_object(tmp_path, scale, code, expected):
    crate = block((400, 100, 300), (0, 50, 0))
    files = {
        "actors/crate.c": display_list("crate_dl", crate)
        + collision("crate_collision", crate)
        + f"GeoLayout crate_geo[] = {{ GEO_SCALE(0, {scale << 16}), GEO_OPEN_NODE(), {draw('crate_dl')} GEO_END() }};",
        "data/behavior_data.c": "BehaviorScript bhvCrate[] = { BEGIN(OBJ_LIST_SURFACE), "
        f"LOAD_COLLISION_DATA(crate_collision), BEGIN_LOOP(), {code} "
        "CALL_NATIVE(load_object_collision_model), END_LOOP() };",
    }
    area = [*ENTRY, *EXITS, *(thing("bhvCrate", (x, 0, 600), model=3) for x in (-600, 600))]
    found = found_in(tmp_path, "hacker", files, head=["LOAD_MODEL_FROM_GEO(3, crate_geo)"], area=area)
    assert outline(found) == expected
    assert all("model of bhvCrate is 2 times the size" in each.cause for each in found)


def test_a_scale_is_found_where_the_triangles_are_cut_otherwise(tmp_path):
    drawn = slab((-2000, 0), (-2000, 2000)) + slab((0, 2000), (-2000, 2000))
    (found,) = found_in(tmp_path, solid=GROUND + PIT, data=display_list("all", drawn), scene=draw("all"))
    assert "2 times the size" in found.cause


def test_the_probes_agree_with_solving_for_each_pair():
    chance = np.random.default_rng(0)
    corners = chance.uniform(-3000, 3000, (40, 1, 3)) + chance.uniform(-2000, 2000, (40, 3, 3))
    points, ends = chance.uniform(-3000, 3000, (2, 150, 3))

    def along(start, way):
        """How far along the way each triangle is met; NaN where it is not."""
        sides = np.stack([corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0], np.tile(-way, (40, 1))], axis=2)
        u, v, t = np.linalg.solve(sides, (start - corners[:, 0])[:, :, None])[:, :, 0].T
        return np.where((u >= 0) & (v >= 0) & (u + v <= 1), t, np.nan)

    found, rises = crossings(corners, np.arange(40), points), np.full((150, 40), np.nan)
    rises[found.points, found.triangles] = found.rises
    np.testing.assert_allclose(rises, [along(point, np.array([0.0, 1, 0])) for point in points])
    blocked = [
        bool((abs(along(start, end - start) - 0.5) < 0.5).any()) for start, end in zip(points, ends, strict=True)
    ]
    assert list(map(Obstacles(corners).block, points, ends)) == blocked
    assert 20 < sum(blocked) < 130

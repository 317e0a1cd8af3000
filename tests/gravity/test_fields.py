"""The field vectors, and what they leave out: centres, axes, switching and hosts."""

import itertools
import json
import math

import numpy as np
import pytest
from support import REST, hold, level_of, rows

import quarterstep as qs
from quarterstep import gravity
from quarterstep.gravity.fields import TYPES

CONFIGS = {name: list(group) for name, group in itertools.groupby(rows("gravity/fields.csv.gz"), lambda r: r["config"])}


def type_names(mask):
    return [name for name, bit in TYPES.items() if int(mask) & bit]


def field_of(name):
    row = CONFIGS[name][0]
    p = json.loads(row["params"])
    common = {"range": float(row["range"]), "distant": float(row["distant"]), "priority": int(row["priority"])}
    common |= {"inverse": row["inverse"] == "1", "types": type_names(row["type"]), "name": name}
    common["host"] = "host" if row["move"] else None
    box = (
        {"size": [2 * math.hypot(*p[a]) for a in ("ax", "ay", "az")], "axes": [p["ax"], p["ay"], p["az"]]}
        if "az" in p
        else {}
    )
    sector = {key: p[key] for key in ("side", "degrees") if key in p}
    match row["shape"]:
        case "point":
            return gravity.Point(p["centre"], **common)
        case "cube":
            faces = [face for bit, face in enumerate(["+x", "-x", "+y", "-y", "+z", "-z"]) if p["faces"] >> bit & 1]
            return gravity.Cube(p["centre"], faces=faces, **box, **common)
        case "disk":
            return gravity.Disk(**p, **common)
        case "disk_torus":
            edges = p.pop("edges")
            return gravity.Ring(**p, inner_edge=edges & 1, outer_edge=edges & 2, **common)
        case "cone":
            size = math.hypot(*p["ax"]), math.hypot(*p["ay"])
            return gravity.Cone(p["centre"], *size, axis=p["ay"], top_cut=p["top_cut"], bottom=p["bottom"], **common)
        case "segment":
            return gravity.Segment(p["a"], p["b"], start_cap=p["cap_a"], end_cap=p["cap_b"], **sector, **common)
        case "wire":
            return gravity.Wire(p["points"], **common)
    region = {key: p[key] for key in ("centre", "base", "radius", "height") if key in p}
    axis = p["distance_axis"] if p.get("distance_axis", -1) >= 0 else None
    return gravity.Parallel(p["up"], distance_axis=axis, **region, **box, **common)


def world_with(*fields):
    level = level_of((qs.Mesh.box(1), {"name": "host"}))
    for field in fields:
        level.add_gravity(field)
    return qs.World(level)


def move_host(world, motion):
    x, y, z = motion["ax"], motion["ay"], motion["az"]
    host = world.object("host")
    host.rotation = np.degrees([math.asin(-z[1]), math.atan2(z[0], z[2]), math.atan2(x[1], y[1])])
    host.position = motion["t"]
    world.step()


def test_there_are_6150_rows():
    assert sum(map(len, CONFIGS.values())) == 6150


@pytest.mark.parametrize("name", CONFIGS)
def test_vectors(name):
    first = CONFIGS[name][0]
    params, blends = json.loads(first["params"]), first["shape"] == "blend"
    world = world_with(*map(field_of, params["members"] if blends else [name]))
    if first["move"]:
        move_host(world, json.loads(first["move"]))
    for row in CONFIGS[name]:
        point = [float(row[f"p{axis}"]) for axis in "xyz"]
        down = world.gravity.at(point, types=type_names(params["mask"] if blends else row["type"]))
        assert (down.source is not None) == (row["in_range"] == "1"), row
        if down.source:
            assert down.direction == pytest.approx([float(row[f"d{axis}"]) for axis in "xyz"], abs=0.001), row
        if row["distance"]:
            assert down.distance == pytest.approx(float(row["distance"]), abs=0.01), row
        if row["dominant"]:
            assert down.source.name == row["dominant"], row


@pytest.mark.parametrize("name", [name for name, group in CONFIGS.items() if group[0]["shape"] != "blend"])
def test_weights(name):
    """A weight shows in a blend with a field of weight 1 that pulls at right angles."""
    first, field = CONFIGS[name][0], field_of(name)
    for row in [row for row in CONFIGS[name] if row["weight"]][:12]:
        direction = np.array([float(row[f"d{axis}"]) for axis in "xyz"])
        across = np.cross(direction, (0.3, 0.5, 0.8))
        world = world_with(field, gravity.Parallel(-across, priority=field.priority, types=field.types))
        if first["move"]:
            move_host(world, json.loads(first["move"]))
        blend = np.array(world.gravity.at([float(row[f"p{axis}"]) for axis in "xyz"], types=field.types).direction)
        angle = math.atan2(blend @ direction, blend @ across / np.linalg.norm(across))
        assert angle == pytest.approx(math.atan(float(row["weight"])), rel=0.001), row


@pytest.mark.parametrize(
    ("field", "point", "expected"),
    [
        (gravity.Point((1, 2, 3)), (1, 2, 3), (0, 0, 0)),
        (gravity.Segment((0, 0, 0), (9, 0, 0)), (4, 0, 0), (0, 0, 0)),
        (gravity.Wire([(0, 0, 0), (0, 0, 0), (9, 0, 0)]), (4, 0, 0), (0, 0, 0)),
        (gravity.Wire([(-9, 5, 0), (9, 5, 0), (9, -5, 0), (-9, -5, 0)]), (0, 0, 0), (0, 1, 0)),
        (gravity.Disk((0, 0, 0), 100), (30, 0, 0), (0, -1, 0)),
        (gravity.Ring((0, 0, 0), 100), (0, 0, 0), (0, 0, 1)),
        (gravity.Ring((0, 0, 0), 100, normal=(0, 0, 1)), (0, 0, 0), (1, 0, 0)),
        (gravity.Cone((0, 0, 0), 100, 100), (0, 300, 0), (0, -1, 0)),
        (gravity.Cone((0, 0, 0), 100, 100), (50, 50, 0), (-(0.5**0.5), -(0.5**0.5), 0)),
        (gravity.Cube((0, 0, 0), 100), (10, 10, 10), (0, 0, 0)),
    ],
)
def test_centres_axes_and_ties(field, point, expected):
    assert world_with(field).gravity.at(point).direction == pytest.approx(expected)


def test_a_field_switches_off_and_a_snapshot_remembers():
    world = world_with(gravity.Parallel(), gravity.Parallel((1, 0, 0), priority=1, name="sideways", power="heavy"))
    saved = world.snapshot()
    assert (world.player.up, world.player.gravity.source.power) == ((1, 0, 0), "heavy")
    world.gravity.switch("sideways", False)
    hold(world, REST, 1)
    assert not world.gravity.is_on("sideways")
    assert world.player.up == pytest.approx((0, 1, 0))
    world.restore(saved)
    assert world.gravity.at((0, 0, 0)).direction == (-1, 0, 0)


def test_an_object_can_ignore_the_field_it_hosts():
    world = world_with(gravity.Parallel(), gravity.Point(host="host", priority=1))
    assert world.gravity.at((500, 0, 0)).direction == (-1, 0, 0)
    assert world.gravity.at((500, 0, 0), ignoring="host").direction == (0, -1, 0)


def test_geometry_scales_with_its_host_but_range_does_not():
    world = world_with(gravity.Cube((0, 0, 0), 200, range=100, host="host"))
    world.object("host").scale = 3
    world.step()
    assert world.gravity.at((390, 0, 0)).distance == pytest.approx(90)
    assert world.gravity.at((410, 0, 0)).source is None


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gravity.Point((0, math.nan, 0)), "finite"),
        (lambda: gravity.Parallel((0, 0, 0)), "no length"),
        (lambda: gravity.Cube((0, 0, 0), 10, axes=[(1, 0, 0), (1, 1, 0), (0, 0, 1)]), "perpendicular"),
        (lambda: gravity.Disk((0, 0, 0), 10, degrees=90), "side"),
        (lambda: gravity.Wire([(0, 0, 0)]), "two points"),
        (lambda: gravity.Point(types="shadwo"), "did you mean shadow"),
        (lambda: gravity.Planetoid(rate=0), "above zero"),
        (lambda: world_with(gravity.Point(host="hots")), "did you mean host"),
        (lambda: qs.World(level_of((qs.Mesh.box(9), {"gravity": "surface"}), rules="classic")), "no gravity but down"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(qs.QuarterstepError, match=message):
        make()

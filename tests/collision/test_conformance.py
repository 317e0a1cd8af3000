"""Every row of the collision vectors, bit for bit, compiled; and a sample of them interpreted."""

import dataclasses
import functools

import numpy as np
import pytest
from support import VECTORS, bits, decomp, rows

import quarterstep as qs
from quarterstep.character.body import Stage
from quarterstep.character.catalog import Does, Falls
from quarterstep.character.floors import push_on_ground
from quarterstep.character.steps.classic import classic_hang_to, remember
from quarterstep.character.steps.results import Air
from quarterstep.character.steps.shared import air_step, ground_step, start_frame, stationary_step, water_step
from quarterstep.collision.classic.grid import CELL_SHIFT
from quarterstep.collision.space import Whirlpool
from quarterstep.collision.surface_types import Trait
from quarterstep.formats.collision_source import read_collision
from quarterstep.level.area import draft_of
from quarterstep.numeric.kernels import Entry, kernel
from quarterstep.numeric.records import address_of
from quarterstep.objects import slots
from quarterstep.state.body import Body, Button, Mark, Power, Sense

LEVELS = ["terrain", "rooms", "edge_cases", "dynamic"]
KINDS = ["floor", "ceil", "wall"]
STEPS = ["frame_start", "ground_step", "stationary_step", "ground_push", "air_step", "water_step", "hang_step"]

each_level = pytest.mark.parametrize("name", LEVELS)


@functools.cache
def world_named(name):
    folder = VECTORS / "collision" / name
    level = qs.load(folder / "collision.inc.c", bounds=8192)
    objects = rows(folder / "objects.csv") if name == "dynamic" else ()
    for row in objects:
        model = draft_of(qs.load(folder / "models" / row["model"] / "collision.inc.c")).common.pieces[0]
        position = tuple(float(row[axis]) for axis in "xyz")
        draft_of(level).edit().pieces.append(dataclasses.replace(model, name=row["object"], position=position))
    level.set_start((0, 0, 0))
    world = qs.World(level)
    for row in objects:  # Not through `Object`, which refuses the zero and negative scales that the vectors have.
        thing = world.object(row["object"])
        for axis, angle in enumerate(("pitch", "yaw", "roll")):
            thing._ints[slots.FACE_ANGLES + axis] = int(row[angle])
            thing._floats[slots.SCALE + axis] = float(row[f"scale_{'xyz'[axis]}"])
    for _ in range(2):  # The second leaves them at rest.
        world._state.follow_solids(take_poses=True)
    return world


def floats(row, *names):
    return [float(row[name]) for name in names]


def index_of(surface):
    return -1 if surface is None else surface.index


def assert_wall(terrain, row, **options):
    push = terrain.find_wall_collisions(*floats(row, "x", "y", "z", "offset_y", "radius"), **options)
    walls = [wall.index for wall in push.walls] + [-1] * (4 - len(push.walls))
    expected = bits(row["out_x"]), bits(row["out_z"]), int(row["count"]), [int(row[f"wall{i}"]) for i in range(4)]
    assert (bits(push.x), bits(push.z), push.count, walls) == expected, row


@each_level
def test_surfaces(name):
    world = world_named(name)
    layout = world._state.character.layout
    records = np.concatenate([layout.geometry.static_index.surfaces, layout.dynamics])
    listed = {int(id) for row in rows(f"collision/{name}/cells.csv.gz") for id in row["surfaces"].split()}
    expected = rows(f"collision/{name}/surfaces.csv.gz")
    assert len(world.terrain) == len(expected)
    for row, record in zip(expected, records, strict=True):
        surface = world.terrain.surface(int(row["surface"]))
        assert (surface.kind != "degenerate") == (row["loaded"] == "1"), row
        if surface.kind == "degenerate":
            continue
        traits = record["traits"]
        x_facing = traits & Trait.X_FACING and surface.index in listed
        flags = bool(traits & Trait.DYNAMIC) | bool(traits & Trait.CAMERA_PASSES) << 1 | bool(x_facing) << 3
        found = [surface.type, surface.force, flags, record["lower"], record["upper"], record["owner"]]
        assert found == [int(row[key]) for key in ("type", "force", "flags", "lower_y", "upper_y", "object")], row
        assert surface.kind.startswith(row["kind"]), row
        plane = [bits(row[key]) for key in ("nx", "ny", "nz", "origin_offset")]
        assert [*map(bits, surface.normal), bits(record["offset"])] == plane, row
        assert surface.vertices == tuple(tuple(floats(row, f"x{i}", f"y{i}", f"z{i}")) for i in (1, 2, 3)), row


@each_level
def test_cells(name):
    layout = world_named(name)._state.character.layout
    layout.list_dynamics()
    layout.space.grid.listed = False  # The other tests share this world, and are to search without the lists.
    index, side = layout.geometry.static_index, 16384 >> CELL_SHIFT
    found = {}
    for number in range(3 * side * side):
        place = KINDS[number % 3], number // 3 % side, number // 3 // side
        found[0, *place] = index.items[0][index.starts[0][number] : index.starts[0][number + 1]].tolist()
        found[1, *place], link = [], layout.heads[number]
        while link >= 0:
            surface, link = layout.links[link].tolist()
            found[1, *place].append(surface)
    assert {key: ids for key, ids in found.items() if ids} == {
        (int(row["dynamic"]), row["kind"], int(row["cell_x"]), int(row["cell_z"])): [*map(int, row["surfaces"].split())]
        for row in rows(f"collision/{name}/cells.csv.gz")
    }


@each_level
@pytest.mark.parametrize("kind", ["floor", "ceil"])
def test_floors_and_ceilings(name, kind):
    terrain, expected = world_named(name).terrain, rows(f"collision/{name}/{kind}.csv.gz")
    for row in expected:
        options = {"intangible": True} if row.get("include_intangible") == "1" else {}
        hit = getattr(terrain, f"find_{kind}")(*floats(row, "x", "y", "z"), camera=row["camera"] == "1", **options)
        assert (bits(hit.height), index_of(hit.surface)) == (bits(row["height"]), int(row["surface"])), row
    for camera in "01":
        batch = [row for row in expected if row["camera"] == camera and row.get("include_intangible") != "1"]
        heights, indices = getattr(terrain, f"find_{kind}s")(
            [floats(r, "x", "y", "z") for r in batch], camera=camera == "1"
        )
        assert [*map(bits, heights)] == [bits(row["height"]) for row in batch]
        assert indices.tolist() == [int(row["surface"]) for row in batch]


@each_level
def test_walls(name):
    for row in rows(f"collision/{name}/wall.csv.gz"):
        assert_wall(world_named(name).terrain, row, camera=row["camera"] == "1", vanish=row["vanish"] == "1")


@each_level
def test_water_and_gas(name):
    terrain = world_named(name).terrain
    for row in rows(f"collision/{name}/water_gas.csv.gz"):
        point = floats(row, "x", "z")
        levels = terrain.find_water_level(*point), terrain.find_poison_gas_level(*point)
        assert [*map(bits, levels)] == [bits(row["water_level"]), bits(row["gas_level"])], row


@Entry
@kernel
def take_step(address: int, stage_address: int, step: int, grabs: int, x: float, z: float) -> int:
    body, stage = Body.at(address, 0), Stage.at(stage_address, 0)
    remember(body.floor, stage, body.floor.index)
    remember(body.ceiling, stage, body.ceiling.index)
    if step == 0:
        start_frame(body, stage)
        return body.senses & Sense.LOST != 0
    if step == 1:
        return ground_step(body, stage)
    if step == 2:
        return stationary_step(body, stage)
    if step == 3:
        push_on_ground(body)
        return 0
    if step == 4:
        return air_step(body, stage, grabs)
    return water_step(body, stage) if step == 5 else classic_hang_to(body, stage, x, z)


_FALLS = {0x10880899: Falls.NOT, 0x108008A4: Falls.TWIRLING, 0x00880898: Falls.SHOT, 0x010208B8: Falls.BLOWN}
_FALLS |= dict.fromkeys((0x03000888, 0x018008AA, 0x00001535), Falls.FLOATY)
_FALLS |= dict.fromkeys((0x010208B7, 0x00001904), Falls.SCORCHED)
_FIELDS = {"drawn_x": "safe_x", "drawn_y": "safe_y", "drawn_z": "safe_z", "forward_speed": "speed", "frame": "tick"}
_FIELDS |= {"ceil": "ceiling", "ceil_height": "ceiling_height", "spin": "yaw_rate"}


def traits_of_word(word):
    """The reference's 32-bit action word, as the traits that steps read."""
    does = (
        Does.MOVES * bool(word & 0x400) | Does.SWIMS * bool(word & 0x2000) | Does.WALKS_ON_WATER * bool(word & 0x10000)
    )
    does |= Does.VARIABLE_HEIGHT * (word & 0x2021000 == 0x2000000) | Does.IGNORES_UPDRAFT * (word == 0x008008A9)
    does |= Does.CRAWLS * (word == 0x04008448)
    return does, _FALLS.get(word, Falls.SINKING if word & 0x4000 else Falls.NORMAL)


def run_row(world, step, row, call):
    """Set a body from a row's inputs, take the step, and give the row's outputs as they came out."""
    memory, pool = Body.zeros(1), Whirlpool.zeros(1)
    body, space = Body.view(memory), world._state.character.stage.space
    body.floor.index = body.ceiling.index = body.wall.index = body.platform = -1
    body.pull.strength = body.frame.x.x = body.frame.y.y = body.frame.z.z = 1
    for column, text in row.items():
        name = _FIELDS.get(column, column)
        if name in ("floor", "ceiling"):
            getattr(body, name).index = int(text)
        elif name in Body.dtype.names and name != "action":
            setattr(body, name, type(getattr(body, name))(text))

    def given(column):
        return int(row.get(column, 0))

    body.does, body.falls = traits_of_word(int(row.get("action", "0"), 16))
    body.powers = Power.VANISH * given("vanish") | Power.WING * given("wing")
    body.marks, body.held = Mark.JUMPED * given("jump_mark"), Button.JUMP * given("a_held")
    pool[0] = tuple(given(f"pool_{axis}") for axis in "xyz"), given("pool_strength"), given("pool_wide")
    space.terrain_type, space.whirlpool_count, space.whirlpools = given("terrain"), given("pool"), address_of(pool)
    target = float(row.get("target_x", 0)), float(row.get("target_z", 0))
    grabs = given("check_ledge") | given("check_hang") << 1
    result = call(address_of(memory), world._state.character.stage_address, STEPS.index(step), grabs, *target)
    space.whirlpool_count = 0

    found = {"result": result, "out_wall_mark": bool(body.marks & Mark.HIT_WALL)}
    found["out_flutter"] = bool(body.marks & Mark.FLUTTERING)
    found |= {sense.name.lower(): bool(body.senses & sense) for sense in Sense}
    for column in row:
        if column.startswith("out_") and column not in found:
            value = getattr(body, _FIELDS.get(column[4:], column[4:]))
            found[column] = getattr(value, "index", value)
    return {column: found[column] for column in row if column in found and row[column] != ""}


@each_level
@pytest.mark.parametrize("step", STEPS)
def test_steps(name, step):
    world, expected = world_named(name), rows(f"collision/{name}/{step}.csv.gz")
    for call, sample in ((take_step.call, expected), (take_step.interpret, expected[::25])):
        for row in sample:
            found = run_row(world, step, row, call)
            assert len(found) >= 2
            assert {column: bits(value) for column, value in found.items()} == {c: bits(row[c]) for c in found}, row


def test_vectors_reach_every_air_result():
    results = {int(row["result"]) for name in LEVELS for row in rows(f"collision/{name}/air_step.csv.gz")}
    assert results == set(Air)


def test_real_census():
    census = rows("real/collision_census.csv")
    assert len(census) == 45
    for row in census:
        path = decomp() / row.pop("path")
        data, world = read_collision(path), qs.World(qs.load(path))
        kinds = [world.terrain.surface(index).kind for index in range(len(world.terrain))]
        assert {name: int(count) for name, count in row.items()} == {
            "vertices": data.vertex_count,
            "triangles": len(kinds),
            "degenerate": kinds.count("degenerate"),
            **{f"{kind}s": kinds.count(kind) for kind in ("floor", "wall", "ceiling")},
            "special_objects": len(data.special_objects),
            "water_boxes": len(data.boxes),
            "cell_entries": world._state.character.baked.geometry.static_index.starts[0][-1],
        }, path


def test_real_queries():
    terrain_of = functools.cache(lambda path: qs.World(qs.load(decomp() / path)).terrain)
    for row in rows("real/floor_ceil_wall.csv.gz"):
        terrain, point = terrain_of(row["path"]), floats(row, "x", "y", "z")
        for kind, hit in (("floor", terrain.find_floor(*point)), ("ceil", terrain.find_ceil(*point))):
            assert (bits(hit.height), index_of(hit.surface)) == (bits(row[f"{kind}_height"]), int(row[kind])), row
        assert_wall(terrain, row)

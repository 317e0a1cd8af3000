"""Every row of the reference's and the forks' vectors, bit for bit, compiled; and a sample of them interpreted."""

import dataclasses
import functools

import numpy as np
import pytest
from support import VECTORS, bits, decomp, fork, rows

import quarterstep as qs
from quarterstep.character.body import Stage, heading
from quarterstep.character.catalog import Does, Falls
from quarterstep.character.floors import push_on_ground
from quarterstep.character.steps.classic import classic_hang_to
from quarterstep.character.steps.contacts import remember
from quarterstep.character.steps.results import Air
from quarterstep.character.steps.shared import air_step, ground_step, start_frame, stationary_step, water_step
from quarterstep.collision.space import Whirlpool
from quarterstep.collision.surface_types import Trait
from quarterstep.formats.collision_source import read_collision
from quarterstep.level.area import draft_of
from quarterstep.numeric.kernels import Entry, kernel
from quarterstep.numeric.records import address_of
from quarterstep.objects import slots
from quarterstep.state.body import Body, Button, Mark, Power, Sense

REFERENCE_LEVELS = [f"collision/{level}" for level in ("terrain", "rooms", "edge_cases", "dynamic")]
FORK_LEVELS = sorted(path.relative_to(VECTORS).as_posix() for path in VECTORS.glob("dialects/*/*/"))
LEVELS = REFERENCE_LEVELS + FORK_LEVELS
KINDS = ["floor", "ceil", "wall"]
STEPS = ["frame_start", "ground_step", "stationary_step", "ground_push", "air_step", "water_step", "hang_step"]

each_level = pytest.mark.parametrize("name", LEVELS)


@functools.cache
def world_named(name):
    """A fork's rules are read from a project that has the settings with which its vectors were made."""
    *_, configuration, shape = name.split("/")
    folder = VECTORS / ("dialects" if shape == "dialect_cases" else "collision") / shape
    level = qs.load(folder / "collision.inc.c", bounds=8192)
    if name in FORK_LEVELS:
        draft_of(level).take_rules(fork(configuration))
    objects = rows(folder / "objects.csv") if shape == "dynamic" else ()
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
    assert len(world._state.character.layout.dynamics) >= len(objects)  # Rows name them, so they must be placed.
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
    listed = {int(id) for row in rows(f"{name}/cells.csv.gz") for id in row["surfaces"].split()}
    expected = rows(f"{name}/surfaces.csv.gz")
    assert len(world.terrain) == len(expected)
    for row, record in zip(expected, records, strict=True):
        surface = world.terrain.surface(int(row["surface"]))
        assert (surface.kind != "degenerate") == (row["loaded"] == "1"), row
        if surface.kind == "degenerate":
            continue
        traits = record["traits"]
        x_facing = traits & Trait.X_FACING and surface.index in listed and "hacker" not in name
        unseen = traits & Trait.CAMERA_PASSES and surface.kind != "water"
        flags = bool(traits & Trait.DYNAMIC) | bool(unseen) << 1 | bool(x_facing) << 3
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
    index, side = layout.geometry.static_index, layout.space.grid.cells.side
    found, water = {}, index.starts[2].tolist()
    for cell in np.flatnonzero(np.diff(water)).tolist():
        found[0, "water", cell % side, cell // side] = index.items[2][water[cell] : water[cell + 1]].tolist()
    for number in np.flatnonzero(np.diff(index.starts[0]) | (layout.heads >= 0)).tolist():
        place = KINDS[number % 3], number // 3 % side, number // 3 // side
        found[0, *place] = index.items[0][index.starts[0][number] : index.starts[0][number + 1]].tolist()
        found[1, *place], link = [], layout.heads[number]
        while link >= 0:
            surface, link = layout.links[link].tolist()
            found[1, *place].append(surface)
    assert {key: ids for key, ids in found.items() if ids} == {
        (int(row["dynamic"]), row["kind"], int(row["cell_x"]), int(row["cell_z"])): [*map(int, row["surfaces"].split())]
        for row in rows(f"{name}/cells.csv.gz")
    }


@each_level
@pytest.mark.parametrize("kind", ["floor", "ceil"])
def test_floors_and_ceilings(name, kind):
    terrain, expected = world_named(name).terrain, rows(f"{name}/{kind}.csv.gz")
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
    for row in rows(f"{name}/wall.csv.gz"):
        assert_wall(world_named(name).terrain, row, camera=row["camera"] == "1", vanish=row["vanish"] == "1")


@each_level
def test_water_and_gas(name):
    terrain = world_named(name).terrain
    for row in rows(f"{name}/water_gas.csv.gz"):
        point = floats(row, "x", "z")
        levels = terrain.find_water_level(*point, y=float(row.get("y", 0))), terrain.find_poison_gas_level(*point)
        assert [*map(bits, levels)] == [bits(row["water_level"]), bits(row["gas_level"])], row


@Entry
@kernel
def take_step(address: int, stage_address: int, step: int, grabs: int, x: float, z: float) -> int:
    body, stage = Body.at(address, 0), Stage.at(stage_address, 0)
    remember(body.floor, stage, body.floor.index)
    remember(body.ceiling, stage, body.ceiling.index)
    if step != 0:
        body.floor_angle = heading(body.floor)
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
    does |= Does.CRAWLS * (word == 0x04008448) | Does.CROUCHES * bool(word & 0x8000)
    return does, _FALLS.get(word, Falls.SINKING if word & 0x4000 else Falls.NORMAL)


def column(table, name, kind=int):
    """Zeros, if the table lacks it."""
    return np.array([kind(row.get(name, 0)) for row in table])


def bodies_of(table):
    """A body for each row, set from its inputs."""
    bodies = Body.zeros(len(table))
    for contact in ("floor", "ceiling", "wall"):
        bodies[contact]["index"] = -1
    bodies["platform"] = -1
    bodies["pull"]["strength"] = bodies["frame"]["x"]["x"] = bodies["frame"]["y"]["y"] = bodies["frame"]["z"]["z"] = 1
    for title in table[0]:
        name = _FIELDS.get(title, title)
        if name in ("floor", "ceiling"):
            bodies[name]["index"] = column(table, title)
        elif name in Body.dtype.names and name != "action":
            bodies[name] = column(table, title, float)
    bodies["does"], bodies["falls"] = np.transpose([traits_of_word(int(row.get("action", "0"), 16)) for row in table])
    bodies["was"] = bodies["does"]
    bodies["powers"] = Power.VANISH * column(table, "vanish") | Power.WING * column(table, "wing")
    bodies["marks"], bodies["held"] = Mark.JUMPED * column(table, "jump_mark"), Button.JUMP * column(table, "a_held")
    return bodies


def run_rows(world, step, table, call):
    """Take the step from each row's inputs, and give the table's columns of outputs as they came out."""
    bodies, pools, results = bodies_of(table), Whirlpool.zeros(len(table)), []
    for axis in "xyz":
        pools["centre"][axis] = column(table, f"pool_{axis}")
    pools["strength"], pools["wide"] = column(table, "pool_strength"), column(table, "pool_wide")
    character, first_body, first_pool = world._state.character, address_of(bodies), address_of(pools)
    space = character.stage.space
    for number, row in enumerate(table):
        space.terrain_type, space.whirlpool_count = int(row.get("terrain", 0)), int(row.get("pool", 0))
        space.whirlpools = first_pool + number * pools.itemsize
        target = float(row.get("target_x", 0)), float(row.get("target_z", 0))
        grabs = int(row.get("check_ledge", 0)) | int(row.get("check_hang", 0)) << 1
        body = first_body + number * bodies.itemsize
        results.append(call(body, character.stage_address, STEPS.index(step), grabs, *target))
    space.whirlpool_count = 0

    found = {"result": results, "out_wall_nx": bodies["wall"]["nx"], "out_wall_nz": bodies["wall"]["nz"]}
    found["out_wall_mark"] = bodies["marks"] & Mark.HIT_WALL != 0
    found["out_flutter"] = bodies["marks"] & Mark.FLUTTERING != 0
    found |= {sense.name.lower(): bodies["senses"] & sense != 0 for sense in Sense}
    for name in table[0]:
        if name.startswith("out_") and name not in found:
            values = bodies[_FIELDS.get(name[4:], name[4:])]
            found[name] = values["index"] if values.dtype.names else values
    return {name: values for name, values in found.items() if name in table[0]}


@pytest.mark.parametrize(
    ("name", "step"),
    [(name, step) for name in LEVELS for step in STEPS if name in REFERENCE_LEVELS or step != "ground_push"],
)
def test_steps(name, step):
    world, expected = world_named(name), rows(f"{name}/{step}.csv.gz")
    interpreted = expected[::25] if name in REFERENCE_LEVELS else expected[:: 100 if "dialect_cases" in name else 5000]
    for call, sample in ((take_step.call, expected), (take_step.interpret, interpreted)):
        found = run_rows(world, step, sample, call)
        assert len(found) >= 2
        for output, values in found.items():
            defined = [number for number, row in enumerate(sample) if row[output] != ""]
            ours, theirs = np.float32(values)[defined], np.float32([float(sample[n][output]) for n in defined])
            wrong = np.flatnonzero(ours.view(np.int32) != theirs.view(np.int32))
            assert not len(wrong), (output, ours[wrong[0]], sample[defined[wrong[0]]])


def test_every_configuration_has_vectors():
    assert len(FORK_LEVELS) == 28


def test_vectors_reach_every_air_result():
    results = {int(row["result"]) for name in LEVELS for row in rows(f"{name}/air_step.csv.gz")}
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

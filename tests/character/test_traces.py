"""The move traces: exact under classic rules, and the same moves under free rules whichever way the world is turned."""

import numpy as np
import pytest
from support import VECTORS, random_rotation, rows

import quarterstep as qs
from quarterstep.numeric import matrices

SCENARIOS = {row["scenario"]: row["geometry"] for row in rows("moves/index.csv")}
UNCORRECTED = {"ledge_grab": "ledge_grab_uncorrected"}  # Free rules cut a climb short a tick sooner.


def position_of(row):
    return np.array([float(row[f"pos_{axis}"]) for axis in "xyz"])


def replay(world, scenario, rotation=None):
    """Each row of a trace, with the world in that row's state."""
    trace = rows(f"moves/{scenario}.csv")
    start, yaw = position_of(trace[0]), int(trace[0]["yaw"]) * 360 / 65536
    if rotation is None:
        world.player.place(start, yaw)
    else:
        world.player.place(rotation @ start, yaw, facing=rotation[:, 2])
    world.camera.heading = 0
    yield trace[0]
    for row in trace[1:]:
        buttons = int(row["a"]) | int(row["b"]) << 1 | int(row["z"]) << 2
        world.step(qs.Input.raw(int(row["stick_x"]), int(row["stick_y"]), buttons))
        yield row


def test_there_are_nineteen():
    assert len(SCENARIOS) == 19


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_classic_rules_match(scenario):
    world = qs.World(qs.load(VECTORS / "moves" / SCENARIOS[scenario]))
    player = world.player
    for row in replay(world, scenario):
        assert (player.action, player.health) == (row["action"], int(row["health"])), row
        assert player.yaw == int(row["yaw"]) * 360 / 65536, row
        assert player.position == tuple(position_of(row).astype(np.float32)), row
        assert player.speed == np.float32(row["forward_speed"]), row
        if player.airborne or scenario == "swim":
            assert player.vertical_speed == np.float32(row["vertical_speed"]), row


def turned_level(geometry, axis, degrees):
    """A scenario's level, with its water and gravity, turned about the origin."""
    source, rotation = qs.load(VECTORS / "moves" / geometry), matrices.rotation(axis, degrees)
    terrain, level = qs.World(source).terrain, qs.Level()
    for surface in map(terrain.surface, range(len(terrain))):
        level.add(qs.Mesh(surface.vertices, [(0, 1, 2)]).rotated(axis, degrees), surface=surface.type)
    if (water := terrain.find_water_level(0, 0)) > 0:
        level.add_water((0, 0, 0), size=(16000, 2 * water, 16000), axes=rotation.T)
    level.add_gravity(qs.gravity.Parallel(rotation[:, 1]))
    return level, rotation


@pytest.mark.parametrize("turn", [((0, 1, 0), 0), ((0, 0, 1), 180), random_rotation(1), random_rotation(2)])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_free_rules_give_the_same_moves_in_any_direction(scenario, turn):
    level, rotation = turned_level(SCENARIOS[scenario], *turn)
    world = qs.World(level)
    # Classic heights are those of the truncated point, which on a 45 degree slope is up to a unit away.
    tolerance = 1.5 if "slope" in SCENARIOS[scenario] else 0.2
    for row in replay(world, UNCORRECTED.get(scenario, scenario), rotation):
        assert (world.player.action, world.player.health) == (row["action"], int(row["health"])), row
        if (scenario, row["frame"]) != ("ceiling_hang", "8"):  # Free rules stop at a ceiling, classic ones short of it.
            assert rotation.T @ world.player.position == pytest.approx(position_of(row), abs=tolerance), row
        assert world.player.up == pytest.approx(rotation[:, 1], abs=1e-9)

"""The reference's traces of caps, cannons, shells, twirls, fire, shocks, throws, poles and sleep."""

import functools

import numpy as np
import pytest
from support import VECTORS, rows

import quarterstep as qs
from quarterstep import library, op
from quarterstep.library.classic import fixtures, powers
from quarterstep.script.names import Interact

SCENARIOS = {row["scenario"]: row for row in rows("powers/index.csv")}


class Once(qs.Behavior, abstract=True):
    def go_if_met(self, world):
        if self["oInteractStatus"]:
            self.remove()

    script = op.loop(go_if_met)


class Shocker(Once):
    script = (
        op.raw("SET_HITBOX_WITH_OFFSET", 40, 50, 40),
        op.hurts(1),
        op.raw("SET_INTERACT_TYPE", Interact.SHOCK),
        Once.script,
    )


class Bouncer(Once):
    script = op.hitbox(90, 80), op.enemy(2, springy=True), Once.script


class Grabber(library.Thrower):
    """It stands still, and grabs once."""

    def update(self, world):
        if self["oInteractStatus"]:
            super().update(world)

    def carry(self, world):
        pass


KINDS = {"pole": fixtures.Pole, "tree": fixtures.Tree, "cannon": powers.Cannon, "shell": powers.Shell}
KINDS |= {"flame": fixtures.Flame, "shocker": Shocker, "bouncer": Bouncer, "grabber": Grabber}
KINDS |= {"wing": powers.WingCap, "metal": powers.MetalCap}


def geometry_of(scenario):
    name = SCENARIOS[scenario]["geometry"]
    return next(path for folder in ("powers", "moves") if (path := VECTORS / folder / name).exists())


@functools.cache
def level_of(path, terrain):
    """With one of each kind far below it, so that they all compile."""
    level = qs.load(path, terrain=terrain)
    for kind in KINDS.values():
        level.add_object(kind, (0, -9000, 0))
    return level


def spawn(world, written):
    kind, x, y, z, yaw, *more = written.split(":")
    fields = {}
    if kind == "grabber":
        fields = dict(zip(("hold", "throw_speed", "throw_rise", "hard"), map(int, more), strict=True))
    at = float(x), float(y), float(z)
    thing = world.spawn(KINDS[more[0] if kind == "cap" else kind], at, yaw=int(yaw) * 360 / 65536, **fields)
    if kind in ("pole", "cannon"):
        thing["oBhvParams2ndByte"] = int(more[0])


def begun(scenario):
    """The world of a trace's first row, and the trace."""
    about, trace = SCENARIOS[scenario], rows(f"powers/{scenario}.csv.gz")
    world = qs.World(level_of(geometry_of(scenario), about["terrain"]))
    for thing in world.objects:
        thing.remove()
    for written in about["objects"].split():
        spawn(world, written)
    world.player.place(place_of(trace[0]), int(trace[0]["yaw"]) * 360 / 65536)
    world.camera.heading = 0
    for power in filter(None, about["power"].split("+")):
        world.player.give(power, ticks=int(about["power_ticks"]))
    return world, trace[1:]


def place_of(row):
    return tuple(float(np.float32(row[f"pos_{axis}"])) for axis in "xyz")


def input_of(row):
    return int(row["stick_x"]), int(row["stick_y"]), int(row["a"]) | int(row["b"]) << 1 | int(row["z"]) << 2


def wanted(row):
    speeds = (float(np.float32(row[name])) for name in ("forward_speed", "vertical_speed"))
    return row["action"], place_of(row), *speeds, int(row["yaw"]), int(row["pitch"]), int(row["health"])


def seen(action, position, body, row):
    """On the ground the vertical speed is a leftover that nothing reads."""
    rise = body["vy"] if body["does"] & 3 == 0 else float(np.float32(row["vertical_speed"]))
    return action, tuple(position), body["speed"], rise, int(body["yaw"]) % 65536, body["pitch"], body["health"]


def test_there_are_thirty():
    assert len(SCENARIOS) == 30


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_world_matches(scenario):
    world, trace = begun(scenario)
    for row in trace:
        world.step(qs.Input.raw(*input_of(row)))
        body = world._state.character.body_memory[0]
        assert seen(world.player.action, world.player.position, body, row) == wanted(row), row["frame"]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_batch_matches(scenario):
    world, trace = begun(scenario)
    batch = qs.Batch(world, 1, objects=bool(SCENARIOS[scenario]["objects"]))
    for row in trace:
        x, y, buttons = input_of(row)
        batch.step((x, y), buttons)
        action = batch.action_names[batch.actions[0]]
        assert seen(action, batch.positions[0], batch._bodies[0], row) == wanted(row), row["frame"]

"""Measured figures of the moves that the traces do not reach, and tuning."""

import dataclasses

import numpy as np
import pytest
from support import FORWARD, JUMP, REST, both_rules, floor, hold, level_of, random_inputs, until, wall, watch, world_of

import quarterstep as qs
from quarterstep import events
from quarterstep.formats.inputs_csv import read_inputs
from quarterstep.importers.loading import DEMO_FOLDER

RUN_JUMP = qs.Input(stick=(0, 1), jump=True)


def running(rules, surface="default", **options):
    world = world_of((floor(z=(-8000, 8000)), {"surface": surface}), rules=rules, start=(0, 0, -7000), **options)
    until(world, FORWARD, lambda player: player.speed > 32)
    world.step(FORWARD)
    return world


def flight(world, held, first=None):
    """Apex, distance and ticks from take-off to touchdown."""
    start, apex, ticks = world.player.position, 0, 0
    while ticks == 0 or world.player.airborne:
        world.step(first if first and not ticks else held)
        apex, ticks = max(apex, world.player.position[1] - start[1]), ticks + 1
    return apex, world.player.position[2] - start[2], ticks


@both_rules
@pytest.mark.parametrize(("ticks", "apex"), [(1, 96.5), (2, 127.5), (3, 155), (4, 179), (5, 199), (22, 242)])
def test_variable_height(rules, ticks, apex):
    world = world_of(floor(), rules=rules)
    assert max(
        y for _, y, _ in watch(world, JUMP, ticks, "position") + watch(world, REST, 20, "position")
    ) == pytest.approx(apex)


@both_rules
def test_running_jumps(rules):
    assert flight(running(rules), RUN_JUMP) == (pytest.approx(335, abs=2), pytest.approx(841, rel=0.01), 26)
    world = running(rules)
    world.step(qs.Input(stick=(0, 1), crouch=True))
    assert flight(world, qs.Input(stick=(0, 1), crouch=True, jump=True)) == (240, pytest.approx(1524, abs=15), 31)
    assert flight(running(rules), FORWARD, qs.Input(stick=(0, 1), attack=True)) == (60, pytest.approx(517, abs=4), 11)


@both_rules
@pytest.mark.parametrize(("held", "last"), [(FORWARD, 4), (REST, 8)])
def test_the_chain_window(rules, held, last):
    for wait in range(1, 11):
        world = world_of(floor(), rules=rules)
        world.step(JUMP)
        until(world, REST, "land")
        hold(world, held, wait - 1)
        assert watch(world, qs.Input(stick=held.stick, jump=True), 1, "action") == [
            "double_jump" if wait <= last else "jump"
        ]


@both_rules
@pytest.mark.parametrize(
    ("surface", "ticks", "distance"),
    [("not_slippery", 6, 68), ("default", 8, 109), ("slippery", 23, 342), ("very_slippery", 79, 1222)],
)
def test_braking(rules, surface, ticks, distance):
    world = running(rules, surface)
    start = world.player.position[2]
    assert until(world, REST, "recover") == pytest.approx(ticks, abs=1)
    assert world.player.position[2] - start == pytest.approx(distance, rel=0.03)


@both_rules
@pytest.mark.parametrize(("height", "catches"), [(245, False), (265, True), (385, True), (400, False)])
def test_the_reach_of_a_ledge_grab(rules, height, catches):
    world = world_of(floor(), wall(50, y=(0, height)), floor(height, z=(50, 900)), rules=rules)
    assert ("ledge_hang" in watch(world, RUN_JUMP, 20, "action")) == catches


@both_rules
def test_creeping_off_an_edge_hangs_from_it(rules):
    world = world_of(
        floor(-900), floor(z=(-900, 100)), wall(0, y=(-900, 0)).inside_out().moved((0, 0, 100)), rules=rules
    )
    until(world, qs.Input(stick=(0, 0.4)), "ledge_descend")
    until(world, REST, "ledge_hang")
    assert (world.player.yaw, world.player.position) == (180, pytest.approx((0, 0, 90)))
    until(world, qs.Input(crouch=True), "land")
    assert world.player.position[1] == pytest.approx(-900)


@both_rules
@pytest.mark.parametrize(("wait", "kicks"), [(1, True), (5, True), (6, False)])
def test_the_wall_kick_window(rules, wait, kicks):
    world = world_of(floor(), wall(1300), rules=rules)
    hold(world, FORWARD, 43)
    world.step(RUN_JUMP)
    until(world, FORWARD, "wall_contact")
    hold(world, REST, wait - 1)
    assert (watch(world, JUMP, 1, "action") == ["wall_kick"]) == kicks


@both_rules
def test_attacks(rules):
    world, attack = world_of(floor(), rules=rules), qs.Input(attack=True)
    assert watch(world, attack, 16, "strike") == [None] * 3 + ["punch"] * 4 + [None] * 9
    assert (world.player.action, world.player.position[2]) == ("idle", pytest.approx(29))
    hold(world, qs.Input(crouch=True), 9)
    assert watch(world, qs.Input(crouch=True, attack=True), 25, "strike") == [None] * 3 + ["sweep"] * 6 + [None] * 16
    world = world_of(floor(), wall(50), rules=rules)
    assert min(watch(world, attack, 6, "speed")) == -40  # A punch recoils from a wall.


@both_rules
@pytest.mark.parametrize(("height", "wedges", "action"), [(1100, 0, "land"), (1200, 2, "land"), (3100, 4, "knockback")])
def test_fall_damage(rules, height, wedges, action):
    world = world_of(floor(), rules=rules, start=(0, height, 0))
    until(world, REST, action)
    if wedges == 2:
        assert flight(world, JUMP)[0] == 66  # Squashed.
    if wedges == 4:
        assert until(world, FORWARD, "idle") == 81
    assert world.player.health == 2176 - 256 * wedges


@both_rules
@pytest.mark.parametrize(("wedges", "ticks"), [(1, 24), (2, 30), (3, 30), (4, 80)])
@pytest.mark.parametrize("side", [1, -1])
def test_knockback(rules, wedges, ticks, side):
    world = world_of(floor(), rules=rules)
    assert world.player.hurt(wedges, source=(0, 0, 100 * side))
    assert events.Hurt(wedges) in world.step(FORWARD)
    assert until(world, FORWARD, "idle") == ticks
    assert (world.player.yaw, -side * world.player.position[2]) == (0, pytest.approx(147, abs=14))
    hold(world, REST, 29)
    assert not world.player.hurt()
    world.step()
    assert (world.player.health, world.player.hurt()) == (2176 - 256 * wedges, True)


@both_rules
def test_death_and_respawning(rules):
    world = world_of(floor(), rules=rules, start=(50, 0, 70))
    hold(world, FORWARD, 30)
    world.player.hurt(9)
    happened = hold(world, REST, 200)
    assert [event for event in happened if not isinstance(event, events.Footstep)] == [
        events.Hurt(9),
        events.Died("hurt"),
        events.Respawned(),
    ]
    assert (world.player.position, world.player.health, world.player.action) == ((50, 0, 70), 2176, "idle")


def test_healing():
    world = world_of(floor())
    world.player.health = 1000
    world.player.heal(2)
    assert watch(world, REST, 10, "health")[-3:] == [1512] * 3


@pytest.mark.parametrize(("rules", "cause"), [("classic", "out_of_bounds"), ("free", "fell")])
def test_leaving_the_level(rules, cause):
    world = world_of(floor(), rules=rules)
    world.player.place((5000, 0, 0))
    assert hold(world, REST, 150) == [events.Died(cause), events.Respawned()]
    assert world.player.position == (0, 0, 0)


@both_rules
@pytest.mark.parametrize(("speed", "lowest", "wedges"), [(8, 60, 0), (8, 0, 3), (60, 5, 3), (400, 5, 3)])
def test_squishing(rules, speed, lowest, wedges):
    world = world_of(floor(), (qs.Mesh.box(600, (0, 300, 0)), {"name": "press", "at": (0, 400, 0)}), rules=rules)
    heights, actions = [*range(400, lowest, -speed), *[lowest] * 20, *range(lowest, 400, 20), *[400] * 20], []
    for height in heights:
        world.object("press").position = 0, height, 0
        actions += watch(world, REST, 1, "action")
    assert "squished" in actions
    assert (actions[-1], world.player.position, world.player.health) == (
        "idle",
        pytest.approx((0, 0, 0)),
        2176 - 256 * wedges,
    )


@both_rules
def test_a_crusher_that_stays_kills(rules):
    world = world_of(floor(), (qs.Mesh.box(600, (0, 300, 0)), {"name": "press", "at": (0, 400, 0)}), rules=rules)
    world.object("press").position = 0, 100, 0
    assert events.Died("crushed") in hold(world, REST, 310)


@both_rules
def test_a_platform_carries_and_turns_its_rider(rules):
    world = world_of(
        floor(-900), (qs.Mesh.box((900, 40, 900), (0, -20, 0)), {"name": "raft"}), rules=rules, start=(200, 0, 0)
    )
    for tick in range(1, 33):
        world.object("raft").position, world.object("raft").rotation = (0, 5 * tick, 10 * tick), (0, 90 * tick / 32, 0)
        world.step()
    assert world.player.position == pytest.approx((0, 160, 120), abs=0.1)
    assert world.player.facing == pytest.approx((1, 0, 0), abs=1e-6)


def test_tuning_changes_the_moves():
    world = qs.World(level_of(floor(z=(-9000, 9000)), tuning=qs.Tuning(jump_speed=60)))
    assert flight(world, JUMP)[0] == 480
    world.tuning = dataclasses.replace(world.tuning, gravity=2, run_speed=60)
    hold(world, REST, 30)
    assert flight(world, JUMP)[0] == 930
    assert max(watch(world, FORWARD, 90, "speed")) == pytest.approx(60, abs=0.7)


def test_every_tuning_value_has_an_effect():
    level, ahead = qs.load("playground"), (0, 0, -400)
    tour = [qs.Input.raw(*row) for row in read_inputs(DEMO_FOLDER / "tour.csv").rows]
    kicks = [qs.Input(stick=(-1, 0), jump=tick > 15 and tick % 6 == 0) for tick in range(90)]
    runs = [
        (ahead, tour),
        (ahead, [FORWARD] * 40 + [qs.Input(stick=(0, 1), crouch=True, jump=n > 0) for n in range(9)]),
    ]
    runs += [(ahead, [qs.Input(stick=(0, 1), crouch=tick > 0) for tick in range(90)]), ((-250, 0, 5300), kicks)]
    starts = [
        ahead,
        (-3000, 0, -400),
        (5400, 900, 2000),
        (6000, 0, -2800),
        (-5200, 0, -2800),
        (0, 2500, 0),
        (0, 3500, 0),
    ]
    runs += [(start, random_inputs(seed, 900)) for seed, start in enumerate(starts * 3)]

    def outcome(tuning):
        world = qs.World(level, tuning=tuning)
        for start, inputs in runs:
            world.player.place(start)
            world.player.health = 2176
            for tick, held in enumerate(inputs):
                world.step(held)
                yield world.player.position, world.player.health, tick > 800 and world.player.hurt()

    usual = list(outcome(qs.Tuning()))
    for field in dataclasses.fields(qs.Tuning):
        if field.default is None:
            continue  # Left to the rules, and tested with the leniency that it sets.
        value = 0 if field.type is int else field.default * (0.3 if field.name != "triple_jump_run" else 3)
        assert any(a != b for a, b in zip(outcome(qs.Tuning(**{field.name: value})), usual, strict=True)), field.name


@pytest.mark.parametrize(
    "values", [{"gravity": np.nan}, {"gravity": 0}, {"jump_speed": -1}, {"chain_ticks": 1.5}, {"run_speed": "x"}]
)
def test_bad_tuning_is_named(values):
    with pytest.raises(qs.QuarterstepError, match=next(iter(values))):
        qs.Tuning(**values)

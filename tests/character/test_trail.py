"""The trail of classic quarter steps."""

import pytest
from support import FORWARD, JUMP, ceiling, floor, hold, level_of, random_inputs, until, wall, world_of

import quarterstep as qs


def trailed(*meshes, rules="classic"):
    world = world_of(*meshes, rules=rules)
    world._state.character.keep_trail(True)
    return world


def test_four_quarters_join_up():
    world = trailed(floor())
    hold(world, FORWARD, 5)
    start = world.player.position
    world.step(FORWARD)
    trail = world._state.character.trail()
    assert {(step.kind, step.result, step.obstacle, step.ceiling, step.wall) for step in trail} == {
        ("ground", "none", "", -1, -1)
    }
    assert [step.intended[2] - start[2] for step in trail] == pytest.approx(
        [world.player.speed * quarters / 4 for quarters in (1, 2, 3, 4)]
    )
    assert (trail[-1].reached, trail[-1].floor) == (world.player.position, world.player.floor.index)


@pytest.mark.parametrize(
    ("meshes", "obstacle"),
    [
        ([floor(), wall(300)], "wall"),
        ([floor(z=(-300, 300))], "out_of_bounds"),
        ([floor(), ceiling(120, z=(300, 900))], "ceiling"),
    ],
)
def test_it_says_what_was_in_the_way(meshes, obstacle):
    world = trailed(*meshes)
    hold(world, FORWARD, 40)
    last = world._state.character.trail()[-1]
    assert (last.result, last.obstacle) == ("hit_wall", obstacle)
    assert last.intended[2] > last.reached[2]
    assert (last.floor < 0, last.ceiling >= 0, last.wall >= 0) == tuple(
        obstacle == name for name in ("out_of_bounds", "ceiling", "wall")
    )


def test_every_kind_of_step_is_noted():
    level = level_of(floor(), (ceiling(300, z=(1000, 3000)), {"surface": "hangable"}), rules="classic")
    level.add_water((0, 500, -2000), size=1000)
    world = qs.World(level)
    world._state.character.keep_trail(True)
    until(world, JUMP, "land")
    seen = [world._state.character.trail()[-1]]
    for place, held, action in (((0, 500, -2000), JUMP, "stroke"), ((0, 0, 2000), JUMP, "ceiling_grab")):
        world.step()
        world.player.place(place)
        until(world, held, action)
        hold(world, qs.Input(stick=(0, 0.3), jump=True), 35)
        seen.append(world._state.character.trail()[-1])
    assert [(step.kind, step.result) for step in seen] == [("air", "landed"), ("water", "none"), ("hang", "moved")]


def test_it_changes_nothing_and_is_empty_unless_asked_for():
    plain, noted, free = (
        world_of(floor(), wall(300), rules="classic"),
        trailed(floor(), wall(300)),
        trailed(floor(), rules="free"),
    )
    for held in random_inputs(1, 300):
        for world in (plain, noted, free):
            world.step(held)
    assert plain.snapshot() == noted.snapshot()
    assert [len(world._state.character.trail()) for world in (plain, noted, free)] == [0, 4, 0]
    noted._state.character.keep_trail(False)
    hold(noted, FORWARD, 5)
    assert noted._state.character.trail() == []

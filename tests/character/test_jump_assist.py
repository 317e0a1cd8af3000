"""Coyote time and jump buffering."""

import pytest
from support import FORWARD, JUMP, REST, both_rules, floor, hold, random_inputs, until, wall, watch, world_of

import quarterstep as qs
from quarterstep import events

RUN_JUMP = qs.Input(stick=(0, 1), jump=True)
LENIENT = qs.Tuning(coyote_ticks=4, jump_buffer_ticks=4)


def at_a_cliff(rules, tuning=LENIENT):
    return world_of(floor(z=(-4000, 0)), floor(-3000), rules=rules, start=(0, 0, -1500), tuning=tuning)


def late_jump(world, ticks_late):
    until(world, FORWARD, "fall")
    hold(world, FORWARD, ticks_late - 1)
    world.step(RUN_JUMP)
    return world.player.action


def press_before(world, held, action, ticks_early):
    """Press jump so many ticks before the first tick of an action, keep it down, and give what that tick leads to."""
    saved, ticks = world.snapshot(), until(world, held, action)
    world.restore(saved)
    hold(world, held, ticks - ticks_early)
    hold(world, qs.Input(stick=held.stick, crouch=held.crouch, jump=True), ticks_early + 1)
    return world.player.action


@both_rules
def test_a_late_jump_is_on_offer_for_so_many_ticks(rules):
    assert [late_jump(at_a_cliff(rules), late) for late in range(1, 7)] == ["jump"] * 4 + ["fall"] * 2


@pytest.mark.parametrize(
    ("rules", "tuning", "lenient"),
    [("free", None, True), ("classic", None, False), ("free", qs.Tuning(coyote_ticks=0, jump_buffer_ticks=0), False)],
)
def test_the_default_goes_by_the_rules(rules, tuning, lenient):
    assert late_jump(at_a_cliff(rules, tuning), 1) == ("jump" if lenient else "fall")
    world = at_a_cliff(rules, tuning)
    world.step(JUMP)
    assert press_before(world, REST, "land", 1) == ("double_jump" if lenient else "land")


@both_rules
def test_a_late_jump_from_a_crouch_slide_is_a_long_jump(rules):
    world = at_a_cliff(rules)
    until(world, FORWARD, lambda player: player.position[2] > -80)
    until(world, qs.Input(stick=(0, 1), crouch=True), "fall")
    world.step(qs.Input(stick=(0, 1), crouch=True, jump=True))
    assert world.player.action == "long_jump"


@both_rules
def test_there_is_no_second_jump_in_the_air(rules):
    generous = qs.Tuning(coyote_ticks=60)
    for reaches_the_air in (
        lambda world: late_jump(world, 1),
        lambda world: (until(world, FORWARD, lambda player: player.position[2] > -40), world.step(RUN_JUMP)),
        lambda world: world.player.place((0, 500, 500)),
    ):
        reaches_the_air(world := at_a_cliff(rules, generous))
        assert not [
            event for held in [FORWARD, RUN_JUMP] * 15 for event in world.step(held) if event == events.Jumped()
        ]


@both_rules
def test_an_early_press_is_kept_for_so_many_ticks(rules):
    def after_a_jump(early):
        world = at_a_cliff(rules)
        world.step(JUMP)
        return press_before(world, REST, "land", early)

    assert [after_a_jump(early) for early in range(1, 7)] == ["double_jump"] * 4 + ["land"] * 2


@both_rules
def test_early_presses_chain_to_a_triple_jump_and_each_counts_once(rules):
    world = world_of(floor(), rules=rules, start=(0, 0, -3900), tuning=qs.Tuning(jump_buffer_ticks=60))
    hold(world, FORWARD, 40)
    world.step(RUN_JUMP)
    assert [press_before(world, FORWARD, "land", 3) for _ in range(2)] == ["double_jump", "triple_jump"]
    until(world, RUN_JUMP, "land")
    assert set(watch(world, RUN_JUMP, 20, "airborne")) == {False}


@both_rules
def test_an_early_press_kicks_off_a_wall(rules):
    world = world_of(floor(), wall(1100), rules=rules, tuning=LENIENT)
    until(world, FORWARD, lambda player: player.position[2] > 850)
    world.step(RUN_JUMP)
    assert press_before(world, FORWARD, "wall_contact", 3) == "wall_kick"


@both_rules
def test_there_are_never_more_jumps_than_presses(rules):
    steps = [qs.Mesh.box((600, 300, 600), (x, 150, z)) for x in range(-3000, 3001, 1000) for z in (-1000, 0, 1000)]
    world = world_of(floor(), *steps, rules=rules, start=(0, 300, 0), tuning=LENIENT)
    unspent, was_down, jumps = False, False, 0
    for held in random_inputs(4, 6000):
        unspent, was_down = unspent or (held.jump and not was_down), held.jump
        if events.Jumped() in world.step(held):
            assert unspent
            unspent, jumps = False, jumps + 1
    assert jumps > 50


@pytest.mark.parametrize("values", [{"coyote_ticks": -1}, {"jump_buffer_ticks": 0.1}, {"chain_ticks": None}])
def test_bad_values_are_refused(values):
    with pytest.raises(qs.QuarterstepError, match="whole number"):
        qs.Tuning(**values)

"""`History` gives back just what a list of plain snapshots would."""

import random

import pytest
import zoo
from support import both_rules
from tours import tour_tick

import quarterstep as qs
from quarterstep.world.history import History


@both_rules
@pytest.mark.parametrize(("seed", "reach"), [(0, 25), (1, 1000), (2, 1000)])
def test_history_equals_plain_snapshots(rules, seed, reach):
    """Play goes back and forth while objects come and go, the table grows, and warps change the area and the level."""
    world, draws = qs.World(zoo.build(rules), seed), random.Random(seed)
    history, plain, places = History(world, reach), [], set()

    def go_back(ticks):
        for _ in range(ticks):
            history.pop()
            assert world.snapshot() == plain.pop()

    for stretch in range(24):
        for _ in range(draws.randrange(60)):
            history.push()
            plain = [*plain, world.snapshot()][-reach:]
            tour_tick(world, seed)
            places.add((world.level_name, world.area))
        world.progress["stretch"] = stretch
        for number in range(draws.choice((0, 1, 40))):
            world.spawn(zoo.Spark, (0, 900, number), name=f"spark {number}")
        if stretch % 3 == 0:
            world.succeed()
        go_back(min(len(plain), draws.choice((0, 0, 3, 30))))
        assert len(history) == len(plain)
    go_back(len(plain))
    assert (len(history), len(places)) == (0, 3)

"""What holds for the whole library: subclasses, sleep, mistakes and rewinding."""

import gc
import pickle

import pytest
from support import FORWARD, ROOT, random_inputs
from yard import everywhere

import quarterstep as qs
from quarterstep import Mesh, library
from quarterstep.objects.scripted import blueprint_of

NEEDS = {"to": (300, 300, 300), "path": [(0, 200, 0), (400, 200, 0)]}


def crowd(yard):
    """One of everything, close together, within walls."""
    yard.build(Mesh.box((2400, 3000, 2400), (0, 1490, 0)).inside_out())
    yard.level.add_entrance("home", yard.point(0, 0, 0))
    yard.level.on_success("home")
    for n, kind in enumerate(getattr(library, name) for name in library.__all__):
        fields = {name: value for name, value in NEEDS.items() if name in blueprint_of(kind).fields}
        height = 250 * issubclass(kind, library.Platform)
        fields |= {"to": "home"} if issubclass(kind, library.Warp) else {}
        yard.add(kind, (n % 6 * 340 - 850, height, n // 6 * 300 - 950), **fields)
    yard.add(library.Coin, (0, 300, 0), host="TurningPlatform")
    yard.add(library.Box.of(Mesh.box(90)), (0, 0, 200), contents=library.Bomb)

    @yard.level.every_tick
    def visit(world):
        if world.tick % 14 == 13:
            world.player.move_to(world.objects[world.tick // 14 * 5 % len(world.objects)].to_world((0, 60, -20)))


@everywhere
def test_everything_rewinds(yard, tmp_path):
    crowd(yard)
    world, inputs = yard.open(), random_inputs(3, 450)
    run = [(world.snapshot(), world.step(held)) for held in inputs]
    assert len({event.name for _, found in run for event in found if isinstance(event, qs.events.Emitted)}) >= 5
    other = qs.World(yard.level, 99)
    for tick in reversed(range(0, len(run) - 8, 7)):
        other.restore(run[tick][0])
        assert [other.step(held) for held in inputs[tick : tick + 8]] == [found for _, found in run[tick : tick + 8]]
        assert other.snapshot() == run[tick + 8][0], tick
    run[200][0].save(tmp_path / "saved.json")
    other.restore(pickle.loads(pickle.dumps(qs.Snapshot.load(tmp_path / "saved.json"))))
    for held in inputs[200:]:
        other.step(held)
    assert other.snapshot() == world.snapshot()


def test_a_subclass_with_a_library_name_is_not_taken_for_it(yard):
    class Coin(library.Coin):
        worth = 7

        def on_collect(self, world):
            super().on_collect(world)
            world.emit("mine")

    yard.add(library.CoinFormation, (0, 0, 300), kind=Coin, count=1)
    yard.add(library.CoinFormation, (0, 0, 600), count=1)
    del Coin
    gc.collect()
    world = yard.open()
    world.restore(pickle.loads(pickle.dumps(world.snapshot())))
    assert yard.run(50, FORWARD) == [("coin", 7), ("mine", None), ("coin", 1)]


def test_far_things_sleep_and_wake(yard):
    yard.add(library.Coin, (3900, 0, 3900))
    coin = yard.open().object("Coin")
    yaw = coin.yaw
    yard.run(5)
    assert coin.yaw == yaw
    yard.put((3000, 0, 3000))
    yard.run(5)
    assert coin.yaw == pytest.approx(yaw + 30, abs=0.1)


def test_a_sleeper_that_is_moved_is_solid_where_it_now_is(yard):
    yard.add(library.Box, (900, 0, 0))
    world = yard.open()
    world.object("Box").position = -900, 0, 0
    world.step()
    assert [world.terrain.find_floor(x, 500, 0).height for x in (900, -900)] == [0, 200]


@pytest.mark.parametrize(
    ("kind", "fields", "words"),
    [
        (library.Coin, {"worth": "lots"}, "worth must be a whole number"),
        (library.CoinFormation, {"shape": "rign"}, "did you mean ring"),
        (library.Box, {"contents": "coin"}, "not a behaviour"),
        (library.PathPlatform, {"path": (0, 1, 2)}, "each point of path"),
        (library.SlidingPlatform, {}, r"yard.py:\d+: SlidingPlatform has nowhere to go"),
        (library.Launcher, {}, "nowhere to go"),
        (library.Pipe, {"to": "cellar"}, r"yard.py:\d+: Pipe leads to the entrance 'cellar'"),
        (library.Pipe, {}, "set its `to`"),
        (library.Coin, {"host": "Moon"}, r"yard.py:\d+: there is no object named 'Moon'"),
    ],
)
def test_mistakes_are_explained(yard, kind, fields, words):
    with pytest.raises(qs.QuarterstepError, match=words):
        yard.add(kind, (0, 0, 0), **fields)
        yard.open()


def test_the_page_names_every_behaviour():
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    assert [name for name in library.__all__ if f"`{name}`" not in page] == []

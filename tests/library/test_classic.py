"""The library's objects under their well-known names, with the parameters that levels give them."""

import math

import pytest
from folders import lone_level
from support import JUMP, REST, ROOT, hold, random_inputs

import quarterstep as qs
from quarterstep import library
from quarterstep.app.photograph import picture_after
from quarterstep.library.classic import foes, registry
from quarterstep.library.classic.groups import Car
from quarterstep.library.classic.natives import NATIVES
from quarterstep.library.classic.platforms import ShapedPlatform


def world_with(place, *objects, more=""):
    """Each object is a behaviour's name, a position and its first two bytes."""
    area = "".join(
        f"OBJECT(0, {x}, {y}, {z}, 0, 0, 0, {bytes} << 16, bhv{name})," for name, (x, y, z), bytes in objects
    )
    world = qs.World(qs.load(lone_level(place, area=area + more)))
    hold(world, REST, 2)
    return world


def every(world, kind):
    return [thing for thing in world.objects if isinstance(thing, kind)]


def touch(world, position, ticks=2):
    world.player.place(position)
    return hold(world, REST, ticks)


def test_every_known_name_runs_with_any_parameters(tmp_path):
    names = [name[3:] for name, kind in registry.BEHAVIORS.items() if not issubclass(kind, ShapedPlatform)]
    for bytes in (0, 0x0103, 0xFFFF):
        places = [(600 * (n % 11 - 5), 0, 600 * (n // 11 - 3)) for n in range(len(names))]
        world = world_with(tmp_path, *((name, at, bytes) for name, at in zip(names, places, strict=True)))
        assert {thing.name for thing in world.objects} >= {f"bhv{name}" for name in names} - {
            "bhvHidden1UpInPoleSpawner"
        }
        for at, held in zip(places, random_inputs(bytes, len(places)), strict=True):
            world.player.place(at)
            hold(world, held, 2)
        world.restore(world.snapshot())


def test_the_presets_of_a_lone_folder_name_known_behaviours():
    behaviors = {row[0].lower() for row in registry.PRESETS.values()} - {"", "bhvstaticobject"}
    assert behaviors <= {name.lower() for name in registry.BEHAVIORS}


@pytest.mark.parametrize(
    ("parameter", "count", "heights", "reach"),
    [
        (0, 5, (0, 0), 320),
        (0x10, 5, (300, 300), 320),
        (0x11, 5, (300, 812), 0),
        (2, 8, (0, 0), 300),
        (0x13, 8, (300, 700), 200),
    ],
)
def test_a_formation_has_the_shape_that_its_parameter_names(tmp_path, parameter, count, heights, reach):
    coins = [
        coin.position
        for coin in every(world_with(tmp_path, ("CoinFormation", (2000, 300, 0), parameter)), library.Coin)
    ]
    assert len(coins) == count
    assert (min(y for _, y, _ in coins), max(y for _, y, _ in coins)) == pytest.approx(heights, abs=0.1)
    assert max(math.hypot(x - 2000, z) for x, _, z in coins) == pytest.approx(reach, abs=0.1)


@pytest.mark.parametrize(
    ("parameter", "kind"), [*enumerate((library.WingCap, library.MetalCap, library.VanishCap, library.Shell))]
)
def test_an_item_box_that_holds_a_power_comes_back(tmp_path, parameter, kind):
    world = world_with(tmp_path, ("ExclamationBox", (900, 300, 0), parameter))
    box = world.object("bhvExclamationBox")
    world.step()
    box.burst(world)
    hold(world, REST, 60)
    assert (box.visible, box.solid, [round(thing.position[1]) for thing in every(world, kind)]) == (False, False, [0])
    hold(world, REST, 245)
    assert (box.visible, box.solid) == (True, True)


@pytest.mark.parametrize(
    ("parameter", "kind", "count"),
    [(6, library.Coin, 10), (7, library.ExtraLife, 1), (11, library.Star, 1)],
)
def test_an_item_box_holds_what_its_parameter_names(tmp_path, parameter, kind, count):
    world = world_with(tmp_path, ("ExclamationBox", (0, 300, 0), parameter))
    for _ in range(10):
        world.step(JUMP)
        if not every(world, library.ItemBox):
            break
    world.step(REST)
    assert len(world.objects) == len(every(world, kind)) == count
    assert all(star.title == "yard star 3" for star in every(world, library.Star))


@pytest.mark.parametrize(("token", "star"), [("RedCoin", "HiddenRedCoinStar"), ("HiddenStarTrigger", "HiddenStar")])
def test_the_last_of_a_set_brings_out_its_star(tmp_path, token, star):
    world = world_with(tmp_path, (token, (900, 0, 0), 0), (token, (-900, 0, 0), 0), (star, (0, 100, 900), 0x0300))
    touch(world, (900, 0, 0))
    touch(world, (0, 0, 900), 40)
    assert "stars" not in world.progress
    touch(world, (-900, 0, 0))
    touch(world, (0, 0, 900), 40)
    assert world.progress["stars"] == ("yard star 4",)


def test_triggers_bring_out_a_hidden_life(tmp_path):
    triggers = [("Hidden1UpTrigger", (x, 0, 0), 0) for x in (900, -900)]
    world = world_with(tmp_path, ("Hidden1Up", (0, 0, 900), 2), *triggers)
    for x, lives in (900, 0), (-900, 1):
        touch(world, (x, 0, 0))
        touch(world, (0, 0, 900))
        assert world.progress.get("lives", 0) == lives


def test_a_switch_makes_hidden_boxes_solid_for_a_while(tmp_path):
    world = world_with(tmp_path, ("FloorSwitchHiddenObjects", (900, 0, 0), 0), ("HiddenObject", (-900, 0, 0), 0))
    heights = [world.terrain.find_floor(-900, 500, 0).height]
    for place, ticks in ((900, 100, 0), 20), ((0, 0, 0), 410):
        touch(world, place, ticks)
        heights.append(world.terrain.find_floor(-900, 500, 0).height)
    assert heights == [0, 200, 0]


def test_a_pole_is_as_high_as_its_parameter_says(tmp_path):
    world = world_with(tmp_path, ("PoleGrabbing", (900, 0, 0), 50))
    for y, action in (600, "fall"), (300, "pole"):
        world.player.place((900, y, 0))
        world.player.start("jump")
        world.step(REST)
        assert (world.player.action == "pole") == (action == "pole")


@pytest.mark.parametrize(("name", "ticks"), [("Warp", 25), ("FadingWarp", 35)])
def test_a_warp_is_as_wide_as_its_parameter_says(tmp_path, name, ticks):
    nodes = "WARP_NODE(1, LEVEL_YARD, 1, 2, 0), WARP_NODE(2, LEVEL_YARD, 1, 2, 0),"
    world = world_with(tmp_path, (name, (2000, 0, 0), 0x3201), ("InstantActiveWarp", (-2000, 0, 0), 2), more=nodes)
    for x, ends in (2600, 2600), (2450, -2000):
        world.player.move_to((x, 0, 0))
        hold(world, REST, ticks)
        assert world.player.position[0] == ends


def test_only_an_unknown_model_is_marked(opengl, tmp_path):
    def drawn(placing):
        world = qs.World(qs.load(lone_level(tmp_path, area=placing, scene="GEO_RENDER_OBJ(),")))
        return picture_after(world, [REST], (64, 64)).getbbox() is not None

    assert not drawn("OBJECT(MODEL_NONE, 0, 0, 800, 0, 0, 0, 0, bhvHidden1UpTrigger),")
    assert drawn("OBJECT(MODEL_KITE, 0, 0, 800, 0, 0, 0, 0, bhvHidden1UpTrigger),")


def test_a_door_asks_for_no_stars(tmp_path):
    world = world_with(tmp_path, ("StarDoor", (0, 0, 400), 0x4600))
    hold(world, qs.Input(stick=(0, 1)), 60)
    assert world.player.position[2] > 700


def test_a_small_box_is_thrown_and_leaves_coins(tmp_path):
    world = world_with(tmp_path, ("BreakableBoxSmall", (0, 0, 110), 0))
    for _ in range(2):
        world.step(qs.Input(attack=True))
        hold(world, REST, 30)
    assert len(world.objects) == len(every(world, library.Coin)) == 3


def test_a_pair_of_elevators_goes_round_half_a_turn_apart(tmp_path):
    world, heights = world_with(tmp_path, ("CheckerboardElevatorGroup", (2000, 100, 0), 40)), []
    for _ in range(140):
        world.step(REST)
        heights.append([platform.position[1] for platform in every(world, Car)])
    assert {round(sum(pair)) for pair in heights} == {600}
    assert [100 + 10 * tick for tick in range(2, 43)] == [pair[0] for pair in heights[:41]]


def test_the_manual_names_every_known_behaviour():
    text = (ROOT / "docs/modding.md").read_text(encoding="utf-8")
    names = [*(name.removeprefix("bhv") for name in registry.BEHAVIORS), *NATIVES]
    assert [name for name in names if f"`{name}`" not in text] == []


def test_walkers_come_in_their_numbers_and_sizes(tmp_path):
    world = world_with(tmp_path, ("GoombaTripletSpawner", (3000, 0, 0), 2 << 2), ("Goomba", (-3000, 0, 0), 1))
    assert sorted(beetle.size for beetle in every(world, library.Beetle)) == [1] * 5 + [2.3]


@pytest.mark.parametrize("name", ["Goomba", "FlyGuy", "Boo", "CirclingAmp", "FireSpitter", "Bobomb"])
def test_a_creature_hurts_a_character_that_idles_near_it(tmp_path, name):
    world = world_with(tmp_path, (name, (0, 60 * (name == "FireSpitter"), -200), 0))
    assert any(isinstance(event, qs.events.Hurt) for event in hold(world, REST, 240))


@pytest.mark.parametrize(
    ("name", "distance"),
    [("MrI", 500), ("MrBlizzard", 900), ("Pokey", 300), ("Skeeter", 200), ("ClamShell", 100), ("FallingPillar", 900)],
)
def test_a_later_creature_hurts_a_character_that_idles_near_it(tmp_path, name, distance):
    world = world_with(tmp_path, (name, (0, 0, -distance), 0))
    assert any(isinstance(event, qs.events.Hurt) for event in hold(world, REST, 240))


def test_a_mole_comes_up_from_a_burrow_and_throws(tmp_path):
    world = world_with(tmp_path, ("MontyMole", (2000, 0, 0), 0), ("MontyMoleHole", (0, 0, 600), 0))
    events = hold(world, REST, 100)
    assert every(world, foes.Mole)[0].position == (0, 0, 600)
    assert any(isinstance(event, qs.events.Hurt) for event in events)


def test_a_shover_knocks_back_without_harm_and_is_beaten_by_a_fall(tmp_path):
    world = world_with(tmp_path, ("SmallBully", (0, 0, -300), 0), ("SmallBully", (3900, 0, 3900), 0))
    health = world.player.health
    hold(world, REST, 90)
    assert (world.player.health, math.hypot(*world.player.position) > 100) == (health, True)
    world.player.place((3790, 0, 3900), 90)
    world.player.hit(100)
    hold(world, REST, 40)
    assert (len(every(world, foes.Shover)), len(every(world, library.Coin))) == (1, 1)


def test_a_source_sends_fireballs_along_its_yaw(tmp_path):
    world = world_with(tmp_path, ("BouncingFireball", (0, 0, -960), 0))
    hold(world, REST, 70)
    assert world.player.health < 2176


def test_a_pole_travels_and_comes_back(tmp_path):
    world, places = world_with(tmp_path, ("DDDPole", (900, 0, 0), 3)), []
    for _ in range(100):
        world.step()
        places.append(world.object("bhvDDDPole").position[2])
    assert (max(places), places[-1]) == (300, 0)

"""Coins, stars and the rest of what is collected."""

import math

import pytest
from support import FORWARD, floor, hold
from yard import everywhere

import quarterstep as qs
from quarterstep import library


@everywhere
@pytest.mark.parametrize(("kind", "worth"), [(library.Coin, 1), (library.RedCoin, 2), (library.BlueCoin, 5)])
def test_coins_count_and_heal(yard, kind, worth):
    yard.add(kind, (0, 0, 300))
    world = yard.open()
    world.player.health = 2 * 256
    assert yard.run(50, FORWARD).count(("coin", worth)) == 1
    assert (world.progress["coins"], world.player.health >> 8, world.objects) == (worth, 2 + worth, ())


@everywhere
def test_lives_and_hearts(yard):
    yard.add(library.ExtraLife, (0, 0, 200))
    yard.add(library.Heart, (0, 0, 500))
    world = yard.open()
    world.player.health = 512
    assert yard.run(60, FORWARD) == [("life", 1), ("heal", 4)]
    assert (world.player.health >> 8, len(world.objects)) == (6, 1)
    world.player.health = 0
    yard.run(80)
    assert world.progress["lives"] == 0


@everywhere
@pytest.mark.parametrize("shape", ["line", "column", "ring", "hoop", "arrow"])
def test_formations(yard, shape):
    yard.add(library.CoinFormation, (0, 50, 1000), shape=shape, yaw=90)
    yard.open()
    places = [yard.where(coin) for coin in yard.all(library.Coin)]
    assert len(set(places)) == (5 if shape in ("line", "column") else 8)
    spread = tuple(max(axis) - min(axis) > 1 for axis in zip(*places, strict=True))
    flat = (True, False, True)
    assert spread == {"line": (True, False, False), "column": (False, True, False), "hoop": (False, True, True)}.get(
        shape, flat
    )


def test_a_grounded_formation_follows_a_planet():
    level = qs.Level()
    level.add(qs.Mesh.sphere(900), gravity="surface")
    level.set_start((0, -900, 0))
    level.add_object(library.CoinFormation, (0, 950, 0), grounded=True)
    world = qs.World(level)
    world.step()
    assert [math.hypot(*coin.position) for coin in world.objects[1:]] == pytest.approx([900] * 5, abs=3)


def test_what_was_taken_stays_away_but_a_star_comes_back_won(yard):
    yard.add(library.CoinFormation, (0, 0, 1000), spacing=400)
    yard.add(library.Star, (900, 0, 0), name="First")
    yard.level.add_entrance("yard", (0, 0, -900))
    cellar = yard.level.area(2)
    cellar.add(floor())
    cellar.add_entrance("cellar", (0, 0, 0))
    yard.level.on_success("cellar")
    world = yard.open()
    assert world.object("First").look == 0
    for at, ticks in (((0, 0, 1000), 2), ((900, 0, 0), 150)):
        yard.put(at)
        yard.run(ticks)
    assert world.area == 2
    world.warp("yard")
    yard.run(25)
    assert (len(yard.all(library.Coin)), world.object("First").look) == (4, 1)
    yard.put((900, 0, 0))
    assert ("star", "First") in yard.run(5)
    assert world.progress["stars"] == ("First",)


@everywhere
def test_a_celebration_holds_the_character_and_lets_go(yard):
    yard.add(library.Star, (0, 0, 300))
    yard.add(library.Flame, (0, 0, 260))
    yard.add(library.Star, (900, 0, 0))
    world = yard.open()
    yard.put((0, 0, 300))
    yard.run(40, FORWARD)
    assert math.dist(yard.where(), (0, 0, 300)) < 30
    assert len(world.progress["stars"]) == 1
    assert len({star.title for star in yard.all(library.Star)}) == 2
    world.object("Flame").remove()
    yard.run(150, FORWARD)
    assert (yard.where()[2] > 600, len(yard.all(library.Star))) == (True, 1)


def test_a_star_over_a_pit_is_won_in_the_air(yard):
    yard.add(library.Star, (0, 0, 6000))
    yard.level.add_entrance("home", (0, 0, 0))
    yard.level.on_success("home")
    world = yard.open()
    yard.put((0, 0, 6000))
    assert not [event for event in hold(world, FORWARD, 90) if isinstance(event, qs.events.Died)]
    assert yard.where()[2] < 1000


@everywhere
@pytest.mark.parametrize(
    ("token", "star"), [(library.RedCoin, library.RedCoinStar), (library.Secret, library.SecretStar)]
)
def test_the_last_of_a_set_brings_out_its_star(yard, token, star):
    yard.add(star, (0, 0, 100), name="Set")
    yard.add(library.CoinFormation, (0, 0, 900), kind=token, count=3, spacing=300)
    world = yard.open()
    told = [event for event in yard.run(70, FORWARD) if event[0] != "coin"]
    assert told == [("red_coin", 1), ("red_coin", 2), ("star_appears", None), ("red_coin", 3)]
    yard.put((0, 0, 100))
    yard.run(30)
    assert world.progress["stars"] == ("Set",)

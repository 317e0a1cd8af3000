"""The vectors of angles, random numbers, platforms and floor classes, both compiled and interpreted."""

import numpy as np
import pytest
from support import bits, rows

import quarterstep as qs
from quarterstep.character.body import Stage
from quarterstep.character.catalog import Does
from quarterstep.character.floors import grip, is_slippery, is_slope, is_steep
from quarterstep.character.steps.riding import ride
from quarterstep.collision.classic.dynamic import Platform
from quarterstep.collision.surface_types import Grip, traits_of
from quarterstep.numeric.angles import angle_of, cos, from_degrees, sin, to_degrees
from quarterstep.numeric.kernels import Entry, kernel
from quarterstep.numeric.records import address_of
from quarterstep.numeric.rng import next_random
from quarterstep.state.body import Body

each_way = pytest.mark.parametrize("way", ["call", "interpret"])


@Entry
@kernel
def trigonometry(angle: int, along: float, across: float) -> tuple[float, float, int]:
    return sin(angle), cos(angle), angle_of(along, across)


@Entry
@kernel
def draw(state: int) -> int:
    return next_random(state)


@Entry
@kernel
def stand(body_address: int, stage_address: int) -> tuple[int, bool, bool, bool]:
    body, stage = Body.at(body_address, 0), Stage.at(stage_address, 0)
    ride(body, stage)
    return grip(body, stage), is_slippery(body, stage), is_slope(body, stage), is_steep(body, stage)


@each_way
def test_sine_and_cosine(way):
    for row in rows("collision/math/sin_cos.csv.gz"):
        found = getattr(trigonometry, way)(int(row["angle"]), 1, 0)
        assert (bits(found[0]), bits(found[1])) == (bits(row["sin"]), bits(row["cos"])), row


@each_way
def test_arctangent(way):
    for row in rows("collision/math/atan2.csv.gz"):
        assert getattr(trigonometry, way)(0, float(row["a"]), float(row["b"]))[2] == int(row["angle"]), row
    for along, across in ((np.nan, 1), (1, np.nan), (np.inf, np.inf)):
        assert getattr(trigonometry, way)(0, along, across)[2] == 0


@each_way
def test_random_numbers(way):
    draws = [0]
    for _ in range(65115):
        draws.append(getattr(draw, way)(draws[-1]))
    for row in rows("collision/math/rng.csv.gz"):
        assert draws[int(row["call"])] == int(row["u16"]), row
    assert len(set(draws[1:])) == 65114


def test_a_world_draws_the_references_fractions():
    world = qs.World(qs.Level())
    draws = [0.0, *(world.random() for _ in range(65115))]
    for row in rows("collision/math/rng.csv.gz"):
        assert bits(draws[int(row["call"])]) == bits(row["float"]), row


@each_way
def test_platforms(way):
    memory, stage, platforms = Body.zeros(1), Stage.zeros(1), Platform.zeros(1)
    Stage.view(stage).space.grid.platforms = address_of(platforms)
    for row in rows("collision/math/platform.csv.gz"):
        for column, text in row.items():
            if not column.startswith("out_"):
                (memory if column in ("x", "y", "z", "yaw") else platforms)[column.removeprefix("plat_")] = float(text)
        getattr(stand, way)(address_of(memory), address_of(stage))
        assert [bits(memory[name][0]) for name in ("x", "y", "z", "yaw")] == [bits(row[key]) for key in list(row)[-4:]]


@each_way
def test_floor_classes(way):
    memory, stage = Body.zeros(1), Stage.zeros(1)
    body = Body.view(memory)
    for row in rows("collision/math/floor_class.csv.gz"):
        body.platform, body.yaw, body.does = -1, int(row["yaw"]), Does.CRAWLS * int(row["crawling"])
        body.floor.ny, body.floor.traits = float(row["ny"]), traits_of(np.array(int(row["type"])))
        Stage.view(stage).space.terrain_type = int(row["terrain"])
        expected = Grip[row["class"].upper()], *(row[test] == "1" for test in ("slippery", "slope", "steep"))
        assert getattr(stand, way)(address_of(memory), address_of(stage)) == expected, row


def test_degrees():
    assert [from_degrees(angle) for angle in (0, 90, 180, -90, 270, 720.0)] == [0, 16384, -32768, -16384, -16384, 0]
    assert all(from_degrees(to_degrees(angle)) == angle for angle in range(-32768, 32768, 7))

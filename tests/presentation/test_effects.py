"""The particles that follow a world."""

import numpy as np
import pytest
from support import floor, world_of

import quarterstep as qs
from quarterstep.assets.particles import MOST_PARTICLES
from quarterstep.presentation.effects import Effects
from quarterstep.presentation.particle_presets import EMITTED
from quarterstep.scene.traversal import Lens
from quarterstep.world.frame import Frame


def alive(effects):
    vertices = effects.particles.vertices(Lens(eye=np.array([0, 0, 5000])), 1)
    return 0 if vertices is None else len(vertices)


@pytest.mark.parametrize("name", EMITTED)
def test_a_burst_is_bounded_and_dies_away(name):
    effects = Effects(Frame(world_of(floor())))
    effects.tick([qs.events.Emitted(name), qs.events.Emitted("a game's own")] * 100)
    assert 0 < alive(effects) <= MOST_PARTICLES
    for _ in range(60):
        effects.tick()
    assert alive(effects) == 0


def test_wind_is_seen_going_its_way():
    effects = Effects(
        Frame(world_of((floor(x=(-900, 900), z=(-900, 900)), {"surface": "horizontal_wind", "flow": (-1, 0, 0)})))
    )
    rows = effects.particles._rows[effects.particles._rows["size"] > 0]
    assert len(rows) > 20
    assert np.allclose(rows["axis"].tolist(), (-1, 0, 0))


def test_following_a_world_changes_nothing_in_it():
    world = world_of(floor())
    effects, happened = Effects(Frame(world)), world.step(qs.Input(jump=True))
    before = world.snapshot()
    effects.tick(happened)
    assert alive(effects) > 0
    assert world.snapshot() == before

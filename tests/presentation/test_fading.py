"""Which objects fade, and how much of the picture each takes."""

import numpy as np
import pytest
from support import ROOT

import quarterstep as qs
from quarterstep.assets.model import fitted_rig_of
from quarterstep.assets.rig import points_of
from quarterstep.numeric import matrices
from quarterstep.presentation.camera_rig import Shot
from quarterstep.presentation.fading import Fading
from quarterstep.scene.traversal import Actor, Draw, DrawnActor
from quarterstep.script.names import Layer

EYE = np.array([0.0, 90, -1000])
SHOT = Shot(np.zeros(3), np.eye(3), EYE, np.zeros(3), np.array([0.0, 1, 0]), reveals=True)


class Trailing:
    """The layout of a model that has an emitter."""

    reach = 2000


@pytest.fixture(scope="module")
def moth():
    return fitted_rig_of(qs.load_model(ROOT / "examples/lantern/moth.glb", scale=0.55))


@pytest.mark.parametrize(("aside", "fades"), [(0, True), (350, False)])
def test_a_model_fades_by_its_own_size_and_not_by_how_far_its_particles_go(moth, aside, fades):
    placed = matrices.affine(None, (aside, 60, -500))
    draw = Draw(Layer.OPAQUE, placed, moth.rig.posed(moth.rig.rest, moth.fit))
    drawn = DrawnActor(Actor(Trailing, placed, (1, 1, 1), subject="moth"), [draw])
    faded = Fading().follow([drawn], EYE, SHOT, 0)
    assert [np.ptp(each.corners, axis=0).max() < 600 for each in faded] == [True] * fades


def test_the_corners_of_a_rig_enclose_it_in_every_pose(moth):
    for take in range(len(moth.ticks)):
        for share in (0, 0.3, 0.7):
            posed = moth.rig.posed(moth.reel(take, True).pose(share), moth.fit)
            points, corners = points_of(moth.rig.skins, posed.bones), posed.corners()[:, :3]
            assert (corners.min(axis=0) <= points.min(axis=0) + 1e-3).all()
            assert (corners.max(axis=0) >= points.max(axis=0) - 1e-3).all()

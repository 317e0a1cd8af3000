"""Pip, the character: a small wind-up explorer built from balls and capsules."""

import numpy as np

from quarterstep.assets.mesh import Mesh
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.render.poses import Limb, Posture
from quarterstep.render.scenery import shading_normals, vertices

_SHELL, _COAT, _TRIM, _VISOR, _GLOW, _BOOT = "#fbf3e2", "#f2683c", "#ffc53d", "#1f2547", "#7df3ff", "#35508f"
_MIDDLE = 76
_SHOULDER, _HIP = (29, 88, 0), (14, 44, 0)


def _ball(color: str, radii: tuple[float, float, float], centre: tuple[float, float, float], detail: int = 3) -> Mesh:
    return Mesh.sphere(1, detail=detail).scaled(radii).moved(centre).colored(color)


def _rod(color: str, radius: float, length: float, centre: tuple[float, float, float]) -> Mesh:
    return Mesh.capsule(radius, length, centre, detail=3).colored(color)


def parts() -> list[Array]:
    """The vertices of the trunk, an arm and a leg. A limb hangs from its joint, at the origin."""
    trunk = _ball(_COAT, (30, 33, 26), (0, 68, 0), 4) + _ball(_SHELL, (18, 19, 10), (0, 64, 18))
    trunk += Mesh.torus(20, 7, (0, 94, 0), detail=4).colored(_TRIM)
    trunk += _ball(_SHELL, (36, 30, 32), (0, 124, 0), 5) + _ball(_VISOR, (27, 18, 17), (0, 123, 18), 4)
    trunk += _rod(_BOOT, 2, 14, (0, 158, -4)) + _ball(_TRIM, (6, 6, 6), (0, 169, -4), 2)
    trunk += _rod(_TRIM, 3.5, 14, (0, 0, 0)).rotated((1, 0, 0), 90).moved((0, 70, -30))
    for side in (-1, 1):
        trunk += _ball(_GLOW, (4.5, 7.5, 3), (10 * side, 124, 32.5), 2) + _ball(
            _COAT, (6, 12, 12), (35 * side, 124, 0), 2
        )
        trunk += Mesh.torus(8, 3, detail=3).rotated((1, 0, 0), 90).moved((10 * side, 70, -41)).colored(_TRIM)
    arm = _rod(_COAT, 7.5, 22, (0, -14, 0)) + _ball(_SHELL, (11, 11, 11), (0, -37, 0))
    leg = _rod(_BOOT, 8, 18, (0, -14, 0)) + _ball(_BOOT, (13, 10, 19), (0, -34, 6))
    return [
        np.concatenate(
            [
                vertices(patch.corners, shading_normals(patch), np.array(patch.material.color), np.zeros(2))
                for patch in mesh._patches
                if patch.material
            ]
        )
        for mesh in (trunk, arm, leg)
    ]


def _joint(place: tuple[float, float, float], limb: Limb, side: int) -> Array:
    turn = matrices.rotation((1, 0, 0), -limb[0]) @ matrices.rotation((0, 0, 1), side * limb[1])
    return matrices.affine(turn, (place[0] * side, place[1], place[2]))


def placements(posture: Posture) -> list[tuple[int, Array]]:
    """Which of `parts` to draw, and where, relative to the feet. The character faces +z, so its left is +x."""
    bulge = 1 + 0.45 * (1 - posture.squat)
    whole = matrices.affine(np.diag([bulge, posture.squat, bulge]), (0, posture.rise, posture.ahead))
    whole = whole @ matrices.affine(matrices.euler(posture.pitch, posture.spin, posture.roll), (0, _MIDDLE, 0))
    whole = whole @ matrices.affine(None, (0, -_MIDDLE, 0))
    return [
        (0, whole),
        (1, whole @ _joint(_SHOULDER, posture.left_arm, 1)),
        (1, whole @ _joint(_SHOULDER, posture.right_arm, -1)),
        (2, whole @ _joint(_HIP, posture.left_leg, 1)),
        (2, whole @ _joint(_HIP, posture.right_leg, -1)),
    ]

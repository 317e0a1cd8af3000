"""Pip, the character: a small wind-up explorer built from balls and capsules."""

from quarterstep.assets.mesh import Mesh
from quarterstep.scene import geo
from quarterstep.scene.traversal import PLAYER_SHADOW
from quarterstep.script.instructions import Script, make

_SHELL, _COAT, _TRIM, _VISOR, _GLOW, _BOOT = "#fbf3e2", "#f2683c", "#ffc53d", "#1f2547", "#7df3ff", "#35508f"
_SHOULDER, _HIP = (29, 88, 0), (14, 44, 0)


def _ball(color: str, radii: tuple[float, float, float], centre: tuple[float, float, float], detail: int = 3) -> Mesh:
    return Mesh.sphere(1, detail=detail).scaled(radii).moved(centre).colored(color)


def _rod(color: str, radius: float, length: float, centre: tuple[float, float, float]) -> Mesh:
    return Mesh.capsule(radius, length, centre, detail=3).colored(color)


def layout() -> Script:
    """Each limb has two joints, which swing it forward and then out: left arm, right arm, left leg, right leg."""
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
    limbs = [
        geo.joint((x * side, y, z), geo.joint((0, 0, 0), mesh))
        for (x, y, z), mesh in ((_SHOULDER, arm), (_HIP, leg))
        for side in (1, -1)
    ]
    hands = make("GEO_HELD_OBJECT", 0, 0, 4 * 60, 4 * 72, None)
    shadow = make("GEO_SHADOW", PLAYER_SHADOW, 115, 104)
    return geo.layout("pip_geo", geo.group(shadow, trunk, *limbs, hands), 1e9)

"""Platforms that have the level's own shapes, and move at about the classic speeds along about the classic ways.

Each is solid as the collision that the tree gives it: in the behaviour's script, or in one of the arrays of its C code
that `_shape_tables` names. With no tree there is none, and the object is left inert.
"""

import math
from typing import Any, ClassVar

from quarterstep.library import platforms
from quarterstep.library.classic.placed import both_bytes, chosen, first_byte, second_byte
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.portable import cosine, sine
from quarterstep.numeric.vectors import Vec
from quarterstep.objects.fields import field
from quarterstep.world.world import World


class ShapedPlatform(platforms.Platform):
    model = collision = None
    _shape_tables: ClassVar[tuple[str, ...]] = ()
    _path_tables: ClassVar[tuple[str, ...]] = ()
    _paths: ClassVar[tuple[tuple[Vec, ...], ...]] = ()
    _before_player = True

    def _configure(self) -> None:
        shape = chosen(self._shapes, self._shape_number()) or next(filter(None, self._shapes))
        self._services.set_collision(self, shape)
        self.solid = True

    def _shape_number(self) -> int:
        return second_byte(self)


class Tilter(platforms.TiltingPlatform, ShapedPlatform):
    limit, rate = 30, 0.3


class Seesaw(Tilter):
    axis, limit, rate = "pitch", 55, 0.25
    _shape_tables = ("sSeesawPlatformCollisionModels",)


class Turner(platforms.TurningPlatform, ShapedPlatform):
    pass


class Turntable(Turner):
    _shape_tables = "sRotatingPlatformData", "sWFRotatingPlatformData"

    def _configure(self) -> None:
        super()._configure()
        self.rate, self.size = (
            16 * DEGREES_A_UNIT * ((first_byte(self) ^ 0x80) - 0x80),
            chosen((1, 1.5), second_byte(self)),
        )


class Octagon(Turner):
    _shape_tables = ("sOctagonalPlatformCollision",)

    def _configure(self) -> None:
        super()._configure()
        self.rate = DEGREES_A_UNIT * chosen((300, -300, 600, -600), first_byte(self))


class Cog(Turner):
    _shape_tables = ("sTTCCogCollisionModels",)

    def _configure(self) -> None:
        super()._configure()
        self.rate = DEGREES_A_UNIT * (-200 if second_byte(self) & 1 else 200)

    def _shape_number(self) -> int:
        return second_byte(self) >> 1 & 1


class Tumbler(Turner):
    axis, rate, pause = "roll", -6, 120
    _shape_tables = ("sTTCRotatingSolidCollisionModels",)

    def _configure(self) -> None:
        super()._configure()
        self.step = chosen((90, 120), second_byte(self))


class Traveller(platforms.PathPlatform, ShapedPlatform):
    """Its `way` is points along its own axes."""

    way = field(())

    def _points(self) -> tuple[Vec, ...]:
        return self.path or tuple(map(self.to_world, self.way))


class Slider(Traveller):
    _shape_tables = "sSlidingPlatform2CollisionData", "sSlidingPlatformsCollisionData"
    _BACKWARD, _RISING = 0x40, (5, 6)

    def _configure(self) -> None:
        super()._configure()
        length = max(1, 50 * (both_bytes(self) & 0x3F)) * (-1 if both_bytes(self) & self._BACKWARD else 1)
        rises = self._shape_number() in self._RISING
        self.way, self.pace = ((0, length, 0) if rises else (0, 0, length),), 10 if rises else 15

    def _shape_number(self) -> int:
        return both_bytes(self) >> 7 & 7


class Squarer(Traveller):
    """Goes round a square, from the side that its parameter names."""

    pace, pause, loop = 10, 0, True
    _SIDE = 600

    def _configure(self) -> None:
        super()._configure()
        (x, y, z), corners = self.position, []
        for side in range(3):
            turn = math.pi / 2 * (second_byte(self) + side)
            x, z = x + self._SIDE * sine.call(turn), z + self._SIDE * cosine.call(turn)
            corners.append((x, y, z))
        self.path = corners


class Carriage(Traveller):
    """Follows one of the level's trajectories when it is stood on, and comes back."""

    pace, waits = 10, True
    _shape_tables, _path_tables = ("sPlatformOnTrackCollisionModels",), ("sPlatformOnTrackPaths",)

    def _configure(self) -> None:
        super()._configure()
        points = chosen(self._paths or ((),), both_bytes(self) & 0xF)
        if len(set(points)) > 1:
            self.position, self.path = points[0], points[1:]
        else:
            self.way, self.running = ((0, 0, 1),), False

    def _shape_number(self) -> int:
        return both_bytes(self) >> 4 & 7


class Floater(ShapedPlatform):
    """Lies on the water."""

    def start(self, world: World) -> None:
        x, y, z = self.position
        self.position = x, max(y, world.terrain.find_water_level(x, z) + 64), z


class Swinger(ShapedPlatform):
    wake_range = math.inf
    _REACH, _TICKS = 35, 190

    def update(self, world: World) -> None:
        self.rotation = 0, self.yaw, self._REACH * cosine.call(math.tau * self.timer / self._TICKS)


def variant(kind: type[ShapedPlatform], **defaults: Any) -> type[ShapedPlatform]:
    return type(kind)(kind.__name__, (kind,), defaults | {"__module__": __name__})  # type: ignore[misc]

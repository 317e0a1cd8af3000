"""The platforms of the first release, which moved only roughly as the classic ones do.

Saved files hold their fields, and old replays depend on their motion, so these must never change.
"""

import math
from typing import Any

from quarterstep.library import platforms
from quarterstep.library.classic.placed import both_bytes, chosen, first_byte, second_byte
from quarterstep.library.classic.platforms import ShapedPlatform
from quarterstep.library.thing import Thing
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.portable import cosine, sine
from quarterstep.numeric.vectors import Vec
from quarterstep.objects.fields import field
from quarterstep.world.world import World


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
        points = tuple(waypoint[1:] for waypoint in chosen(self._paths or ((),), both_bytes(self) & 0xF))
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


class Elevators(Thing):
    """Two platforms that go up one side of a loop and down the other."""

    wake_range = 0
    _KINDS = (145, 0.7), (235, 1.1)  # Half the loop's width, and the platforms' size.
    _USUAL_HEIGHT, _PACE = 650, 10

    def start(self, world: World) -> None:
        (half, size), height = chosen(self._KINDS, first_byte(self)), 10 * second_byte(self) or self._USUAL_HEIGHT
        first, *rest = (0, 0, -half), (0, height, -half), (0, height, half), (0, 0, half)
        way = {"path": list(map(self.to_world, rest)), "loop": True, "pause": 0, "pace": self._PACE}
        for clock in 0, (height + 2 * half) // self._PACE:
            self.spawn(platforms.PathPlatform, first, size=size, clock=clock, **way)


def _variant(kind: type[ShapedPlatform], **defaults: Any) -> type[ShapedPlatform]:
    return type(kind)(kind.__name__, (kind,), defaults | {"__module__": __name__})  # type: ignore[misc]


_BY_BEHAVIOR: dict[type[Thing], str] = {
    Elevators: "CheckerboardElevatorGroup",
    Seesaw: "SeesawPlatform",
    Tilter: "LLLTiltingInvertedPyramid BitFSTiltingInvertedPyramid",
    Turntable: "RotatingPlatform",
    Octagon: "OctagonalPlatformRotating",
    Cog: "TTCCog",
    Tumbler: "TTCRotatingSolid",
    Slider: "SlidingPlatform2",
    Squarer: "SquarishPathMoving",
    Carriage: "PlatformOnTrack",
    Floater: "WDWSquareFloatingPlatform WDWRectangularFloatingPlatform JRBFloatingPlatform",
    Swinger: "SwingPlatform",
    _variant(Tilter, axis="pitch", limit=80, rate=1): "BBHTiltingTrapPlatform",
    _variant(Turner, rate=0x100 * DEGREES_A_UNIT): "LLLRotatingHexagonalPlatform LLLRotatingHexagonalRing",
    _variant(Turner, rate=0x80 * DEGREES_A_UNIT): "MerryGoRound",
    _variant(Turner, rate=0x100 * DEGREES_A_UNIT, step=180, pause=60): "WFRotatingWoodenPlatform",
    _variant(Turner, rate=200 * DEGREES_A_UNIT, axis="pitch"): "TTCSpinner",
    _variant(Traveller, way=((0, 0, 250),), pause=55): "TTCMovingBar",
    _variant(Traveller, way=((-384, 0, 0),), pace=12, pause=60, waits=True): "ArrowLift",
    _variant(Traveller, way=((0, -50, 0),), pace=0.8, pause=0): "BitFSSinkingPlatforms LLLSinkingRectangularPlatform",
    _variant(Traveller, way=((0, 450, 0),), pace=14, pause=25): "Thwomp Thwomp2 Grindel",
}
BEHAVIORS = {f"bhv{name}": behavior for behavior, names in _BY_BEHAVIOR.items() for name in names.split()}

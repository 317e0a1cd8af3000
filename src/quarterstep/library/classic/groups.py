"""Objects that make several platforms, which move in step."""

from typing import ClassVar

from quarterstep.assets.mesh import Mesh
from quarterstep.library import platforms
from quarterstep.library.classic.placed import chosen, first_byte, second_byte
from quarterstep.library.classic.platforms import SPARE, Machine, MovingPlatform, real, whole
from quarterstep.numeric.angles import QUARTER_TURN
from quarterstep.numeric.single import cos, f32, signed, sin
from quarterstep.world.world import World


class Car(Machine):
    """Goes up one side of a loop, turns over at the top, and comes down the other."""

    leg_ticks: int = whole(SPARE)
    beat: int = whole(SPARE + 1)  # How far it is into its round.

    model = platforms.Platform.model.scaled((1.28, 1, 0.77)).moved((0, 26, 0))
    collision: ClassVar[Mesh | None] = Mesh.box((512, 52, 308))
    _TURN_TICKS = 64

    def update(self, world: World) -> None:
        if not self.timer:
            return
        half = self.leg_ticks + self._TURN_TICKS
        way = 1 if self.beat < half else -1
        turn = 512 * ((self.beat if way > 0 else self.beat - half) - self.leg_ticks + 1)
        if turn <= 0:
            self.y += 10 * way
        else:
            self.advance(f32(way * sin(turn) * self.pace), self.heading)
            self.y += f32(way * cos(turn) * self.pace)
            if way > 0:
                self.pitch = signed(self.pitch + 512)
        self.beat = self.beat + 1 if self.beat + 1 < 2 * half else 0


class ShapedCar(Car):
    """Is solid as the tree's collision."""

    collision = None


class Paternoster(Machine):
    """Two cars, half a round apart. With no tree to give them a shape, they have ours."""

    wake_range = 0
    _shape_names = ("checkerboard_platform_seg8_collision_0800D710",)
    _parts = Car, ShapedCar
    _KINDS = (145, 7, (0.7, 1.5, 0.7)), (235, 11.6, (1.2, 2, 1.2))  # The arm, the pace at the ends, and the scale.
    _USUAL_HEIGHT, _MODEL = 65, 0xCA

    def _configure(self) -> None:
        arm, pace, scale = chosen(self._KINDS, first_byte(self))
        height, shape = second_byte(self) or self._USUAL_HEIGHT, self._shapes[0]
        kind = ShapedCar if shape else Car
        for number, offset in enumerate([(0, 0, -arm), (0, 10 * height, arm)]):
            car = self.add_part(kind, "bhvCheckerboardPlatformSub", self.point_at(*offset), shape, self._MODEL)
            car.scale = scale
            car.pace = pace
            car.leg_ticks = height + 2
            car.beat = number * (car.leg_ticks + Car._TURN_TICKS)


class Gondola(Machine):
    """Stays level on the rim of its parent."""

    place: int = whole(SPARE)
    hub_x: float = real(SPARE + 1)
    hub_y: float = real(SPARE + 2)
    hub_z: float = real(SPARE + 3)

    def update(self, world: World) -> None:
        if wheel := self.parent:
            self.follow(wheel["oFaceAngleRoll"])

    def follow(self, roll: int) -> None:
        angle, side = roll + QUARTER_TURN * self.place, self.heading + QUARTER_TURN
        reach = f32(400 * cos(angle))
        self.x = f32(self.hub_x + f32(reach * sin(side))) + f32(300 * cos(side))
        self.y = self.hub_y + f32(400 * sin(angle))
        self.z = f32(self.hub_z + f32(reach * cos(side))) + f32(300 * sin(side))


class Wheel(MovingPlatform):
    """The axle of four gondolas."""

    _shape_tables, _shape_columns = ("sFerrisWheelProperties",), 2
    _parts = (Gondola,)
    _GONDOLA_MODELS = 0x3C, 0x3A

    def _shape_number(self) -> int:
        return 2 * second_byte(self)

    def _configure(self) -> None:
        super()._configure()
        shape, model = self._shape(self._shape_number() + 1), chosen(self._GONDOLA_MODELS, second_byte(self))
        for place in range(4):
            gondola = self.add_part(Gondola, "bhvFerrisWheelPlatform", self.position, shape, model)
            gondola.place = place
            gondola.hub_x, gondola.hub_y, gondola.hub_z = self.position
            gondola.follow(self.roll)
            self._services.stand_upright(gondola)

    def update(self, world: World) -> None:
        self.roll = self.last_roll = signed(self.roll + 400)


_EAST, _SOUTH, _WEST, _NORTH = range(1, 5)  # In quarter turns from +z, which is north.
_TURN_TICKS = 25
_SHUFFLE = (
    *((1, _WEST), (2, _WEST), (5, _SOUTH), (6, _WEST), (10, _SOUTH), (9, _EAST)),
    *((13, _SOUTH), (12, _EAST), (8, _NORTH), (7, _EAST), (3, _NORTH), (4, _WEST)),
)
_TURNS = ((0, 0), *_SHUFFLE, *((tile, (way + 1) % 4 + 1) for tile, way in reversed(_SHUFFLE)), (0, 0))


class Tile(Machine):
    """Sleeps until its `action` names a way. Then it shudders, and slides that way from under any rider."""

    wake_range = 0
    _SHUDDER_TICKS, _SLIDE_TICKS = 20, 4

    def update(self, world: World) -> None:
        if not self.action:
            return
        if self.timer < self._SHUDDER_TICKS:
            self.y = self.home_y - (0 if self.timer % 2 else 6)
        elif self.timer < self._SHUDDER_TICKS + self._SLIDE_TICKS:
            self.x = self.last_x = self.x + 120 * sin(QUARTER_TURN * self.action)
            self.z = self.last_z = self.z + 120 * cos(QUARTER_TURN * self.action)
        else:
            self.action = 0


class Puzzle(MovingPlatform):
    """A sliding puzzle of fourteen tiles, which shuffles itself and undoes that."""

    _shape_script = "bhvLLLBowserPuzzlePiece"
    _parts = (Tile,)
    _FIRST_MODEL = 0x43
    _PLACES = ((-240, -720), (240, -720), *((x, z) for z in (-240, 240, 720) for x in (-720, -240, 240, 720)))

    def _configure(self) -> None:
        for number, (x, z) in enumerate(self._PLACES):
            at = self.x + x, self.y + 50, self.z + z - 50
            self.add_part(Tile, "bhvLLLBowserPuzzlePiece", at, self._shapes[0], self._FIRST_MODEL + number)

    def update(self, world: World) -> None:
        if self.timer % _TURN_TICKS == 0:
            number, way = _TURNS[self.timer // _TURN_TICKS % len(_TURNS)]
            if number and (tile := self.part(number - 1)):
                tile.action = way

"""What the platforms of level folders share. They keep their state in slots, and count 65536 to the turn.

Each is solid as the collision that the tree gives it: in the behaviour's script, or in one of the arrays of its C code
that `_shape_tables` names. With no tree there is none, and the object is left inert.
"""

import math
from typing import Any, ClassVar, TypeVar

from quarterstep.collision.classic.rotation import rotated
from quarterstep.library import platforms
from quarterstep.library.classic.placed import chosen, second_byte
from quarterstep.library.thing import Thing
from quarterstep.numeric.single import angle_of, cos, f32, length, signed, sin
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import slots
from quarterstep.objects.object import Object

Waypoint = tuple[int, float, float, float]  # Its mark, and where it is.
Part = TypeVar("Part", bound=Thing)

SPARE = 27  # The first of eight slots that are a behaviour's own.
NEAR = 3000  # What moves only when it is ridden sleeps beyond this.


def real(slot: int) -> Any:
    """A slot as a float32."""

    def read(thing: Object) -> float:
        return thing._floats[slot]

    def write(thing: Object, value: float) -> None:
        thing._floats[slot] = value

    return property(read, write)


def whole(slot: int) -> Any:
    """A slot as an int of 32 bits."""

    def read(thing: Object) -> int:
        return thing._ints[slot]

    def write(thing: Object, value: int) -> None:
        thing._ints[slot] = value

    return property(read, write)


def approach(value: float, target: float, step: float) -> float:
    return min(value + step, target) if value < target else max(value - step, target)


def turned(angle: int, target: int, step: int) -> int:
    """The short way round toward a target."""
    return signed(angle + max(-step, min(step, signed(target - angle))))


def spring(angle: int, rate: float, target: int, calm: float, pull: float, brake: float) -> tuple[int, float]:
    """The angle and the rate after a tick of swinging about a target. It stops if it crosses slower than `calm`."""
    new = angle + int(rate)
    if new == target or ((new - target) * (angle - target) < 0 and abs(rate) < calm):
        return target, 0.0
    gain = pull if new < target else -pull
    return new, rate + (gain * brake if gain * rate < 0 else gain)


class Machine(Thing):
    """Moves by the classic arithmetic, before the character does."""

    x: float = real(slots.POSITION)
    y: float = real(slots.POSITION + 1)
    z: float = real(slots.POSITION + 2)
    home_x: float = real(slots.HOME)
    home_y: float = real(slots.HOME + 1)
    home_z: float = real(slots.HOME + 2)
    pitch: int = whole(slots.FACE_ANGLES)
    facing: int = whole(slots.FACE_ANGLES + 1)
    roll: int = whole(slots.FACE_ANGLES + 2)
    heading: int = whole(slots.MOVE_ANGLES + 1)  # At first, the yaw that it was placed with.
    pace: float = real(slots.SPEED)
    rise: float = real(slots.VELOCITY + 1)

    # A rider follows the change from these to the present pose. Setting one hides that part of the motion from it.
    last_x: float = real(slots.POSE)
    last_z: float = real(slots.POSE + 2)
    last_pitch: int = whole(slots.POSE + 3)
    last_facing: int = whole(slots.POSE + 4)
    last_roll: int = whole(slots.POSE + 5)

    wake_range = math.inf
    _before_player = True
    _stands_upright = False

    def advance(self, distance: float, heading: int) -> None:
        self.shift(f32(distance * sin(heading)), f32(distance * cos(heading)))

    def shift(self, x: float, z: float) -> None:
        self.x += x
        self.z += z
        self.carry_rider(x, z)

    def carry_rider(self, x: float, z: float) -> None:
        """By just this much, whatever its own motion. The change in its position is rounded, so it is not used."""
        if not self.stood_on:
            return
        if self._services.platforms_carry_by_velocity:
            self._services.shift_player(x, 0.0, z)
            self.last_x, self.last_z = self.x, self.z
        else:
            self.last_x, self.last_z = self.x - x, self.z - z

    def slide_to(self, offset: float, angle: int) -> None:
        """Go to an offset from home, at an angle from +x toward +z."""
        self.x = self.home_x + f32(offset * cos(angle))
        self.z = self.home_z + f32(offset * sin(angle))

    def stop_between(self, bottom: float, top: float) -> bool:
        """Keep its height within two ends, and say whether it is at one."""
        self.y = max(bottom, min(top, self.y))
        return not bottom < self.y < top

    def leave_rider_level(self) -> None:
        self.last_pitch = self.pitch
        self.last_roll = self.roll

    def player_offset(self) -> Vec:
        x, y, z = self._services.player_position
        return f32(x - self.x), f32(y - self.y), f32(z - self.z)

    def player_distance(self) -> float:
        x, y, z = self.player_offset()
        return length(x, y, z)

    def player_bearing(self) -> int:
        x, _, z = self.player_offset()
        return angle_of(z, x)

    def player_across_and_ahead(self) -> tuple[float, float]:
        x, _, z = self.player_offset()
        sine, cosine = sin(-self.heading), cos(-self.heading)
        return f32(f32(x * cosine) + f32(z * sine)), f32(f32(z * cosine) - f32(x * sine))

    def point_at(self, x: float, y: float, z: float) -> Vec:
        """`to_world`, in the classic arithmetic."""
        x, y, z = rotated.call(self.pitch, self.facing, self.roll, x, y, z)
        return f32(x + self.x), f32(y + self.y), f32(z + self.z)

    def add_part(self, kind: type[Part], name: str, at: Vec, shape: object = None, model: int = 0) -> Part:
        """For `_configure`. The kind must be among `_parts`. `model` is the number of one of the level's."""
        services = self._services
        part: Part = services.spawn_child(self, kind, at, {"name": name})
        services.set_model(part, services.level.shown_model(kind, model, services.definitions))
        if shape:
            services.set_collision(part, shape)
            part.solid = True
        return part

    def part(self, place: int) -> Object | None:
        """One of those that `add_part` made, which were numbered next after it."""
        return self._services.numbered(self._services.number_of(self) + 1 + place)


class ShapedPlatform(platforms.Platform):
    model = collision = None
    _shape_tables: ClassVar[tuple[str, ...]] = ()
    _shape_script: ClassVar[str] = ""  # The behaviour whose script names its shape, if that is another.
    _shape_columns: ClassVar[int] = 1  # How many shapes a row of those names.
    _path_tables: ClassVar[tuple[str, ...]] = ()
    _paths: ClassVar[tuple[tuple[Waypoint, ...], ...]] = ()
    _before_player = True

    def _configure(self) -> None:
        self._services.set_collision(self, self._shape(self._shape_number()))
        self.solid = True

    def _shape(self, number: int) -> object:
        return chosen(self._shapes, number) or next(filter(None, self._shapes))

    def _shape_number(self) -> int:
        return second_byte(self)


class MovingPlatform(Machine, ShapedPlatform):
    pass

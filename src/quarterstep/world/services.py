"""`Services`: what the library's behaviours may ask of a world, beyond what `World` offers to a game."""

from collections.abc import Mapping, Sequence
from typing import Any

from quarterstep.character.catalog import Action
from quarterstep.collision.rules import Switch
from quarterstep.collision.terrain import Terrain
from quarterstep.errors import Source
from quarterstep.level.definitions import Definitions, EntranceName, Spawn, WarpNode
from quarterstep.level.draft import Levels
from quarterstep.level.linked import Linked
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.single import angle_of, signed
from quarterstep.numeric.vectors import Triple, Vec, read_vector
from quarterstep.objects import motion
from quarterstep.objects.commands import Ask
from quarterstep.objects.motion import Axes
from quarterstep.objects.object import Object
from quarterstep.objects.speech import Offer, Speech
from quarterstep.state.body import Body, Button
from quarterstep.world import areas, talking, warps
from quarterstep.world.state import State

_HEAD_ON = 0x71C8  # From a wall's normal.


def pushes_wall(body: Body) -> bool:
    """Whether the character's last tick walked into a wall, nearly head-on."""
    if body.action != Action.WALK or body.wall.index < 0:
        return False
    return abs(signed(angle_of(body.wall.nz, body.wall.nx) - int(body.yaw))) >= _HEAD_ON


class Services:
    def __init__(self, state: State) -> None:
        self._state = state
        self._objects = state.objects
        self._player_seen = memoryview(state.objects.pool.player).cast("B").cast("d")  # type: ignore[arg-type]

    # The character.

    @property
    def player_position(self) -> Vec:
        """Where objects see it: as it was before their lists were updated."""
        seen = self._player_seen
        return seen[0], seen[1], seen[2]

    @property
    def player_start(self) -> Vec:
        """Where it last came in."""
        return read_vector(self._state.head.world.start.position)

    @property
    def player_is_dying(self) -> bool:
        return bool(self._state.character.body.death)

    @property
    def player_pitch(self) -> float:
        """Degrees above its level."""
        return self._state.character.body.pitch * DEGREES_A_UNIT

    @property
    def moves_are_corrected(self) -> bool:
        """Whether the character follows the reference in full, as what it touches then should."""
        return not (self._state.character.free or self._state.character.body.uncorrected)

    @property
    def player_pushes_wall(self) -> bool:
        return pushes_wall(self._state.character.body)

    @property
    def platforms_carry_by_velocity(self) -> bool:
        """As the reference's do. Under other rules they carry by their whole poses."""
        return not (self.level.rules.free or self.level.rules.has(Switch.MATRIX_PLATFORMS))

    def shift_player(self, x: float, y: float, z: float) -> None:
        """Under classic rules, as a platform's velocity does."""
        body = self._state.character.body
        body.x += x
        body.y += y
        body.z += z

    def offset_from_player(self, point: Vec) -> Vec:
        """A point from the character's feet, in the character's own frame."""
        (x, y, z), body = self._state.character.to_local(point), self._state.character.body
        return x - body.x, y - body.y, z - body.z

    # Dialogue.

    @property
    def attack_is_pressed(self) -> bool:
        return bool(self._state.tick.pressed & Button.ATTACK)

    def begin_talk(self, thing: Object, offer: Offer) -> bool:
        return talking.begin_talk(self._state, thing, offer)

    def speak(self, thing: Object, speech: Speech) -> int:
        return talking.speak(self._state, thing, speech)

    # The level and the area.

    @property
    def level(self) -> Linked:
        return self._state.level

    @property
    def levels(self) -> Levels:
        return self._state.levels

    @property
    def definitions(self) -> Definitions:
        return self._state.definitions

    @property
    def terrain(self) -> Terrain:
        """For `_configure`, which is given no world. The objects that are being placed are not yet in it."""
        return self._state.character.terrain

    def spawn_of(self, thing: Object) -> Spawn | None:
        """What the level says of an object, if the level placed it."""
        origin, spawns = self._objects.row(thing).origin, self._state.area.spawns
        return spawns[origin] if 0 <= origin < len(spawns) else None

    def configure_unless_placed(self, thing: Object) -> None:
        """A level has already done this for the objects that it placed."""
        if not self.spawn_of(thing):
            self._objects.configure(thing)

    @property
    def any_is_gone(self) -> bool:
        return bool(self._state.values.gone)

    def is_gone(self, origin: int) -> bool:
        """Whether an object of this origin has been removed from this area, and stays away."""
        return (self._state.head.world.area, origin) in self._state.values.gone

    def gone_spawns(self) -> list[Spawn]:
        area, spawns = self._state.head.world.area, self._state.area.spawns
        return [spawns[origin] for there, origin in self._state.values.gone if there == area and origin < len(spawns)]

    # Warps.

    @property
    def warp_is_pending(self) -> bool:
        return bool(self._state.head.world.warp.pending)

    def warp_to(self, level: str, entrance: str, where: Source | None) -> None:
        """Warp to a level's entrance, or with an empty name to its start."""
        warps.ask(
            self._state, WarpNode(EntranceName(level, entrance), 0, 0, False, where or Source("")), warps.TOUCH_TICKS
        )

    def warp_through(self, thing: Object, *, turned: bool = False) -> None:
        """Take the node that an object's parameter names."""
        warps.through(self._state, thing, turned=turned)

    def succeed(self) -> None:
        """Go where the area's `on_success` leads, if it has one."""
        warps.succeed(self._state)

    # Other objects.

    def objects(self) -> list[Object]:
        """The living ones, in the order of their updating."""
        return self._objects.objects(living_only=True)

    def number_of(self, thing: Object) -> int:
        """The number by which a field can refer to an object."""
        return self._objects.row(thing).uid

    def numbered(self, number: int) -> Object | None:
        return self._objects.by_uid(number)

    def spawn_child(
        self, parent: Object, behavior: Any, at: Triple, fields: Mapping[str, Any], origin: int = -1
    ) -> Any:
        """An object in its parent's frame and room. `fields` may give its `yaw` and its `name` too."""
        values = dict(fields)
        child = areas.spawn(self._state, behavior, at, values.pop("yaw", parent.yaw), values.pop("name", ""), values)
        self._objects.command(Ask.ADOPT, self._objects.row_number(child), self._objects.row_number(parent))
        self._objects.row(child).origin = origin
        self.stand_upright(child)
        return child

    def stand_upright(self, thing: Object) -> None:
        """Make an object's position its home, give it its up from gravity, and draw it there at once."""
        self._objects.stand_upright(thing)

    def drop_to_floor(self, thing: Object) -> None:
        self._objects.command(Ask.DROP_TO_FLOOR, self._objects.row_number(thing))

    def overlap(self, thing: Object, other: Object) -> bool:
        """Whether an object's hitbox meets another's, taking both to stand along that one's axis."""
        rows = map(self._objects.row_number, (thing, other))
        return bool(self._objects.command(Ask.OVERLAPS, *rows))

    def axes_of(self, thing: Object, angles: Sequence[int] | None = None) -> Axes:
        """An object's own x, y and z in the world; or what they would be if it had other angles."""
        own = self._objects.row(thing).face_angles
        pitch, yaw, roll = (own.pitch, own.yaw, own.roll) if angles is None else angles
        return motion.axes_at.call(self._objects.address_of(thing), (float(pitch), float(yaw), float(roll)))

    def frame_of(self, thing: Object) -> tuple[Vec, Vec]:
        """The up and the ahead from which an object's angles are measured."""
        ahead = self._objects.row(thing).ahead
        return thing.up, (ahead.x, ahead.y, ahead.z)

    def seat(self, rider: Object, host: Object, home: Vec, up: Vec, ahead: Vec, *, home_only: bool) -> None:
        """Give an object a home and a frame that are along another's axes."""
        address_of = self._objects.address_of
        motion.seat.call(address_of(rider), address_of(host), home, up, ahead, home_only)

    def model_of(self, thing: Object) -> int | str:
        """The level's model that an object wears; 0 for its behaviour's own."""
        return self._objects.catalog.models.values[self._objects.row(thing).model]

    def set_model(self, thing: Object, model: int | str) -> None:
        self._objects.row(thing).model = self._objects.catalog.models.handle(model)

    def set_collision(self, thing: Object, collision: object) -> None:
        """It must be one that the object's script names, so that a file can."""
        self._objects.row(thing).collision = self._objects.catalog.collisions.handle(collision)

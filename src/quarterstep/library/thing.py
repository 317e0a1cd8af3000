"""`Thing`: what all of the library's behaviours have in common."""

import hashlib
from typing import Any, ClassVar, Self, TypeVar

from quarterstep.assets.mesh import Mesh
from quarterstep.assets.model import Model
from quarterstep.collision.surface_types import SurfaceType
from quarterstep.errors import QuarterstepError, Source
from quarterstep.level.definitions import Spawn
from quarterstep.library import checks
from quarterstep.library.served import Served
from quarterstep.library.tether import tie
from quarterstep.numeric.vectors import Triple, Vec
from quarterstep.objects import op, slots
from quarterstep.objects.fields import field
from quarterstep.objects.object import Object
from quarterstep.objects.scripted import in_python
from quarterstep.script.names import Flag, Interact, Subtype
from quarterstep.state.objects import Drawn
from quarterstep.world.world import World

Found = TypeVar("Found")

_PART_BITS = 16  # A part's origin is its maker's, plus one, above this many bits of its own number.
_LONGEST_DROP = 2000


class Thing(Served):
    """A behaviour that runs `setup` and `start` once, and then `update` on each tick on which it is awake."""

    size = field(1.0, check=checks.factor)
    """Scales its model, its hitbox and its collision."""
    channel = field("", check=checks.text)
    """With one, it is hidden except while a switch of that channel is on."""
    host = field("", check=checks.text)
    """The name of a moving object that carries it."""
    hidden = field(False)
    """Whether `show` has put it away."""

    setup: ClassVar[Any] = ()
    """Steps from `op` that say how it is touched."""
    collision: ClassVar[Mesh | None] = None
    """What it is solid as, if anything."""
    surface: ClassVar[str | SurfaceType] = "default"
    """The surface type of its collision."""
    _roams: ClassVar[bool] = False  # Physics moves it, so a host carries only its home.
    _own_look: ClassVar[bool] = False  # In a level folder it keeps its model, whichever it is placed with.
    _shape_names: ClassVar[tuple[str | None, ...]] = ()  # Collision of a level folder's that it may be solid as,
    _shapes: ClassVar[tuple[Any, ...]] = ()  # and what each name turned out to be, or None.

    def start(self, world: World) -> None:
        """Called once, on its first tick, when its fields have their starting values."""

    def update(self, world: World) -> None:
        """Called on each tick on which it is awake and not hidden."""

    def on_switch(self, world: World, on: bool) -> None:
        """A switch of its channel went on or off. By default it appears or hides."""
        self.show(on)

    def on_blast(self, world: World) -> None:
        """An explosion reached it."""

    def show(self, on: bool) -> None:
        """Appear; or be neither drawn, touched, solid nor updated."""
        self.hidden, self.visible, self.tangible = not on, on, on
        self.solid = on and self._ints[slots.COLLISION] != 0

    def spawn(self, behavior: Any, offset: Triple = (0, 0, 0), **fields: Any) -> Any:
        """Make a child at an offset along its own axes, facing as it does."""
        return self._services.spawn_child(self, behavior, self.to_world(offset), fields)

    @classmethod
    def of(cls, model: Any, *, collision: Mesh | None = None, surface: str | SurfaceType | None = None) -> type[Self]:
        """This behaviour with another model. If it is a solid one, it is solid as `collision`, or else as that mesh."""
        members = {"model": model, "animations": (), "surface": cls.surface if surface is None else surface}
        shape = model if collision is None and cls.collision is not None else collision
        if not isinstance(shape, Mesh | None):
            raise QuarterstepError(f"{cls.__name__} is solid, and only a Mesh can be", hint="give one as `collision`")
        # Snapshots name a behaviour, so each of these needs a name of its own that is the same in every run.
        meshes = [each.triangles.round().astype("<i8").tobytes() for each in (model, shape) if isinstance(each, Mesh)]
        meshes += [repr(model).encode()] if isinstance(model, Model) else []
        mark = hashlib.sha256(b"".join(meshes)).hexdigest()[:8]
        names = {"__qualname__": f"{mark}.{cls.__qualname__}", "__module__": cls.__module__}
        return type(cls)(cls.__name__, (cls,), members | names | {"collision": shape})  # type: ignore[misc]

    def _begin(self, world: World) -> None:
        self._services.configure_unless_placed(self)
        if self.size != 1:
            self.scale = [self.size * factor for factor in self.scale]
            for slot in range(slots.HITBOX, slots.HITBOX + 3):
                self._floats[slot] *= self.size
        if self.host:
            tie(self._services, world, self, self._find(self.host, world), home_only=self._roams)
        self.start(world)
        if self.channel:
            self.on_switch(world, False)

    def _run(self, world: World) -> None:
        if not self.hidden:
            self.update(world)

    script: ClassVar[Any] = (op.loop(_run),)

    @classmethod
    def _first_steps(cls) -> op.Steps:
        solid = () if cls.collision is None else op.solid(cls.collision, surface=cls.surface)
        return op.steps(solid, cls.setup, cls._begin)

    def _spawn_part(self, number: int, behavior: Any, offset: Triple, **fields: Any) -> Any:
        """Like `spawn`; but once removed, the part stays away as a placed object does, and this gives None."""
        own = self._ints[slots.ORIGIN]
        origin = (own + 1 << _PART_BITS) + number if 0 <= own < 1 << _PART_BITS - 1 else -1
        if self._services.is_gone(origin):
            return None
        if not issubclass(behavior, Thing):
            return self._services.spawn_child(self, behavior, self.to_world(offset), fields, origin)
        inherited = {"host": self.host, "channel": self.channel}
        return self._services.spawn_child(self, behavior, self.to_world(offset), inherited | fields, origin)

    def _drop_to_floor(self, thing: Object) -> None:
        """Put a new object on the floor, if there is one not far below."""
        here = thing.position
        self._services.drop_to_floor(thing)
        if thing.distance_to(here) > _LONGEST_DROP:
            thing.position = here
        self._services.stand_upright(thing)

    def _come_back(self) -> None:
        """Be there again when the area is next loaded, even if removed."""
        self._ints[slots.FLAGS] |= Flag.PERSISTENT_RESPAWN

    def _set_hitbox(self, radius: float, height: float) -> None:
        self._floats[slots.HITBOX], self._floats[slots.HITBOX + 1] = radius, height

    def _lower_hitbox(self, drop: float) -> None:
        self._floats[slots.HITBOX_DROP] = drop

    def _has_model(self) -> bool:
        """Whether it wears one of the level's models, and not its own."""
        return self._ints[slots.MODEL] != 0

    def _face_camera(self) -> None:
        self._ints[slots.NODE_FLAGS] |= Drawn.BILLBOARD

    def _spawn_record(self) -> Spawn | None:
        """What the level says of it, if the level placed it."""
        return self._services.spawn_of(self)

    @in_python
    def _source(self) -> Source | None:
        return spawn.source if (spawn := self._spawn_record()) else None

    @in_python
    def _find(self, name: str, world: World) -> Object:
        try:
            return world.object(name)
        except QuarterstepError as error:
            raise QuarterstepError(error.message, where=self._source(), hint=error.hint) from None

    def _placed_at(self) -> Vec:
        """Its home before any host moved it."""
        return spawn.position if self.host and (spawn := self._spawn_record()) else self.home


def touched_as(kind: Interact) -> op.Steps:
    """The steps that make a touch start one of the character's actions: a cannon's, a shell's or a shock."""
    return op.steps(op.raw("SET_INTERACT_TYPE", kind), op.raw("SET_INTERACT_SUBTYPE", Subtype.IN_OLD_FILES))


def toward(value: float, goal: float, most: float) -> float:
    return value + max(-most, min(most, goal - value))


def every(world: World, kind: type[Found]) -> list[Found]:
    """The objects of a class that are in the world."""
    return [thing for thing in world.objects if isinstance(thing, kind)]

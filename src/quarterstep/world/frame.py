"""`Frame`: all that drawing, sound, the HUD and the checker may know of a world."""

import ctypes
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, NoReturn

import numpy as np

from quarterstep.animation import pip_model
from quarterstep.animation.custom_model import CustomModel
from quarterstep.assets.animation import Animation
from quarterstep.assets.model import Clip, FittedRig
from quarterstep.character.catalog import Action
from quarterstep.character.steps.trail import QuarterStep
from quarterstep.collision.layout import Layout
from quarterstep.collision.terrain import Terrain
from quarterstep.gravity.fields import type_mask
from quarterstep.gravity.pull import Pull, pull_at
from quarterstep.gravity.system import Down
from quarterstep.level.area import draft_of
from quarterstep.level.baked import Baked
from quarterstep.level.camera_zones import CameraZones
from quarterstep.level.content import Content, Piece
from quarterstep.level.definitions import AreaDefinition, Spawn
from quarterstep.level.looks import Looks
from quarterstep.numeric.records import Array, address_of
from quarterstep.numeric.vectors import Triple, Vec, read_vector
from quarterstep.objects import slots
from quarterstep.objects.object import Object
from quarterstep.objects.scripted import loaded_model_of
from quarterstep.scene.graph import Node, NodeFlag
from quarterstep.script.instructions import caller
from quarterstep.state.block import ROW_SIZE
from quarterstep.state.body import Body, Power
from quarterstep.state.objects import Held
from quarterstep.state.world import CameraRow
from quarterstep.world import areas, talking, warps
from quarterstep.world.dialogue import Dialogue
from quarterstep.world.hitbox_shapes import Cylinder, hitboxes_near
from quarterstep.world.player import Player
from quarterstep.world.warps import Fade
from quarterstep.world.world import World

_ACTIVE, _INVISIBLE, _HELD = int(NodeFlag.ACTIVE), int(NodeFlag.INVISIBLE), int(Held.HELD)
_MODEL_SLOTS = slots.KIND, slots.MODEL, slots.COLLISION


class DrawnObjects(NamedTuple):
    """Objects that have a model. Each member has a row for each of them."""

    ints: Array  # Read-only. The columns are the slots of objects/slots.py.
    floats: Array  # The same words, read as floats.
    models: list[Node]
    animations: list[Animation | None]  # The one that is playing.
    handles: Sequence[object]  # What a geo layout's switches are given. An object keeps its handle for life.


class Playback(NamedTuple):
    """How far an object is in a clip of its loaded model, and in the one that it is blending from."""

    clip: Clip
    ticks: int
    clip_before: Clip | None
    ticks_before: int
    blend_ticks: int


class PlayerView:
    """The members of `Player` that are worked out from the body, without the means to change it."""

    __slots__ = ("_player",)

    def __init__(self, player: Player) -> None:
        self._player = player

    @property
    def position(self) -> Vec:
        return self._player.position

    @property
    def up(self) -> Vec:
        return self._player.up

    @property
    def yaw(self) -> float:
        return self._player.yaw

    @property
    def action(self) -> str:
        return self._player.action

    @property
    def strike(self) -> str | None:
        return self._player.strike

    @property
    def facing(self) -> Vec:
        return self._player.facing

    @property
    def powers(self) -> tuple[str, ...]:
        return self._player.powers

    @property
    def power_ticks(self) -> int:
        return self._player.power_ticks


class Frame:
    """A live view: it copies nothing, and always shows its world as that now is, also after a restore or a reload."""

    __slots__ = ("_body", "_body_source", "_merged", "_models", "_player", "_pull", "_pull_address", "_state", "_world")

    def __init__(self, world: World) -> None:
        self._world = world
        self._player = PlayerView(world.player)
        self._state = world._state
        self._body_source: Body | None = None
        self._models: tuple[object, dict[tuple[int, ...], Node | None]] = None, {}
        memory = Pull.zeros(1)
        self._pull = Pull.view(memory)
        self._pull_address = address_of(memory)
        self._merged: tuple[Looks, Looks, Looks] | None = None  # The level's own, the game's, and the two together.

    @property
    def world_for_natives(self) -> object:
        """The world itself, which is only to be passed on to the functions of a geo layout."""
        return self._world

    # The game as a whole.

    @property
    def tick(self) -> int:
        return self._world.tick

    @property
    def progress(self) -> Mapping[str, Any]:
        return MappingProxyType(self._world.progress)

    @property
    def race_ticks(self) -> int:
        return self._world.race_ticks

    @property
    def race_is_running(self) -> bool:
        return bool(self._state.head.world.race.running)

    @property
    def blackout(self) -> bool:
        return bool(self._state.head.world.blackout)

    @property
    def music(self) -> object:
        """What the level asks for: a tune's name, a sequence's number, or None."""
        return self._state.values.music

    @property
    def dialogue(self) -> Dialogue | None:
        return self._world.dialogue

    @property
    def prompt(self) -> str:
        """That of the object which a press of attack would talk to; empty if there is none."""
        return nearest[1].prompt if (nearest := talking.nearest_offer(self._state)) else ""

    @property
    def fade(self) -> Fade:
        return warps.fade(self._state)

    # The player.

    @property
    def body(self) -> Body:
        """Setting any of its fields raises an error."""
        if (body := self._state.character.body) is not self._body_source:  # The block is made anew as it grows.
            self._body_source = body
            self._body: Body = _read_only(body)
        return self._body

    @property
    def player(self) -> PlayerView:
        return self._player

    @property
    def camera_heading(self) -> float:
        return self._world.camera.heading

    @property
    def camera_mode(self) -> str:
        return self._world.camera.mode

    @property
    def camera(self) -> CameraRow:
        """Setting any of its fields raises an error."""
        row: CameraRow = _read_only(self._state.head.player.camera)
        return row

    @property
    def camera_zones(self) -> CameraZones:
        return self._state.camera_zones

    @property
    def room(self) -> int:
        """The room that the player was last in, or 0 in an area that has none."""
        return self._state.head.world.room

    def room_at(self, point: Array) -> int:
        """That of the floor under a point, or 0 for none."""
        rooms = self._state.area.rooms
        floor = self.terrain.find_floor(*point.tolist()).surface if rooms else None
        return rooms[floor.index] if floor and floor.index < len(rooms) else 0

    @property
    def instant_warp_is_due(self) -> bool:
        """Whether the next tick begins with one."""
        return areas.due_instant_warp(self._state) is not None

    @property
    def custom_model(self) -> CustomModel | None:
        """The game's own model for the player: that of the level in play, or else of the one in which play began."""
        return self.common.custom_model or draft_of(self._world._level).common.custom_model

    @property
    def action_clip(self) -> str | None:
        """The clip that the game's own action asks for, while the player is in one."""
        body = self.body
        return self.baked.content.actions[body.variant].clip if body.action == Action.CUSTOM else None

    def player_model(self) -> Node | None:
        """The model that the level's script gives the player, or else Pip's with any caps. None until there is one."""
        linked, definitions = self._state.level, self._state.definitions
        if definitions.player is None:
            return None

        def pip(caps: int) -> Node | None:
            return linked.graph(linked.program.link(pip_model.layout(caps), "geo", caller()))

        own = definitions.models.get(definitions.player.model)
        return own if own and own is not pip(0) else pip(self.body.powers & Power.CAPS)

    def trail(self) -> list[QuarterStep]:
        """The last four quarter steps since `tools.keep_trail`, oldest first."""
        return self._state.character.trail()

    # The level and the area in play.

    @property
    def level_name(self) -> str:
        return self._world.level_name

    @property
    def dialect(self) -> str:
        """Of the level's C source; empty if it is not a level folder."""
        return self._state.level.resolver.dialect

    @property
    def common(self) -> Content:
        """The level's first area as it was authored, with the settings that all of its areas share."""
        return self._state.level.common

    @property
    def looks(self) -> Looks:
        """Those of the level in play, with what it takes from the one in which play began."""
        own, game = self.common.looks, draft_of(self._world._level).common.looks
        if not self._merged or self._merged[0] is not own or self._merged[1] is not game:
            self._merged = own, game, own.within(game)
        return self._merged[2]

    @property
    def areas(self) -> Mapping[int, AreaDefinition]:
        return MappingProxyType(self._state.definitions.areas)

    @property
    def entrances(self) -> Mapping[str, tuple[int, int]]:
        """The area and the warp node of each of the level's named entrances."""
        return MappingProxyType(self._state.level.entrances)

    @property
    def area(self) -> int:
        return self._world.area

    @property
    def baked(self) -> Baked:
        return self._state.character.baked

    @property
    def graph(self) -> Node | None:
        return self._state.area.graph

    @property
    def spawns(self) -> Sequence[Spawn]:
        return self._state.area.spawns

    def model(self, key: int | str) -> Node | None:
        """The graph of a model that the level's script has loaded."""
        return self._state.definitions.models.get(key)

    # Collision and gravity.

    @property
    def terrain(self) -> Terrain:
        return self._world.terrain

    @property
    def layout(self) -> Layout:
        """The records behind the terrain. It is another object after each change of area."""
        return self._state.character.layout

    def mover_pieces(self) -> list[Piece]:
        """What each of the layout's movers was made from."""
        objects, level = self._state.objects, self._state.level
        rows = objects.block.rows[objects.rows()]
        kinds, collisions = objects.catalog.kinds, objects.catalog.collisions.values
        handles = rows[rows["mover"] >= 0][["kind", "solid_as"]].tolist()
        return [level.solid(collisions[collision], kinds[kind].start.routine.owner)[0] for kind, collision in handles]

    def mover_spawns(self) -> list[Spawn | None]:
        """What placed each of the layout's movers; None for one that another object spawned."""
        objects, spawns = self._state.objects, self.spawns
        rows = objects.block.rows[objects.rows()]
        origins = rows["origin"][rows["mover"] >= 0].tolist()
        return [spawns[origin] if 0 <= origin < len(spawns) else None for origin in origins]

    def gravity_at(self, point: Triple, *, types: str = "normal", up: Triple = (0, 1, 0)) -> Down:
        return self._world.gravity.at(point, types=types, up=up)

    def down_at(self, point: Vec, up: Vec, types: int) -> Vec:
        """Only the direction of `gravity_at`, for a finite point and a mask of types. It is much quicker."""
        sources = self._state.character.sources
        pull_at.call(self._pull_address, sources.address, sources.layout.address, point, up, -1, types, -1)
        return read_vector(self._pull.down)

    def gravity_at_each(self, points: Iterable[Vec], ups: Iterable[Vec]) -> Iterator[Down]:
        """`gravity_at` for many finite points, without the cost of checking each."""
        sources, memory, types = self._state.character.sources, Pull.zeros(1), type_mask("normal")
        pull, addresses = Pull.view(memory), (address_of(memory), sources.address, sources.layout.address)
        for point, up in zip(points, ups, strict=True):
            pull_at.call(*addresses, point, up, -1, types, -1)
            yield sources.describe(pull)

    # Objects.

    def object_positions(self) -> list[Vec]:
        return [thing.position for thing in self._world.objects]

    def hitboxes(self, reach: float) -> list[Cylinder]:
        """The player's, and those of the objects within reach of it that can be touched."""
        return hitboxes_near(self._state, self._world.player, reach)

    def point_on(self, name: str, offset: Vec) -> Vec | None:
        """A point in the own space of the object of this name; None unless there is one, and it is visible."""
        thing = self._state.objects.named(name)
        return thing.to_world(offset) if thing and thing.visible else None

    def visible_objects(self) -> DrawnObjects:
        """In the order of their updates, without the one that is held."""
        objects = self._state.objects
        numbers, rows = np.array(objects.rows(), np.intp), objects.block.rows
        is_shown = rows["node_flags"][numbers] & (_ACTIVE | _INVISIBLE) == _ACTIVE
        return self._drawn(numbers[is_shown & (rows["held"][numbers] != _HELD)])

    def held_object(self) -> DrawnObjects | None:
        held = self._world.held
        return self._drawn(np.array([self._state.objects.row_number(held)])) if held else None

    def playback(self, thing: Object, model: FittedRig) -> Playback | None:
        """None if the object does not animate this model."""
        if loaded_model_of(thing) is not model or not model.ticks:
            return None
        row, clips = self._state.objects.row(thing), model.clips
        before = clips[row.blend_from] if 0 <= row.blend_from < len(clips) else None
        if row.animation < 0:  # Its script has not begun.
            return Playback(before or clips[0], 0, None, 0, 0)
        ticks = row.animation_clock >> 16
        return Playback(clips[row.animation], ticks, before, row.blend_clock >> 16, row.blend_ticks)

    def _drawn(self, numbers: Array) -> DrawnObjects:
        objects = self._state.objects
        words = objects.block.rows.view(np.int32).reshape(-1, ROW_SIZE // 4)
        kinds = list(zip(*(words[numbers, slot].tolist() for slot in _MODEL_SLOTS), strict=True))
        known = self._known_models()
        known.update({kind: self._model_of(*kind) for kind in set(kinds).difference(known)})
        models = list(map(known.get, kinds))
        numbers = numbers[np.fromiter(map(bool, models), bool, len(models))]
        ints = words[numbers, : slots.SLOT_COUNT]
        ints.flags.writeable = False
        handles = list(map(objects.handle, numbers.tolist()))
        animations: list[Animation | None] = [None] * len(handles)
        for index in np.flatnonzero(ints[:, slots.ANIMATION] >= 0).tolist():
            row = objects.block.row(numbers.item(index))
            table = objects.catalog.animations.values[row.animations] or ()
            animations[index] = _if_jointed(table[row.animation], handles[index])
        return DrawnObjects(ints, ints.view(np.float32), list(filter(None, models)), animations, handles)

    def _known_models(self) -> dict[tuple[int, ...], Node | None]:
        """By the handles of a behaviour, a model and collision. They hold while the level's definitions do."""
        if self._models[0] is not self._state.definitions:
            self._models = self._state.definitions, {}
        return self._models[1]

    def _model_of(self, kind: int, model_handle: int, collision: int) -> Node | None:
        catalog = self._state.objects.catalog
        model: Node | int | str | None = catalog.models.values[model_handle]
        if not model and (behavior := catalog.kinds[kind].start.routine.owner):
            model = self._state.level.own_model(behavior, catalog.collisions.values[collision])
        return model if isinstance(model, Node) else self._state.definitions.models.get(model)


def _if_jointed(animation: Animation, thing: Object) -> Animation | None:
    """The animations of a loaded model are only its clocks."""
    model = loaded_model_of(thing)
    return None if model and model.ticks else animation


def _read_only(record: Any) -> Any:
    """Another view of a record's memory."""
    return _read_only_type(record.__class__).from_buffer(record)


@functools.cache
def _read_only_type(structure: Any) -> Any:
    """A ctypes type with the same layout, none of whose fields can be set."""
    if not issubclass(structure, ctypes.Structure):
        return structure
    fields = [(field[0], _read_only_type(field[1])) for field in structure._fields_]
    return type("ReadOnly", (ctypes.Structure,), {"_fields_": fields, "__setattr__": _refuse})


def _refuse(record: object, name: str, value: object) -> NoReturn:
    raise AttributeError(f"{name} cannot be set through a frame")

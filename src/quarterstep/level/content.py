"""The things that a level is made of, as its author gave them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from quarterstep.animation.custom_model import CustomModel
from quarterstep.assets.mesh import Mesh, Patch, mesh_of, patches_of, reach_of
from quarterstep.assets.skies import Climate
from quarterstep.character.tuning import Tuning
from quarterstep.collision.geometry import Fluid, TerrainType
from quarterstep.collision.rules import Rules
from quarterstep.collision.surface_types import CustomTypes
from quarterstep.errors import QuarterstepError, accepts, choice, instance, warn_if_suspended
from quarterstep.formats.collision_source import CollisionData
from quarterstep.gravity import Field, Planetoid
from quarterstep.level.buttons import OwnButton
from quarterstep.level.camera_zones import CameraZone
from quarterstep.level.handlers import Handler
from quarterstep.level.looks import Looks
from quarterstep.numeric.portable_arrays import cosines, sines
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.script.instructions import Instruction


@dataclass(frozen=True, eq=False)
class Piece:
    """A mesh in a level, with a type, a force and a flow for each of its triangles."""

    mesh: Mesh
    types: Array
    forces: Array
    flows: Array
    solid: bool = True
    visible: bool = True
    planetoid: Planetoid | None = None
    name: str = ""
    position: Vec | None = None  # Where it starts, if it moves.
    read_from: CollisionData | None = None
    scale: float = 1  # From what was read.


def plain_piece(mesh: Mesh, type: int) -> Piece:
    forces = np.zeros(len(mesh), np.int32)
    return Piece(mesh, forces + np.int32(type), forces, force_directions(forces))


def joined(pieces: list[Piece]) -> Piece:
    """The triangles of all, in order, with their surface types."""
    columns = zip(*((piece.types, piece.forces, piece.flows) for piece in pieces), strict=True)
    types, forces, flows = map(np.concatenate, columns)
    return Piece(mesh_of(*(patch for piece in pieces for patch in patches_of(piece.mesh))), types, forces, flows)


def collision_piece(data: CollisionData, scale: float) -> Piece:
    corners, forces = np.array(data.corners, np.float64).reshape(-1, 3, 3), np.array(data.forces, np.int32)
    mesh = mesh_of(Patch(corners * scale))
    return Piece(mesh, np.array(data.types, np.int32), forces, force_directions(forces), read_from=data, scale=scale)


def scaled_box(box: tuple[int, ...], scale: float) -> tuple[int, ...]:
    return box[0], *(round(value * scale) for value in box[1:])


def as_hacker_reads(piece: Piece, *, all_forces: bool) -> Piece:
    """With HackerSM64's water surfaces and its other types, and perhaps with the forces that the reference drops."""
    data = piece.read_from
    if not data or not (data.hacker_triangles or data.spare_forces):
        return piece
    corners, types, forces = piece.mesh.triangles.copy(), piece.types.copy(), piece.forces.copy()
    for triangle in data.hacker_triangles:
        corners[triangle.index] = np.multiply(triangle.corners, piece.scale)
        types[triangle.index] = triangle.type
    if all_forces:
        forces[list(data.spare_forces)] = list(data.spare_forces.values())
    return replace(piece, mesh=mesh_of(Patch(corners)), types=types, forces=forces)


def force_directions(forces: Array) -> Array:
    """The direction that each classic force value stands for."""
    turn = (forces & 0xFF) * (np.pi / 128)
    return np.transpose([sines(turn), 0 * turn, cosines(turn)])


@dataclass(frozen=True, eq=False)
class Drawing:
    """A display list: the solid or the translucent triangles of pieces, and perhaps the area's water and gas."""

    pieces: tuple[Piece, ...]
    fluids: bool
    blends: bool

    @property
    def reach(self) -> float:
        return max((reach_of(piece.mesh) for piece in self.pieces), default=0)


class StartPoint(NamedTuple):
    position: Vec
    yaw: float = 0.0
    facing: Vec | None = None


class Label(NamedTuple):
    text: str
    position: Vec


@dataclass(frozen=True, eq=False)
class CustomAction:
    """A game's own action, as `action` makes it: the function `run`, its `name`, `airborne`, `when` and `clip`."""

    name: str
    run: Callable[..., object]
    airborne: bool
    when: Callable[..., object] | None
    clip: str | None = None


def action(
    *, airborne: bool, when: Callable[..., object] | None = None, clip: str | None = None
) -> Callable[[Callable[..., object]], CustomAction]:
    """Make a function into an action, for `Level.add_action`. It is called with a `Body` on each of its ticks.

    It starts on any tick on which `when(body)` is true, or by `player.start(the_action)`. Water, crushers and death
    interrupt it as they do the built-in actions in the air, or on the ground. `clip` is what the character plays
    meanwhile: one of its own, such as `spin`, or an animation in the file of `Level.set_character`.

    Either function is also given the `World`, if it has a second parameter with no default.
    """

    def make(run: Callable[..., object]) -> CustomAction:
        if not callable(run) or not (when is None or callable(when)):
            raise QuarterstepError("an action, and its `when`, must be functions of the body")
        if clip is not None:
            instance("an action's clip", clip, str)
        warn_if_suspended(run)
        warn_if_suspended(when)
        return CustomAction(getattr(run, "__name__", "action"), run, bool(airborne), when, clip)

    return make


class CalledAction(NamedTuple):
    """An action as a tick calls it."""

    variant: int
    action: CustomAction
    when_takes_world: bool
    run_takes_world: bool


def called_actions(actions: list[CustomAction]) -> tuple[CalledAction, ...]:
    return tuple(
        CalledAction(variant, action, action.when is not None and _takes_world(action.when), _takes_world(action.run))
        for variant, action in enumerate(actions)
    )


def _takes_world(function: Callable[..., object]) -> bool:
    return not accepts(function, 1)


SHARED = ("surface_types", "actions", "hooks", "buttons", "handlers")


@dataclass(eq=False)
class Content:
    """One area, with the tables in `SHARED`, which all of a level's areas share."""

    name: str
    rules: Rules
    terrain_type: TerrainType
    tuning: Tuning
    start: StartPoint | None = None
    climate: Climate | None = None
    custom_model: CustomModel | None = None
    looks: Looks = field(default_factory=Looks)  # Of the whole level, in its first area.
    pieces: list[Piece] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    fluids: list[Fluid] = field(default_factory=list)
    boxes: list[tuple[int, ...]] = field(default_factory=list)  # Water and gas from a collision file.
    whirlpools: list[tuple[Vec, int, bool]] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    camera_zones: list[CameraZone] = field(default_factory=list)
    commands: list[Instruction | Callable[[], Instruction]] = field(default_factory=list)
    surface_types: CustomTypes = field(default_factory=CustomTypes)
    actions: list[CustomAction] = field(default_factory=list)
    hooks: list[Callable[[Any], object]] = field(default_factory=list)
    buttons: list[OwnButton] = field(default_factory=list)
    handlers: list[Handler] = field(default_factory=list)

    def emptied(self) -> "Content":
        """A new area of the same level."""
        shared = {name: getattr(self, name) for name in SHARED}
        return Content(self.name, self.rules, self.terrain_type, self.tuning, **shared)


def terrain_named(name: str) -> TerrainType:
    return TerrainType[choice("terrain", name, [terrain.name.lower() for terrain in TerrainType]).upper()]

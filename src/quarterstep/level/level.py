"""`Level`: what a game maker builds, and what `load` gives."""

import copy
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from quarterstep.assets.mesh import Mesh
from quarterstep.character.tuning import Tuning
from quarterstep.collision.geometry import BOUNDS, Fluid, Pose, TerrainType
from quarterstep.collision.surface_types import CUSTOM_SHIFT, SurfaceType, Trait, traits_of, type_id
from quarterstep.errors import QuarterstepError, choice, direction, instance, integer, number, positive, sides, triple
from quarterstep.gravity import Field, Planetoid
from quarterstep.gravity.fields import box_axes
from quarterstep.level.baked import Baked
from quarterstep.level.content import Content, CustomAction, Label, Piece, StartPoint
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Triple

Hook = TypeVar("Hook", bound=Callable[[Any], object])

RULES = ("classic", "free")
_TERRAINS = [terrain.name.lower() for terrain in TerrainType]


def checked_bounds(bounds: int | None) -> int | None:
    if bounds is not None and bounds not in BOUNDS:
        raise QuarterstepError(f"bounds cannot be {bounds!r}", hint="choose 8192, 16384 or 32768")
    return None if bounds is None else int(bounds)


def force_directions(forces: Array) -> Array:
    """The direction that each classic force value stands for."""
    turn = (forces & 0xFF) * (np.pi / 128)
    return np.transpose([np.sin(turn), 0 * turn, np.cos(turn)])


class Level:
    """A place to play. Distances are engine units: the character is 160 tall and jumps 242 high.

    `rules` is `free`, for any gravity and geometry, or `classic`, for the reference's exact collision within `bounds`.
    `terrain` is `grass`, `stone`, `snow`, `sand`, `spooky`, `water` or `slide`.
    """

    warnings: list[str]
    """What `load` had to leave out or assume."""

    def __init__(
        self,
        name: str = "level",
        *,
        rules: str = "free",
        bounds: int | None = None,
        terrain: str = "grass",
        tuning: Tuning | None = None,
    ) -> None:
        self._content = Content(
            str(name),
            choice("rules", rules, RULES),
            checked_bounds(bounds),
            TerrainType[choice("terrain", terrain, _TERRAINS).upper()],
            Tuning() if tuning is None else instance("tuning", tuning, Tuning),
        )
        self._baked: Baked | None = None
        self.warnings = []

    @property
    def name(self) -> str:
        return self._content.name

    @property
    def rules(self) -> str:
        return self._content.rules

    def add(
        self,
        mesh: Mesh,
        *,
        surface: str | int | SurfaceType = "default",
        flow: Triple | None = None,
        flow_level: int = 0,
        gravity: Planetoid | str | None = None,
        name: str | None = None,
        at: Triple = (0, 0, 0),
        solid: bool = True,
        visible: bool = True,
    ) -> None:
        """Add a mesh, with its origin `at` a point.

        `flow` is the direction of a surface's wind, current or drift, and `flow_level` goes from 0, the strongest, to
        3. `gravity="surface"`, or a `Planetoid`, makes the mesh pull toward itself. With a `name` it can move: see
        `World.object`.
        """
        content, count = self._edit(), len(instance("the mesh", mesh, Mesh))
        if gravity is not None and not isinstance(gravity, Planetoid):
            choice("a mesh's gravity", gravity, ["surface"])
            gravity = Planetoid()
        if gravity and not (solid and count):
            raise QuarterstepError("a planetoid must be solid and have triangles")
        if name is not None and (
            not instance("name", name, str) or any(piece.name == name for piece in content.pieces)
        ):
            raise QuarterstepError(f"each moving object needs a name of its own, which {name!r} is not")
        way = direction("flow", (0, 0, 1) if flow is None else flow)
        force = integer("flow_level", flow_level, 0, 3) << 8 | round(np.arctan2(way[0], way[2]) * 128 / np.pi) & 0xFF
        types, position = np.full(count, self._surface_id(surface), np.int32), triple("at", at)
        forces = np.where(traits_of(types) & Trait.HAS_FORCE, force, 0)
        if name is None and any(position):
            mesh = mesh.moved(position)
            if gravity and gravity.centre is not None:
                gravity = dataclasses.replace(gravity, centre=np.add(gravity.centre, position).tolist())
        pose = None if name is None else Pose(position)
        flows = np.broadcast_to(way, (count, 3))
        content.pieces.append(Piece(mesh, types, forces, flows, bool(solid), bool(visible), gravity, name or "", pose))

    def add_gravity(self, field: Field) -> None:
        """Add a field from `quarterstep.gravity`. A level with no field and no planetoid pulls along -y."""
        self._edit().fields.append(instance("a gravity field", field, Field))

    def add_water(
        self,
        centre: Triple,
        *,
        size: float | Triple | None = None,
        radius: float | None = None,
        axes: Sequence[Triple] | None = None,
    ) -> None:
        """Fill a box of `size`, whose own x, y and z are `axes`, or a ball of `radius`.

        Classic rules allow only an upright box, and it has no bottom.
        """
        self._edit().fluids.append(_fluid(centre, size, radius, axes, gas=False))

    def add_gas(
        self,
        centre: Triple,
        *,
        size: float | Triple | None = None,
        radius: float | None = None,
        axes: Sequence[Triple] | None = None,
    ) -> None:
        """Add poison gas, as `add_water` adds water."""
        self._edit().fluids.append(_fluid(centre, size, radius, axes, gas=True))

    def add_whirlpool(self, centre: Triple, strength: int = 20) -> None:
        """Draw swimmers within 2000 of a point round and in, by up to `strength` a tick; or out, if it is negative."""
        self._edit().whirlpools.append((triple("centre", centre), integer("strength", strength, -1000, 1000), False))

    def add_label(self, text: str, position: Triple) -> None:
        """Float a short text in the level."""
        self._edit().labels.append(Label(str(text), triple("position", position)))

    def add_action(self, action: CustomAction) -> None:
        """Give the character an action made with `@quarterstep.action`."""
        if not isinstance(action, CustomAction):
            raise QuarterstepError(
                f"{action!r} is not an action", hint="put @qs.action(airborne=...) above the function"
            )
        if any(known.name == action.name for known in self._content.actions):
            raise QuarterstepError(f"this level already has an action named {action.name!r}")
        self._edit().actions.append(action)

    def every_tick(self, function: Hook) -> Hook:
        """Call `function(world)` before each tick. Use it as a decorator.

        Snapshots hold only the world, so to be rewound the function must work from `world.tick` and the like.
        """
        if not callable(function):
            raise QuarterstepError(f"every_tick takes a function of the world, not {function!r}")
        self._edit().hooks.append(function)
        return function

    def set_start(self, position: Triple, *, yaw: float = 0, facing: Triple | None = None) -> None:
        """Where the character starts and respawns, as for `Player.place`. Without this, open ground is chosen."""
        self._edit().start = start_point(position, yaw, facing)

    def _edit(self) -> Content:
        self._baked = None
        return self._content

    def _bake(self) -> Baked:
        if self._baked is None:
            self._baked = Baked(Content(**{name: copy.copy(value) for name, value in vars(self._content).items()}))
        return self._baked

    def _surface_id(self, surface: str | int | SurfaceType) -> int:
        if not isinstance(surface, SurfaceType):
            return type_id(surface)
        if surface not in (known := self._content.surface_types):
            known.append(surface)
        return known.index(surface) + 1 << CUSTOM_SHIFT | type_id(surface.like)

    def __repr__(self) -> str:
        return f"<Level {self.name!r} under {self.rules} rules>"


def start_point(position: Triple, yaw: float, facing: Triple | None) -> StartPoint:
    way = None if facing is None else direction("facing", facing)
    return StartPoint(triple("the position", position), number("yaw", yaw), way)


def _fluid(centre: Triple, size: Any, radius: float | None, axes: Sequence[Triple] | None, *, gas: bool) -> Fluid:
    if (size is None) == (radius is None):
        raise QuarterstepError("give either `size`, for a box, or `radius`, for a ball")
    half = np.array(sides("size", size)) / 2 if radius is None else positive("radius", radius)
    return Fluid(matrices.affine(box_axes(axes).T * half, triple("centre", centre)), radius is not None, gas)

"""The things that a level is made of, as its author gave them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from quarterstep.assets.mesh import Mesh
from quarterstep.character.tuning import Tuning
from quarterstep.collision.geometry import Fluid, Pose, TerrainType
from quarterstep.collision.surface_types import SurfaceType
from quarterstep.errors import QuarterstepError
from quarterstep.gravity import Field, Planetoid
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec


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
    pose: Pose | None = None  # Where it starts, if it moves.


class StartPoint(NamedTuple):
    position: Vec
    yaw: float = 0.0
    facing: Vec | None = None


class Label(NamedTuple):
    text: str
    position: Vec


@dataclass(frozen=True, eq=False)
class CustomAction:
    """An action of a game's own, as `action` makes it."""

    name: str
    run: Callable[[Any], object]
    airborne: bool
    when: Callable[[Any], object] | None


def action(
    *, airborne: bool, when: Callable[[Any], object] | None = None
) -> Callable[[Callable[[Any], object]], CustomAction]:
    """Make a function into an action, for `Level.add_action`. It is called with a `Body` on each of its ticks.

    It starts on any tick on which `when(body)` is true, or by `player.start(the_action)`. Water, crushers and death
    interrupt it as they do the built-in actions in the air, or on the ground.
    """

    def make(run: Callable[[Any], object]) -> CustomAction:
        if not callable(run) or not (when is None or callable(when)):
            raise QuarterstepError("an action, and its `when`, must be functions of the body")
        return CustomAction(getattr(run, "__name__", "action"), run, bool(airborne), when)

    return make


@dataclass
class Content:
    """All of a level. Worlds get a copy, so later additions to the level do not reach them."""

    name: str
    rules: str
    bounds: int | None
    terrain_type: TerrainType
    tuning: Tuning
    start: StartPoint | None = None
    pieces: list[Piece] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    fluids: list[Fluid] = field(default_factory=list)
    boxes: list[tuple[int, ...]] = field(default_factory=list)  # Water and gas from a collision file.
    whirlpools: list[tuple[Vec, int, bool]] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    surface_types: list[SurfaceType] = field(default_factory=list)
    actions: list[CustomAction] = field(default_factory=list)
    hooks: list[Callable[[Any], object]] = field(default_factory=list)

"""A level as worlds share it: its linked scripts, and whatever has been made from them so far."""

import dataclasses
import hashlib
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from quarterstep.assets.mesh import Mesh
from quarterstep.collision.geometry import TerrainType
from quarterstep.collision.surface_types import CUSTOM_SHIFT, SurfaceType, type_id
from quarterstep.errors import QuarterstepError, Source, suggest
from quarterstep.formats.collision_source import CollisionData
from quarterstep.gravity import Planetoid
from quarterstep.gravity.system import PlacedPlanetoid
from quarterstep.level import standard
from quarterstep.level.baked import Baked, solid_of
from quarterstep.level.building import model_layout
from quarterstep.level.content import Content, Piece, collision_piece, plain_piece
from quarterstep.level.definitions import AreaDefinition, Definitions
from quarterstep.level.machine import Entry
from quarterstep.objects.op import Collider
from quarterstep.scene.graph import Node, build
from quarterstep.script.linker import Program, Target


class Linked:
    """`common` has what the whole level shares: its name, rules, tuning, actions, callbacks and surface types."""

    def __init__(
        self, common: Content, entry: Any, symbols: dict[str, Any], models: dict[str, Any], placed: dict[int, Any]
    ) -> None:
        self.common, self.name, self._models, self._placed = common, common.name, models, placed
        self.entrances: dict[str, tuple[int, int]] = {}
        self.program = Program(standard.symbols() | symbols)
        self.entry = self.program.link(entry, "level", Source(common.name))
        self._routines = list(self.program.routines.values())  # Behaviours that are spawned later are not hashed.
        self._made: dict[Any, Any] = {}
        self._latest: tuple[tuple[Entry, ...], Definitions] | None = None
        for value in self.program.data.values():
            if isinstance(value, Collider):
                self._surface_id(value.surface)

    def _once(self, key: Any, make: Callable[[], Any]) -> Any:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def definitions(self, log: tuple[Entry, ...]) -> Definitions:
        if not self._latest or self._latest[0] is not log:
            self._latest = log, self._once(log, lambda: Definitions(self.program, log, self.graph))
        return self._latest[1]

    def graph(self, layout: Target) -> Node | None:
        return self._once(layout, lambda: build(layout))

    def placed(self, entry: Entry) -> tuple[str, dict[str, Any]]:
        """The name and the fields that a spawn was given."""
        return self._placed.get(id(self.program.routines[entry[0]].script.instructions[entry[1]]), ("", {}))

    def baked(self, area: AreaDefinition) -> Baked:
        kind, pools = TerrainType(min(area.terrain_type & 7, 6)), tuple(area.whirlpools.values())

        def bake() -> Baked:
            content = area.terrain
            if not isinstance(content, Content):
                pieces = [] if content is None else [self._piece(content, None)]
                content = dataclasses.replace(
                    self.common.emptied(), pieces=pieces, boxes=list(getattr(content, "boxes", ()))
                )
            return Baked(dataclasses.replace(content, terrain_type=kind, whirlpools=[*content.whirlpools, *pools]))

        return self._once((id(area.terrain), kind, pools), bake)

    def solid(self, collision: Any, behavior: Any) -> tuple[Piece, Any, PlacedPlanetoid | None]:
        """What an object with this collision data is: its piece, its solid, and its planetoid if it is one."""

        def make() -> tuple[Piece, Any, PlacedPlanetoid | None]:
            piece = self._piece(collision, behavior)
            solid, own = solid_of([piece], self.common.rules == "classic", None), getattr(behavior, "gravity", None)
            settings = own if isinstance(own, Planetoid) else piece.planetoid
            return piece, solid, PlacedPlanetoid(settings, solid) if settings and len(solid.ids) else None

        return self._once((id(collision), behavior), make)

    def own_model(self, behavior: Any, collision: Any) -> Node | str | None:
        """A Python behaviour's model, or the name of the level's model that it uses. With none it looks as it feels."""
        model = behavior.model if behavior.model is not None or not isinstance(collision, Collider) else collision.mesh
        if model is None or isinstance(model, str):
            return model

        def make() -> Node | None:
            return build(Program({}).link(model_layout(behavior.__name__, model), "geo", behavior._defined_at))

        return self._once((behavior, id(model)), make)

    @cached_property
    def digest(self) -> str:
        """A hash of what decides a run, other than the code of Python functions. Looks and the start are left out."""

        def describe(value: Any) -> str:
            if isinstance(value, Content):
                return self.baked(AreaDefinition(None, value, value.terrain_type)).digest
            if isinstance(value, Piece | CollisionData | Mesh):
                piece = self._piece(value, None)
                return hashlib.sha256(
                    np.round(piece.mesh.triangles * 1000).astype("<i8").tobytes() + piece.types.tobytes()
                ).hexdigest()
            return getattr(value, "__name__", "")

        return self.program.digest(describe, self._routines) + self.common.rules[0]

    def _surface_id(self, surface: Any) -> int:
        if not isinstance(surface, SurfaceType):
            return type_id(surface)
        return self.common.surface_id(surface) << CUSTOM_SHIFT | type_id(surface.like)

    def _piece(self, collision: Any, behavior: Any) -> Piece:
        where, surface = getattr(behavior, "_defined_at", None), "default"
        if isinstance(collision, Collider):
            collision, surface = collision.mesh if collision.mesh is not None else behavior.model, collision.surface
            if isinstance(collision, str) and collision not in self._models:
                raise QuarterstepError(
                    f"the level has no model named {collision!r}", where=where, hint=suggest(collision, self._models)
                )
            collision = self._models[collision] if isinstance(collision, str) else collision
            if not isinstance(collision, Mesh):
                raise QuarterstepError("only a Mesh can be solid", where=where, hint="give op.solid one")
        if isinstance(collision, Piece):
            return collision
        if isinstance(collision, CollisionData):
            return collision_piece(collision, 1)
        if collision is not None and not isinstance(collision, Mesh):
            raise QuarterstepError(f"{collision!r:.60} is not collision data", where=where)
        return plain_piece(Mesh._of() if collision is None else collision, self._surface_id(surface))

"""A level as worlds share it: its linked scripts, and whatever has been made from them so far."""

import dataclasses
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from quarterstep.assets.mesh import Mesh, mesh_of
from quarterstep.assets.skies import Climate
from quarterstep.collision.geometry import Solid, TerrainType
from quarterstep.collision.surface_types import SurfaceType
from quarterstep.errors import QuarterstepError, Source, suggest, warn
from quarterstep.formats.collision_source import CollisionData
from quarterstep.formats.decomp.placements import Placements
from quarterstep.gravity import Planetoid
from quarterstep.level import digest, version_1
from quarterstep.level.baked import Baked, solid_of
from quarterstep.level.camera_zones import CameraZones
from quarterstep.level.content import Content, Piece, collision_piece, plain_piece
from quarterstep.level.definitions import AreaDefinition, Definitions
from quarterstep.level.interpreter import Entry
from quarterstep.level.outline import Authored
from quarterstep.level.script_writer import ObjectSettings, area_layout, model_layout
from quarterstep.level.symbol_resolver import SymbolResolver
from quarterstep.numeric.once import once, once_property
from quarterstep.objects.op import Collider
from quarterstep.objects.scripted import blueprint_of
from quarterstep.scene.geo import Model
from quarterstep.scene.graph import Node, NodeKind, build, make_node
from quarterstep.script.instructions import Script, Symbol, script_of
from quarterstep.script.linker import Program, Routine, Step, Target
from quarterstep.script.opcodes import LevelOp

T = TypeVar("T")

_NO_ZONES = CameraZones()
_MODEL_LOADS = (LevelOp.LOAD_MODEL_FROM_DL, LevelOp.LOAD_MODEL_FROM_GEO, LevelOp.LOAD_MODEL_SCALED)


class Linked:
    """`common` has what the whole level shares: its name, rules, tuning, actions, callbacks and surface types.

    Graphs, baked areas and solids are made when a world first needs them, and never change afterwards.

    A `legacy` level is one that was read as the first release read it, for the files that were saved with that.
    """

    def __init__(
        self,
        common: Content,
        entry: Script | Symbol,
        resolver: SymbolResolver,
        symbols: dict[str, Any],
        models: dict[str, Model],
        placed: dict[int, ObjectSettings],
        entrances: dict[str, tuple[int, int]],
        skies: dict[int, Climate],
        camera_zones: dict[int, CameraZones],
        *,
        legacy: bool = False,
    ) -> None:
        self.legacy = legacy
        self.common = common
        self.name = common.name
        self.rules = common.rules
        self.entrances = entrances
        self.resolver = resolver
        self.forgiving = resolver.forgiving
        self._written_entry = entry
        self._symbols = symbols
        self._models = models
        self._placed = placed
        self._skies = skies  # By area.
        self._camera_zones = camera_zones
        self._complete: set[Node] = set()  # Graphs that have all their textures.
        self._made: dict[Hashable, Any] = {}
        self._latest: tuple[tuple[Entry, ...], Definitions] | None = None
        self.program = Program(symbols, resolver.find, resolver.excuse, self._admit)
        self._in_play = False
        self.entry = self.program.link(entry, "level", Source(common.name))
        for value in self.program.data.values():
            for placement in value if isinstance(value, Placements) else getattr(value, "placements", ()):
                self.program.link(placement.behavior, "behavior", placement.source)
        self.own_routines = tuple(self.program.routines.values())  # Without those that are linked in play.
        self._in_play = True
        self._warn_of_unknown_models(self.own_routines)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What all worlds of this level share under a key. `make` is called once, whichever threads ask."""
        return once(self._made, key, make)

    def _admit(self, routines: Iterable[Routine], data: Iterable[object]) -> None:
        if self._in_play:
            self._warn_of_unknown_models(routines)
        for datum in data:
            if isinstance(datum, Collider):
                self.common.surface_types.id_of(datum.surface, in_play=self._in_play)

    def _warn_of_unknown_models(self, routines: Iterable[Routine]) -> None:
        named = [routine for routine in routines if isinstance(getattr(routine.owner, "model", None), str)]
        if not named:
            return
        steps = (step for routine in self.own_routines for step in routine.steps if routine.language == "level")
        loaded = {step.operands["model"] for step in steps if step.opcode in _MODEL_LOADS}
        for routine in named:
            name = routine.owner.model
            if name not in loaded and name not in self._models and not self.resolver.spare_layout(name):
                hint = suggest(name, self._models) or "name one with Level.add_model"
                message = f"the level has no model named {name!r}, so {routine.owner.__name__} is invisible; {hint}"
                warn(message, routine.script.source)

    def definitions(self, log: tuple[Entry, ...]) -> Definitions:
        latest = self._latest  # Hashing a log is slow. This is read just once, since another thread may replace it.
        if not latest or latest[0] is not log:
            latest = self._latest = log, self.once(log, lambda: self._define(log))
        return latest[1]

    def _define(self, log: tuple[Entry, ...]) -> Definitions:
        """A modder's area whose scenery cannot be found is drawn from its collision."""
        definitions = Definitions(self, log)
        for index, area in definitions.areas.items() if self.forgiving else ():
            nodes = area.graph.walk() if area.graph else []
            if skies := [node.operands["sky"] for node in nodes if "sky" in node.operands]:
                area.sky = self.resolver.sky(index, skies[0])
            has_scenery = any(node.operands.get("list") for node in nodes) or not self.resolver.missing
            if not has_scenery or not any(node.kind == NodeKind.CAMERA for node in nodes):
                layout = area_layout(f"area {index}", self.baked(area).content)
                area.graph = self.graph(self.program.link(layout, "geo", layout.source))
        return definitions

    def excuse(self, error: QuarterstepError, outcome: str) -> None:
        """In a modder's level, tell once of a fault that is met in play, and go on. In any other, raise it."""
        if not self.forgiving:
            raise error
        text = f"{error.where or self.name}: {error.message}, so {outcome}"
        self.once(text, lambda: warn(text))

    def graph(self, layout: Target) -> Node | None:
        return self.once(layout, lambda: self._dressed(build(layout)))

    def _dressed(self, root: Node | None) -> Node | None:
        if root and self.resolver.dress(root):
            self._complete.add(root)
        return root

    def model_graph(self, step: Step) -> Node | None:
        """What a command that loads a model makes."""
        opcode, operands, source = step
        if opcode == LevelOp.LOAD_MODEL_FROM_GEO:
            return operands["layout"] and self.graph(operands["layout"])
        if opcode == LevelOp.LOAD_MODEL_SCALED:
            operands = operands | {"layer": 1, "scale": operands["scale"] * 65536}
        kind = NodeKind.SCALE if opcode == LevelOp.LOAD_MODEL_SCALED else NodeKind.DISPLAY_LIST
        return self.once(id(step), lambda: self._dressed(make_node(kind, operands, source)))

    def spare_model(self, key: int | str) -> Node | None:
        added = self._models.get(str(key))
        layout = self.resolver.spare_layout(key) if added is None else model_layout(str(key), added)
        return self.graph(self.program.link(layout, "geo", Source(self.name))) if layout else None

    def shown_model(self, behavior: Any, key: int | str, definitions: Definitions) -> int | str:
        """The model of an object that is placed with this one; 0 for its behaviour's own.

        In a modder's level a behaviour keeps its own unless the one given has all its textures and no joints to move.
        """
        if not self.forgiving or getattr(behavior, "model", None) is None or not key:
            return key
        if getattr(behavior, "_own_look", False) or blueprint_of(behavior).loaded_model:
            return 0
        graph = definitions.models.get(key)
        nodes = graph.walk() if graph in self._complete and graph else []
        drawn = any("read" in node.operands for node in nodes)
        return key if drawn and not (behavior.animations and any(node.kind == NodeKind.JOINT for node in nodes)) else 0

    def placed(self, entry: Entry | None) -> ObjectSettings:
        """The name and the fields that a spawn was given."""
        if entry is None:
            return ObjectSettings("", {})
        command = self.program.routines[entry[0]].script.instructions[entry[1]]
        return self._placed.get(id(command), ObjectSettings("", {}))

    def all_placed(self) -> list[ObjectSettings]:
        return list(self._placed.values())

    def baked(self, area: AreaDefinition) -> Baked:
        kind, pools = TerrainType(min(area.terrain_type & 7, 6)), tuple(area.whirlpools.values())
        sky = None if isinstance(area.terrain, Content) else self._skies.get(area.index, area.sky)

        def bake() -> Baked:
            content = area.terrain
            if not isinstance(content, Content):
                pieces = [] if content is None else [self._piece(content, None)]
                if self.resolver.on_surface:
                    pieces = [dataclasses.replace(piece, planetoid=Planetoid()) for piece in pieces if len(piece.mesh)]
                content = dataclasses.replace(
                    self.common.emptied(), pieces=pieces, boxes=list(getattr(content, "boxes", ())), climate=sky
                )
            return Baked(dataclasses.replace(content, terrain_type=kind, whirlpools=[*content.whirlpools, *pools]))

        return self.once((id(area.terrain), kind, pools, sky), bake)

    def camera_zones(self, area: AreaDefinition) -> CameraZones:
        return self._camera_zones.get(area.index, _NO_ZONES)

    def baked_content(self, content: Content) -> Baked:
        """An area that was described in Python."""
        return self.baked(AreaDefinition(None, content, content.terrain_type))

    def solid(self, collision: object, behavior: Any) -> tuple[Piece, Solid]:
        """What an object with this collision data is."""

        def make() -> tuple[Piece, Solid]:
            piece = self._piece(collision, behavior)
            return piece, solid_of([piece], self.rules, None)

        return self.once((id(collision), behavior), make)

    def own_model(self, behavior: Any, collision: object) -> Node | str | None:
        """A Python behaviour's model, or the name of the level's model that it uses. With none it looks as it feels."""
        model = behavior.model if behavior.model is not None or not isinstance(collision, Collider) else collision.mesh
        if model is None or isinstance(model, str):
            return model

        def make() -> Node | None:
            return build(Program({}).link(model_layout(behavior.__name__, model), "geo", script_of(behavior).source))

        return self.once((behavior, id(model)), make)

    @once_property
    def digest(self) -> str:
        """The hash by which saved files know this level. It does not depend on the library."""
        return digest.digest_of(self._authored(), self._camera_zones, legacy=self.legacy)

    @once_property
    def version_1_digest(self) -> str:
        """The hash that files of version 1 hold."""
        return version_1.digest_of(self._version_1_outline)

    def version_1_script_start(self, routine: Routine) -> int:
        """Where a Python behaviour's own `script` began among the commands that version 1 gave it."""
        name = routine.name if routine in self.own_routines else None
        return self.once((routine, 1), lambda: version_1.script_start(self._version_1_outline, name, routine.owner))

    @once_property
    def _version_1_outline(self) -> version_1.Version1Outline:
        return version_1.Version1Outline(self._authored())

    def has_digest(self, text: str) -> bool:
        """Whether this is the level's hash, of either version."""
        return text == (self.version_1_digest if len(text) == version_1.LENGTH else self.digest)

    def _authored(self) -> Authored:
        written = self.resolver.as_written(self._written_entry)
        return Authored(written, self._symbols, self._models, self.rules, self.baked_content)

    def _piece(self, collision: object, behavior: Any) -> Piece:
        where = script_of(behavior).source if behavior else None
        surface: str | int | SurfaceType = "default"
        if isinstance(collision, Collider):
            surface = collision.surface
            collision = behavior.model if collision.mesh is None else collision.mesh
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
        surface_id = self.common.surface_types.id_of(surface, in_play=True)
        return plain_piece(mesh_of() if collision is None else collision, surface_id)

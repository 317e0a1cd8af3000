"""What a level script has defined: its models, its areas and its start."""

import functools
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from quarterstep.assets.skies import Climate
from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.decomp.placements import Placement, Placements
from quarterstep.level.builtins import ARRIVALS, WAYS_OUT
from quarterstep.level.content import StartPoint
from quarterstep.level.interpreter import Entry
from quarterstep.level.symbol_resolver import SymbolResolver
from quarterstep.numeric.once import once
from quarterstep.numeric.vectors import Vec
from quarterstep.scene.graph import Node
from quarterstep.script.instructions import wrapped
from quarterstep.script.linker import Program, Step, Target
from quarterstep.script.names import WarpId
from quarterstep.script.opcodes import LevelOp

AREA_COUNT, PAINTING_SLOTS, INSTANT_SLOTS = 8, 45, 4
AT_THE_START = 0xFF  # As the node that a warp leads to.
_UNWRITTEN = Source("")
_CHECKPOINT = 0x80  # In a warp node's flags.
_ALL_ACTS = 0x1F  # Exactly this mask means act 6 too.


class Spawn(NamedTuple):
    behavior: Target
    model: int | str
    position: Vec
    angles: tuple[int, ...]
    params: int
    entry: Entry | None  # Of one that the script places.
    source: Source
    kind: str = "script"  # Or `macro`, or `special`, which always comes back.

    @property
    def name(self) -> str:
        """Of its behaviour."""
        return self.behavior.routine.script.name


class EntranceName(NamedTuple):
    """A level and an entrance there, by their names, which are looked up when the warp is taken."""

    level: str
    entrance: str  # Empty for the level's start.


class WarpNode(NamedTuple):
    """Where a node leads. A level of None is this one."""

    level: int | str | EntranceName | None
    area: int
    node: int
    checkpoint: bool = False
    source: Source = Source("")


@dataclass
class AreaDefinition:
    graph: Node | None
    terrain: object = None  # A `Content`, or what `TERRAIN` names: collision data or a mesh.
    terrain_type: int = 0
    rooms: tuple[int, ...] = ()
    macro_objects: Sequence[Placement] = ()
    music: int | str | None = None
    dialogs: dict[int, int | str] = field(default_factory=dict)
    spawns: list[Spawn] = field(default_factory=list)  # They appear in the reverse of this order.
    nodes: dict[int, WarpNode] = field(default_factory=dict)
    paintings: dict[int, WarpNode] = field(default_factory=dict)
    instant_warps: dict[int, tuple[int, Vec, Source]] = field(default_factory=dict)
    whirlpools: dict[int, tuple[Vec, int, bool]] = field(default_factory=dict)
    node_commands: int = 0  # With those that a later one of the same id replaced.
    written_graph: Node | None = None  # What the layout built; `graph` may be a placeholder.
    index: int = 0
    arrivals: Collection[str] = tuple(ARRIVALS)  # The behaviours at which warps can come out.
    sky: Climate | None = None  # If its project has a picture for that.
    source: Source = _UNWRITTEN

    @property
    def warp_ends(self) -> dict[int, Spawn]:
        """The objects at which warps can come out, by their nodes."""
        return {spawn.params >> 16 & 0xFF: spawn for spawn in reversed(self.spawns) if spawn.name in self.arrivals}


class Models:
    """The graph of each model, built when it is first asked for. `spare` gives that of one which was never loaded."""

    def __init__(self, spare: Callable[[int | str], Node | None]) -> None:
        self.loaders: dict[int | str, Callable[[], Node | None]] = {}
        self.layouts: dict[int | str, str] = {}  # The name that each was loaded from.
        self._spare = spare
        self._graphs: dict[int | str, Node | None] = {}

    def get(self, key: int | str | None) -> Node | None:
        if not key:
            return None
        return once(self._graphs, key, lambda: self.loaders[key]() if key in self.loaders else self._spare(key))


class Maker(Protocol):
    """What turns the commands of a level into things."""

    program: Program
    forgiving: bool
    resolver: SymbolResolver

    def graph(self, layout: Target) -> Node | None: ...
    def model_graph(self, step: Step) -> Node | None: ...
    def spare_model(self, key: int | str) -> Node | None: ...


def angle(degrees: float) -> int:
    return wrapped(int(degrees * 32768 / 180), "s16")


class Definitions:
    def __init__(self, maker: Maker, log: Iterable[Entry]) -> None:
        self.models = Models(maker.spare_model)
        self.areas: dict[int, AreaDefinition] = {}
        self.player: Spawn | None = None
        self.start_area: int | None = None
        self.start: StartPoint | None = None
        self.start_source: Source | None = None
        self.needs_destination_nodes = maker.resolver.needs_destination_nodes
        self._maker = maker
        self._open: AreaDefinition | None = None
        for entry in log:
            step = maker.program.routines[entry[0]].steps[entry[1]]
            self._define(step, entry)
            if self._open:
                self._define_in_area(self._open, step, entry)
        for area in self.areas.values():
            if area.terrain is not None:
                area.spawns += self._preset_spawns(area.macro_objects, "macro")
                area.spawns += self._preset_spawns(getattr(area.terrain, "placements", ()), "special")

    def _preset_spawns(self, placements: Sequence[Placement], kind: str) -> list[Spawn]:
        return [
            Spawn(
                self._maker.program.link(behavior, "behavior", source),
                model,
                position,
                (0, yaw, 0),
                params,
                None,
                source,
                kind,
            )
            for behavior, model, position, yaw, params, source in reversed(placements)
        ]

    def _spawn(self, step: Step, entry: Entry) -> Spawn:
        operands = step.operands
        angles = tuple(angle(operands.get(name, 0)) for name in ("pitch", "yaw", "roll"))
        model = operands["model"] if operands["model"] in self.models.loaders or self._maker.forgiving else 0
        return Spawn(operands["behavior"], model, _position(operands), angles, operands["params"], entry, step.source)

    def _define(self, step: Step, entry: Entry) -> None:
        opcode, operands, _ = step
        match opcode:
            # Some dialects have more areas.
            case LevelOp.AREA if operands["index"] < AREA_COUNT or self._maker.forgiving:
                graph = operands["layout"] and self._maker.graph(operands["layout"])
                self._open = self.areas[operands["index"]] = AreaDefinition(
                    graph,
                    written_graph=graph,
                    index=operands["index"],
                    arrivals={*ARRIVALS, *self._maker.resolver.own_arrivals},
                    source=step.source,
                )
            case LevelOp.END_AREA:
                self._open = None
            case LevelOp.LOAD_MODEL_FROM_DL | LevelOp.LOAD_MODEL_FROM_GEO | LevelOp.LOAD_MODEL_SCALED:
                for key in self._maker.resolver.model_keys(operands["model"]):
                    self.models.loaders[key] = functools.partial(self._maker.model_graph, step)
                    self.models.layouts[key] = operands["layout"].routine.script.name if operands.get("layout") else ""
            case LevelOp.PLAYER:
                self.player = self._spawn(step, entry)
            case LevelOp.PLAYER_START:
                self.start_area, self.start = operands["area"], StartPoint(_position(operands), operands["yaw"])
                self.start_source = step.source

    def _define_in_area(self, area: AreaDefinition, step: Step, entry: Entry) -> None:
        (opcode, operands, source), act = step, entry[2]
        match opcode:
            case LevelOp.OBJECT if _is_in_act(operands.get("acts", _ALL_ACTS), act):
                area.spawns.append(self._spawn(step, entry))
            case LevelOp.WARP_NODE:
                area.nodes[operands["id"]] = _warp_node(step)
                area.node_commands += 1
            case LevelOp.PAINTING_WARP_NODE if operands["id"] < PAINTING_SLOTS:
                area.paintings[operands["id"]] = _warp_node(step)
            case LevelOp.INSTANT_WARP if operands["index"] < INSTANT_SLOTS:
                area.instant_warps[operands["index"]] = operands["area"], _position(operands), source
            case LevelOp.TERRAIN:
                area.terrain = operands["data"]
            case LevelOp.ROOMS:
                area.rooms = tuple(operands["data"] or ())
                if not all(type(room) is int for room in area.rooms):
                    raise QuarterstepError("rooms are whole numbers, one for each triangle", where=source)
            case LevelOp.SHOW_DIALOG if operands["index"] < 2:
                area.dialogs[operands["index"]] = operands["dialog"]
            case LevelOp.TERRAIN_TYPE:
                area.terrain_type |= operands["type"]
            case LevelOp.SET_BACKGROUND_MUSIC:
                area.music = operands["sequence"]
            case LevelOp.MACRO_OBJECTS:
                area.macro_objects = operands["data"] if isinstance(operands["data"], Placements) else ()
            # Conditions 1 and 2 are before and after a boss is beaten, and none ever is.
            case LevelOp.WHIRLPOOL if operands["index"] < 2 and (
                operands["condition"] < 2 or (operands["condition"] == 3 and act >= 2)
            ):
                area.whirlpools[operands["index"]] = _position(operands), operands["strength"], False


def _is_in_act(acts: int, act: int) -> bool:
    return acts == _ALL_ACTS or (act > 0 and bool(acts >> act - 1 & 1))


def _warp_node(step: Step) -> WarpNode:
    _, operands, source = step
    return WarpNode(
        operands["level"], operands["area"], operands["node"], bool(operands["flags"] & _CHECKPOINT), source
    )


def _position(operands: dict[str, Any]) -> Vec:
    return operands.get("x", 0), operands.get("y", 0), operands.get("z", 0)


def warp_faults(definitions: Definitions, name: str) -> Iterator[QuarterstepError]:
    """The warps within a level that lead nowhere. A node that is only arrived at may lead anywhere."""
    for area in definitions.areas.values():
        ways_in = {node for node, end in area.warp_ends.items() if end.name not in WAYS_OUT and node < WarpId.SUCCESS}
        ways_in -= {spawn.params >> 16 & 0xFF for spawn in area.spawns if spawn.name in WAYS_OUT}
        for warp in (*(warp for node, warp in area.nodes.items() if node not in ways_in), *area.paintings.values()):
            try:
                if warp.level in (None, name):
                    check_warp(warp, definitions, name)
            except QuarterstepError as error:
                yield error


def check_warp(warp: WarpNode, definitions: Definitions, name: str) -> None:
    """Raise if a warp within a level leads nowhere."""
    if warp.node == AT_THE_START:
        return
    check_area(warp.area, definitions, name, warp.source, "this warp leads to")
    area = definitions.areas[warp.area]
    nodes = list(area.nodes if definitions.needs_destination_nodes else area.nodes | area.warp_ends)
    if warp.node not in nodes:
        message = f"this warp leads to node {warp.node}, which area {warp.area} of {name!r} does not define"
        raise QuarterstepError(message, where=warp.source, hint=f"choose one of: {', '.join(map(str, nodes))}")


def check_area(index: int, definitions: Definitions, name: str, where: Source | None, lead: str) -> None:
    if not isinstance(index, Hashable) or index not in definitions.areas:
        hint = f"add that area, or choose one of: {', '.join(map(str, definitions.areas))}"
        raise QuarterstepError(f"{lead} area {index}, which {name!r} does not define", where=where, hint=hint)

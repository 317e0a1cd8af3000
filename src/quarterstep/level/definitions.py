"""What a level script has defined: its models, its areas and its start."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from quarterstep.errors import QuarterstepError, Source
from quarterstep.level.content import StartPoint
from quarterstep.level.machine import Entry
from quarterstep.numeric.vectors import Vec
from quarterstep.scene.graph import Kind, Node, make_node
from quarterstep.script.instructions import wrapped
from quarterstep.script.linker import Program, Step, Target

AREA_COUNT, PAINTING_SLOTS, INSTANT_SLOTS = 8, 45, 4
_ALL_ACTS = 0x1F  # Exactly this mask means act 6 too.


class Spawn(NamedTuple):
    behavior: Target
    model: int | str
    position: Vec
    angles: tuple[int, ...]
    params: int
    entry: Entry
    source: Source


class Warp(NamedTuple):
    """Where a node leads. A level of None is this one."""

    level: int | str | None
    area: int
    node: int
    checkpoint: bool = False
    source: Source = Source("")


@dataclass
class AreaDefinition:
    graph: Node | None
    terrain: Any = None
    terrain_type: int = 0
    rooms: tuple[int, ...] = ()
    macro_objects: Any = None
    music: Any = None
    dialogs: dict[int, Any] = field(default_factory=dict)
    spawns: list[Spawn] = field(default_factory=list)  # In the script's order; they appear in the reverse.
    nodes: dict[int, Warp] = field(default_factory=dict)
    paintings: dict[int, Warp] = field(default_factory=dict)
    instant_warps: dict[int, tuple[int, Vec, Source]] = field(default_factory=dict)
    whirlpools: dict[int, tuple[Vec, int, bool]] = field(default_factory=dict)


def angle(degrees: float) -> int:
    return wrapped(int(degrees * 32768 / 180), "s16")


class Definitions:
    def __init__(self, program: Program, log: Iterable[Entry], graph_of: Callable[[Target], Node | None]) -> None:
        self.models: dict[int | str, Node | None] = {}
        self.areas: dict[int, AreaDefinition] = {}
        self.player: Spawn | None = None
        self.start_area: int | None = None
        self.start: StartPoint | None = None
        self._graph_of = graph_of
        self._open: AreaDefinition | None = None
        for entry in log:
            step = program.routines[entry[0]].steps[entry[1]]
            self._define(step, entry)
            if self._open:
                self._define_in_area(self._open, step, entry)

    def _spawn(self, step: Step, entry: Entry) -> Spawn:
        operands = step.operands
        angles = tuple(angle(operands.get(name, 0)) for name in ("pitch", "yaw", "roll"))
        model = operands["model"] if operands["model"] in self.models else 0
        return Spawn(operands["behavior"], model, _position(operands), angles, operands["params"], entry, step.source)

    def _define(self, step: Step, entry: Entry) -> None:
        opcode, operands, source = step
        match opcode:
            case 0x1F if operands["index"] < AREA_COUNT:
                self._open = self.areas[operands["index"]] = AreaDefinition(self._graph_of(operands["layout"]))
            case 0x20:
                self._open = None
            case 0x21:
                self.models[operands["model"]] = make_node(Kind.DISPLAY_LIST, operands, source)
            case 0x22:
                self.models[operands["model"]] = self._graph_of(operands["layout"])
            case 0x23:
                self.models[operands["model"]] = make_node(
                    Kind.SCALE, operands | {"layer": 1, "scale": operands["scale"] * 65536}, source
                )
            case 0x25:
                self.player = self._spawn(step, entry)
            case 0x2B:
                self.start_area, self.start = operands["area"], StartPoint(_position(operands), operands["yaw"])

    def _define_in_area(self, area: AreaDefinition, step: Step, entry: Entry) -> None:
        (opcode, operands, source), act = step, entry[2]
        match opcode:
            case 0x24 if (acts := operands.get("acts", _ALL_ACTS)) == _ALL_ACTS or (act > 0 and acts >> act - 1 & 1):
                area.spawns.append(self._spawn(step, entry))
            case 0x26 | 0x27 if opcode == 0x26 or operands["id"] < PAINTING_SLOTS:
                warp = Warp(
                    operands["level"], operands["area"], operands["node"], bool(operands["flags"] & 0x80), source
                )
                (area.nodes if opcode == 0x26 else area.paintings)[operands["id"]] = warp
            case 0x28 if operands["index"] < INSTANT_SLOTS:
                area.instant_warps[operands["index"]] = operands["area"], _position(operands), source
            case 0x2E:
                area.terrain = operands["data"]
            case 0x2F:
                area.rooms = tuple(operands["data"] or ())
                if not all(type(room) is int for room in area.rooms):
                    raise QuarterstepError("rooms are whole numbers, one for each triangle", where=source)
            case 0x30 if operands["index"] < 2:
                area.dialogs[operands["index"]] = operands["dialog"]
            case 0x31:
                area.terrain_type |= operands["type"]
            case 0x36:
                area.music = operands["sequence"]
            case 0x39:
                area.macro_objects = operands["data"]
            # Conditions 1 and 2 are before and after a boss is beaten, and none ever is.
            case 0x3B if operands["index"] < 2 and (
                operands["condition"] < 2 or (operands["condition"] == 3 and act >= 2)
            ):
                area.whirlpools[operands["index"]] = _position(operands), operands["strength"], False


def _position(operands: dict[str, Any]) -> Vec:
    return operands.get("x", 0), operands.get("y", 0), operands.get("z", 0)

"""Runs a geo layout, which builds a tree of nodes."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.mesh import Mesh, reach_of
from quarterstep.errors import QuarterstepError, Source
from quarterstep.numeric import matrices
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.once import once_property
from quarterstep.numeric.records import Array
from quarterstep.script.linker import BUDGET, Step, Target, blame_native
from quarterstep.script.opcodes import GeoOp

_STACK_SLOTS = 16
_MOST_DEPTH = 32
_ROOM_TO_MOVE = 300  # For an animation's translation, and a shadow that falls aside.


class NodeKind(IntEnum):
    """The types of node, by the opcode that makes them."""

    ROOT = GeoOp.NODE_SCREEN_AREA
    ORTHOGRAPHIC = GeoOp.NODE_ORTHO
    PERSPECTIVE = GeoOp.CAMERA_FRUSTUM
    GROUP = GeoOp.NODE_START
    MASTER_LIST = GeoOp.ZBUFFER
    LEVEL_OF_DETAIL = GeoOp.RENDER_RANGE
    SWITCH = GeoOp.SWITCH_CASE
    CAMERA = GeoOp.CAMERA
    TRANSLATION_ROTATION = GeoOp.TRANSLATE_ROTATE
    TRANSLATION = GeoOp.TRANSLATE_NODE
    ROTATION = GeoOp.ROTATION_NODE
    JOINT = GeoOp.ANIMATED_PART
    BILLBOARD = GeoOp.BILLBOARD
    DISPLAY_LIST = GeoOp.DISPLAY_LIST
    SHADOW = GeoOp.SHADOW
    OBJECTS = GeoOp.RENDER_OBJ
    GENERATED = GeoOp.ASM
    BACKGROUND = GeoOp.BACKGROUND
    HELD_OBJECT = GeoOp.HELD_OBJECT
    SCALE = GeoOp.SCALE
    CULLING_RADIUS = GeoOp.CULLING_RADIUS


class NodeFlag(IntEnum):
    ACTIVE = 1
    CHILDREN_ONLY = 2
    BILLBOARD = 4
    DEPTH_BUFFER = 8
    INVISIBLE = 0x10
    ANIMATING = 0x20


_MAKES_A_NODE: frozenset[int] = frozenset(NodeKind)
_FIXED = {
    *(NodeKind.GROUP, NodeKind.DISPLAY_LIST, NodeKind.CULLING_RADIUS, NodeKind.SCALE),
    *(NodeKind.TRANSLATION_ROTATION, NodeKind.TRANSLATION, NodeKind.ROTATION),
}


class Leaf(NamedTuple):
    """What is left of a tree once its fixed transforms are multiplied out: a display list, or a node to visit."""

    matrix: Array | None  # None for no change.
    layer: int
    what: Any
    node: "Node | None" = None

    def under(self, matrix: Array | None) -> "Leaf":
        if matrix is None:
            return self
        return self._replace(matrix=matrix if self.matrix is None else matrix @ self.matrix)


@dataclass(eq=False)
class Node:
    kind: NodeKind
    operands: dict[str, Any]
    source: Source
    flags: int = NodeFlag.ACTIVE  # The high byte is the layer.
    matrix: Array | None = None  # Of a node that transforms.
    children: list["Node"] = field(default_factory=list, repr=False)
    views: dict[int, "Node"] = field(default_factory=dict, repr=False)  # Of a root.

    def walk(self) -> list["Node"]:
        """This node and all below it, depth first."""
        return [self, *(node for child in self.children for node in child.walk())]

    @once_property
    def leaves(self) -> list[Leaf]:
        """This node, flattened. A tree does not change once it is built."""
        if not self.flags & NodeFlag.ACTIVE:
            return []
        if self.flags & NodeFlag.CHILDREN_ONLY:
            return self.contents
        if self.kind in _FIXED:
            return [leaf.under(self.matrix) for leaf in self.contents]
        return [Leaf(None if self.kind == NodeKind.HELD_OBJECT else self.matrix, 0, None, self)]

    @once_property
    def contents(self) -> list[Leaf]:
        """Its own display list and its children, flattened."""
        own = None if self.flags & NodeFlag.CHILDREN_ONLY else self.operands.get("list")
        below = [leaf for child in self.children for leaf in child.leaves]
        return below if own is None else [Leaf(None, self.flags >> 8 & 7, own), *below]

    @once_property
    def reach(self) -> float:
        """How far from its parent's origin it can draw, however its joints turn; infinite if that is not known."""
        own = self.operands.get("list")
        reach = 0.0 if own is None else _reach_of_list(own)
        if self.kind == NodeKind.GENERATED and self.operands.get("function"):
            return math.inf
        reach = max(
            [reach, self.operands["size"] if self.kind == NodeKind.SHADOW else 0, *(n.reach for n in self.children)]
        )
        if self.matrix is None or reach == math.inf:
            return reach
        return reach * float(np.linalg.norm(self.matrix[:3, :3], axis=0).max()) + math.hypot(*self.matrix[:3, 3])

    @once_property
    def radius(self) -> float:
        """Of a model: how far out of view its origin must be for it to be culled."""
        return self.operands["radius"] if self.kind == NodeKind.CULLING_RADIUS else self.reach + _ROOM_TO_MOVE

    def call(self, *arguments: object) -> Any:
        """The answer of the node's function; None if it has none."""
        try:
            return (function := self.operands.get("function")) and function(*arguments)
        except Exception as error:
            raise blame_native(error, function, self.source) from error

    def notify(self, world: object, reason: str) -> None:
        """Tell the generated nodes of this tree that it has been built, loaded or unloaded."""
        for node in self.walk():
            if node.kind == NodeKind.GENERATED:
                node.call(world, reason, node.operands["parameter"])


def make_node(kind: NodeKind, operands: dict[str, Any], source: Source) -> Node:
    node, get = Node(kind, operands, source), operands.get
    node.flags |= ((get("layer", 0) & 7) << 8 if "list" in operands else 0) | (
        NodeFlag.DEPTH_BUFFER if get("on") else 0
    )
    if kind == NodeKind.SCALE:
        factors = [get(name, operands["scale"]) / 65536 for name in ("scale", "scale_y", "scale_z")]
        node.matrix = matrices.affine(np.diag(factors))
    elif NodeKind.TRANSLATION_ROTATION <= kind <= NodeKind.BILLBOARD or kind == NodeKind.HELD_OBJECT:
        offset = [get(axis, 0) / (4 if kind == NodeKind.HELD_OBJECT else 1) for axis in "xyz"]
        turn = matrices.euler(get("pitch", 0), get("yaw", 0), get("roll", 0))
        if "turn_x" in operands:  # A bone's pose at rest, about x, then y, then z.
            x, y, z = (operands[f"turn_{axis}"] * DEGREES_A_UNIT for axis in "xyz")
            turn = matrices.euler(0, 0, z) @ matrices.euler(0, y, 0) @ matrices.euler(x, 0, 0)
        node.matrix = matrices.affine(turn, offset)
    return node


class _Builder:
    def __init__(self) -> None:
        self.root: Node | None = None
        self.latest: list[Node | None] = [None] * _MOST_DEPTH
        self.depth = 0
        self.stack: list[tuple[Target, int | None]] = []  # A return address, with the depth if that is to be restored.

    def push(self, back: Target, depth: int | None, source: Source) -> None:
        self.stack.append((back, depth))
        if 2 + sum(1 if saved is None else 2 for _, saved in self.stack) > _STACK_SLOTS:
            raise QuarterstepError(f"this overflows the layout's stack of {_STACK_SLOTS} slots", where=source)

    def add(self, node: Node) -> None:
        self.latest[self.depth] = node
        if self.depth == 0:
            self.root = self.root or node  # Later nodes at the top are lost.
        elif parent := self.latest[self.depth - 1]:
            parent.children.append(node)
        if node.kind == NodeKind.CAMERA and self.root:
            self.root.views[0] = node

    def run(self, step: Step, after: Target) -> Target | None:
        """Carry out a command, and give the next; None at the end."""
        opcode, operands, source = step
        latest = self.latest[self.depth]
        match opcode:
            case GeoOp.BRANCH_AND_LINK | GeoOp.BRANCH:
                if operands.get("link", 1) == 1:
                    self.push(after, self.depth if opcode == GeoOp.BRANCH_AND_LINK else None, source)
                return operands["target"]
            case GeoOp.END:
                while self.stack:
                    back, depth = self.stack.pop()
                    if depth is not None:
                        self.depth = depth
                        return back
                return None
            case GeoOp.RETURN:
                return self.stack.pop()[0] if self.stack else None  # A part of a layout can be built alone.
            case GeoOp.OPEN_NODE:
                if self.depth + 1 == _MOST_DEPTH:
                    raise QuarterstepError(f"this opens nodes more than {_MOST_DEPTH - 1} deep", where=source)
                self.depth += 1
                self.latest[self.depth] = latest
            case GeoOp.CLOSE_NODE:
                self.depth = max(0, self.depth - 1)
            case GeoOp.ASSIGN_AS_VIEW if self.root and latest:
                if 0 <= operands["index"] < self.root.operands.get("views", -2) + 2:
                    self.root.views[operands["index"]] = latest
            case GeoOp.UPDATE_NODE_FLAGS if latest:
                bits = operands["bits"]
                latest.flags = {0: bits, 1: latest.flags | bits, 2: latest.flags & ~bits}.get(
                    operands["operation"], latest.flags
                )
            case GeoOp.COPY_VIEW:
                view = self.root and self.root.views.get(operands["index"])
                self.add(
                    Node(
                        NodeKind.OBJECTS if view and view.kind == NodeKind.OBJECTS else NodeKind.GROUP, operands, source
                    )
                )
            case _ if opcode in _MAKES_A_NODE:
                self.add(make_node(NodeKind(opcode), operands, source))
        return after


def build(layout: Target) -> Node | None:
    """The root of the tree that a layout builds; None if it makes no node."""
    builder = _Builder()
    place: Target | None = layout
    for _ in range(BUDGET):
        if place is None:
            if builder.root:
                builder.root.notify(None, "build")
            return builder.root
        routine, index = place
        if index >= len(routine.steps):
            raise routine.overrun()
        place = builder.run(routine.steps[index], Target(routine, index + 1))
    message = f"{layout.routine.script.name} is still going after {BUDGET:,} commands"
    raise QuarterstepError(message, where=routine.steps[index].source, hint="is it an endless loop?")


def _reach_of_list(drawn: object) -> float:
    return reach_of(drawn) if isinstance(drawn, Mesh) else getattr(drawn, "reach", math.inf)

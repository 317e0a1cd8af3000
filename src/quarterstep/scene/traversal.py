"""Walks a scene graph and lists what to draw. It changes nothing."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.animation import Frame
from quarterstep.numeric import matrices
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.scene.graph import Kind, Node, NodeFlag
from quarterstep.script.names import Layer

SCREEN = (320, 240)  # The units of viewports and of orthographic drawing.
PLAYER_SHADOW = 99
_FIRST_SQUARE_SHADOW = 10
_DEFAULT_RADIUS = 300


class Actor(NamedTuple):
    """An object as it is to be drawn."""

    model: Node
    matrix: Array  # Without its scale.
    scale: Sequence[float]
    billboard: bool = False
    frame: Frame | None = None
    subject: Any = None  # What switch functions are given.
    held: "Actor | None" = None


class Ground(NamedTuple):
    """Where a shadow falls."""

    point: Array
    normal: Array
    down: Array
    kind: str  # `solid`, `ice`, or `liquid` for water and lava.


class Shadow(NamedTuple):
    centre: Array  # Of what casts it.
    ground: Ground
    radius: float
    darkness: float
    form: str  # `circle`, `square`, or `column` for the player's, which drapes over whatever is below.


class Fill(NamedTuple):
    color: tuple[float, float, float, float]


class Sky(NamedTuple):
    name: Any


class Draw(NamedTuple):
    layer: int
    matrix: Array
    what: Any  # A display list, or a `Shadow`, `Fill` or `Sky`.


class Lens(NamedTuple):
    """A projection and the camera that looks through it."""

    viewport: tuple[float, float, float, float] = (0, 0, 1, 1)  # Left, bottom, width and height, as fractions.
    spread: tuple[float, float] | None = None  # Tangents of the half angles; None for an orthographic lens.
    near: float = 0
    far: float = 0
    zoom: float = 1
    eye: Array = np.zeros(3)
    basis: Array = np.eye(3)  # Rows: right, up and back.


class Pass(NamedTuple):
    """What one master list collected through one lens, by layer and then in order of traversal."""

    lens: Lens
    depth_buffer: bool
    draws: list[Draw]


@dataclass(frozen=True)
class Sight:
    """What a traversal needs to know of the world."""

    world: Any
    eye: Array
    focus: Array
    up: Array
    size: tuple[int, int]
    actors: Callable[[], Iterable[Actor]]
    ground_under: Callable[[Array], Ground | None]


def spread_of(degrees: float, width: float, height: float) -> tuple[float, float]:
    """The tangents of half a view's width and height. The field of view is across the shorter side."""
    tangent = math.tan(math.radians(min(max(degrees, 1), 170) / 2)) / max(min(width, height), 1e-9)
    return tangent * width, tangent * height


def look_at(eye: Array, focus: Array, up: Array) -> Array:
    back = normalized(eye - focus)
    right = normalized(np.cross(up, back))
    return np.array([right, np.cross(back, right), back])


@dataclass
class _Animating:
    """The object whose model is being walked, and how many of its joints have been met."""

    actor: Actor | None = None
    joints: int = 0


@dataclass
class _Walk:
    sight: Sight
    passes: list[Pass] = field(default_factory=list)
    lens: Lens = field(default_factory=Lens)
    list_flags: int | None = None  # Of the master list that is collecting.
    list_start: int = 0
    current: _Animating = field(default_factory=_Animating)

    def visit(self, node: Node, matrix: Array) -> None:
        if not node.flags & NodeFlag.ACTIVE:
            return
        if node.flags & NodeFlag.CHILDREN_ONLY:
            self.descend(node, matrix)
        else:
            _VISITS.get(node.kind, _Walk.transform)(self, node, matrix)

    def descend(self, node: Node, matrix: Array) -> None:
        for child in node.children:
            self.visit(child, matrix)

    def draw(self, layer: int, matrix: Array, what: Any) -> None:
        if what is None or self.list_flags is None:
            return
        if len(self.passes) == self.list_start or self.passes[-1].lens is not self.lens:
            self.passes.append(Pass(self.lens, bool(self.list_flags & NodeFlag.DEPTH_BUFFER), []))
        self.passes[-1].draws.append(Draw(layer, matrix, what))

    def place(self, node: Node, matrix: Array) -> None:
        self.draw(node.flags >> 8 & 7, matrix, node.operands.get("list"))
        self.descend(node, matrix)

    def transform(self, node: Node, matrix: Array) -> None:
        self.place(node, matrix if node.matrix is None else matrix @ node.matrix)

    def through(self, node: Node, matrix: Array, **changes: Any) -> None:
        outer, self.lens = self.lens, self.lens._replace(**changes)
        self.descend(node, matrix)
        self.lens = outer

    def root(self, node: Node, matrix: Array) -> None:
        x, y, width, height = (
            node.operands[name] / SCREEN[n % 2] for n, name in enumerate(("x", "y", "width", "height"))
        )
        self.through(node, matrix, viewport=(x - width, 1 - y - height, 2 * width, 2 * height))

    def orthographic(self, node: Node, matrix: Array) -> None:
        self.through(node, matrix, spread=None, zoom=node.operands["percent"] / 100)

    def perspective(self, node: Node, matrix: Array) -> None:
        operands, degrees = node.operands, node.call(self.sight.world)
        spread = spread_of(
            degrees or operands["degrees"], *np.multiply(self.lens.viewport[2:], self.sight.size).tolist()
        )
        self.through(node, matrix, spread=spread, near=operands["near"], far=operands["far"])

    def camera(self, node: Node, matrix: Array) -> None:
        """A camera with a function is the game's; the function may give another eye and focus."""
        sight, operands = self.sight, node.operands
        eye, focus, up = sight.eye, sight.focus, sight.up
        fixed = [[operands[prefix + axis] for axis in "xyz"] for prefix in ("", "focus_")]
        if chosen := node.call(sight.world) if operands["function"] else fixed:
            eye, focus, up = (np.array(vector, float) for vector in (*chosen, (0, 1, 1e-9)))
        self.through(node, matrix, eye=eye, basis=look_at(eye, focus, up))

    def master_list(self, node: Node, matrix: Array) -> None:
        if self.list_flags is None:
            self.list_flags, self.list_start = node.flags, len(self.passes)
            self.descend(node, matrix)
            self.list_flags = None

    def in_view(self, matrix: Array) -> tuple[float, float]:
        """How far to the side of the camera an origin is, and how far in front."""
        x, _, back = (self.lens.basis @ (matrix[:3, 3] - self.lens.eye)).tolist()
        return abs(x), -back

    def level_of_detail(self, node: Node, matrix: Array) -> None:
        if node.operands["near"] <= self.in_view(matrix)[1] < node.operands["far"]:
            self.descend(node, matrix)

    def switch(self, node: Node, matrix: Array) -> None:
        subject = self.current.actor and self.current.actor.subject
        if node.children:
            case = int(node.call(self.sight.world, subject, node.operands["count"]) or 0)
            self.visit(node.children[case % len(node.children)], matrix)

    def joint(self, node: Node, matrix: Array) -> None:
        assert node.matrix is not None
        own, current = node.matrix, self.current
        if current.actor and (frame := current.actor.frame) and current.joints < len(frame.rotations):
            x, y, z = frame.rotations[current.joints]
            own = matrices.affine(matrices.euler(0, 0, z) @ matrices.euler(x, y, 0), own[:3, 3])
            own[:3, 3] += frame.translation if current.joints == 0 else 0
        current.joints += 1
        self.place(node, matrix @ own)

    def billboard(self, node: Node, matrix: Array) -> None:
        scale = self.current.actor.scale if self.current.actor else 1
        self.place(node, matrices.affine(self.lens.basis.T * scale, (matrix @ node.matrix)[:3, 3]))

    def shadow(self, node: Node, matrix: Array) -> None:
        if actor := self.current.actor:
            x, _, z = actor.frame.translation if actor.frame and actor.frame.shadow_follows else (0, 0, 0)
            centre, type = (matrix @ (x, 0, z, 1))[:3] + 20 * actor.matrix[:3, 1], node.operands["type"]
            if ground := self.sight.ground_under(centre):
                form = "column" if type == PLAYER_SHADOW else "square" if type >= _FIRST_SQUARE_SHADOW else "circle"
                layer = {"liquid": Layer.ALPHA, "ice": Layer.TRANSPARENT}.get(ground.kind, Layer.TRANSPARENT_DECAL)
                radius = node.operands["size"] * abs(actor.scale[0]) / 2
                self.draw(layer, actor.matrix, Shadow(centre, ground, radius, node.operands["solidity"] / 255, form))
        self.descend(node, matrix)

    def objects(self, node: Node, matrix: Array) -> None:
        for actor in self.sight.actors() if self.current.actor is None else ():
            placed, model = matrix @ actor.matrix, actor.model
            radius = model.operands["radius"] if model.kind == Kind.CULLING_RADIUS else _DEFAULT_RADIUS
            side, depth = self.in_view(placed)
            if self.lens.spread:
                edge = depth * math.tan(math.atan(self.lens.spread[0]) + math.radians(1))
                if not 100 - radius <= depth <= 20000 + radius or side > edge + radius:
                    continue
            self.model(actor, matrices.affine(self.lens.basis.T, placed[:3, 3]) if actor.billboard else placed)
        self.descend(node, matrix)

    def model(self, actor: Actor, matrix: Array) -> None:
        outer, self.current = self.current, _Animating(actor._replace(matrix=matrix))
        self.visit(actor.model, matrix * (*actor.scale, 1))
        self.current = outer

    def held_object(self, node: Node, matrix: Array) -> None:
        if (holder := self.current.actor) and holder.held:
            self.model(holder.held, matrices.affine(holder.matrix[:3, :3], (matrix @ node.matrix)[:3, 3]))
        self.descend(node, matrix)

    def generated(self, node: Node, matrix: Array) -> None:
        made = node.call(self.sight.world, "draw", node.operands["parameter"])
        layer, what = made if isinstance(made, tuple) and not isinstance(made, Fill) else (Layer.OPAQUE, made)
        self.draw(layer, matrix, what)
        self.descend(node, matrix)

    def background(self, node: Node, matrix: Array) -> None:
        what: Fill | Sky = Sky(node.operands.get("sky"))
        if (color := node.operands.get("color")) is not None:
            what = Fill(((color >> 11) / 31, (color >> 6 & 31) / 31, (color >> 1 & 31) / 31, 1))
        self.draw(Layer.FORCE, matrix, what)
        self.descend(node, matrix)


_VISITS = {kind: getattr(_Walk, kind.name.lower()) for kind in Kind if hasattr(_Walk, kind.name.lower())}


def traverse(root: Node, sight: Sight) -> list[Pass]:
    walk = _Walk(sight)
    walk.visit(root, np.eye(4))
    for each in walk.passes:
        each.draws.sort(key=lambda draw: draw.layer)
    return walk.passes

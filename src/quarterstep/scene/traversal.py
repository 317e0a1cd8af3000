"""Walks a scene graph and lists what to draw. It changes nothing."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.animation import Posture
from quarterstep.assets.model import FittedRig
from quarterstep.assets.rig import PosedRig, Rig
from quarterstep.numeric import matrices
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.scene.graph import Leaf, Node, NodeFlag, NodeKind
from quarterstep.scene.natives import by_room
from quarterstep.script.names import Layer

SCREEN = (320, 240)  # The units of viewports and of orthographic drawing.
PLAYER_SHADOW = 99
_FIRST_SQUARE_SHADOW = 10
_LEAST_SHADOW = 0.008  # A shadow's radius over its distance, below which it is not drawn.
_USUAL_DISTANCE = 2000  # From further off, as in an overview, the near and far planes recede, and fog with them.
_LIFT = 20  # A shadow is cast from this far above an object's origin.
_SHADOW_LAYERS = {"liquid": Layer.ALPHA, "ice": Layer.TRANSPARENT, "solid": Layer.TRANSPARENT_DECAL}


class Actor(NamedTuple):
    """An object as it is to be drawn."""

    model: Node
    matrix: Array  # Without its scale.
    scale: Sequence[float]
    billboard: bool = False
    posture: Posture | None = None
    subject: Any = None  # What switch functions are given.
    held: "Actor | None" = None
    riders: "Mapping[int, list[Actor]] | None" = None  # By joint or node. Their matrices only turn them there.
    rig: Rig | None = None  # The one whose nodes they are on, if they are not on joints.


class ShadowGround(NamedTuple):
    """Where a shadow falls."""

    point: Vec
    normal: Vec
    down: Vec
    kind: str  # `solid`, `ice`, or `liquid` for water and lava.


class Shadow(NamedTuple):
    centre: Vec  # Of what casts it.
    ground: ShadowGround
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
    follows: bool = False  # It is the game's own camera, which comes close to walls.


class DrawnActor(NamedTuple):
    actor: Actor
    draws: list[Draw]


class Pass(NamedTuple):
    """What one master list collected through one lens, by layer and then in order of traversal."""

    lens: Lens
    depth_buffer: bool
    draws: list[Draw]
    actors: list[DrawnActor]  # Those that are in view, each with its share of the draws.


@dataclass(frozen=True)
class Sight:
    """What a traversal needs to know of the world."""

    world: object
    rooms: Collection[int] | None  # None shows them all.
    eye: Array
    focus: Array
    up: Array
    size: tuple[int, int]
    actors: Callable[[], list[Actor]]
    ground_under: Callable[[Vec, Any], ShadowGround | None]  # Given a point, and the subject that is there.
    pose: Callable[[FittedRig, Any], PosedRig]  # Given a loaded model, and the subject that wears it.
    widening: float = 1.0  # Of the lens, for the game's own camera.


def spread_of(degrees: float, width: float, height: float) -> tuple[float, float]:
    """The tangents of half a view's width and height. The field of view is across the shorter side."""
    tangent = math.tan(math.radians(min(max(degrees, 1), 170) / 2)) / max(min(width, height), 1e-9)
    return tangent * width, tangent * height


def cross(a: Array, b: Array) -> Array:
    """As `np.cross`, which takes several times as long over a few vectors."""
    (ax, ay, az), (bx, by, bz) = a.T, b.T
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]).T


def look_at(eye: Array, focus: Array, up: Array) -> Array:
    back = normalized(eye - focus)
    right = normalized(cross(up, back))
    return np.array([right, cross(back, right), back])


@dataclass(slots=True)
class _Animating:
    """The object whose model is being walked, and how many of its joints have been met."""

    actor: Actor
    matrix: Array  # Without its scale.
    depth: float  # In front of the camera.
    joints: int = 0


@dataclass(slots=True)
class _Walk:
    sight: Sight
    passes: list[Pass] = field(default_factory=list)
    lens: Lens = field(default_factory=Lens)
    list_flags: int | None = None  # Of the master list that is collecting.
    draws: list[Draw] | None = None  # Of the pass that it is filling.
    current: _Animating | None = None

    def visit(self, leaves: list[Leaf], matrix: Array) -> None:
        for own, layer, what, node in leaves:
            placed = matrix if own is None else matrix.dot(own)
            if node is not None:
                _VISITS[node.kind](self, node, placed)
            elif type(what) is FittedRig:
                self.loaded_model(layer, placed, what)
            else:
                self.draw(layer, placed, what)

    def descend(self, node: Node, matrix: Array) -> None:
        self.visit(node.contents, matrix)

    def draw(self, layer: int, matrix: Array, what: Any) -> None:
        if self.draws is None:
            if self.list_flags is None:
                return
            self.draws = []
            self.passes.append(Pass(self.lens, bool(self.list_flags & NodeFlag.DEPTH_BUFFER), self.draws, []))
        self.draws.append(Draw(layer, matrix, what))

    def loaded_model(self, layer: int, matrix: Array, model: FittedRig) -> None:
        self.rig(layer, matrix, self.sight.pose(model, self.current and self.current.actor.subject))

    def rig(self, layer: int, matrix: Array, posed: PosedRig) -> None:
        """A rig is in two layers if it is translucent. What its nodes carry goes with the first."""
        self.draw(layer, matrix, posed)
        if layer >= Layer.TRANSPARENT:
            return
        for node, light in posed.rig.lights:
            self.draw(Layer.FORCE, matrix @ posed.nodes[node], light)
        if (current := self.current) and (riders := current.actor.riders) and current.actor.rig is posed.rig:
            for node in filter(range(len(posed.nodes)).__contains__, riders):
                self.ride(riders[node], matrix @ posed.nodes[node], current)

    def ride(self, riders: list[Actor], matrix: Array, host: _Animating) -> None:
        """They take their place and their turn from a matrix, but keep their own size."""
        mount = matrices.affine(normalized(matrix[:3, :3].T).T, matrix[:3, 3])
        for rider in riders:
            placed = mount @ rider.matrix
            self.model(_Animating(rider, placed, host.depth), placed * (*rider.scale, 1))

    def through(self, node: Node, matrix: Array, **changes: Any) -> None:
        outer, self.lens, self.draws = self.lens, self.lens._replace(**changes), None
        self.descend(node, matrix)
        self.lens, self.draws = outer, None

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
        stretch = max(1.0, math.dist(self.sight.eye, self.sight.focus) / _USUAL_DISTANCE)
        self.through(node, matrix, spread=spread, near=operands["near"] * stretch, far=operands["far"] * stretch)

    def camera(self, node: Node, matrix: Array) -> None:
        """A camera with a function is the game's; the function may give another eye and focus."""
        sight, operands = self.sight, node.operands
        eye, focus, up, spread = sight.eye, sight.focus, sight.up, self.lens.spread
        fixed = [[operands[prefix + axis] for axis in "xyz"] for prefix in ("", "focus_")]
        if chosen := node.call(sight.world) if operands["function"] else fixed:
            eye, focus, up = (np.array(vector, float) for vector in (*chosen, (0, 1, 1e-9)))
        elif spread:
            spread = spread[0] * sight.widening, spread[1] * sight.widening
        self.through(node, matrix, eye=eye, basis=look_at(eye, focus, up), spread=spread, follows=not chosen)

    def master_list(self, node: Node, matrix: Array) -> None:
        if self.list_flags is None:
            self.list_flags = node.flags
            self.descend(node, matrix)
            self.list_flags = self.draws = None

    def level_of_detail(self, node: Node, matrix: Array) -> None:
        depth = self.lens.basis[2].dot(self.lens.eye - matrix[:3, 3])
        if node.operands["near"] <= depth < node.operands["far"]:
            self.descend(node, matrix)

    def switch(self, node: Node, matrix: Array) -> None:
        if not node.children:
            return
        if node.operands.get("function") is by_room:
            self.visit(_in_rooms(node, self.sight.rooms), matrix)
            return
        subject = self.current and self.current.actor.subject
        case = int(node.call(self.sight.world, subject, node.operands["count"]) or 0)
        self.visit(node.children[case % len(node.children)].leaves, matrix)

    def joint(self, node: Node, matrix: Array) -> None:
        if current := self.current:
            actor = current.actor
            if actor.posture and current.joints < len(actor.posture.turns):
                matrix = matrix.dot(actor.posture.turns[current.joints])
            if actor.riders and not actor.rig and current.joints in actor.riders:
                self.ride(actor.riders[current.joints], matrix, current)
            current.joints += 1
        self.visit(node.contents, matrix)

    def billboard(self, node: Node, matrix: Array) -> None:
        facing = matrix.copy()
        facing[:3, :3] = self.lens.basis.T * (self.current.actor.scale if self.current else 1)
        self.descend(node, facing)

    def shadow(self, node: Node, matrix: Array) -> None:
        if self.current:
            self.cast_shadow(node.operands, matrix, self.current)
        self.descend(node, matrix)

    def cast_shadow(self, operands: dict[str, Any], matrix: Array, current: _Animating) -> None:
        actor, type = current.actor, operands["type"]
        radius = operands["size"] * abs(actor.scale[0]) / 2
        if radius < _LEAST_SHADOW * current.depth and type != PLAYER_SHADOW:
            return
        if actor.posture and any(shift := actor.posture.shadow_shift):
            matrix = matrix @ matrices.affine(None, (shift[0], 0, shift[1]))
        at, up = matrix.item, current.matrix.item
        centre = at(0, 3) + _LIFT * up(0, 1), at(1, 3) + _LIFT * up(1, 1), at(2, 3) + _LIFT * up(2, 1)
        if ground := self.sight.ground_under(centre, actor.subject):
            form = "column" if type == PLAYER_SHADOW else "square" if type >= _FIRST_SQUARE_SHADOW else "circle"
            shadow = Shadow(centre, ground, radius, operands["solidity"] / 255, form)
            self.draw(_SHADOW_LAYERS[ground.kind], current.matrix, shadow)

    def objects(self, node: Node, matrix: Array) -> None:
        if self.current is None and (actors := self.sight.actors()):
            placed = matrix @ np.array([actor.matrix for actor in actors])
            scales = np.array([(*actor.scale, 1) for actor in actors])
            placed[[actor.billboard for actor in actors], :3, :3] = self.lens.basis.T
            radii = np.abs(scales).max(axis=1) * [actor.model.radius for actor in actors]
            seen, depths = _in_view(self.lens, placed[:, :3, 3], radii)
            scaled = placed * scales[:, None]
            for index in seen:
                first = len(self.draws or ())
                self.model(_Animating(actors[index], placed[index], depths[index]), scaled[index])
                if self.draws:
                    self.passes[-1].actors.append(DrawnActor(actors[index], self.draws[first:]))
        self.descend(node, matrix)

    def model(self, animating: _Animating, matrix: Array) -> None:
        outer, self.current = self.current, animating
        self.visit(animating.actor.model.leaves, matrix)
        self.current = outer

    def held_object(self, node: Node, matrix: Array) -> None:
        if (holder := self.current) and (held := holder.actor.held):
            placed = matrices.affine(holder.matrix[:3, :3], (matrix @ node.matrix)[:3, 3])
            self.model(_Animating(held, placed, holder.depth), placed * (*held.scale, 1))
        self.descend(node, matrix)

    def generated(self, node: Node, matrix: Array) -> None:
        made = node.call(self.sight.world, "draw", node.operands["parameter"])
        layer, what = made if isinstance(made, tuple) and not isinstance(made, Fill) else (Layer.OPAQUE, made)
        if type(what) is PosedRig:
            self.rig(layer, matrix, what)
        elif what is not None:
            self.draw(layer, matrix, what)
        self.descend(node, matrix)

    def background(self, node: Node, matrix: Array) -> None:
        what: Fill | Sky = Sky(node.operands.get("sky"))
        if (color := node.operands.get("color")) is not None:
            what = Fill(((color >> 11) / 31, (color >> 6 & 31) / 31, (color >> 1 & 31) / 31, 1))
        self.draw(Layer.FORCE, matrix, what)
        self.descend(node, matrix)


_VISITS = {kind: getattr(_Walk, kind.name.lower()) for kind in NodeKind if hasattr(_Walk, kind.name.lower())}


def _in_rooms(switch: Node, rooms: Collection[int] | None) -> list[Leaf]:
    """A room's case also holds what can be seen of its neighbours, which must be drawn only once."""
    cases = switch.children
    if rooms is not None:
        cases = [cases[max(0, room - 1) % len(cases)] for room in rooms]
    if len(cases) == 1:
        return cases[0].leaves
    leaves: dict[object, Leaf] = {}
    for leaf in (leaf for case in cases for leaf in case.leaves):
        own, layer, what, node = leaf
        leaves.setdefault((None if own is None else own.tobytes(), layer, id(what), node), leaf)
    return list(leaves.values())


def _in_view(lens: Lens, centres: Array, radii: Array) -> tuple[list[int], list[float]]:
    """Which balls may be seen, and how far in front each is. None is culled for being too high or low, since a layout's
    culling radius need not cover its height."""
    side, _, back = lens.basis @ (centres - lens.eye).T
    seen = np.isfinite(back)
    if lens.spread:
        half = math.atan(lens.spread[0]) + math.radians(1)
        seen &= (back <= radii) & (-back <= lens.far + radii)
        seen &= np.abs(side) * math.cos(half) + back * math.sin(half) <= radii
    return np.flatnonzero(seen).tolist(), (-back).tolist()


def traverse(root: Node, sight: Sight) -> list[Pass]:
    walk = _Walk(sight)
    walk.visit(root.leaves, matrices.affine())
    for each in walk.passes:
        each.draws.sort(key=attrgetter("layer"))
    return walk.passes

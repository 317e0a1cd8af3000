"""What a traversal needs of a world: its objects and the character as actors, and the ground under a shadow."""

import math
from collections.abc import Iterator

import numpy as np

from quarterstep.assets.animation import Frame
from quarterstep.collision.surface_types import TYPE_IDS
from quarterstep.level import standard
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.objects import slots
from quarterstep.objects.behavior import Behavior
from quarterstep.objects.object import Object
from quarterstep.render.poses import posture_of
from quarterstep.scene.graph import Node, NodeFlag
from quarterstep.scene.traversal import Actor, Ground, Sight
from quarterstep.script.instructions import caller
from quarterstep.world.view import Shot
from quarterstep.world.world import World

_MIDDLE = 76  # The height about which the character tumbles.
_LONGEST_GLIDE = 1500  # An object that goes further in a tick is not drawn on the way.
_SHOWN = NodeFlag.ACTIVE | NodeFlag.INVISIBLE


def sight_of(world: World, shot: Shot, size: tuple[int, int], share: float) -> Sight:
    def actors() -> Iterator[Actor]:
        for thing in world._director.pool:
            if thing._ints[slots.NODE_FLAGS] & _SHOWN == NodeFlag.ACTIVE and not thing.held:
                if actor := _object(world, thing, share):
                    yield actor
        if player := _player(world, shot, share):
            yield player

    return Sight(world, shot.eye, shot.focus, shot.up, size, actors, lambda point: _ground_under(world, point))


def _model_of(world: World, thing: Object) -> Node | None:
    director, model = world._director, thing._model
    if not model and isinstance(thing, Behavior):
        model = director.linked.own_model(type(thing), thing._collision)
    return model if isinstance(model, Node) else director.definitions.models.get(model)


def _object(world: World, thing: Object, share: float) -> Actor | None:
    if not (model := _model_of(world, thing)):
        return None
    ints, floats, was, now = thing._ints, thing._floats, slots.WAS_DRAWN, slots.DRAWN
    if not math.dist(floats[was : was + 3], floats[now : now + 3]) < _LONGEST_GLIDE:
        was = now
    position = [floats[was + n] + (floats[now + n] - floats[was + n]) * share for n in range(3)]
    angles = [
        ints[was + n] + ((ints[now + n] - ints[was + n] + 0x8000) % 0x10000 - 0x8000) * share for n in range(3, 6)
    ]
    matrix = np.array([*zip(*thing._axes(angles), position, strict=True), (0, 0, 0, 1)])
    frame = None
    if ints[slots.ANIMATION] >= 0:
        frame = thing._animations[ints[slots.ANIMATION]]._frame(
            ints[slots.CLOCK], floats[slots.OWN["animation_height"]]
        )
    return Actor(model, matrix, thing.scale, bool(ints[slots.NODE_FLAGS] & NodeFlag.BILLBOARD), frame, thing)


def _player(world: World, shot: Shot, share: float) -> Actor | None:
    body, director = world._body, world._director
    if np.linalg.norm(shot.eye - shot.focus) < 70 or body.invulnerable_timer % 4 >= 2:
        return None
    linked, spawn = director.linked, director.definitions.player
    model = director.definitions.models.get(spawn.model) if spawn else None
    model = model or linked.graph(linked.program.link(standard.symbols()["pip_geo"], "geo", caller()))
    if spawn is None or model is None:
        return None
    posture = posture_of(body, share - 1)
    middle = np.array([0, _MIDDLE * posture.squat, 0])
    turn = matrices.euler(posture.pitch, posture.spin, posture.roll)
    matrix = matrices.affine(shot.body, shot.feet) @ matrices.affine(
        turn, middle - turn @ middle + (0, posture.rise, posture.ahead)
    )
    limbs = (posture.left_arm, 1), (posture.right_arm, -1), (posture.left_leg, 1), (posture.right_leg, -1)
    joints = [angles for (forward, out), side in limbs for angles in ((-forward, 0, 0), (0, 0, side * out))]
    bulge, held = 1 + 0.45 * (1 - posture.squat), world.held and _object(world, world.held, share)
    return Actor(model, matrix, (bulge, posture.squat, bulge), False, Frame((0, 0, 0), joints), None, held or None)


def _ground_under(world: World, point: Array) -> Ground | None:
    """Shadows fall along a shadow field if one applies, and otherwise along gravity."""
    if not np.abs(point).max() < 1e11:
        return None
    down = np.array([0.0, -1.0, 0.0])
    if world._engine.layout.free:
        pulls = (world.gravity.at(point, types=kind, up=world.player.up).direction for kind in ("shadow", "normal"))
        down = np.array(next(filter(any, pulls), np.negative(world.player.up)))
    if not (hit := world.terrain.ray_cast(point, down, 6000)):
        return None
    if down[1] == -1 and hit.point[1] < (level := world.terrain.find_water_level(point[0], point[2])) < point[1]:
        return Ground(np.array([point[0], level, point[2]]), -down, down, "liquid")
    kind = {TYPE_IDS["ice"]: "ice", TYPE_IDS["burning"]: "liquid"}.get(hit.surface.type, "solid")
    return Ground(np.array(hit.point), np.array(hit.normal), down, kind)

"""What a traversal needs of a world: its objects and the character, as actors."""

import math

import numpy as np

from quarterstep.level import builtins
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.objects import slots
from quarterstep.objects.behavior import Behavior
from quarterstep.objects.object import Object
from quarterstep.presentation.camera_rig import Shot
from quarterstep.render.animator import Stance
from quarterstep.render.shadow_receivers import ShadowReceivers
from quarterstep.scene.graph import Node, NodeFlag
from quarterstep.scene.traversal import Actor, Sight, cross
from quarterstep.script.instructions import caller
from quarterstep.world.world import World

_LONGEST_GLIDE = 1500  # An object that goes further in a tick is not drawn on the way.
_NEAREST_EYE = 70  # The character is not drawn round the camera.
_SHOWN, _ACTIVE, _BILLBOARD = int(NodeFlag.ACTIVE | NodeFlag.INVISIBLE), int(NodeFlag.ACTIVE), int(NodeFlag.BILLBOARD)
_ANIMATION_HEIGHT, _HELD = slots.OWN["animation_height"], int(slots.Held.HELD)


def sight_of(
    world: World, shot: Shot, size: tuple[int, int], share: float, stance: Stance, grounds: ShadowReceivers
) -> Sight:
    def actors() -> list[Actor]:
        shown = [
            thing
            for thing in world._director.pool
            if thing._ints[slots.NODE_FLAGS] & _SHOWN == _ACTIVE and thing._ints[slots.HELD] != _HELD
        ]
        return _objects(world, shown, share) + _player(world, shot, share, stance)

    return Sight(world, shot.eye, shot.focus, shot.up, size, actors, grounds.under)


def _model_of(world: World, thing: Object) -> Node | None:
    director, model = world._director, thing._model
    if not model and isinstance(thing, Behavior):
        model = director.linked.own_model(type(thing), thing._collision)
    return model if isinstance(model, Node) else director.definitions.models.get(model)


def _objects(world: World, things: list[Object], share: float) -> list[Actor]:
    kinds = [(type(thing), thing._model, id(thing._collision)) for thing in things]  # These decide the model.
    models = {kind: _model_of(world, thing) for kind, thing in dict(zip(kinds, things, strict=True)).items()}
    modelled = [(thing, model) for kind, thing in zip(kinds, things, strict=True) if (model := models[kind])]
    memory = b"".join([thing._ints for thing, _ in modelled])
    ints, floats = (np.frombuffer(memory, kind).reshape(-1, slots.SLOT_COUNT) for kind in (np.int32, np.float32))
    with np.errstate(invalid="ignore", over="ignore"):  # A script can write any bits.
        placements = _placements(ints, floats, share)
    scales = np.nan_to_num(floats[:, slots.SCALE : slots.SCALE + 3]).tolist()
    states = ints[:, [slots.NODE_FLAGS, slots.ANIMATION, slots.CLOCK]].tolist()
    actors = []
    for (thing, model), matrix, scale, (flags, playing, clock) in zip(
        modelled, placements, scales, states, strict=True
    ):
        frame = None if playing < 0 else thing._animations[playing]._frame(clock, thing._floats[_ANIMATION_HEIGHT])
        actors.append(Actor(model, matrix, scale, bool(flags & _BILLBOARD), frame, thing))
    return actors


def _placements(ints: Array, floats: Array, share: float) -> Array:
    """A matrix for each object, from its row of slots."""
    was, now = (floats[:, slot : slot + 3].astype(float) for slot in (slots.WAS_DRAWN, slots.DRAWN))
    faced, faces = (ints[:, slot + 3 : slot + 6].astype(float) for slot in (slots.WAS_DRAWN, slots.DRAWN))
    glides = (np.linalg.norm(now - was, axis=1) < _LONGEST_GLIDE)[:, None]
    angles = faces - ((faces - faced + 0x8000) % 0x10000 - 0x8000) * (1 - share) * glides
    (sp, sy, sr), (cp, cy, cr) = (wave(angles.T * (math.pi / 0x8000)) for wave in (np.sin, np.cos))
    turns = np.array(
        [
            [cy * cr + sp * sy * sr, sp * sy * cr - cy * sr, cp * sy],
            [cp * sr, cp * cr, -sp],
            [sp * cy * sr - sy * cr, sy * sr + sp * cy * cr, cp * cy],
        ]
    ).transpose(2, 0, 1)
    if (framed := ints[:, slots.FRAMED] != 0).any():
        up, ahead = (floats[framed, slot : slot + 3] for slot in (slots.UP, slots.AHEAD))
        turns[framed] = np.stack([cross(up, ahead), up, ahead], axis=2) @ turns[framed]
    placed = np.zeros((len(ints), 4, 4))
    placed[:, :3, :3], placed[:, :3, 3], placed[:, 3, 3] = turns, np.where(glides, was + (now - was) * share, now), 1
    return np.nan_to_num(placed, copy=False, posinf=0, neginf=0)


def _player(world: World, shot: Shot, share: float, stance: Stance) -> list[Actor]:
    director = world._director
    linked, spawn = director.linked, director.definitions.player
    if spawn is None or math.dist(shot.eye, shot.focus) < _NEAREST_EYE or world._body.invulnerable_timer % 4 >= 2:
        return []
    model = stance.model or director.definitions.models.get(spawn.model)
    if not (model := model or linked.graph(linked.program.link(builtins.symbols()["pip_geo"], "geo", caller()))):
        return []
    facing = shot.body
    if stance.showing_off > 0.01:
        aside, _, ahead = (shot.eye - shot.feet) @ facing
        facing = facing @ matrices.rotation((0, 1, 0), math.degrees(math.atan2(aside, ahead)) * stance.showing_off)
    bulge = 1 + 0.5 * (1 - stance.stretch)
    held = next(iter(_objects(world, [world.held], share)), None) if world.held else None
    placed = matrices.affine(facing, shot.feet)
    return [Actor(model, placed, (bulge, stance.stretch, bulge), False, stance.frame, stance, held)]

"""What a traversal needs of a world: its objects and the character, as actors."""

import math

import numpy as np

from quarterstep.assets.animation import posture_at
from quarterstep.assets.rig import Rig
from quarterstep.character.catalog import Action
from quarterstep.numeric import matrices
from quarterstep.objects import slots
from quarterstep.objects.scripted import loaded_model_of
from quarterstep.presentation.animator import Stance
from quarterstep.presentation.camera_rig import Shot
from quarterstep.presentation.model_animator import ModelAnimator
from quarterstep.presentation.placements import placements
from quarterstep.presentation.shadow_receivers import ShadowReceivers
from quarterstep.scene.graph import NodeFlag
from quarterstep.scene.traversal import Actor, Sight
from quarterstep.state.body import Power
from quarterstep.state.objects import Attached
from quarterstep.world.frame import DrawnObjects, Frame

_ATTACHMENT = [slots.ATTACHED_TO, slots.ATTACHED_NODE]


def sight_of(
    frame: Frame,
    shot: Shot,
    size: tuple[int, int],
    share: float,
    stance: Stance,
    receivers: ShadowReceivers,
    models: ModelAnimator,
) -> Sight:
    def actors() -> list[Actor]:
        drawn = frame.visible_objects()
        return _mounted(frame, drawn, share, _objects(drawn, share), _player(frame, shot, share, stance))

    view = shot.eye, shot.focus, shot.up
    rooms = None if shot.every_room else {frame.room, frame.room_at(shot.eye) or frame.room}
    return Sight(frame.world_for_natives, rooms, *view, size, actors, receivers.under, models.pose, shot.widening)


def _mounted(frame: Frame, drawn: DrawnObjects, share: float, objects: list[Actor], player: list[Actor]) -> list[Actor]:
    """The actors, of which those that are attached have become the riders of their hosts."""
    attached = np.flatnonzero(drawn.ints[:, slots.ATTACHED_TO])
    if not len(attached):
        return objects + player
    ints = drawn.ints[attached]
    turns = placements(ints, share, only_turns=True)
    riders: dict[object, dict[int, list[Actor]]] = {}  # By host, and then by node.
    free = dict(enumerate(objects))
    for index, (to, node), turn in zip(attached.tolist(), ints[:, _ATTACHMENT].tolist(), turns, strict=True):
        if host := Attached.PLAYER if to == Attached.PLAYER else objects[index].subject.parent:
            riders.setdefault(host, {}).setdefault(node, []).append(free.pop(index)._replace(matrix=turn))

    def carrying(actor: Actor, host: object, rig: Rig | None) -> Actor:
        if host not in riders:
            return actor
        return actor._replace(riders={node: list(map(of_object, on)) for node, on in riders[host].items()}, rig=rig)

    def of_object(actor: Actor) -> Actor:
        model = loaded_model_of(actor.subject)
        return carrying(actor, actor.subject, model.rig if model else None)

    def of_player(actor: Actor) -> Actor:
        carrier = carrying(actor, Attached.PLAYER, frame.custom_model.rig if frame.custom_model else None)
        return carrier._replace(held=actor.held and of_object(actor.held))

    return [*map(of_object, free.values()), *map(of_player, player)]


def _objects(drawn: DrawnObjects, share: float) -> list[Actor]:
    ints, floats = drawn.ints, drawn.floats
    sizes = floats[:, slots.SCALE : slots.SCALE + 3]
    scales = np.where(np.isfinite(sizes), sizes, 0).tolist()  # A script can write any bits.
    billboards = (ints[:, slots.NODE_FLAGS] & int(NodeFlag.BILLBOARD) != 0).tolist()
    clocks, heights = ints[:, slots.CLOCK].tolist(), floats[:, slots.ANIMATION_HEIGHT].tolist()
    postures = [
        animation and posture_at(animation, clock, height)
        for animation, clock, height in zip(drawn.animations, clocks, heights, strict=True)
    ]
    return list(map(Actor, drawn.models, placements(ints, share), scales, billboards, postures, drawn.handles))


def _player(frame: Frame, shot: Shot, share: float, stance: Stance) -> list[Actor]:
    model = frame.player_model()
    is_hidden = frame.body.powers & Power.HIDDEN or frame.body.invulnerable_timer % 4 >= 2
    if not model or is_hidden or frame.body.action == Action.CANNON or shot.is_inside_player:
        return []
    facing = shot.body
    if stance.showing_off > 0.01:
        aside, _, ahead = (shot.eye - shot.feet) @ facing
        facing = facing @ matrices.rotation(
            (0, 1, 0), math.degrees(math.atan2(aside, ahead)) * stance.showing_off, portable=False
        )
    bulge = 1 + 0.5 * (1 - stance.stretch)
    carried = frame.held_object()
    held = next(iter(_objects(carried, share)), None) if carried else None
    placed = matrices.affine(facing, shot.feet)
    return [Actor(stance.model or model, placed, (bulge, stance.stretch, bulge), False, stance.posture, stance, held)]

"""Keeps the collision and the gravity in step with the objects that are solid or that have gravity."""

from collections.abc import Sequence
from typing import Any

from quarterstep.collision.layout import Mover
from quarterstep.collision.poses import Pose
from quarterstep.errors import QuarterstepError
from quarterstep.gravity import Field, Planetoid
from quarterstep.level.linked import Linked
from quarterstep.objects import slots
from quarterstep.objects.object import Object
from quarterstep.objects.pool import BEFORE_OVERLAPS, Pool
from quarterstep.world.character_state import CharacterState

SavedSolids = tuple[tuple[int, Pose, Pose], ...]  # Each object's number, and its poses a tick ago and now.


def pose_of(thing: Object) -> Pose:
    floats, angles = thing._floats, thing._ints[slots.FACE_ANGLES : slots.FACE_ANGLES + 3]
    own = floats[slots.UP : slots.UP + 6].tolist()
    return Pose(thing.position, tuple(angles), thing.scale, tuple(own[:3]), tuple(own[3:]))


def _has_gravity(thing: Object) -> Any:
    return getattr(thing, "gravity", ())


class Solids:
    """Only objects of the lists that are updated before the character's can be solid, as in the reference."""

    def __init__(self, engine: CharacterState) -> None:
        self._engine = engine
        self._made: dict[int, tuple[Any, Mover]] = {}
        self._poses: dict[int, tuple[bytes, Pose]] = {}  # With the memory that each was read from.

    def underfoot(self) -> int:
        """The number of the object that carries the character, or -1."""
        layout = self._engine.layout
        index = self._engine.body.platform - (layout.first_mover if layout.free else 0)
        return layout.movers[index].uid if 0 <= index < len(layout.movers) else -1

    def follow(self, pool: Pool, linked: Linked, *, moving: bool = True) -> None:
        """Take the objects' poses for this tick. If not `moving`, only drop those that have gone."""
        layout = self._engine.layout
        before = {mover.uid: pose for mover, pose in zip(layout.movers, layout.poses, strict=True)}
        if not moving:
            self.restore(pool, linked, tuple(saved for saved in self.save() if saved[0] in pool.by_uid))
            return
        things = [
            t for number in BEFORE_OVERLAPS for t in pool.lists[number] if t._ints[slots.SOLIDITY] or _has_gravity(t)
        ]
        poses = [self._pose(thing) for thing in things]
        self._set(
            things, linked, poses, [before.get(thing._uid, pose) for thing, pose in zip(things, poses, strict=True)]
        )

    def save(self) -> SavedSolids:
        layout = self._engine.layout
        return tuple(zip((mover.uid for mover in layout.movers), layout.poses_before, layout.poses, strict=True))

    def restore(self, pool: Pool, linked: Linked, saved: SavedSolids) -> None:
        self._set(
            [pool.by_uid[uid] for uid, _, _ in saved], linked, [each[2] for each in saved], [each[1] for each in saved]
        )

    def _pose(self, thing: Object) -> Pose:
        known = self._poses.get(thing._uid)
        if not known or known[0] != thing._memory:
            known = self._poses[thing._uid] = bytes(thing._memory), pose_of(thing)
        return known[1]

    def _set(self, things: Sequence[Object], linked: Linked, poses: list[Pose], before: list[Pose]) -> None:
        layout, movers = self._engine.layout, [self._mover(thing, linked) for thing in things]
        if len(movers) == len(layout.movers) and all(
            new is old for new, old in zip(movers, layout.movers, strict=True)
        ):
            layout.move(poses, before)
        else:
            self._made = {mover.uid: self._made[mover.uid] for mover in movers}
            self._poses = {}
            self._engine.arrange(movers, poses, before)

    def _mover(self, thing: Object, linked: Linked) -> Mover:
        collision = thing._collision if thing._ints[slots.SOLIDITY] else None
        key = id(collision), thing._kind, thing._name
        if self._made.get(thing._uid, (None,))[0] != key:
            piece, solid, planetoid = linked.solid(collision, thing._kind.owner)
            gravity = _has_gravity(thing)
            if gravity and not self._engine.layout.free:
                message = f"{thing.name} has gravity, and classic rules have none but down"
                raise QuarterstepError(message, where=thing._kind.owner._defined_at, hint="use free rules")
            fields = (
                (gravity,) if isinstance(gravity, Field) else () if isinstance(gravity, Planetoid) else tuple(gravity)
            )
            placed = Pose() if piece.position is None else Pose(piece.position)
            self._made[thing._uid] = key, Mover(thing._uid, thing.name, solid, placed, planetoid, fields)
        return self._made[thing._uid][1]

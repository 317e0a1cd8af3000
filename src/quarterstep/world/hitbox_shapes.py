"""The hitboxes round the player, as shapes that can be shown."""

from collections.abc import Iterator
from typing import NamedTuple

from quarterstep.errors import LARGEST
from quarterstep.numeric.vectors import Vec
from quarterstep.objects.object import Object
from quarterstep.state.objects import ObjectRow
from quarterstep.world.interactions import CROUCHED_HEIGHT, HARMFUL, HEIGHT, LOW_ACTIONS, RADIUS
from quarterstep.world.player import Player
from quarterstep.world.state import State


class Cylinder(NamedTuple):
    """A hitbox."""

    base: Vec
    up: Vec
    radius: float
    height: float
    role: str  # `player`, `harmless` or `harmful`.


def hitboxes_near(state: State, player: Player, reach: float) -> list[Cylinder]:
    """The player's, and those of the objects within reach of it that can be touched."""
    feet, height = player.position, CROUCHED_HEIGHT if state.character.body.action in LOW_ACTIONS else HEIGHT
    found = [Cylinder(feet, player.up, RADIUS, height, "player")]
    for thing in state.objects.objects(living_only=True):
        row = state.objects.row(thing)
        if not row.intangible and thing.distance_to(feet) < reach + row.hitbox.radius:
            found += _cylinders_of(thing, row)
    return [each for each in found if abs(each.radius) + abs(each.height) < LARGEST]  # A script can write any bits.


def _cylinders_of(thing: Object, row: ObjectRow) -> Iterator[Cylinder]:
    """If a harmful object has a hurtbox, only that inner part of it hurts."""
    x, y, z = (part - row.hitbox_drop * rise for part, rise in zip(thing.position, thing.up, strict=True))
    hurting = (row.hurtbox if row.hurtbox.radius else row.hitbox) if row.interact_type & HARMFUL else None
    if hurting:
        yield Cylinder((x, y, z), thing.up, hurting.radius, hurting.height, "harmful")
    if not hurting or row.hurtbox.radius:
        yield Cylinder((x, y, z), thing.up, row.hitbox.radius, row.hitbox.height, "harmless")

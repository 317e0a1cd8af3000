"""The functions that behaviour scripts call to be solid."""

import math
from typing import Any

from quarterstep.objects import slots
from quarterstep.objects.object import Object
from quarterstep.script.names import FIELDS

_COLLISION_DISTANCE, _DRAWING_DISTANCE = FIELDS["oCollisionDistance"], FIELDS["oDrawingDistance"]


def load_object_collision_model(thing: Object, world: Any) -> None:
    """Be solid for this tick, if the player is near enough and in the same room; and be drawn if it is near at all."""
    ints, floats, pool = thing._ints, thing._floats, thing._pool
    distance = math.dist(thing.position, pool.player)
    if distance < floats[_COLLISION_DISTANCE] and pool.shares_room(thing):
        ints[slots.SOLIDITY] = max(ints[slots.SOLIDITY], slots.Solidity.THIS_TICK)
    floats[_DRAWING_DISTANCE] = max(floats[_DRAWING_DISTANCE], floats[_COLLISION_DISTANCE])
    ints[slots.NODE_FLAGS] = ints[slots.NODE_FLAGS] & ~1 | (distance < floats[_DRAWING_DISTANCE])


def stay_solid(thing: Object, world: Any) -> None:
    """Be solid from now on, at any distance."""
    thing._ints[slots.SOLIDITY] = slots.Solidity.ALWAYS


NATIVES = {"load_object_collision_model": load_object_collision_model}

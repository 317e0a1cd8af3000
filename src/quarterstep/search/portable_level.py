"""A world's collision and gravity, in a form that can be sent to another process."""

import copy
import dataclasses
import uuid
from typing import Any

from quarterstep.batch.batch import Batch, batch_of
from quarterstep.collision.geometry import Solid
from quarterstep.collision.surface_types import CustomTypes
from quarterstep.errors import QuarterstepError
from quarterstep.gravity.system import PlacedPlanetoid
from quarterstep.level.baked import Baked
from quarterstep.level.content import Content
from quarterstep.state.world import Head
from quarterstep.world.character_state import frozen
from quarterstep.world.tools import frozen_character
from quarterstep.world.world import World


class PortableLevel:
    """What a batch needs of a world as it now is: no files, behaviours or looks, and no addresses."""

    def __init__(self, world: World) -> None:
        character = frozen_character(world)
        self.key = uuid.uuid4().hex
        self._head_layout = Head.dtype
        self._head = character.block.copy_head()
        self._baked = character.baked
        self._tuning = character.tuning
        self._movers, self._poses = character.layout.movers, character.layout.poses

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_baked": _bare_area(self._baked)}

    def batch(self, count: int, threads: int) -> Batch:
        """Characters whose states are yet to be put in."""
        if self._head_layout != Head.dtype:
            raise QuarterstepError("a worker has another release of Quarterstep", hint="install the same one on all")
        return batch_of(frozen(self._baked, self._head, self._tuning, self._movers, self._poses), count, threads)


def _bare(solid: Solid) -> Solid:
    """A copy without the indexes that have been built from it, as are all those that `replace` makes."""
    return dataclasses.replace(solid)


def _bare_planetoid(planetoid: PlacedPlanetoid) -> PlacedPlanetoid:
    return PlacedPlanetoid(planetoid.settings, _bare(planetoid.solid))


def _bare_area(baked: Baked) -> Baked:
    bare, content, geometry = copy.copy(baked), baked.content, baked.geometry
    bare.content = Content(content.name, content.rules, content.terrain_type, content.tuning)
    bare.geometry = dataclasses.replace(geometry, solids=tuple(map(_bare, geometry.solids)), custom_types=CustomTypes())
    bare.planetoids = {part: _bare_planetoid(planetoid) for part, planetoid in baked.planetoids.items()}
    bare.movers = []
    return bare

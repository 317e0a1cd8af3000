"""A world's collision and gravity, in a form that can be sent to another process."""

import copy
import dataclasses
import uuid
from typing import Any

from quarterstep.batch.batch import Batch
from quarterstep.collision.geometry import Solid
from quarterstep.collision.surface_types import CustomTypes
from quarterstep.errors import QuarterstepError
from quarterstep.gravity.system import PlacedPlanetoid
from quarterstep.level.baked import Baked
from quarterstep.level.content import Content
from quarterstep.level.level import Level
from quarterstep.state.body import Body
from quarterstep.world.character_state import CharacterState
from quarterstep.world.world import World


class PortableLevel:
    """What a batch needs of a world as it now is: no files, behaviours or looks, and no addresses."""

    def __init__(self, world: World) -> None:
        engine, layout = world._engine, world._engine.layout
        self.key = uuid.uuid4().hex
        self._body_layout = Body.dtype
        self._baked, self._tuning, self._start = engine.baked, engine.tuning, engine.start
        self._movers, self._poses, self._switches = list(layout.movers), list(layout.poses), list(engine.gravity._on)

    def __getstate__(self) -> dict[str, Any]:
        movers = [
            mover._replace(solid=_bare(mover.solid), planetoid=mover.planetoid and _bare_planetoid(mover.planetoid))
            for mover in self._movers
        ]
        return vars(self) | {"_baked": _bare_area(self._baked), "_movers": movers}

    def batch(self, count: int, threads: int) -> Batch:
        """Characters whose states are yet to be put in."""
        if self._body_layout != Body.dtype:
            raise QuarterstepError("a worker has another release of Quarterstep", hint="install the same one on all")
        world = World(Level())
        world._engine = engine = CharacterState(self._baked)
        engine.arrange(self._movers, self._poses, self._poses)
        engine.gravity._set_switches(self._switches)
        engine.tune(self._tuning)
        engine.set_start(self._start)
        return Batch(world, count, threads)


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

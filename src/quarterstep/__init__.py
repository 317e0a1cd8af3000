"""Quarterstep: a 3D platformer engine with exact classic collision and gravity of any shape.

Importing it compiles nothing and loads neither OpenGL nor SDL.
"""

from quarterstep import gravity, library
from quarterstep.app import play
from quarterstep.assets.animation import Animation
from quarterstep.assets.mesh import Mesh
from quarterstep.batch.batch import Batch
from quarterstep.character.tuning import Tuning
from quarterstep.collision.surface_types import SurfaceType
from quarterstep.errors import QuarterstepError
from quarterstep.importers.loading import load, load_mesh, load_script
from quarterstep.level.content import action
from quarterstep.level.level import Level
from quarterstep.objects import op
from quarterstep.objects.behavior import Behavior, field
from quarterstep.scene import geo
from quarterstep.script.instructions import Script
from quarterstep.world import events
from quarterstep.world.inputs import Input
from quarterstep.world.replay import Replay
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.world import World

__all__ = [
    "Animation",
    "Batch",
    "Behavior",
    "Input",
    "Level",
    "Mesh",
    "QuarterstepError",
    "Replay",
    "Script",
    "Snapshot",
    "SurfaceType",
    "Tuning",
    "World",
    "action",
    "events",
    "field",
    "geo",
    "gravity",
    "library",
    "load",
    "load_mesh",
    "load_script",
    "op",
    "play",
]

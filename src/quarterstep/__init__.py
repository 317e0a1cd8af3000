"""Quarterstep: a 3D platformer engine with exact classic collision and gravity of any shape.

Importing it compiles nothing and loads neither OpenGL nor SDL.
"""

from quarterstep import gravity, library
from quarterstep.app import play
from quarterstep.app.ui.hud import Hud
from quarterstep.assets.animation import Animation
from quarterstep.assets.mesh import Mesh
from quarterstep.assets.model import Model
from quarterstep.assets.particles import Particles
from quarterstep.batch.batch import Batch
from quarterstep.behavior import Behavior
from quarterstep.character.tuning import Tuning
from quarterstep.collision.surface_types import SurfaceType
from quarterstep.collision.terrain import Height, Hit, Surface, Terrain, WallPush
from quarterstep.errors import QuarterstepError, Source
from quarterstep.gravity.system import Down, Gravity
from quarterstep.importers.loading import load, load_mesh, load_model, load_script
from quarterstep.level import cameras
from quarterstep.level.area import Area
from quarterstep.level.content import CustomAction, action
from quarterstep.level.level import Level
from quarterstep.objects import op
from quarterstep.objects.fields import field
from quarterstep.objects.object import Object
from quarterstep.scene import geo
from quarterstep.script.instructions import Instruction, Script
from quarterstep.search.routes import find_route, shorten_route
from quarterstep.world import events
from quarterstep.world.camera import Camera
from quarterstep.world.dialogue import Dialogue
from quarterstep.world.inputs import Input
from quarterstep.world.player import Body, Player
from quarterstep.world.progress import Progress
from quarterstep.world.replay import Replay
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.world import World

__all__ = [
    "Animation",
    "Area",
    "Batch",
    "Behavior",
    "Body",
    "Camera",
    "CustomAction",
    "Dialogue",
    "Down",
    "Gravity",
    "Height",
    "Hit",
    "Hud",
    "Input",
    "Instruction",
    "Level",
    "Mesh",
    "Model",
    "Object",
    "Particles",
    "Player",
    "Progress",
    "QuarterstepError",
    "Replay",
    "Script",
    "Snapshot",
    "Source",
    "Surface",
    "SurfaceType",
    "Terrain",
    "Tuning",
    "WallPush",
    "World",
    "action",
    "cameras",
    "events",
    "field",
    "find_route",
    "geo",
    "gravity",
    "library",
    "load",
    "load_mesh",
    "load_model",
    "load_script",
    "op",
    "play",
    "shorten_route",
]

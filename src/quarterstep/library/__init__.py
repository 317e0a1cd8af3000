"""The standard library of behaviours: `level.add_object(library.Coin, (0, 100, 0))`."""

from quarterstep.library.boxes import Box, ItemBox, StrongBox
from quarterstep.library.caps import MetalCap, VanishCap, WingCap
from quarterstep.library.checkpoints import Checkpoint
from quarterstep.library.doors import Door, WarpDoor
from quarterstep.library.enemies import Beetle, Bomb
from quarterstep.library.fire import Explosion, Flame, Flamethrower
from quarterstep.library.hazards import Coil, Thrower
from quarterstep.library.ids import IDS as _IDS
from quarterstep.library.launchers import Launcher, Spring
from quarterstep.library.pickups import BlueCoin, Coin, CoinFormation, ExtraLife, Heart
from quarterstep.library.platforms import (
    FallingPlatform,
    PathPlatform,
    Platform,
    SlidingPlatform,
    TiltingPlatform,
    TurningPlatform,
)
from quarterstep.library.rides import Cannon, Shell, Whirligig
from quarterstep.library.scenery import Palm, Pine, Pole, Scenery, Sign, Tree
from quarterstep.library.stars import RedCoin, RedCoinStar, Secret, SecretStar, Star
from quarterstep.library.switches import BlueCoinSwitch, Switch, TimedSwitch
from quarterstep.library.thing import Thing
from quarterstep.library.warps import Pipe, Teleporter, Warp
from quarterstep.objects.identity import give_ids as _give_ids

_give_ids(_IDS)

__all__ = [
    "Beetle",
    "BlueCoin",
    "BlueCoinSwitch",
    "Bomb",
    "Box",
    "Cannon",
    "Checkpoint",
    "Coil",
    "Coin",
    "CoinFormation",
    "Door",
    "Explosion",
    "ExtraLife",
    "FallingPlatform",
    "Flame",
    "Flamethrower",
    "Heart",
    "ItemBox",
    "Launcher",
    "MetalCap",
    "Palm",
    "PathPlatform",
    "Pine",
    "Pipe",
    "Platform",
    "Pole",
    "RedCoin",
    "RedCoinStar",
    "Scenery",
    "Secret",
    "SecretStar",
    "Shell",
    "Sign",
    "SlidingPlatform",
    "Spring",
    "Star",
    "StrongBox",
    "Switch",
    "Teleporter",
    "Thing",
    "Thrower",
    "TiltingPlatform",
    "TimedSwitch",
    "Tree",
    "TurningPlatform",
    "VanishCap",
    "Warp",
    "WarpDoor",
    "Whirligig",
    "WingCap",
]

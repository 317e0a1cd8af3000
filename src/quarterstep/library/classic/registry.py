"""The names that SM64 levels use, and what the library gives for each."""

from typing import Any

from quarterstep.library import boxes, scenery, stars
from quarterstep.library.classic import (
    bobbing,
    clockwork,
    creatures,
    fixtures,
    foes,
    groups,
    lifts,
    powers,
    props,
    rolling,
    sliding,
    stairs,
    steered,
    tilting,
    tracks,
    treasure,
    turning,
    warps,
)
from quarterstep.library.models import carving
from quarterstep.library.models import fixtures as models
from quarterstep.objects.identity import give_ids

_BY_BEHAVIOR: dict[Any, str] = {
    treasure.Coin: "YellowCoin OneCoin",
    treasure.RedCoin: "RedCoin",
    treasure.BlueCoin: "MovingBlueCoin BlueCoinSliding BlueCoinJumping",
    treasure.HiddenBlueCoin: "HiddenBlueCoin",
    treasure.CoinFormation: "CoinFormation",
    treasure.ExtraLife: "1Up 1UpSliding 1UpWalking 1UpRunningAway 1UpJumpOnApproach",
    treasure.HiddenLife: "Hidden1Up",
    treasure.LifeTrigger: "Hidden1UpTrigger",
    treasure.LifeOnPole: "Hidden1UpInPoleSpawner",
    treasure.Heart: "RecoveryHeart",
    treasure.Star: "Star",
    treasure.RedCoinStar: "HiddenRedCoinStar",
    treasure.StayingRedCoinStar: "BowserCourseRedCoinStar",
    treasure.SecretStar: "HiddenStar",
    stars.Secret: "HiddenStarTrigger",
    fixtures.Tree: "Tree",
    fixtures.Pole: "PoleGrabbing",
    fixtures.GiantPole: "GiantPole",
    fixtures.Signpost: "MessagePanel",
    fixtures.WallSign: "SignOnWall",
    fixtures.Friend: "BobombBuddy",
    fixtures.Guide: "ToadMessage",
    fixtures.Box: "BreakableBox",
    fixtures.SmallBox: "BreakableBoxSmall",
    fixtures.HiddenBox: "HiddenObject",
    fixtures.ItemBox: "ExclamationBox",
    fixtures.Switch: "FloorSwitchHiddenObjects PurpleSwitchHiddenBoxes",
    fixtures.BlueCoinSwitch: "BlueCoinSwitch",
    fixtures.Flame: "Flame",
    fixtures.Flamethrower: "Flamethrower",
    fixtures.Weed: "SeaweedBundle Seaweed",
    warps.Door: "Door StarDoor",
    warps.WarpDoor: "DoorWarp",
    warps.Zone: "Warp",
    warps.Teleporter: "FadingWarp",
    warps.Pipe: "WarpPipe",
    creatures.Walker: "Goomba",
    creatures.Walkers: "GoombaTripletSpawner",
    creatures.Crawler: "Scuttlebug",
    creatures.Drifter: "Spindrift",
    creatures.Snapper: "PiranhaPlant FirePiranhaPlant",
    creatures.Flitter: "FlyGuy Swoop Snufit",
    creatures.Wisp: "Boo GhostHuntBoo",
    creatures.Bomb: "Bobomb",
    creatures.Spark: "CirclingAmp",
    creatures.Spitter: "FireSpitter",
    creatures.Mine: "BowserBomb",
    creatures.Moth: "Butterfly TripletButterfly",
    creatures.Shoal: "FishSpawner TankFishGroup ManyBlueFishSpawner FewBlueFishSpawner",
}
_LATER: dict[Any, str] = {  # What the first release lacked, or had otherwise.
    powers.WingCap: "WingCap",
    powers.MetalCap: "MetalCap",
    powers.VanishCap: "VanishCap",
    powers.Shell: "KoopaShell",
    powers.Cannon: "Cannon CannonClosed",
    powers.Thrower: "Chuckya",
    powers.GreatThrower: "KingBobomb",
    powers.Flipper: "HeaveHo",
    turning.Carousel: "MerryGoRound",
    turning.Bridge: "RRRotatingBridgePlatform",
    turning.Hexagon: "LLLRotatingHexagonalPlatform",
    turning.Octagon: "OctagonalPlatformRotating",
    turning.Turntable: "RotatingPlatform",
    turning.Plank: "WFRotatingWoodenPlatform",
    turning.FireBars: "LLLRotatingBlockWithFireBars",
    turning.Ring: "LLLRotatingHexagonalRing",
    sliding.Squarer: "SquarishPathMoving",
    sliding.Slider: "SlidingPlatform2",
    sliding.Shuttle: "ActivatedBackAndForthPlatform",
    sliding.ArrowLift: "ArrowLift",
    sliding.Raft: "LLLMovingOctagonalMeshPlatform",
    sliding.PushedBox: "PushableMetalBox",
    sliding.Drawer: "WFSlidingPlatform",
    sliding.Ram: "SmallBomp",
    sliding.LargeRam: "LargeBomp",
    lifts.Elevator: "HMCElevatorPlatform",
    lifts.MeshElevator: "MeshElevator",
    lifts.ReturningElevator: "RRElevatorPlatform",
    lifts.OneWayElevator: "PyramidElevator",
    lifts.RisingWall: "SSLMovingPyramidWall",
    lifts.Crusher: "Grindel",
    lifts.LargeCrusher: "Thwomp Thwomp2",
    lifts.Post: "WoodenPost",
    bobbing.Bobber: "BitFSSinkingPlatforms",
    bobbing.Cage: "BitFSSinkingCagePlatform",
    bobbing.Bellows: "SquishablePlatform",
    bobbing.Slab: "LLLSinkingRectangularPlatform",
    bobbing.Squares: "LLLSinkingSquarePlatforms",
    bobbing.Rock: "LLLSinkingRockBlock",
    bobbing.Floater: "JRBFloatingPlatform WDWSquareFloatingPlatform WDWRectangularFloatingPlatform",
    tilting.Deck: "InSunkenShip3",
    tilting.Hull: "ShipPart3",
    tilting.Cargo: "JRBSlidingBox",
    tilting.Seesaw: "SeesawPlatform",
    tilting.Trapdoor: "BBHTiltingTrapPlatform",
    tilting.Swing: "SwingPlatform",
    tilting.Pyramid: "BitFSTiltingInvertedPyramid",
    tilting.RaisedPyramid: "LLLTiltingInvertedPyramid",
    rolling.LavaLog: "LLLRollingLog",
    rolling.MountainLog: "TTMRollingLog",
    rolling.Die: "ToxBox",
    rolling.Hopper: "HorizontalGrindel",
    rolling.Roller: "Spindel",
    clockwork.Elevator: "TTCElevator",
    clockwork.Cog: "TTCCog",
    clockwork.Spinner: "TTCSpinner",
    clockwork.Hand: "TTC2DRotator",
    clockwork.Piston: "TTCPitBlock",
    clockwork.Bar: "TTCMovingBar",
    clockwork.Tumbler: "TTCRotatingSolid",
    clockwork.Pendulum: "TTCPendulum",
    clockwork.Treadmill: "TTCTreadmill",
    groups.Paternoster: "CheckerboardElevatorGroup",
    groups.Wheel: "FerrisWheelAxle",
    groups.Puzzle: "LLLBowserPuzzle",
    steered.SteeredPlatform: "ControllablePlatform",
    stairs.Stairs: "AnimatesOnFloorSwitchPress",
    stairs.StairSwitch: "FloorSwitchAnimatesObject",
    tracks.Carriage: "PlatformOnTrack",
    props.TravellingPole: "DDDPole",
    props.Oar: "RRCruiserWing",
    props.Mist: "WaterMist2",
    props.TopplingPillar: "FallingPillar",
    props.FireballSource: "BouncingFireball",
    props.JumpingBox: "JumpingBox",
    foes.Shover: "SmallBully",
    foes.Burrow: "MontyMoleHole",
    foes.Mole: "MontyMole",
    foes.Clam: "ClamShell",
    foes.Watcher: "MrI",
    foes.Lobber: "MrBlizzard",
    foes.Cactus: "Pokey",
    foes.Skater: "Skeeter",
    foes.Wisps: "CourtyardBooTriplet",
    foes.Swooper: "EnemyLakitu FlyingBookend",
    foes.Bird: "Bird",
    foes.Shark: "SushiShark",
}


def _by_name(table: dict[Any, str]) -> dict[str, Any]:
    return {f"bhv{name}": behavior for behavior, names in table.items() for name in names.split()}


LATER = _by_name(_LATER)
BEHAVIORS = _by_name(_BY_BEHAVIOR) | LATER

give_ids(  # As in library/ids.py.
    {
        "classic.BarFlame": turning.BarFlame,
        "classic.Button": steered.Button,
        "classic.CagePole": bobbing.CagePole,
        "classic.Car": groups.Car,
        "classic.Coin": treasure.Coin,
        "classic.Fireball": props.Fireball,
        "classic.Gondola": groups.Gondola,
        "classic.Minnow": creatures.Minnow,
        "classic.Missile": foes.Missile,
        "classic.ShapedCar": groups.ShapedCar,
        "classic.Tile": groups.Tile,
        "classic.Wisp": creatures.Wisp,
    }
)

# Each takes the place of the geo layout of this name, if that has no textures.
LAYOUTS: dict[str, Any] = {
    "bubbly_tree_geo": scenery.Tree.model,
    "spiky_tree_geo": scenery.Pine.model,
    "snow_tree_geo": models.conifer(carving.CREAM),
    "palm_tree_geo": scenery.Palm.model,
    "wooden_signpost_geo": scenery.Sign.model,
    "breakable_box_geo": boxes.Box.model,
    "checkerboard_platform_geo": groups.Car.model,
}

# The rest are for a folder that has no tree to define them.
_TREES = {"bubble": "BOB_BUBBLY", "spiky": "COURTYARD_SPIKY", "snow": "CCM_SNOW", "palm": "SSL_PALM"}
MODELS = {  # The layout of each model that the level's own script does not load.
    f"MODEL_{place}_TREE": f"{kind}_tree_geo"
    for kind, places in {
        "bubbly": "BUBBLY BOB_BUBBLY THI_BUBBLY WDW_BUBBLY WF_BUBBLY CASTLE_GROUNDS_BUBBLY",
        "spiky": "SPIKY COURTYARD_SPIKY",
        "snow": "SNOW CCM_SNOW SL_SNOW",
        "palm": "PALM SSL_PALM",
    }.items()
    for place in places.split()
}

_FORMATIONS = {"line_horizontal": 0, "line_vertical": 1, "ring_horizontal": 2, "ring_vertical": 3, "arrow": 4}
_BOXED = "wing_cap metal_cap vanish_cap koopa_shell one_coin three_coins ten_coins 1up_walking star_act_1".split()
_BOXED += ["1up_running_away", *(f"star_act_{act}" for act in range(2, 7))]
CONSTANTS = {
    **{f"COIN_FORMATION_BP_{name.upper()}": value for name, value in _FORMATIONS.items()},
    **{f"EXCLAMATION_BOX_BP_{name.upper()}": value for value, name in enumerate(_BOXED)},
    **{f"GOOMBA_SIZE_{name}": value for value, name in enumerate(("REGULAR", "HUGE", "TINY"))},
    **{f"BREAKABLE_BOX_BP_{name}": value for value, name in enumerate(("NO_COINS", "3_COINS", "5_COINS", "GIANT"))},
    **{f"AMP_BP_ROT_RADIUS_{radius}": value for value, radius in enumerate((200, 300, 400, 0))},
    "COIN_FORMATION_BP_FLAG_FLYING": 0x10,
}

_MACROS: dict[str, tuple[str, int]] = {
    **{f"coin_{name}": ("CoinFormation", value) for name, value in _FORMATIONS.items()},
    **{f"coin_{name}_flying": ("CoinFormation", value | 0x10) for name, value in _FORMATIONS.items()},
    **{f"box_{name.replace('_walking', '')}": ("ExclamationBox", value) for value, name in enumerate(_BOXED)},
    **{f"box_star_{act}": ("ExclamationBox", _BOXED.index(f"star_act_{act}")) for act in range(1, 7)},
    **dict.fromkeys(("yellow_coin", "yellow_coin_1", "yellow_coin_2"), ("YellowCoin", 0)),
    "coin_line_vertical": ("CoinFormation", 0x11),
    "wooden_signpost": ("MessagePanel", 0),
    "hidden_1up_in_pole": ("Hidden1UpInPoleSpawner", 0),
    "huge_goomba": ("Goomba", 1),
    "tiny_goomba": ("Goomba", 2),
    "bobomb_stationary": ("Bobomb", 1),
    "breakable_box_no_coins": ("BreakableBox", 0),
    "breakable_box_three_coins": ("BreakableBox", 1),
    "breakable_box_giant": ("BreakableBox", 3),
    "hidden_breakable_box": ("HiddenObject", 0),
    "cannon_open": ("Cannon", 0),
    "flamethrower": ("Flamethrower", 4),
}
_SAME_NAMED = """red_coin moving_blue_coin hidden_blue_coin blue_coin_switch hidden_star_trigger 1up 1up_sliding
    hidden_1up hidden_1up_trigger recovery_heart sign_on_wall floor_switch_hidden_objects goomba goomba_triplet_spawner
    bobomb circling_amp fire_spitter fly_guy snufit spindrift scuttlebug butterfly seaweed_bundle
    cannon_closed chuckya heave_ho""".split()
_DOORS = "castle wooden metal hmc 0stars 1star 3star key".split()
PRESETS: dict[str, tuple[Any, ...]] = {  # A behaviour, a model and a default parameter.
    **{f"macro_{name}": (f"bhv{name.title().replace('_', '')}",) for name in _SAME_NAMED},
    **{f"macro_{name}": (f"bhv{behavior}", 0, default) for name, (behavior, default) in _MACROS.items()},
    **{f"special_{kind}_tree": ("bhvTree", f"MODEL_{place}_TREE") for kind, place in _TREES.items()},
    **{f"special_{kind}_door": ("bhvDoor",) for kind in _DOORS},
    **{f"special_{kind}_door_warp": ("bhvDoorWarp",) for kind in _DOORS[:3]},
    **{f"special_level_geo_{n:02X}": ("bhvStaticObject", f"MODEL_LEVEL_GEOMETRY_{n:02X}") for n in range(3, 0x17)},
    "special_yellow_coin": ("bhvYellowCoin",),
    "special_null_start": ("",),
}

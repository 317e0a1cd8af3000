"""What the names in C source meant to the level hash of version 1 files. These tables must never change."""

from typing import Any

from quarterstep.formats.decomp.placements import Preset
from quarterstep.importers.shapes import Shapes
from quarterstep.level.outline import Named
from quarterstep.level.version_1 import (
    ENEMY,
    GRABBED,
    HURTS,
    SENSOR,
    WARP,
    built_in,
    class_script,
    hitbox,
    library,
    touched,
)
from quarterstep.numeric.once import once_function
from quarterstep.script.instructions import Script, make

_NATIVES = {
    "cur_obj_rotate_face_angle_using_vel": "turn_by_its_spins",
    "cur_obj_move_using_fvel_and_gravity": "fly",
    "bhv_init_room": "take_room",
    "bhv_pole_init": "take_pole_height",
    "bhv_pole_base_loop": "do_nothing",
    "load_object_static_model": "stay_solid",
}
_SAME_SCRIPT_AS = {  # The behaviours whose script was that of a library class.
    "Coin": """YellowCoin OneCoin RedCoin MovingBlueCoin BlueCoinSliding BlueCoinJumping HiddenBlueCoin 1Up 1UpSliding
        1UpWalking 1UpRunningAway 1UpJumpOnApproach Hidden1Up""",
    "Thing": """CoinFormation MessagePanel SignOnWall BobombBuddy ToadMessage CheckerboardElevatorGroup Flamethrower
        SeaweedBundle Seaweed GoombaTripletSpawner FireSpitter Butterfly TripletButterfly FishSpawner TankFishGroup
        ManyBlueFishSpawner FewBlueFishSpawner""",
    "Secret": "Hidden1UpTrigger Hidden1UpInPoleSpawner HiddenStarTrigger",
    "Heart": "RecoveryHeart",
    "Star": "Star",
    "SetStar": "HiddenRedCoinStar BowserCourseRedCoinStar HiddenStar",
    "Tree": "Tree",
    "Pole": "PoleGrabbing GiantPole",
    "Box": "BreakableBox HiddenObject",
    "ItemBox": "ExclamationBox",
    "Switch": "FloorSwitchHiddenObjects PurpleSwitchHiddenBoxes BlueCoinSwitch Door StarDoor",
    "Flame": "Flame",
    "Pipe": "DoorWarp WarpPipe",
    "Warp": "FadingWarp",
    "Beetle": "Goomba Scuttlebug",
    "Bomb": "Bobomb",
}
_SHAPE_TABLES = {  # Platforms, with the arrays that named their collision. With none, their script in the tree did.
    "SeesawPlatform": "sSeesawPlatformCollisionModels",
    "RotatingPlatform": "sRotatingPlatformData sWFRotatingPlatformData",
    "OctagonalPlatformRotating": "sOctagonalPlatformCollision",
    "TTCCog": "sTTCCogCollisionModels",
    "TTCRotatingSolid": "sTTCRotatingSolidCollisionModels",
    "SlidingPlatform2": "sSlidingPlatform2CollisionData sSlidingPlatformsCollisionData",
    "PlatformOnTrack": "sPlatformOnTrackCollisionModels",
} | dict.fromkeys(
    """LLLTiltingInvertedPyramid BitFSTiltingInvertedPyramid SquarishPathMoving WDWSquareFloatingPlatform
    WDWRectangularFloatingPlatform JRBFloatingPlatform SwingPlatform BBHTiltingTrapPlatform LLLRotatingHexagonalPlatform
    LLLRotatingHexagonalRing MerryGoRound WFRotatingWoodenPlatform TTCSpinner TTCMovingBar ArrowLift
    BitFSSinkingPlatforms LLLSinkingRectangularPlatform Thwomp Thwomp2 Grindel""".split(),
    "",
)
_SHAPE_NAMES = {"HiddenObject": ["wdw_seg7_collision_07018528"] * 2}

_FORMATIONS = "line_horizontal line_vertical ring_horizontal ring_vertical arrow".split()
_BOXED = """wing_cap metal_cap vanish_cap koopa_shell one_coin three_coins ten_coins 1up_walking star_act_1
    1up_running_away star_act_2 star_act_3 star_act_4 star_act_5 star_act_6""".split()
_ENUMS = {
    "COIN_FORMATION_BP": _FORMATIONS,
    "EXCLAMATION_BOX_BP": _BOXED,
    "GOOMBA_SIZE": ["regular", "huge", "tiny"],
    "BREAKABLE_BOX_BP": ["no_coins", "3_coins", "5_coins", "giant"],
    "AMP_BP_ROT_RADIUS": ["200", "300", "400", "0"],
}
CONSTANTS = {f"{prefix}_{name.upper()}": value for prefix, names in _ENUMS.items() for value, name in enumerate(names)}
CONSTANTS["COIN_FORMATION_BP_FLAG_FLYING"] = 0x10

_SAME_NAMED = """red_coin moving_blue_coin hidden_blue_coin blue_coin_switch hidden_star_trigger 1up 1up_sliding
    hidden_1up hidden_1up_trigger recovery_heart sign_on_wall floor_switch_hidden_objects goomba goomba_triplet_spawner
    bobomb circling_amp fire_spitter fly_guy snufit spindrift scuttlebug butterfly seaweed_bundle yellow_coin""".split()
_DOORS = "castle wooden metal hmc 0stars 1star 3star key".split()
_PRESETS = {  # A behaviour and its default parameter.
    **{f"macro_{name}": (name.title().replace("_", ""), 0) for name in _SAME_NAMED},
    **{f"macro_coin_{name}": ("CoinFormation", value) for value, name in enumerate(_FORMATIONS)},
    **{f"macro_coin_{name}_flying": ("CoinFormation", value | 0x10) for value, name in enumerate(_FORMATIONS)},
    **{f"macro_box_{name.removesuffix('_walking')}": ("ExclamationBox", value) for value, name in enumerate(_BOXED)},
    **{f"macro_box_star_{act}": ("ExclamationBox", _BOXED.index(f"star_act_{act}")) for act in range(1, 7)},
    **dict.fromkeys(("macro_yellow_coin_1", "macro_yellow_coin_2", "special_yellow_coin"), ("YellowCoin", 0)),
    **{f"special_{kind}_tree": ("Tree", 0) for kind in ("bubble", "spiky", "snow", "palm")},
    **{f"special_{kind}_door": ("Door", 0) for kind in _DOORS},
    **{f"special_{kind}_door_warp": ("DoorWarp", 0) for kind in _DOORS[:3]},
    **{f"special_level_geo_{number:02X}": ("StaticObject", 0) for number in range(3, 0x17)},
    "macro_coin_line_vertical": ("CoinFormation", 0x11),
    "macro_wooden_signpost": ("MessagePanel", 0),
    "macro_hidden_1up_in_pole": ("Hidden1UpInPoleSpawner", 0),
    "macro_huge_goomba": ("Goomba", 1),
    "macro_tiny_goomba": ("Goomba", 2),
    "macro_bobomb_stationary": ("Bobomb", 1),
    "macro_breakable_box_no_coins": ("BreakableBox", 0),
    "macro_breakable_box_three_coins": ("BreakableBox", 1),
    "macro_breakable_box_giant": ("BreakableBox", 3),
    "macro_hidden_breakable_box": ("HiddenObject", 0),
    "macro_flamethrower": ("Flamethrower", 4),
}
PRESETS = {name: Preset(f"bhv{behavior}", default=default) for name, (behavior, default) in _PRESETS.items()}
PRESETS["special_null_start"] = Preset("")


def native(name: str, language: str) -> Any:
    if name in _NATIVES:
        return Named(_NATIVES[name])
    return built_in().get(name) or Named("carry_on" if language == "level" else name)


def well_known(name: str, shapes: Shapes) -> Script | None:
    """The script that a level folder got for a behaviour's name, in any letter case. None if it got none."""
    usual, kind = _behaviors().get(name.lower(), ("", None))
    if kind is None or isinstance(kind, Script):
        return kind
    if usual in _SHAPE_TABLES:
        names = shapes.names_for(name, _SHAPE_TABLES[usual].split())
    else:
        names = list(_SHAPE_NAMES.get(usual, ()))
    loads = [make("LOAD_COLLISION_DATA", shape) for shape in map(shapes.collision, names) if shape]
    if usual in _SHAPE_TABLES and not loads:
        return None
    with_loads = type(usual, (kind,), {"script": (kind.script, loads)})
    return class_script(f"bhv{usual}", with_loads)


@once_function
def _behaviors() -> dict[str, tuple[str, Any]]:
    """By the name in lower case: the usual name without `bhv`, and a script or a class."""
    setups = {
        "BreakableBoxSmall": touched(60, 80, GRABBED),
        "Warp": [*hitbox(50, 50), make("SET_INTERACT_TYPE", WARP)],
        "Spindrift": touched(70, 100, ENEMY, 1, 0x80),
        "PiranhaPlant FirePiranhaPlant": touched(60, 150, ENEMY, 1),
        "FlyGuy Swoop Snufit Boo GhostHuntBoo": touched(62, 100, ENEMY, 1),
        "CirclingAmp": touched(40, 80, HURTS, 1),
        "BowserBomb": touched(70, 120, SENSOR),
    }
    classes = library()
    groups = {names: classes[name] for name, names in _SAME_SCRIPT_AS.items()}
    groups |= {names: type("Kind", (classes["Thing"],), {"setup": setup}) for names, setup in setups.items()}
    groups |= dict.fromkeys(_SHAPE_TABLES, classes["Warp"])  # Like a warp, these were updated before the player.
    known = {name.removeprefix("bhv"): script for name, script in built_in().items() if isinstance(script, Script)}
    known |= {name: kind for names, kind in groups.items() for name in names.split()}
    return {f"bhv{name}".lower(): (name, value) for name, value in known.items()}

"""The level hash of version 1 files, which must come out the same for ever.

That hash covers the scripts that the library and the engine supplied, so those are written down here as they then
were. Nothing is read from today's library. `importers/version_1.py` has the names that a level folder could use.
"""

import hashlib
from typing import Any

from quarterstep.assets.mesh import Mesh
from quarterstep.formats.collision_source import CollisionData
from quarterstep.formats.decomp.placements import Placements
from quarterstep.level.builtins import MovingPiece, WarpZone
from quarterstep.level.content import Content, Piece
from quarterstep.level.outline import (
    Authored,
    LibrarySteps,
    Named,
    Outline,
    Reference,
    area_digest,
    is_ours,
    leaves,
    piece_of,
    thousandths,
)
from quarterstep.numeric.once import once_function
from quarterstep.script.instructions import Instruction, Script, Symbol, make

LENGTH = 25

_HEAD_LENGTH = 4  # The commands that began every class's script. Two more loaded any animations.

# Kinds of interaction, and the lists that objects are updated in.
GRABBED, HURTS, COLLECTED, POLE, SENSOR, BROKEN, DOOR, STAR, WARP, ENEMY = (
    1 << bit for bit in (1, 3, 4, 6, 8, 9, 11, 12, 13, 15)
)
_LEVEL_LIST, _DEFAULT_LIST, _SURFACE_LIST, _POLE_LIST = 6, 8, 9, 10

_MEMBERS = ("script", "setup", "collision", "animations", "gravity")
_SPAWNED_CLASSICS = {"Coin": "Coin", "Minnow": "Thing"}  # Each had the script of this class of the library's.
_ARRIVALS = """InstantActiveWarp SwimmingWarp AirborneWarp SpinAirborneWarp SpinAirborneCircleWarp HardAirKnockBackWarp
    FlyingWarp DeathWarp PaintingStarCollectWarp PaintingDeathWarp AirborneStarCollectWarp AirborneDeathWarp
    LaunchStarCollectWarp LaunchDeathWarp Mario StaticObject"""
_NATIVES = {
    "lvl_init_or_update": "play",
    "load_object_collision_model": "load_object_collision_model",
    "geo_switch_anim_state": "by_animation_state",
    "geo_switch_area": "by_room",
    **dict.fromkeys(
        ("geo_camera_main", "geo_camera_fov", "geo_skybox_main", "geo_switch_mario_hand_grab_pos"), "as_usual"
    ),
}


def call(name: str) -> Instruction:
    return make("CALL_NATIVE", Named(name))


def hitbox(radius: float, height: float) -> list[Instruction]:
    return [make("SET_HITBOX", radius, height), make("SET_INT", "oIntangibleTimer", 0)]


def _interaction(kind: int, value: int = 0, subtype: int = 0) -> list[Instruction]:
    kinds = make("SET_INTERACT_TYPE", kind), make("SET_INTERACT_SUBTYPE", subtype)
    return [*kinds, make("SET_INT", "oDamageOrCoinValue", value), make("SET_INT", "oIntangibleTimer", 0)]


def touched(radius: float, height: float, kind: int, value: int = 0, subtype: int = 0) -> list[Instruction]:
    return [*hitbox(radius, height), *_interaction(kind, value, subtype)]


def _physics(bounciness: int, friction: int) -> Instruction:
    return make("SET_OBJ_PHYSICS", 40, -400, bounciness, 0, friction, 0, 0, 0)


@once_function
def library() -> dict[str, Any]:
    """The library's classes by name, with only the members that decided their scripts."""
    loop = make("BEGIN_LOOP"), call("_run"), make("END_LOOP")
    bomb = touched(55, 110, GRABBED), make("SET_INTERACT_TYPE", GRABBED | BROKEN)
    rows: list[tuple[str, str, dict[str, Any]]] = [  # Names, their bases, and what each defined.
        ("Behavior", "", {"script": (), "animations": (), "gravity": (), "before_player": False}),
        ("Thing", "Behavior", {"setup": (), "script": loop, "collision": None}),
        ("CoinFormation Token Marker Scenery Sign Flamethrower", "Thing", {}),
        ("Pickup", "Thing", {"setup": (touched(60, 100, COLLECTED, 1), _physics(-55, 75))}),
        ("Coin ExtraLife", "Pickup", {}),
        ("BlueCoin", "Coin", {}),
        ("RedCoin", "Token Coin", {}),
        ("Heart", "Thing", {"setup": touched(70, 140, SENSOR)}),
        ("Star", "Thing", {"setup": touched(80, 160, COLLECTED)}),
        ("SetStar", "Star", {"script": (make("DELAY", 1), call("_rest"), loop)}),
        ("RedCoinStar SecretStar", "SetStar", {}),
        ("Secret", "Token", {"setup": touched(100, 100, SENSOR)}),
        ("Box", "Thing", {"setup": touched(120, 210, BROKEN), "collision": True}),
        ("StrongBox", "Box", {"setup": hitbox(120, 200)}),
        ("ItemBox", "Box", {"setup": touched(66, 120, BROKEN), "collision": True}),
        ("Tree", "Scenery", {"setup": touched(60, 500, POLE)}),
        ("Pine Palm", "Tree", {}),
        ("Pole", "Scenery", {"setup": touched(60, 600, POLE)}),
        ("Warp", "Thing", {"before_player": True}),
        ("Teleporter", "Warp", {}),
        ("Pipe", "Warp", {"collision": True}),
        ("Door Platform Switch", "Thing", {"collision": True}),
        ("WarpDoor", "Door Warp", {}),
        ("Flame", "Thing", {"setup": touched(32, 80, HURTS, 1)}),
        ("Puff", "Flame", {"setup": touched(30, 60, HURTS, 1)}),
        ("Doorway DarkDoorway", "Scenery", {}),
        ("Tether", "Behavior", {"script": (loop[0], call("pull"), loop[2]), "before_player": True}),
        ("Explosion", "Thing", {"setup": _interaction(HURTS, 2)}),
        ("Roamer", "Thing", {"animations": True}),
        ("Beetle", "Roamer", {"setup": touched(62, 100, ENEMY, 1)}),
        ("Bomb", "Roamer", {"setup": bomb}),
        ("Spring", "Thing", {"setup": touched(55, 80, SENSOR)}),
        ("Launcher", "Thing", {"setup": touched(80, 140, SENSOR)}),
        ("Driven TiltingPlatform FallingPlatform", "Platform", {}),
        ("TurningPlatform PathPlatform", "Driven", {}),
        ("SlidingPlatform", "PathPlatform", {}),
        ("TimedSwitch BlueCoinSwitch", "Switch", {}),
    ]
    classes: dict[str, Any] = {}
    for names, bases, members in rows:
        classes |= {name: type(name, tuple(classes[base] for base in bases.split()), members) for name in names.split()}
    return classes


def class_script(name: str, kind: Any) -> Script:
    """The whole script of a class that is derived from those of `library()`."""
    steps = [kind.script]
    if issubclass(kind, library()["Thing"]):
        solid = () if kind.collision is None else (make("LOAD_COLLISION_DATA", object()), call("stay_solid"))
        steps = [solid, kind.setup, call("_begin"), kind.script]
    body = leaves(steps)
    if kind.gravity or kind.before_player or any(map(_makes_solid, body)):
        order = _SURFACE_LIST
    elif any(step.op == "SET_INTERACT_TYPE" and step.args[0] == POLE for step in body):
        order = _POLE_LIST
    else:
        order = _DEFAULT_LIST
    animation = (make("LOAD_ANIMATIONS", "oAnimations", ()), make("ANIMATE", 0)) if kind.animations else ()
    return _script(name, order, make("SET_HOME"), _physics(0, 100), animation, body)


def _makes_solid(step: Instruction) -> bool:
    return step.op == "CALL_NATIVE" and getattr(step.args[0], "__name__", "") == "stay_solid"


def _script(name: str, order: int, *body: Any) -> Script:
    return Script(name, make("BEGIN", order), make("OR_INT", "oFlags", 1), body, make("BREAK"))


def _touchable(name: str, interaction: int, radius: float, height: float) -> Script:
    return _script(name, _LEVEL_LIST, make("SET_INTERACT_TYPE", interaction), hitbox(radius, height))


def inert_script(name: str) -> Script:
    return _script(name, _DEFAULT_LIST, call(name))


@once_function
def built_in() -> dict[str, Any]:
    """What every level could name."""
    scripts = [_script(f"bhv{name}", _DEFAULT_LIST) for name in _ARRIVALS.split()]
    scripts += [_touchable(f"bhv{name}", WARP, 70, 100) for name in "Warp WarpPipe ExitPodiumWarp FadingWarp".split()]
    scripts += [_touchable("bhvDoorWarp", DOOR, 70, 100), _touchable("bhvStar", STAR, 80, 50)]
    return {script.name: script for script in scripts} | {name: Named(own) for name, own in _NATIVES.items()}


def script_start(outline: "Version1Outline", placed_as: str | None, kind: type) -> int:
    """How many commands came before a class's own `script`."""
    listing = outline.listings.get(placed_as or "")
    steps = (listing.script if listing else outline.script_of(kind, "behavior")).instructions
    called = [getattr(step.args[0], "__name__", "") if step.op == "CALL_NATIVE" else "" for step in steps]
    if hasattr(kind, "setup") and "_begin" in called:
        return called.index("_begin") + 1
    return _HEAD_LENGTH + (2 if getattr(kind, "animations", ()) else 0)


def digest_of(outline: "Version1Outline") -> str:
    digest = hashlib.sha256()
    for listing in outline.listings.values():
        for opcode, operands in listing.steps:
            if operands is not None:
                digest.update(repr((opcode, [outline.shown(value) for value in operands])).encode())
    return digest.hexdigest()[: LENGTH - 1] + ("f" if outline.level.rules.free else "c")


class Version1Outline(Outline):
    def __init__(self, level: Authored) -> None:
        self._library = LibrarySteps()
        super().__init__(level)

    def find(self, symbol: Symbol, kind: str, language: str) -> Any:
        if kind == "geo":  # A layout counted only by taking a name that a behaviour in Python might also have.
            return None
        found = self.level.written.find_in_version_1(symbol, kind, language)
        return built_in().get(symbol.name) if found is None else found

    def script_of(self, value: Any, language: str) -> Script:
        if isinstance(value, type):
            prefix = "library." if value.__module__.startswith("quarterstep.library.") else ""
            return class_script(prefix + value.__qualname__, self._as_it_was(value, value, {}))
        if isinstance(value, WarpZone):
            return _touchable("bhvWarp", WARP, value.radius, 160)
        if isinstance(value, MovingPiece):
            return _script(value.name, _SURFACE_LIST, make("LOAD_COLLISION_DATA", value.piece), call("stay_solid"))
        steps = self._library.replaced(value.instructions, _library_member)
        return value if steps == list(value.instructions) else Script(value.name, steps)

    def _as_it_was(self, kind: type, placed: type, made: dict[type, type]) -> type:
        """A class that `placed` is derived from, as it would be on top of the library of version 1."""
        if kind is object:
            return object
        if known := _in_version_1(kind):
            return known
        if kind not in made:
            members = {name: vars(kind)[name] for name in _MEMBERS if name in vars(kind)}
            for name in {"script", "setup"} & members.keys():
                steps = self._library.replaced(members[name], _library_member)
                members[name] = [_as_overridden(step, placed) for step in steps]
            bases = tuple(self._as_it_was(base, placed, made) for base in kind.__bases__)
            made[kind] = type(kind.__name__, bases, members)
        return made[kind]

    def shown(self, value: Any) -> object:
        if isinstance(value, Reference):
            return tuple(value)
        if isinstance(value, int | float):
            return round(value * 1000)
        return value if isinstance(value, str | None) else self._described(value)

    def _described(self, value: Any) -> str:
        if isinstance(value, Content):
            return area_digest(self.level.bake(value))
        if isinstance(value, Placements):
            return repr([(each.behavior.name, each.position, each.yaw, each.params) for each in value])
        if isinstance(value, Piece | CollisionData | Mesh):
            piece = piece_of(value)
            data = thousandths(piece.mesh.triangles) + piece.types.astype("<i4").tobytes()
            return hashlib.sha256(data).hexdigest() + self._described(getattr(value, "placements", None))
        return getattr(value, "__name__", "")


def _in_version_1(kind: type) -> Any:
    name = _SPAWNED_CLASSICS.get(kind.__name__, "") if ".classic." in kind.__module__ else kind.__name__
    return library().get(name) if is_ours(kind) else None


def _library_member(owners: list[type], member: str) -> Any:
    """Steps that the library did not then have cannot be in a version 1 file, so any will do for them."""
    return next((getattr(known, member, ()) for known in map(_in_version_1, owners) if known), ())


def _as_overridden(step: Any, kind: type) -> Any:
    """A step as an instruction. A method was called as the subclass has it, even from the script of a base class."""
    function = step.args[0] if isinstance(step, Instruction) and step.op == "CALL_NATIVE" else step
    if not callable(function):
        return step
    names = {id(member): name for owner in kind.__mro__ for name, member in vars(owner).items()}
    method = getattr(kind, names[id(function)]) if id(function) in names else function
    return call(getattr(method, "__name__", ""))

"""The rules of a HackerSM64 tree: its version, its config headers and its limits."""

import re
from pathlib import Path

from quarterstep.collision.rules import UNLIMITED_RADIUS, Family, Numbers, Rules, Switch
from quarterstep.files import read_header
from quarterstep.formats.decomp.dialects import HACKER, bounds_of
from quarterstep.formats.decomp.settings.headers import LIMITS_HEADER, Defines, Findings

Version = tuple[int, ...]

_NEWEST = (2, 3, 0)
_MOVEMENT = "include/config/config_movement.h"
_COLLISION = "include/config/config_collision.h"
_HEADERS = (
    *("include/config/config_world.h", "include/config/config_game.h", _COLLISION, _MOVEMENT),
    *(LIMITS_HEADER, "src/engine/surface_load.h"),
)
_SMALL_CELLS_MODE = 2

_SWITCHES = {
    "ALL_SURFACES_HAVE_FORCE": Switch.ALL_FORCES,
    "DONT_LEDGE_GRAB_STEEP_SLOPES": Switch.NO_STEEP_LEDGES,
    "HANGING_FIX": Switch.ANY_JUMP_HANGS,
    "BETTER_HANGING": Switch.BETTER_HANGING,
    "NO_FALL_DAMAGE": Switch.NO_FALL_DAMAGE,
    "NO_GETTING_BURIED": Switch.NO_BURIAL,
    "DISABLE_GROUNDPOUND_BONK": Switch.NO_POUND_BONK,
    "JUMP_KICK_FIX": Switch.ROUGH_FLOORS_NOT_STEEP,
    "PLATFORM_DISPLACEMENT_2": Switch.MATRIX_PLATFORMS,
    "MARIO_INERTIA_UPWARD": Switch.UPWARD_INERTIA,
    "MARIO_INERTIA_LATERAL": Switch.LATERAL_INERTIA,
    "EASIER_LONG_JUMPS": Switch.EASIER_LONG_JUMPS,
    "DISABLE_BLJ": Switch.NO_BACKWARD_LONG_JUMPS,
    "SIDE_FLIP_AT_LOW_SPEEDS": Switch.SLOW_SIDE_FLIPS,
    "RESET_DIRECTION_WHEN_TURNING_AROUND": Switch.REPEATED_TURNS,
    "VELOCITY_BASED_TURN_SPEED": Switch.TURNS_BY_SPEED,
    "SLOPE_BUFFER": Switch.SLIDE_JUMP_BUFFER,
}
_UPWARP = "WATER_PLUNGE_UPWARP"
_VANILLA_CHECKS = "ENABLE_VANILLA_LEVEL_SPECIFIC_CHECKS"

# Each number's name, its field of `Numbers`, and its range.
_NUMBERS = (
    ("FIND_FLOOR_BUFFER", "floor_reach", 0, 10_000),
    ("NORMAL_FLOOR_THRESHOLD", "floor_normal", 0.001, 0.7),
    ("NORMAL_CEIL_THRESHOLD", "ceiling_normal", -0.7, -0.001),
    ("WALL_KICK_DEGREES", "wall_kick_degrees", 0, 180),
    ("HANGING_SPEED", "hanging_speed", 0, 1000),
    ("FALL_DAMAGE_HEIGHT_SMALL", "fall_damage_height", 0, 1e9),
    ("FALL_DAMAGE_HEIGHT_LARGE", "hard_fall_height", 0, 1e9),
)
# Settings that are modelled only at these values.
_FIXED = {"MAX_REFERENCED_WALLS": "4", "COLLISION_DATA_TYPE": "s16", "FIRSTY_LAST_FRAME": "1"}
# And those that change only what is drawn, heard or stored.
_OF_NO_CONSEQUENCE = ("FAST_FLOOR_ALIGN", "ROOM_DATA_TYPE", "NO_FALL_DAMAGE_SOUND", "BUGFIX_DIALOG_TIME_STOP")

_ON_BY_DEFAULT = {
    _COLLISION: ("ALL_SURFACES_HAVE_FORCE",),
    _MOVEMENT: (
        *("DONT_LEDGE_GRAB_STEEP_SLOPES", "NO_FALL_DAMAGE", "DISABLE_GROUNDPOUND_BONK", "JUMP_KICK_FIX"),
        *("PLATFORM_DISPLACEMENT_2", "MARIO_INERTIA_UPWARD"),
    ),
}
_ON_BEFORE_2_2 = ("BETTER_HANGING", "HANGING_FIX", "EASIER_LONG_JUMPS")


def hacker_rules(root: Path) -> Rules:
    """A header that the tree lacks is taken as that version of the fork has it."""
    written = _version_of(root)
    version, defines = written or _NEWEST, Defines(root, *_HEADERS)
    found, on = Findings(defines), _switched_on(defines, version)
    found.settings += on
    switches = _of_version(version, on) | _of_cells(root, version) | _of_platforms(root, version)
    for name in on:
        switches |= _SWITCHES.get(name, 0)
    heights, numbers = found.heights(), _numbers(found, switches)
    found.not_modelled += _unknown(defines)
    engine = f"{HACKER} {'.'.join(map(str, version))}" + ("" if written else ", as no VERSION.txt says otherwise")
    if bool(switches & Switch.NEARBY_CELLS) != (version >= (2, 2)):
        engine += f", with the wall query of {'2.2' if switches & Switch.NEARBY_CELLS else '2.1'}"
    origin = found.origin(engine)._replace(static_pools=_static_pools(root, defines, version))
    return Rules(Family.HACKER, None, switches, heights, numbers, origin)


def _static_pools(root: Path, defines: Defines, version: Version) -> tuple[int, ...]:
    if version >= (2, 1) or "DYNAMIC_SURFACE_POOL_SIZE" in defines:
        return ()
    bounds = bounds_of(root) or 0
    usual = {"SURFACE_POOL_SIZE": bounds // 2, "SURFACE_NODE_POOL_SIZE": 2 * bounds}
    return tuple(int(defines.number(name, 1, 1 << 30) or size) for name, size in usual.items())


def _version_of(root: Path) -> Version | None:
    match = re.match(r"\s*v?(\d{1,3})\.(\d{1,3})\.(\d{1,3})", read_header(root, "VERSION.txt") or "")
    version = tuple(map(int, match.groups())) if match else None
    return version if version and version >= (2,) else None  # A lower one is the hack's own.


def _switched_on(defines: Defines, version: Version) -> list[str]:
    assumed = [name for header, names in _ON_BY_DEFAULT.items() if header not in defines.by_header for name in names]
    if _MOVEMENT not in defines.by_header and version < (2, 2):
        assumed += _ON_BEFORE_2_2
    return [name for name in (*_SWITCHES, _UPWARP, _VANILLA_CHECKS) if name in defines or name in assumed]


def _of_version(version: Version, on: list[str]) -> int:
    """What no header can change, and the switches whose meaning is not simply one bit."""
    switches = int(Switch.HACKER)
    if version < (2, 0, 4):
        switches |= Switch.LAST_EQUAL_FLOOR | Switch.NO_UNSAFE_LEDGES | Switch.NO_STEEP_LEDGES | Switch.LIMITED_SNAP
    else:
        switches |= Switch.BOX_EDGES
    if version < (2, 1):
        switches |= Switch.DEGENERATE_FLOORS | Switch.UPWARD_INERTIA | Switch.DOWNWARD_INERTIA | Switch.LATERAL_INERTIA
    else:
        switches |= Switch.SUPER_SLIPPERY | Switch.LIMITED_SNAP
        switches |= 0 if _VANILLA_CHECKS in on else Switch.DEGENERATES_TRAP
    return switches if _UPWARP in on else switches | Switch.NO_PLUNGE_UPWARP


def _of_cells(root: Path, version: Version) -> int:
    """Hacks take these two changes of 2.2 into older trees, so the engine's source decides where it is there."""
    queries = read_header(root, "src/engine/surface_collision.c")
    nearby = version >= (2, 2) if queries is None else "minCellX" in queries
    loading = read_header(root, "src/engine/surface_load.c")
    margin = not nearby if loading is None else re.search(r"%\s*CELL_SIZE\s*<\s*50", loading)
    return (Switch.NEARBY_CELLS if nearby else 0) | (0 if margin else Switch.NO_CELL_MARGIN)


def _of_platforms(root: Path, version: Version) -> int:
    """Between 2.2 and 2.3 the fork's own rule ceased to be a switch, and then came to carry from the first tick."""
    source = read_header(root, "src/game/platform_displacement.c")
    optional = version < (2, 3) if source is None else "PLATFORM_DISPLACEMENT_2" in source
    late = version < (2, 3) if source is None else "update_platform_displacement_info" not in source
    return (0 if optional else Switch.MATRIX_PLATFORMS) | (Switch.LATE_BOARDING if late else 0)


def _numbers(found: Findings, switches: int) -> Numbers:
    usual = Numbers._field_defaults
    values = {field: found.number(name, usual[field], least, most) for name, field, least, most in _NUMBERS}
    small = found.defines.number("EXTENDED_BOUNDS_MODE", 0, 3) == _SMALL_CELLS_MODE
    return Numbers(
        cell_size=usual["cell_size"] // 2 if small else usual["cell_size"],
        floor_reach=int(values.pop("floor_reach")),
        wall_radius=UNLIMITED_RADIUS if switches & Switch.NEARBY_CELLS else usual["wall_radius"],
        **values,
    )


def _unknown(defines: Defines) -> list[str]:
    """The settings of movement and collision that are not followed."""
    known = {*_SWITCHES, _UPWARP, *(name for name, *_ in _NUMBERS), *_OF_NO_CONSEQUENCE}
    names = [name for header in (_COLLISION, _MOVEMENT) for name in defines.by_header.get(header, ())]
    unknown = [name for name in names if name not in known and _FIXED.get(name) != defines.text(name)]
    return [f"{name} {defines.text(name)}".strip() for name in unknown]

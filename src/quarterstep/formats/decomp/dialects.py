"""What the dialects call things, as macros that turn their names into the reference's."""

import re
from pathlib import Path

from quarterstep.errors import Source
from quarterstep.files import is_file, read_header
from quarterstep.formats.cmacro import Unit
from quarterstep.formats.cmacro.macros import MacroDefinition, Macros, parse_definition
from quarterstep.formats.cmacro.preprocessor import SourceTree
from quarterstep.formats.decomp.graphics import gbi
from quarterstep.numeric.once import once_function
from quarterstep.script.names import CONSTANTS, Layer
from quarterstep.script.tables import MACROS

REFERENCE, HACKER, COOP, LONE = "the reference", "HackerSM64", "sm64coopdx", "a lone folder"

_BUILD = ("VERSION_US", "NON_MATCHING", "AVOID_UB", "OBJECT_FIELDS_INDEX_DIRECTLY", "_LANGUAGE_C", "TARGET_N64")
_RENAMED = {
    "LOAD_YAY0": "LOAD_MIO0",
    "LOAD_YAY0_TEXTURE": "LOAD_MIO0_TEXTURE",
    "UNLOAD_AREA": "CMD2A",
    "UNLOAD_MARIO_AREA": "CMD2C",
    "UPDATE_OBJECTS": "CMD2D",
    "MACRO_OBJECT_WITH_BEH_PARAM": "MACRO_OBJECT_WITH_BHV_PARAM",
    "OBJECT_EXT2": "OBJECT",
    "OBJECT_WITH_ACTS_EXT2": "OBJECT_WITH_ACTS",
    "CYLBOARD": "BILLBOARD",
    "CALL_LUA_FUNC": "CALL_NATIVE",
} | {
    f"{name}_EXT": name
    for name in (
        *("OBJECT", "OBJECT_WITH_ACTS", "LOAD_MODEL_FROM_GEO", "SHOW_DIALOG", "GEO_BACKGROUND", "GEO_SWITCH_CASE"),
        *("GEO_ASM", "CALL", "GOTO", "CALL_NATIVE", "SPAWN_CHILD", "SPAWN_CHILD_WITH_PARAM", "SPAWN_OBJ"),
        *("LOAD_ANIMATIONS", "LOAD_COLLISION_DATA"),
    )
}
# Level commands that only manage memory, sound or demos.
_IDLE = (
    *("LOAD_TEXTURE_BIN", "LOAD_SKYBOX", "LOAD_EFFECTS", "LOAD_BEHAVIOR_DATA", "LOAD_GODDARD", "LOAD_TITLE_SCREEN_BG"),
    *("CHANGE_AREA_SKYBOX", "SET_ECHO", "ADV_DEMO", "CLEAR_DEMO_PTR"),
)
_REWRITTEN = (
    # These do nothing either, but keep the number and the start of each segment for `segments.loads_of`.
    "LOAD_RAW_WITH_CODE(slot, start, ...) NOP(slot, start)",
    "LOAD_LEVEL_DATA(level) NOP(0x07, _##level##_segment_7SegmentRomStart)",
    "LOAD_GROUPA(name) NOP(0x05, _##name##_yay0SegmentRomStart, 0x0C, _##name##_geoSegmentRomStart)",
    "LOAD_GROUPB(name) NOP(0x06, _##name##_yay0SegmentRomStart, 0x0D, _##name##_geoSegmentRomStart)",
    "LOAD_COMMON0(...) NOP(0x08, _common0_yay0SegmentRomStart, 0x0F, _common0_geoSegmentRomStart)",
    *(f"BPARAM{n}(v) (((v) & 0xFF) << {32 - 8 * n})" for n in (1, 2, 3, 4)),
    "BP(a, b, c, d) (BPARAM1(a) | BPARAM2(b) | BPARAM3(c) | BPARAM4(d))",
    "BIT(n) (1 << (n))",
    "PAINTING_ID(id, group) ((id) | (group) << 8)",
    "EXECUTE_WITH_CODE(a, b, c, target, ...) EXECUTE(a, b, c, target)",
    "EXIT_AND_EXECUTE_WITH_CODE(a, b, c, target, ...) EXIT_AND_EXECUTE(a, b, c, target)",
    "SET_BACKGROUND_MUSIC_WITH_REVERB(preset, tune, ...) SET_BACKGROUND_MUSIC(preset, tune)",
    "SET_MENU_MUSIC_WITH_REVERB(tune, ...) SET_MENU_MUSIC(tune)",
    "JUMP_AREA_EXT(test, value, target) JUMP_LINK(target)",
    "OBJECT_EXT_LUA_PARAMS(flags, ...) OBJECT_WITH_ACTS(__VA_ARGS__)",
    "ID(id) CMD_NOP_1(0)",
    "GEO_BONE_WITH_SCALE(layer, x, y, z, a, b, c, sx, sy, sz, list) GEO_BONE(layer, x, y, z, a, b, c, list)",
)

_SHADOWS = {"CIRCLE_4_VERTS_FLAT_UNUSED": 2, "SQUARE_PERMANENT": 10, "SQUARE_SCALABLE": 11, "SQUARE_TOGGLABLE": 12}
_SHADOWS |= {"CIRCLE": 0, "SQUARE": 11, "RECTANGLE_HARDCODED_OFFSET": 50}
NAMES: dict[str, int] = {
    **CONSTANTS,
    **gbi.CONSTANTS,
    "LAYER_ALPHA_DECAL": Layer.ALPHA,
    **{
        f"LAYER_{kind}_{name}": Layer[name]
        for kind in ("SILHOUETTE", "OCCLUDE_SILHOUETTE")
        for name in ("OPAQUE", "ALPHA")
    },
    **{f"SHADOW_{name}": type for name, type in _SHADOWS.items()},
}

_COMMANDS = {name for table in MACROS.values() for name in table}
_KEPT = re.compile(
    r"COL_[A-Z_]+|(SPECIAL|MACRO)_OBJECT\w*|TRAJECTORY_\w+|(SURFACE|BACKGROUND|SEQ|MOV_TEX)_\w+|g[sd][SD]P\w+|G_(?!CC_)\w+"
)


def _is_kept(name: str) -> bool:
    """Whether a name means what we know it to, however a tree defines it."""
    return name in _COMMANDS or name in NAMES or _KEPT.fullmatch(name) is not None


@once_function
def _fixed_macros() -> dict[str, MacroDefinition]:
    lines = [f"{name} 1" for name in _BUILD] + [f"{name}(...) NOP()" for name in _IDLE]
    lines += [f"{name}(...) {usual}(__VA_ARGS__)" for name, usual in _RENAMED.items()]
    return dict(parse_definition(line, Source("")) for line in (*lines, *_REWRITTEN))


def new_unit(tree: SourceTree, headers: Unit | None = None) -> Unit:
    """An empty translation unit, which may build on one that holds the tree's headers."""
    return Unit(tree, headers.macros.extended() if headers else Macros(_is_kept, _fixed_macros()), headers)


def dialect_of(root: Path) -> str:
    if is_file(root / "include/config/config_world.h"):
        return HACKER
    if (root / "src/pc/djui").is_dir() or any(root.glob("*.lua")):
        return COOP
    return REFERENCE if is_file(root / "include/sm64.h") else LONE


def bounds_of(root: Path) -> int | None:
    """The bounds of a project's tree; None if it does not say."""
    for config in ("include/config/config_world.h", "src/engine/extended_bounds.h"):
        if (text := read_header(root, config)) is not None:
            mode = re.search(r"^\s*#\s*define\s+EXTENDED_BOUNDS_MODE\s+(\d)", text, re.MULTILINE)
            return {"1": 16384, "3": 32768}.get(mode[1] if mode else "0", 8192)
    if dialect_of(root) == COOP:
        return 32768
    if text := read_header(root, "src/engine/surface_collision.h"):
        limit = re.search(r"#\s*define\s+LEVEL_BOUNDARY_MAX\s+0x([248])000\b", text)
        return int(limit[1]) * 0x1000 if limit else None
    return None

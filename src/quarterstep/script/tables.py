"""Every macro of the three languages. The tables drive checking, both ways of writing scripts, and the docs.

A row is the opcode, the size in bytes on the reference's machine, the macro, and its operands as `name` or `name:kind`.
"""

from typing import NamedTuple

# Whole numbers, by their bits and whether they are signed. The default kind is `s16`.
INTEGER_KINDS = {"s16": (16, True), "u8": (8, False), "u16": (16, False), "s32": (32, True), "u32": (32, False)}
LANGUAGES = ("level", "geo", "behavior")  # As kinds, these are references to a script.
SYMBOL_KINDS = ("native", "list", "collision", "data")  # A function, a display list, collision data or other data.
# Also: `real`, an s16 in C and any number in Python; `float`, any number; `field`, an object's slot; `key`, a model or
# level by number or name; and `any`, which is never read.


class Operand(NamedTuple):
    name: str
    kind: str


class Macro(NamedTuple):
    language: str
    name: str
    opcode: int
    size: int
    operands: tuple[Operand, ...]


_ROM = "segment:any start:any end:any"
_PLACE = "x:real y:real z:real"
_SPAWN = f"model:key {_PLACE} pitch:real yaw:real roll:real params:u32 behavior:behavior"
_WARP = "id:u8 level:key area:u8 node:u8 flags:u8"
_LEVEL = f"""
00 16 EXECUTE {_ROM} target:level
01 16 EXIT_AND_EXECUTE {_ROM} target:level
02 4 EXIT
03 4 SLEEP frames
04 4 SLEEP_BEFORE_EXIT frames
05 8 JUMP target:level
06 8 JUMP_LINK target:level
07 4 RETURN
08 4 JUMP_LINK_PUSH_ARG count
09 4 JUMP_N_TIMES
0A 4 LOOP_BEGIN
0B 8 LOOP_UNTIL test:u8 value:s32
0C 12 JUMP_IF test:u8 value:s32 target:level
0D 12 JUMP_LINK_IF test:u8 value:s32 target:level
0E 8 SKIP_IF test:u8 value:s32
0F 4 SKIP
10 4 SKIP_NOP
11 8 CALL argument function:native
12 8 CALL_LOOP argument function:native
13 4 SET_REG value
14 4 PUSH_POOL
15 4 POP_POOL
16 16 FIXED_LOAD address:any start:any end:any
17 12 LOAD_RAW {_ROM}
18 12 LOAD_MIO0 {_ROM}
19 4 LOAD_MARIO_HEAD kind:any
1A 12 LOAD_MIO0_TEXTURE {_ROM}
1B 4 INIT_LEVEL
1C 4 CLEAR_LEVEL
1D 4 ALLOC_LEVEL_POOL
1E 4 FREE_LEVEL_POOL
1F 8 AREA index:u8 layout:geo
20 4 END_AREA
21 8 LOAD_MODEL_FROM_DL model:key list:list layer:u8
22 8 LOAD_MODEL_FROM_GEO model:key layout:geo
23 12 CMD23 model:key list:list scale:float
24 24 OBJECT {_SPAWN}
24 24 OBJECT_WITH_ACTS {_SPAWN} acts:u8
25 12 MARIO model:key params:u32 behavior:behavior
26 8 WARP_NODE {_WARP}
27 8 PAINTING_WARP_NODE {_WARP}
28 12 INSTANT_WARP index:u8 area:u8 {_PLACE}
29 4 LOAD_AREA area:u8
2A 4 CMD2A unused:any
2B 12 MARIO_POS area:u8 yaw:real {_PLACE}
2C 4 CMD2C
2D 4 CMD2D
2E 8 TERRAIN data:collision
2F 8 ROOMS data:data
30 4 SHOW_DIALOG index:u8 dialog:key
31 4 TERRAIN_TYPE type
32 4 NOP
33 8 TRANSITION kind:u8 frames:u8 red:u8 green:u8 blue:u8
34 4 BLACKOUT on:u8
35 4 GAMMA on:u8
36 8 SET_BACKGROUND_MUSIC preset:key sequence:key
37 4 SET_MENU_MUSIC sequence:key
38 4 STOP_MUSIC time
39 8 MACRO_OBJECTS data:data
3A 12 CMD3A a:any b:any c:any d:any e:any
3B 12 WHIRLPOOL index:u8 condition:u8 {_PLACE} strength
3C 4 GET_OR_SET operation:u8 variable:u8
"""

_TURN = "pitch:real yaw:real roll:real"
_STRETCH = "scale:s32 scale_y:s32 scale_z:s32"
_TRANSFORMS = (
    (0x10, 16, "GEO_TRANSLATE_ROTATE", f"{_PLACE} {_TURN}"),
    (0x10, 8, "GEO_TRANSLATE", _PLACE),
    (0x10, 8, "GEO_ROTATE", _TURN),
    (0x10, 4, "GEO_ROTATE_Y", "yaw:real"),
    (0x11, 8, "GEO_TRANSLATE_NODE", _PLACE),
    (0x12, 8, "GEO_ROTATION_NODE", _TURN),
    (0x1D, 8, "GEO_SCALE", "scale:u32"),
)
_GEO = f"""
00 8 GEO_BRANCH_AND_LINK target:geo
01 4 GEO_END
02 8 GEO_BRANCH link:u8 target:geo
03 4 GEO_RETURN
04 4 GEO_OPEN_NODE
05 4 GEO_CLOSE_NODE
06 4 GEO_ASSIGN_AS_VIEW index
07 4 GEO_UPDATE_NODE_FLAGS operation:u8 bits:u16
08 12 GEO_NODE_SCREEN_AREA views x y width height
09 4 GEO_NODE_ORTHO percent:float
0A 8 GEO_CAMERA_FRUSTUM degrees:float near:float far:float
0A 12 GEO_CAMERA_FRUSTUM_WITH_FUNC degrees:float near:float far:float function:native
0B 4 GEO_NODE_START
0C 4 GEO_ZBUFFER on:u8
0D 8 GEO_RENDER_RANGE near:real far:real
0E 8 GEO_SWITCH_CASE count function:native
0F 20 GEO_CAMERA mode {_PLACE} focus_x:real focus_y:real focus_z:real function:native
13 12 GEO_ANIMATED_PART layer:u8 {_PLACE} list:list
14 8 GEO_BILLBOARD
14 8 GEO_BILLBOARD_WITH_PARAMS layer:u8 {_PLACE}
14 12 GEO_BILLBOARD_WITH_PARAMS_AND_DL layer:u8 {_PLACE} list:list
15 8 GEO_DISPLAY_LIST layer:u8 list:list
16 8 GEO_SHADOW type solidity size:real
17 4 GEO_RENDER_OBJ
18 8 GEO_ASM parameter function:native
19 8 GEO_BACKGROUND sky:key function:native
19 8 GEO_BACKGROUND_COLOR color:u16
1A 8 GEO_NOP_1A
1B 4 GEO_COPY_VIEW index
1C 12 GEO_HELD_OBJECT parameter:u8 {_PLACE} function:native
1E 8 GEO_NOP_1E
1F 16 GEO_NOP_1F
20 4 GEO_CULLING_RADIUS radius:real
13 20 GEO_BONE layer:u8 {_PLACE} turn_x turn_y turn_z list:list
1D 16 GEO_SCALE_XYZ layer:u8 {_STRETCH}
1D 20 GEO_SCALE_XYZ_WITH_DL layer:u8 {_STRETCH} list:list
""" + "".join(
    f"{opcode:X} {size} {name} layer:u8 {operands}\n"
    f"{opcode:X} {size + 4} {name}_WITH_DL layer:u8 {operands} list:list\n"
    for opcode, size, name, operands in _TRANSFORMS
)

_CHILD = "model:key behavior:behavior"
_BEHAVIOR = f"""
00 4 BEGIN list:u8
01 4 DELAY frames
02 8 CALL target:behavior
03 4 RETURN
04 8 GOTO target:behavior
05 4 BEGIN_REPEAT count
06 4 END_REPEAT
07 4 END_REPEAT_CONTINUE
08 4 BEGIN_LOOP
09 4 END_LOOP
0A 4 BREAK
0B 4 BREAK_UNUSED
0C 8 CALL_NATIVE function:native
0D 4 ADD_FLOAT field:field value:real
0E 4 SET_FLOAT field:field value:real
0F 4 ADD_INT field:field value
10 4 SET_INT field:field value
11 4 OR_INT field:field bits:u16
11 8 OR_LONG field:field bits:u32
12 4 BIT_CLEAR field:field bits:u16
13 8 SET_INT_RAND_RSHIFT field:field least shift
14 8 SET_RANDOM_FLOAT field:field least:real range:real
15 8 SET_RANDOM_INT field:field least range
16 8 ADD_RANDOM_FLOAT field:field least:real range:real
17 8 ADD_INT_RAND_RSHIFT field:field least shift
18 4 CMD_NOP_1 field:any
19 4 CMD_NOP_2 field:any
1A 4 CMD_NOP_3 field:any
1B 4 SET_MODEL model:key
1C 12 SPAWN_CHILD {_CHILD}
1D 4 DEACTIVATE
1E 4 DROP_TO_FLOOR
1F 4 SUM_FLOAT field:field first:field second:field
20 4 SUM_INT field:field first:field second:field
21 4 BILLBOARD
22 4 HIDE
23 8 SET_HITBOX radius:real height:real
24 4 CMD_NOP_4 field:any value:any
25 4 DELAY_VAR field:field
26 4 BEGIN_REPEAT_UNUSED count:u8
27 8 LOAD_ANIMATIONS field:field table:data
28 4 ANIMATE index:u8
29 12 SPAWN_CHILD_WITH_PARAM parameter {_CHILD}
2A 8 LOAD_COLLISION_DATA data:collision
2B 12 SET_HITBOX_WITH_OFFSET radius:real height:real down:real
2C 12 SPAWN_OBJ {_CHILD}
2D 4 SET_HOME
2E 8 SET_HURTBOX radius:real height:real
2F 8 SET_INTERACT_TYPE type:u32
30 20 SET_OBJ_PHYSICS radius:real gravity:real bounciness:real drag:real friction:real buoyancy:real a:any b:any
31 8 SET_INTERACT_SUBTYPE subtype:u32
32 4 SCALE unused:any percent:real
33 8 PARENT_BIT_CLEAR field:field bits:u32
34 4 ANIMATE_TEXTURE field:field rate
35 4 DISABLE_RENDERING
36 8 SET_INT_UNUSED field:field value
37 8 SPAWN_WATER_DROPLET data:data
"""


def _table(language: str, text: str) -> dict[str, Macro]:
    macros = []
    for opcode, size, name, *operands in map(str.split, text.strip().split("\n")):
        pairs = [Operand(*f"{operand}:s16".split(":")[:2]) for operand in operands]
        macros.append(Macro(language, name, int(opcode, 16), int(size), tuple(pairs)))
    return {macro.name: macro for macro in sorted(macros, key=lambda macro: macro.opcode)}


MACROS = {language: _table(language, text) for language, text in zip(LANGUAGES, (_LEVEL, _GEO, _BEHAVIOR), strict=True)}

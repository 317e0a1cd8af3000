"""Every macro of the three languages. The tables drive checking, both ways of writing scripts, and the docs.

A row is the size in bytes on the reference's machine, the macro, and its operands as `name` or `name:kind`. A macro has
the opcode of its own name, less any `GEO_`, unless it is written as `MACRO=OPCODE`.
"""

from typing import NamedTuple

from quarterstep.script.opcodes import BehaviorOp, GeoOp, LevelOp, Opcode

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
    opcode: Opcode
    size: int
    operands: tuple[Operand, ...]


_ROM = "segment:any start:any end:any"
_PLACE = "x:real y:real z:real"
_SPAWN = f"model:key {_PLACE} pitch:real yaw:real roll:real params:u32 behavior:behavior"
_WARP = "id:u8 level:key area:u8 node:u8 flags:u8"
_LEVEL = f"""
16 EXECUTE {_ROM} target:level
16 EXIT_AND_EXECUTE {_ROM} target:level
4 EXIT
4 SLEEP frames
4 SLEEP_BEFORE_EXIT frames
8 JUMP target:level
8 JUMP_LINK target:level
4 RETURN
4 JUMP_LINK_PUSH_ARG count
4 JUMP_N_TIMES
4 LOOP_BEGIN
8 LOOP_UNTIL test:u8 value:s32
12 JUMP_IF test:u8 value:s32 target:level
12 JUMP_LINK_IF test:u8 value:s32 target:level
8 SKIP_IF test:u8 value:s32
4 SKIP
4 SKIP_NOP
8 CALL argument function:native
8 CALL_LOOP argument function:native
4 SET_REG value
4 PUSH_POOL
4 POP_POOL
16 FIXED_LOAD address:any start:any end:any
12 LOAD_RAW {_ROM}
12 LOAD_MIO0 {_ROM}
4 LOAD_MARIO_HEAD=LOAD_HEAD kind:any
12 LOAD_MIO0_TEXTURE {_ROM}
4 INIT_LEVEL
4 CLEAR_LEVEL
4 ALLOC_LEVEL_POOL
4 FREE_LEVEL_POOL
8 AREA index:u8 layout:geo
4 END_AREA
8 LOAD_MODEL_FROM_DL model:key list:list layer:u8
8 LOAD_MODEL_FROM_GEO model:key layout:geo
12 CMD23=LOAD_MODEL_SCALED model:key list:list scale:float
24 OBJECT {_SPAWN}
24 OBJECT_WITH_ACTS=OBJECT {_SPAWN} acts:u8
12 MARIO=PLAYER model:key params:u32 behavior:behavior
8 WARP_NODE {_WARP}
8 PAINTING_WARP_NODE {_WARP}
12 INSTANT_WARP index:u8 area:u8 {_PLACE}
4 LOAD_AREA area:u8
4 CMD2A=UNLOAD_AREA unused:any
12 MARIO_POS=PLAYER_START area:u8 yaw:real {_PLACE}
4 CMD2C=UNLOAD_PLAYER_AREA
4 CMD2D=UPDATE_OBJECTS
8 TERRAIN data:collision
8 ROOMS data:data
4 SHOW_DIALOG index:u8 dialog:key
4 TERRAIN_TYPE type
4 NOP
8 TRANSITION kind:u8 frames:u8 red:u8 green:u8 blue:u8
4 BLACKOUT on:u8
4 GAMMA on:u8
8 SET_BACKGROUND_MUSIC preset:key sequence:key
4 SET_MENU_MUSIC sequence:key
4 STOP_MUSIC time
8 MACRO_OBJECTS data:data
12 CMD3A=UNUSED_3A a:any b:any c:any d:any e:any
12 WHIRLPOOL index:u8 condition:u8 {_PLACE} strength
4 GET_OR_SET operation:u8 variable:u8
"""

_TURN = "pitch:real yaw:real roll:real"
_STRETCH = "scale:s32 scale_y:s32 scale_z:s32"
_TRANSFORMS = (
    (GeoOp.TRANSLATE_ROTATE, 16, "GEO_TRANSLATE_ROTATE", f"{_PLACE} {_TURN}"),
    (GeoOp.TRANSLATE_ROTATE, 8, "GEO_TRANSLATE", _PLACE),
    (GeoOp.TRANSLATE_ROTATE, 8, "GEO_ROTATE", _TURN),
    (GeoOp.TRANSLATE_ROTATE, 4, "GEO_ROTATE_Y", "yaw:real"),
    (GeoOp.TRANSLATE_NODE, 8, "GEO_TRANSLATE_NODE", _PLACE),
    (GeoOp.ROTATION_NODE, 8, "GEO_ROTATION_NODE", _TURN),
    (GeoOp.SCALE, 8, "GEO_SCALE", "scale:u32"),
)
_GEO = f"""
8 GEO_BRANCH_AND_LINK target:geo
4 GEO_END
8 GEO_BRANCH link:u8 target:geo
4 GEO_RETURN
4 GEO_OPEN_NODE
4 GEO_CLOSE_NODE
4 GEO_ASSIGN_AS_VIEW index
4 GEO_UPDATE_NODE_FLAGS operation:u8 bits:u16
12 GEO_NODE_SCREEN_AREA views x y width height
4 GEO_NODE_ORTHO percent:float
8 GEO_CAMERA_FRUSTUM degrees:float near:float far:float
12 GEO_CAMERA_FRUSTUM_WITH_FUNC=CAMERA_FRUSTUM degrees:float near:float far:float function:native
4 GEO_NODE_START
4 GEO_ZBUFFER on:u8
8 GEO_RENDER_RANGE near:real far:real
8 GEO_SWITCH_CASE count function:native
20 GEO_CAMERA mode {_PLACE} focus_x:real focus_y:real focus_z:real function:native
12 GEO_ANIMATED_PART layer:u8 {_PLACE} list:list
8 GEO_BILLBOARD
8 GEO_BILLBOARD_WITH_PARAMS=BILLBOARD layer:u8 {_PLACE}
12 GEO_BILLBOARD_WITH_PARAMS_AND_DL=BILLBOARD layer:u8 {_PLACE} list:list
8 GEO_DISPLAY_LIST layer:u8 list:list
8 GEO_SHADOW type solidity size:real
4 GEO_RENDER_OBJ
8 GEO_ASM parameter function:native
8 GEO_BACKGROUND sky:key function:native
8 GEO_BACKGROUND_COLOR=BACKGROUND color:u16
8 GEO_NOP_1A
4 GEO_COPY_VIEW index
12 GEO_HELD_OBJECT parameter:u8 {_PLACE} function:native
8 GEO_NOP_1E
16 GEO_NOP_1F
4 GEO_CULLING_RADIUS radius:real
20 GEO_BONE=ANIMATED_PART layer:u8 {_PLACE} turn_x turn_y turn_z list:list
16 GEO_SCALE_XYZ=SCALE layer:u8 {_STRETCH}
20 GEO_SCALE_XYZ_WITH_DL=SCALE layer:u8 {_STRETCH} list:list
""" + "".join(
    f"{size} {name}={opcode.name} layer:u8 {operands}\n"
    f"{size + 4} {name}_WITH_DL={opcode.name} layer:u8 {operands} list:list\n"
    for opcode, size, name, operands in _TRANSFORMS
)

_CHILD = "model:key behavior:behavior"
_BEHAVIOR = f"""
4 BEGIN list:u8
4 DELAY frames
8 CALL target:behavior
4 RETURN
8 GOTO target:behavior
4 BEGIN_REPEAT count
4 END_REPEAT
4 END_REPEAT_CONTINUE
4 BEGIN_LOOP
4 END_LOOP
4 BREAK
4 BREAK_UNUSED
8 CALL_NATIVE function:native
4 ADD_FLOAT field:field value:real
4 SET_FLOAT field:field value:real
4 ADD_INT field:field value
4 SET_INT field:field value
4 OR_INT field:field bits:u16
8 OR_LONG=OR_INT field:field bits:u32
4 BIT_CLEAR field:field bits:u16
8 SET_INT_RAND_RSHIFT field:field least shift
8 SET_RANDOM_FLOAT field:field least:real range:real
8 SET_RANDOM_INT field:field least range
8 ADD_RANDOM_FLOAT field:field least:real range:real
8 ADD_INT_RAND_RSHIFT field:field least shift
4 CMD_NOP_1=NOP_1 field:any
4 CMD_NOP_2=NOP_2 field:any
4 CMD_NOP_3=NOP_3 field:any
4 SET_MODEL model:key
12 SPAWN_CHILD {_CHILD}
4 DEACTIVATE
4 DROP_TO_FLOOR
4 SUM_FLOAT field:field first:field second:field
4 SUM_INT field:field first:field second:field
4 BILLBOARD
4 HIDE
8 SET_HITBOX radius:real height:real
4 CMD_NOP_4=NOP_4 field:any value:any
4 DELAY_VAR field:field
4 BEGIN_REPEAT_UNUSED count:u8
8 LOAD_ANIMATIONS field:field table:data
4 ANIMATE index:u8
12 SPAWN_CHILD_WITH_PARAM parameter {_CHILD}
8 LOAD_COLLISION_DATA=LOAD_COLLISION data:collision
12 SET_HITBOX_WITH_OFFSET radius:real height:real down:real
12 SPAWN_OBJ {_CHILD}
4 SET_HOME
8 SET_HURTBOX radius:real height:real
8 SET_INTERACT_TYPE type:u32
20 SET_OBJ_PHYSICS radius:real gravity:real bounciness:real drag:real friction:real buoyancy:real a:any b:any
8 SET_INTERACT_SUBTYPE subtype:u32
4 SCALE unused:any percent:real
8 PARENT_BIT_CLEAR field:field bits:u32
4 ANIMATE_TEXTURE field:field rate
4 DISABLE_RENDERING
8 SET_INT_UNUSED field:field value
8 SPAWN_WATER_DROPLET data:data
"""


def _table(language: str, text: str, opcodes: type[Opcode]) -> dict[str, Macro]:
    macros = []
    for size, names, *operands in map(str.split, text.strip().split("\n")):
        name, _, opcode = names.partition("=")
        pairs = [Operand(*f"{operand}:s16".split(":")[:2]) for operand in operands]
        macros.append(Macro(language, name, opcodes[opcode or name.removeprefix("GEO_")], int(size), tuple(pairs)))
    return {macro.name: macro for macro in sorted(macros, key=lambda macro: macro.opcode)}


MACROS = {
    "level": _table("level", _LEVEL, LevelOp),
    "geo": _table("geo", _GEO, GeoOp),
    "behavior": _table("behavior", _BEHAVIOR, BehaviorOp),
}

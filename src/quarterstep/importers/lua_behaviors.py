"""Writes a behaviour script for as much of a mod's Lua behaviour as can be read without running it."""

from quarterstep.formats.decomp.lua import LuaBehavior
from quarterstep.level.placeholders import missing_native
from quarterstep.script.instructions import Instruction, Script, make
from quarterstep.script.names import Flag, List

_MOST = 0x7FFF  # That an operand holds.


def script_for(name: str, hook: LuaBehavior) -> Script:
    """It is solid if the Lua loads one collision. Each function that does more is a missing native."""
    is_solid = hook.collision and (hook.loads_collision or not hook.replaces)
    setup: list[Instruction] = []
    each_tick = [make("CALL_NATIVE", missing_native(function)) for function in hook.unread]
    if not hook.replaces:
        each_tick.append(make("CALL_NATIVE", missing_native(name)))
    if is_solid:
        setup.append(make("LOAD_COLLISION_DATA", hook.collision))
        each_tick.append(make("CALL_NATIVE", "load_object_collision_model"))
    if hook.collision_distance:
        setup.append(make("SET_FLOAT", "oCollisionDistance", min(round(hook.collision_distance), _MOST)))
    if hook.scale:
        setup.append(make("SCALE", 0, min(round(100 * hook.scale), _MOST)))
    if hook.model:
        setup.append(make("SET_MODEL", hook.model))
    return Script(
        name,
        make("BEGIN", List.SURFACE if is_solid else List.DEFAULT),
        make("OR_INT", "oFlags", Flag.UPDATE_GFX_POS_AND_ANGLE),
        setup,
        make("BEGIN_LOOP"),
        each_tick,
        make("END_LOOP"),
    )

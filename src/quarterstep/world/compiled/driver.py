"""Meets a tick's requests with compiled functions. This is written in the subset, and is only ever compiled."""

from quarterstep.numeric.records import Int, Long
from quarterstep.script.names import Flag
from quarterstep.state.objects import ObjectRow
from quarterstep.state.requests import Request
from quarterstep.world import callbacks
from quarterstep.world.compiled.intrinsics import Any_, call_address, context, give_up
from quarterstep.world.compiled.records import HOOK_STRIDE
from quarterstep.world.compiled.rows import beside, disturb_row, head, pool
from quarterstep.world.compiled.runtime import MOST_TURNS
from quarterstep.world.compiled.twin import BRIDGE
from quarterstep.world.compiled.twins import WorldTwin
from quarterstep.world.tick import advance
from quarterstep.world.tick_record import Tick


def finish_tick(request: int) -> int:
    """Take a tick from its first request to its end, and say whether that has events."""
    while request != Request.NONE and request != Request.END_WITH_EVENTS:
        if request == Request.RAISE:
            give_up()
        here = context()
        _begin_method()
        if address := _function_for(request):
            if request == Request.CALL_HOOK:
                disturb_row(pool().row)
            call_address(address, pool().row)
        elif request == Request.RELEASE_ROWS and here.job and _leave_no_trace():
            here.bound = False  # Python may have handles to those rows.
        elif request != Request.WARP_ON_DEATH or _death_may_lead_somewhere():
            BRIDGE.meet(request)
        request = advance.call(here.tick)
    return request


def _begin_method() -> None:
    here = context()
    here.methods_run += 1
    here.free, here.end = here.first_free, here.first_end
    here.turns_left = MOST_TURNS
    here.source = 0


def _function_for(request: int) -> int:
    methods, argument = pool().methods, pool().argument
    if request != Request.CALL_NATIVE and request != Request.CALL_HOOK:
        return Long.at(context().handlers, request).value
    kind = ObjectRow.at(pool().rows, pool().row).kind
    if kind >= methods.kind_count:
        return 0
    if request == Request.CALL_HOOK:
        return Long.at(context().hooks, kind * HOOK_STRIDE + argument).value
    if argument >= methods.native_count:
        return 0
    return Long.at(methods.functions, kind * methods.native_count + argument).value


def _death_may_lead_somewhere() -> bool:
    tick = Tick.at(context().tick, 0)
    return (tick.has_warps | tick.handled_codes | tick.has_handled_event | head().world.warp.pending) != 0


def _leave_no_trace() -> bool:
    """Whether nothing need be remembered or forgotten of the objects that have just been swept away."""
    place = 0
    while place < pool().found_count:
        number = Int.at(pool().found, place).value
        row = ObjectRow.at(pool().rows, number)
        if Long.at(beside().mirrors, number).value or (row.origin >= 0 and not row.flags & Flag.PERSISTENT_RESPAWN):
            return False
        place += 1
    return head().event_count == 0


# The functions that meet requests.


def run_native(thing: Any_, world: WorldTwin, native: Any_) -> None:
    _begin_method()  # A script calls this itself.
    native(thing, world)


def harm(thing: Any_, world: WorldTwin) -> None:
    callbacks.harm(thing, world.player)


def come_to_rest(thing: Any_, world: WorldTwin) -> None:
    callbacks.come_to_rest(thing)


def run_hook(thing: Any_, world: WorldTwin, method: Any_, has_own_value: bool) -> None:
    if has_own_value:
        BRIDGE.empty_event_buffer()
    method(thing, world)
    thing["oInteractStatus"] = 0


def lose_life(_: int, world: WorldTwin) -> None:
    if world.progress.get("lives"):
        BRIDGE.meet(Request.LOSE_LIFE)


def every_tick(_: int, world: WorldTwin, hooks: Any_) -> None:
    callbacks.every_tick(world, hooks)


def offer_actions(_: int, world: WorldTwin, actions: Any_) -> None:
    callbacks.offer_actions(world._character, world.actor, world, actions)


def run_action(_: int, world: WorldTwin, actions: Any_) -> None:
    if not callbacks.run_action(world._character, world.actor, world, actions):
        Tick.at(context().tick, 0).actions_left = 0


def touch_surfaces(_: int, world: WorldTwin, types: Any_) -> None:
    touched = callbacks.touched_types(world._character)
    known = (0, *[number for number, _ in types])
    if not all(number in known for number in touched):  # It was added after this was compiled.
        BRIDGE.meet(Request.TOUCH_SURFACES)
        return
    for number, surface in types:
        if number in touched:
            surface.on_touch(world)

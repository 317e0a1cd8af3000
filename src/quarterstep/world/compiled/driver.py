"""Meets a tick's requests with compiled functions. This is written in the subset, and is only ever compiled."""

from quarterstep.character.catalog import Action, Does
from quarterstep.collision.surface_types import CUSTOM_SHIFT
from quarterstep.numeric.records import Int, Long
from quarterstep.script.names import Flag
from quarterstep.state.objects import ObjectRow, Status
from quarterstep.state.requests import Request
from quarterstep.world.compiled.intrinsics import Any_, call_address, context, give_up
from quarterstep.world.compiled.records import HOOK_STRIDE
from quarterstep.world.compiled.rows import beside, disturb_row, head, pool
from quarterstep.world.compiled.runtime import MOST_TURNS
from quarterstep.world.compiled.twins import BRIDGE, WorldTwin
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
        else:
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


# What `world/requests.py` does in Python.


def run_native(thing: Any_, world: WorldTwin, native: Any_) -> None:
    _begin_method()  # A script calls this itself.
    native(thing, world)


def harm(thing: Any_, world: WorldTwin) -> None:
    if world.player.hurt(min(max(thing.value, 1), 100), source=thing.position):
        thing["oInteractStatus"] = Status.INTERACTED | Status.HURT_PLAYER


def come_to_rest(thing: Any_, world: WorldTwin) -> None:
    thing.speed = thing.vertical_speed = 0


def run_hook(thing: Any_, world: WorldTwin, method: Any_, has_own_value: bool) -> None:
    if has_own_value:
        BRIDGE.empty_event_buffer()
    method(thing, world)
    thing["oInteractStatus"] = 0


def lose_life(_: int, world: WorldTwin) -> None:
    if world.progress.get("lives"):
        BRIDGE.meet(Request.LOSE_LIFE)


def every_tick(_: int, world: WorldTwin, hooks: Any_) -> None:
    for hook in hooks:
        hook(world)


def _is_running(variant: int) -> bool:
    return head().player.body.action == Action.CUSTOM and head().player.body.variant == variant


def _call_action(function: Any_, world: WorldTwin, takes_world: bool) -> Any_:
    return function(world.actor, world) if takes_world else function(world.actor)


def offer_actions(_: int, world: WorldTwin, actions: Any_) -> None:
    for variant, action, takes_world, _ in actions:
        if action.when and not _is_running(variant) and _call_action(action.when, world, takes_world):
            world.actor.start(action)
            return


def run_action(_: int, world: WorldTwin, actions: Any_) -> None:
    for variant, action, _, takes_world in actions:
        if head().player.body.variant == variant:
            if _call_action(action.run, world, takes_world) is not True:
                Tick.at(context().tick, 0).actions_left = 0
                if _is_running(variant):
                    head().player.body.timer += 1
            return


def touch_surfaces(_: int, world: WorldTwin, types: Any_) -> None:
    body = head().player.body
    stands = not body.does & Does.FLIES and body.y - body.floor_height < 4
    hangs = body.action == Action.CEILING_GRAB or body.action == Action.CEILING_MOVE
    floor = body.floor.type >> CUSTOM_SHIFT if stands else 0
    touched = floor, body.wall.type >> CUSTOM_SHIFT, body.ceiling.type >> CUSTOM_SHIFT if hangs else 0
    known = (0, *[number for number, _ in types])
    if not all(number in known for number in touched):  # It was added after this was compiled.
        BRIDGE.meet(Request.TOUCH_SURFACES)
        return
    for number, surface in types:
        if number in touched:
            surface.on_touch(world)

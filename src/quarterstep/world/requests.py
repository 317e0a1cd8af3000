"""Meets a tick's requests, and resumes it until it ends."""

from collections.abc import Callable

from quarterstep.errors import QuarterstepError
from quarterstep.objects.object import Object
from quarterstep.script.instructions import caller
from quarterstep.script.linker import blame_native
from quarterstep.state.requests import Hook, Request
from quarterstep.world import areas, callbacks, level_script, warps
from quarterstep.world.events import Event
from quarterstep.world.player import Body, Player
from quarterstep.world.progress import Progress
from quarterstep.world.state import State
from quarterstep.world.tick import resume_tick
from quarterstep.world.tick_record import Step

_CALL_NATIVE, _END_WITH_EVENTS = int(Request.CALL_NATIVE), int(Request.END_WITH_EVENTS)
_IN_A_TICK = int(Request.ALREADY_IN_A_TICK)
_MOST_ROUNDS, _MOST_EVENTS = 100, 100_000  # Of handling in one tick, and in one round of it.


def finish_tick(state: State, request: int) -> list[Event]:
    """Take a tick from its first request to its end, and give its events."""
    if request == _END_WITH_EVENTS:
        return state.take_events()
    if request == _IN_A_TICK:
        raise in_a_tick("step")
    objects, world, address, resume = state.objects, state.world, state.address, resume_tick.call
    handles, natives = objects.handles, objects.catalog.natives.values
    row, argument = objects.pool.row, objects.pool.argument
    try:
        if state.compiled and request:
            state.compiled(request)
            request = 0
        while request and request != _END_WITH_EVENTS:
            if request == _CALL_NATIVE:  # Nearly all requests are these, so it is not looked up.
                try:
                    natives[argument](handles[row] or objects.handle(row), world)
                except Exception as error:
                    raise objects.blame(error, natives[argument], row) from error
            else:
                _HANDLERS[request](state)
                natives = objects.catalog.natives.values
            request, row, argument = resume(address)
    except BaseException:
        state.tick.step = Step.BETWEEN_TICKS
        raise
    return state.take_events()


def meet(state: State, request: int) -> None:
    _HANDLERS[request](state)


def in_a_tick(what: str) -> QuarterstepError:
    return QuarterstepError(f"a world cannot {what} during one of its own ticks", where=caller())


def _subject(state: State) -> Object:
    return state.objects.handle(state.objects.pool.row)


def _call_hook(state: State) -> None:
    thing, hook = _subject(state), Hook(state.objects.pool.argument)
    state.empty_event_buffer()
    if hook == Hook.COME_TO_REST:
        callbacks.come_to_rest(thing)
    elif hook == Hook.HARM:
        callbacks.harm(thing, Player(state.character))
    else:
        method = getattr(type(thing), hook.name.lower())
        try:
            method(thing, state.world)
        except Exception as error:
            raise blame_native(error, method, state.objects.kind(thing).source) from error
        thing["oInteractStatus"] = 0


def _run_level_script(state: State) -> None:
    if not level_script.begin_frame(state):
        state.tick.step = Step.HANDLE_EVENTS


def _offer_actions(state: State) -> None:
    callbacks.offer_actions(state.character, Body(state.character), state.world, state.actions)


def _run_action(state: State) -> None:
    if not callbacks.run_action(state.character, Body(state.character), state.world, state.actions):
        state.tick.actions_left = 0


def _touch_surfaces(state: State) -> None:
    for number in sorted(set(callbacks.touched_types(state.character)) - {0}):
        state.character.baked.content.surface_types[number].on_touch(state.world)


def _lose_life(state: State) -> None:
    if (progress := Progress(state)).get("lives"):
        progress["lives"] -= 1


def _handle_events(state: State) -> None:
    """Give the level's handlers this tick's events, and then any that the handlers themselves have caused."""
    for _ in range(_MOST_ROUNDS):
        if not (happened := state.events_to_handle()):
            return
        if len(happened) > _MOST_EVENTS:
            break
        for event in happened:
            for kinds, function in state.level.common.handlers:
                if isinstance(event, kinds):
                    _call_handler(state, function, event)
    raise QuarterstepError(f"handlers keep causing one another's events, such as {happened[-1]!r:.80}")


def _follow_death(state: State) -> None:
    """Handlers come first, so that a warp or a respawn point of theirs takes the place of the area's."""
    if state.level.common.handlers:
        _handle_events(state)
    warps.follow_death(state)


def _call_handler(state: State, function: Callable[[object, Event], object], event: Event) -> None:
    try:
        function(state.world, event)
    except Exception as error:
        raise blame_native(error, function, caller()) from error


_HANDLERS: dict[int, Callable[[State], object]] = {
    Request.CALL_NATIVE: lambda state: state.objects.call_native(state.world),
    Request.CALL_HOOK: _call_hook,
    Request.TAKE_EVENTS: State.empty_event_buffer,
    Request.MORE_ROWS: lambda state: state.objects.serve(Request.MORE_ROWS),
    Request.MORE_SOLIDS: State.make_room_for_solids,
    Request.RELEASE_ROWS: areas.release_rows,
    Request.FAULT: lambda state: state.objects.serve(Request.FAULT),
    Request.RUN_LEVEL_SCRIPT: _run_level_script,
    Request.FINISH_LEVEL_SCRIPT: level_script.finish_frame,
    Request.EVERY_TICK: lambda state: callbacks.every_tick(state.world, state.level.common.hooks),
    Request.OFFER_ACTIONS: _offer_actions,
    Request.RUN_ACTION: _run_action,
    Request.TOUCH_SURFACES: _touch_surfaces,
    Request.LOSE_LIFE: _lose_life,
    Request.WARP_INSTANTLY: areas.warp_instantly,
    Request.WARP_THROUGH: lambda state: warps.through(state, _subject(state)),
    Request.WARP_ON_SUCCESS: warps.succeed,
    Request.WARP_BY_FLOOR: warps.follow_floor,
    Request.WARP_ON_DEATH: _follow_death,
    Request.HANDLE_EVENTS: _handle_events,
}

"""One tick of a world, from top to bottom.

Where it needs Python, for a behaviour's method or to load an area, it notes the step to go on from and returns a
request. `world/requests.py` meets that and resumes it. So each `step <=` below reads "if this is not yet done".
"""

from quarterstep.character.catalog import Does
from quarterstep.character.tick import AT_CUSTOM_ACTION, MOST_ACTIONS, Phase
from quarterstep.character.tick import tick as character_tick
from quarterstep.collision.space import Space
from quarterstep.level.camera_zones import Aim
from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.vectors import put
from quarterstep.objects.ground import room_at
from quarterstep.objects.pool import sweep
from quarterstep.objects.records import RANKS_BEFORE_PLAYER, SOLID_RANKS, UPDATED_RANKS, head_of
from quarterstep.objects.updating import begin_updates, update_lists
from quarterstep.state.body import Happened
from quarterstep.state.requests import Request
from quarterstep.state.world import Stop
from quarterstep.world.camera import trail_character, turn_camera
from quarterstep.world.carrying import carry, let_go
from quarterstep.world.character_frame import feet_of
from quarterstep.world.interactions import begin_meeting, find_near, meet_near
from quarterstep.world.reports import CueKind, cue_kind, looks_up, report
from quarterstep.world.rides_and_poles import follow_charge, is_in_charge, push_from_trunks
from quarterstep.world.shots import advance_shot
from quarterstep.world.solids import follow_movers, number_movers
from quarterstep.world.steering import is_directed, steer, zone_aim
from quarterstep.world.tick_record import Step, Tick, body_of, has_event_to_handle, is_free

Answer = tuple[int, int, int]  # A request, and the row and the argument that go with it.


@Entry
@wide_kernel
def advance(address: int) -> int:
    """Go on with the tick until it ends or has a request."""
    tick = Tick.at(address, 0)
    head, step = head_of(tick.pool), tick.step
    warp_is_due = head.world.warp.pending != 0 and head.world.warp.ticks == 0
    if step <= Step.LEVEL_SCRIPT and (warp_is_due or not tick.script_only_plays):
        tick.script_ran = True  # If the script asks for no frame of the game, the tick is resumed at its end.
        return _pause(tick, Request.RUN_LEVEL_SCRIPT, Step.INSTANT_WARP)
    if step <= Step.INSTANT_WARP and tick.has_instant_warps:
        return _pause(tick, Request.WARP_INSTANTLY, Step.EVERY_TICK)
    if step <= Step.EVERY_TICK and tick.has_hooks:
        return _pause(tick, Request.EVERY_TICK, Step.BEGIN)
    request = _before_character(tick, step) if step <= Step.UPDATE_POLES else Request.NONE
    if not request and step <= Step.SEE_PLAYER:
        request = _character(tick, step)
    if not request and step <= Step.WARP_ON_DEATH:
        request = _after_character(tick, step)
    if request:
        return request
    if step <= Step.FINISH_SCRIPT and tick.script_ran:
        return _pause(tick, Request.FINISH_LEVEL_SCRIPT, Step.HANDLE_EVENTS)
    if step <= Step.HANDLE_EVENTS and has_event_to_handle(tick):
        return _pause(tick, Request.HANDLE_EVENTS, Step.END)
    _end(tick)
    return Request.END_WITH_EVENTS if head.event_count else Request.NONE


@wide_kernel
def _before_character(tick: Tick, step: int) -> int:
    """Solid objects move, and collision follows them. Then poles do."""
    pool, address = tick.pool, address_in(tick)
    head = head_of(pool)
    if step <= Step.BEGIN:
        feet = feet_of(pool.head, is_free(tick))
        room = room_at(pool, feet)
        if room:
            head.world.room = room
        begin_updates(pool, feet)
    if step <= Step.UPDATE_SOLIDS:
        request = _update(tick, SOLID_RANKS)
        if request:
            return _pause(tick, request, Step.UPDATE_SOLIDS)
        if _may_have_movers(tick):
            number_movers(address, True)
    if step <= Step.MOVE_SOLIDS:
        if _may_have_movers(tick) and follow_movers(address, False):
            return _pause(tick, Request.MORE_SOLIDS, Step.MOVE_SOLIDS)
        find_near(tick)
    return _pause(tick, _update(tick, RANKS_BEFORE_PLAYER), Step.UPDATE_POLES)


@wide_kernel
def _character(tick: Tick, step: int) -> int:
    """It senses its surroundings, meets the objects near it, acts, and settles. What it holds goes with it."""
    pool, body = tick.pool, body_of(tick)
    moves = not pool.stop & Stop.PLAYER
    if moves and step < Step.MEET:
        tick.marks = body.marks
        if tick.zone_count or head_of(pool).player.camera.shot.goal.weight > 0.0:
            steer(address_in(tick))
        if tick.near_count:
            push_from_trunks(tick)
        _run_phase(tick, Phase.SENSE)
        begin_meeting(tick)
    if moves and step <= Step.MEET:
        request = meet_near(tick)
        if request:
            return _pause(tick, request, Step.MEET)
        if is_in_charge(body):
            follow_charge(tick)
        tick.actions_left = MOST_ACTIONS
        if tick.has_actions and not (body.does & Does.HELPLESS or body.death):
            return _pause(tick, Request.OFFER_ACTIONS, Step.ACT)
    if moves and step <= Step.ACT:
        tick.happened = _run_phase(tick, Phase.ACT | Phase.SETTLE if tick.actions_left else Phase.SETTLE)
        if tick.happened == AT_CUSTOM_ACTION:
            tick.actions_left -= 1
            return _pause(tick, Request.RUN_ACTION, Step.ACT)
        head_of(pool).world.tick = body.tick
    if step <= Step.CARRY and carry(tick):
        return _pause(tick, Request.CALL_HOOK, Step.LET_GO)
    if step <= Step.LET_GO and let_go(tick):
        return _pause(tick, Request.CALL_HOOK, Step.SEE_PLAYER)
    put(pool.player, feet_of(pool.head, is_free(tick)))
    return Request.NONE


@wide_kernel
def _after_character(tick: Tick, step: int) -> int:
    """The other objects move. Then come the character's events, the removal of objects, and the floor's warps."""
    body, head, address = body_of(tick), head_of(tick.pool), address_in(tick)
    happened = tick.happened
    if step <= Step.UPDATE_OTHERS:
        request = _update(tick, UPDATED_RANKS)
        if request:
            return _pause(tick, request, Step.UPDATE_OTHERS)
        report(tick)
        if happened & Happened.DIED and body.death:
            return _pause(tick, Request.LOSE_LIFE, Step.TOUCH_SURFACES)
    if step <= Step.TOUCH_SURFACES and happened & (Happened.TOUCHED | Happened.RESPAWNED) == Happened.TOUCHED:
        return _pause(tick, Request.TOUCH_SURFACES, Step.SWEEP)
    if step <= Step.SWEEP and head.table.leaving:
        sweep(address, False)
        number_movers(address, False)
        return _pause(tick, Request.RELEASE_ROWS, Step.DROP_SOLIDS)
    if step == Step.DROP_SOLIDS and follow_movers(address, False):
        return _pause(tick, Request.MORE_SOLIDS, Step.DROP_SOLIDS)
    if step <= Step.WARP_BY_FLOOR and tick.has_warps and body.cue and not head.world.warp.pending:
        if cue_kind(body.cue) == CueKind.WARP or cue_kind(body.cue) == CueKind.PAINTING or looks_up(tick):
            return _pause(tick, Request.WARP_BY_FLOOR, Step.WARP_ON_DEATH)
    if happened & Happened.DIED:
        return _pause(tick, Request.WARP_ON_DEATH, Step.FINISH_SCRIPT)
    return Request.NONE


@wide_kernel
def _end(tick: Tick) -> None:
    """The clocks go on, and the camera follows."""
    head = head_of(tick.pool)
    world = head.world
    world.tick = head.player.body.tick = tick.began_at + 1
    if world.fade.elapsed < world.fade.ticks:
        world.fade.elapsed += 1
    if world.warp.pending and world.warp.ticks:
        world.warp.ticks -= 1
    camera = head.player.camera
    if camera.follow and zone_aim(tick) == Aim.TRAILS and not is_directed(tick):
        trail_character(head.player, tick.steered != 0)
    if camera.shot.goal.weight > 0.0 or camera.shot.now.weight > 0.0:
        advance_shot(tick.pool)
    if camera.shake.ticks_left:
        camera.shake.ticks_left -= 1
    tick.step = Step.BETWEEN_TICKS


@wide_kernel
def _pause(tick: Tick, request: int, resume_at: int) -> int:
    tick.step = resume_at
    return request


@wide_kernel
def _update(tick: Tick, end_rank: int) -> int:
    return update_lists(address_in(tick), end_rank) if head_of(tick.pool).table.count else Request.NONE


@wide_kernel
def _may_have_movers(tick: Tick) -> bool:
    return head_of(tick.pool).table.count != 0 or Space.at(tick.pool.space, 0).movers.count != 0


@wide_kernel
def _run_phase(tick: Tick, phases: int) -> int:
    return character_tick(tick.pool.head, tick.pool.space, tick.stick_x, tick.stick_y, tick.buttons, phases)


@Entry
@wide_kernel
def begin_tick(address: int, stick_x: int, stick_y: int, buttons: int, turn: int) -> int:
    tick = Tick.at(address, 0)
    head = head_of(tick.pool)
    if tick.step != Step.BETWEEN_TICKS:
        return Request.ALREADY_IN_A_TICK
    tick.step = Step.LEVEL_SCRIPT
    tick.began_at = head.world.tick
    tick.stick_x, tick.stick_y, tick.buttons = stick_x, stick_y, buttons
    tick.pressed = buttons & ~head.player.buttons
    head.player.buttons = buttons
    tick.steered = turn != 0
    tick.script_ran = tick.happened = 0
    if turn and not is_directed(tick):
        turn_camera(head.player, turn)
    return advance(address)


@Entry
@wide_kernel
def resume_tick(address: int) -> Answer:
    request, pool = advance(address), Tick.at(address, 0).pool
    return request, pool.row, pool.argument

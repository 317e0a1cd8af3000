"""What happens when the character and an object touch."""

from enum import IntEnum

from quarterstep.character.actions.flying import POUND_TICKS
from quarterstep.character.actions.hazards import catch_fire, take_shock
from quarterstep.character.actions.twirling import start_twirl
from quarterstep.character.catalog import Action, Does
from quarterstep.character.commands import Command, command
from quarterstep.numeric.angles import angle_of
from quarterstep.numeric.kernels import f32, f64, sqrt, wide_kernel
from quarterstep.numeric.portable import hypotenuse
from quarterstep.numeric.scalars import wrap16
from quarterstep.numeric.vectors import dot, get, get_point, put, sub
from quarterstep.objects.hitboxes import base_of, overlaps
from quarterstep.objects.motion import bearing, degrees_of_angle
from quarterstep.objects.op import SENSOR
from quarterstep.objects.pool import is_alive, row_of
from quarterstep.objects.records import ask, head_of, row_at
from quarterstep.objects.resting import CHARACTER_REACH, disturb, hitbox_reach, is_resting, travel
from quarterstep.script.names import Interact, Subtype
from quarterstep.state.body import Body, Load, Mark, Power, Sense
from quarterstep.state.objects import NO_OBJECT, Held, ObjectRow, Status
from quarterstep.state.requests import Hook, Request
from quarterstep.state.world import EVENT_ROWS, EventCode
from quarterstep.world.character_frame import direction_in_world, feet_of, yaw_toward
from quarterstep.world.rides_and_poles import (
    enter_cannon,
    in_frame,
    meet_grabber,
    meet_pole,
    meet_shell,
)
from quarterstep.world.tick_record import (
    Near,
    Tick,
    add_event,
    body_of,
    call_hook,
    has_hook,
    is_free,
    moves_are_corrected,
)

RADIUS, HEIGHT, CROUCHED_HEIGHT = 37, 160, 100

_COLLECTED = Interact.COIN | Interact.STAR_OR_KEY
_ENEMIES = Interact.BOUNCE_TOP | Interact.BOUNCE_TOP2 | Interact.HIT_FROM_BELOW | Interact.KOOPA
_STRUCK = _ENEMIES | Interact.BREAKABLE
HARMFUL = _ENEMIES | Interact.DAMAGE | Interact.FLAME | Interact.SHOCK
_LOW = (Action.CROUCH_START, Action.CROUCH, Action.CRAWL_START, Action.CRAWL, Action.CRAWL_STOP, Action.CROUCH_SLIDE)
_RUSHING = (Action.DIVE, Action.DIVE_SLIDE, Action.BELLY_SLIDE, Action.BUTT_SLIDE, Action.CROUCH_SLIDE)
LOW_ACTIONS = tuple(map(int, _LOW))
_RUSHING_ACTIONS = tuple(map(int, (*_RUSHING, Action.FLY, Action.CANNON_SHOT)))
# Of the touches that can start an action, the first to do so wins. With the corrections they are met in this order.
_FIRST_MET = (Interact.CANNON_BASE, Interact.FLAME, Interact.SHOCK, HARMFUL, Interact.POLE, Interact.KOOPA_SHELL)
_MEETING_ORDER = tuple(map(int, (*_FIRST_MET, Interact.CAP, Interact.GRABBABLE)))
_BLOW_REACH = 45  # A blow, and a grab, reach this much further than the body.
_BLOW_TICKS = 8  # What is hit is intangible for this long, so that a blow hits once.
_NEAR = RADIUS + _BLOW_REACH + HEIGHT
_MOST_WAITING_EVENTS = EVENT_ROWS // 2  # The other rows are for what the rest of a tick can add.


class Blow(IntEnum):
    """The low byte of an object's `status`."""

    NONE = 0
    PUNCH = 1
    KICK = 2
    FROM_ABOVE = 3
    GROUND_POUND = 4
    RUSH = 5
    FROM_BELOW = 6


@wide_kernel
def _note_near(tick: Tick, number: int) -> None:
    Near.at(tick.near, tick.near_count).row = number
    tick.near_count += 1


@wide_kernel
def _precedence(tick: Tick, row: ObjectRow) -> int:
    """When an object is met, from 1; or 0 if its touch competes with no other."""
    if moves_are_corrected(tick):
        for number in range(len(_MEETING_ORDER)):
            if row.interact_type & _MEETING_ORDER[number]:
                return number + 1
    return 0


@wide_kernel
def _insert_near(tick: Tick, first: int, number: int) -> None:
    """Keep the near objects from the place `first` on in order: by precedence, by list, and then by age."""
    row, place = row_at(tick.pool, number), int(tick.near_count)
    while place > first:
        other = row_at(tick.pool, Near.at(tick.near, place - 1).row)
        if (_precedence(tick, other), other.rank, other.uid) < (_precedence(tick, row), row.rank, row.uid):
            break
        Near.at(tick.near, place).row = Near.at(tick.near, place - 1).row
        place -= 1
    Near.at(tick.near, place).row = number
    tick.near_count += 1


@wide_kernel
def find_near(tick: Tick) -> None:
    """List any object that holds the character, and those that it may touch or strike. Intangibility counts down."""
    pool = tick.pool
    tick.near_count = 0
    if not head_of(pool).table.count:
        return
    feet, holder = feet_of(pool.head, is_free(tick)), row_of(pool, head_of(pool).player.holder)
    put(tick.feet, feet)
    if holder != NO_OBJECT:
        _note_near(tick, holder)
    first, rows = int(tick.near_count), pool.rows
    near = _NEAR + f64(head_of(pool).player.blow.reach)
    travel(pool, feet)
    for number in range(head_of(pool).table.used):  # This is far quicker than following the lists.
        if near < CHARACTER_REACH and is_resting(pool, number):
            continue
        row = ObjectRow.at(rows, number)
        if row.intangible > 0 and row.uid != NO_OBJECT:
            row.intangible -= 1
        if not row.intangible and row.interact_type:
            x, y, z = sub(get_point(row.position), feet)
            reach = near + hitbox_reach(row)
            is_near = abs(x) < reach and sqrt(dot((x, y, z), (x, y, z))) < reach
            if is_near and row.held != Held.HELD and row.uid != NO_OBJECT and number != holder:
                _insert_near(tick, first, number)


@wide_kernel
def _drop_input(body: Body) -> None:
    body.held = body.pressed = 0
    body.stick_x = body.stick_y = body.stick_size = body.push = 0.0
    body.wanted_yaw = body.yaw
    body.senses &= ~Sense.STEERING


@wide_kernel
def begin_meeting(tick: Tick) -> None:
    """See which of the near objects the character touches, once it has sensed its surroundings."""
    pool, player, body = tick.pool, head_of(tick.pool).player, body_of(tick)
    if player.holder != NO_OBJECT:
        _drop_input(body)
    count, touches_ignored = int(tick.near_count), False
    tick.near_count = tick.met = tick.is_taken = 0
    tick.star = NO_OBJECT
    tick.blow.reach, tick.blow.arc = player.blow.reach, player.blow.arc
    player.blow.reach = player.blow.arc = 0.0
    if count:
        if not moves_are_corrected(tick):  # The reference goes by where the last tick ended.
            put(tick.feet, feet_of(pool.head, is_free(tick)))
        put(tick.up, direction_in_world(pool.head, is_free(tick), 0.0, 1.0, 0.0))
        tick.height = CROUCHED_HEIGHT if body.action in LOW_ACTIONS else HEIGHT
    for place in range(count):
        number = Near.at(tick.near, place).row
        row = row_at(pool, number)
        if player.holder == NO_OBJECT or (row.interact_type & _COLLECTED and not row.intangible):
            touched = is_alive(row) and overlaps(row, row.hitbox, get(tick.feet), get(tick.up), RADIUS, tick.height)
            touches_ignored = touches_ignored or (touched and row.uid == player.ignored)
            Near.at(tick.near, tick.near_count).touched = touched
            _note_near(tick, number)
    if not touches_ignored:
        player.ignored = NO_OBJECT
    if body.does & Does.HELPLESS or body.death:
        tick.near_count = 0


@wide_kernel
def _butts(tick: Tick, row: ObjectRow) -> bool:
    """Whether the character's head will reach the underside of something breakable in this tick."""
    body = body_of(tick)
    if not (row.interact_type == Interact.BREAKABLE and body.does & Does.FLIES and body.vy > 0.0):
        return False
    x, y, z = sub(in_frame(tick, base_of(row)), (body.x, body.y, body.z))
    return -1.0 <= y - HEIGHT <= body.vy and hypotenuse(x, z, 0.0) < f64(row.hitbox.radius) + RADIUS


@wide_kernel
def _degrees_aside(body: Body, x: float, z: float) -> float:
    """From the facing to a direction in the character's frame."""
    return abs((bearing(x, z) - degrees_of_angle(body.yaw) + 180.0) % 360.0 - 180.0)


@wide_kernel
def _own_blow_lands(tick: Tick, row: ObjectRow) -> bool:
    body, reach = body_of(tick), RADIUS + f64(tick.blow.reach)
    if not (row.interact_type & _STRUCK and overlaps(row, row.hitbox, get(tick.feet), get(tick.up), reach, HEIGHT)):
        return False
    x, _, z = sub(in_frame(tick, get_point(row.position)), (body.x, body.y, body.z))
    return 2.0 * _degrees_aside(body, x, z) <= tick.blow.arc


@wide_kernel
def _blow(tick: Tick, row: ObjectRow, touches: bool) -> int:
    body, marks = body_of(tick), tick.marks
    x, y, z = sub(in_frame(tick, get_point(row.position)), (body.x, body.y, body.z))
    if marks & Mark.STRIKING and _degrees_aside(body, x, z) <= (90.0 if marks & Mark.SWEEPING else 60.0):
        return Blow.PUNCH if marks & Mark.PUNCHING else Blow.KICK
    if not touches:
        return Blow.NONE
    if body.action == Action.POUND_IMPACT or (
        body.action == Action.GROUND_POUND and body.timer >= POUND_TICKS + body.variant
    ):
        return Blow.GROUND_POUND
    if body.action == Action.TWIRL and body.vy < 0.0:
        return Blow.GROUND_POUND
    if body.does & Does.WALKS_ON_WATER or (body.powers & Power.METAL and row.interact_type & _ENEMIES):
        return Blow.RUSH
    kicks = body.action == Action.SLIDE_KICK or body.action == Action.SLIDE_KICK_SLIDE
    if kicks or (body.action in _RUSHING_ACTIONS and abs(body.speed) >= 26.0):
        return Blow.RUSH
    falls = body.does & (Does.FLIES | Does.INVULNERABLE) == Does.FLIES and body.vy < 0.0
    return Blow.FROM_ABOVE if falls and y < 0.0 else Blow.NONE


@wide_kernel
def _strike(tick: Tick, number: int, blow: int) -> int:
    row = row_at(tick.pool, number)
    row.status = Status.INTERACTED | Status.WAS_ATTACKED | blow
    row.intangible = _BLOW_TICKS
    add_event(tick, EventCode.ATTACKED, 0, number)
    return call_hook(tick, number, Hook.ON_ATTACK)


@wide_kernel
def _stomp(tick: Tick, number: int) -> int:
    row, body = row_at(tick.pool, number), body_of(tick)
    row.status = Status.INTERACTED | Status.WAS_ATTACKED | Blow.FROM_ABOVE
    body.vy = 80.0 if row.subtype & Subtype.TWIRL_BOUNCE else 30.0
    body.marks &= ~Mark.JUMPED
    if row.subtype & Subtype.TWIRL_BOUNCE and moves_are_corrected(tick):
        body.y = row.position.y + row.hitbox.height
        tick.is_taken = start_twirl(body)
    add_event(tick, EventCode.STOMPED, 0, number)
    return call_hook(tick, number, Hook.ON_STOMP)


@wide_kernel
def _grab(tick: Tick, number: int, blow: int, touches: bool) -> bool:
    pool, row, body = tick.pool, row_at(tick.pool, number), body_of(tick)
    attacks = body.action == Action.ATTACK or body.action == Action.RUNNING_ATTACK
    punches = blow == Blow.PUNCH and attacks and body.variant == 0
    dives = touches and (body.action == Action.DIVE or body.action == Action.DIVE_SLIDE)
    if (punches or dives) and not body.load and not row.subtype & Subtype.NOT_GRABBABLE:
        head_of(pool).player.held = row.uid
        body.load = Load.HEAVY if row.subtype & Subtype.GRABS_MARIO else Load.LIGHT
        row.held = Held.HELD
        command(pool.head, pool.space, Command.START, Action.FALL if body.does & Does.FLIES else Action.PICK_UP, 0)
        add_event(tick, EventCode.PICKED_UP, 0, number)
    return row.held == Held.HELD


@wide_kernel
def _yaw_to(tick: Tick, row: ObjectRow) -> int:
    way = sub(get_point(row.position), feet_of(tick.pool.head, is_free(tick)))
    if moves_are_corrected(tick):
        return wrap16(angle_of(f32(way[2]), f32(way[0])))
    return yaw_toward(tick.pool.head, is_free(tick), way)


@wide_kernel
def _plays_as_it_did(tick: Tick, row: ObjectRow) -> bool:
    """In a world from an old file a script's flame or shock only knocks back, and its cannon or shell does nothing."""
    return body_of(tick).uncorrected != 0 and not row.subtype & Subtype.IN_OLD_FILES


@wide_kernel
def _harm(tick: Tick, number: int) -> int:
    if has_hook(tick, number, Hook.HARM):
        return call_hook(tick, number, Hook.HARM)
    pool, row = tick.pool, row_at(tick.pool, number)
    body, wedges = body_of(tick), min(max(int(row.value), 1), 100)
    if row.interact_type & Interact.FLAME and not _plays_as_it_did(tick, row):
        is_hurt = catch_fire(body)
    elif row.interact_type & Interact.SHOCK and not _plays_as_it_did(tick, row):
        is_hurt = take_shock(body, wedges)
    else:
        is_hurt = command(pool.head, pool.space, Command.SUFFER, wedges, _yaw_to(tick, row)) != 0
    if is_hurt:
        row.status = Status.INTERACTED | Status.HURT_PLAYER
        tick.is_taken = True
    elif body.marks & Mark.PROTECTED and not row.interact_type & Interact.FLAME:
        body.invulnerable_timer += 1  # The count stands still,
        body.marks &= ~Mark.PROTECTED  # however many more are touched.
    return Request.NONE


@wide_kernel
def _takes_charge(tick: Tick, row: ObjectRow, blow: int) -> bool:
    kind = row.interact_type
    if kind & Interact.POLE:
        return meet_pole(tick, row)
    if row.subtype & Subtype.SEIZES:
        return meet_grabber(tick, row, blow != Blow.NONE and blow != Blow.FROM_ABOVE)
    if _plays_as_it_did(tick, row):
        return False
    if kind & Interact.CANNON_BASE:
        return enter_cannon(tick, row)
    return kind & Interact.KOOPA_SHELL != 0 and meet_shell(tick, row, blow == Blow.FROM_ABOVE)


@wide_kernel
def _touch(tick: Tick, number: int, blow: int) -> int:
    row = row_at(tick.pool, number)
    kind = row.interact_type
    if kind & _COLLECTED and not row.status & Status.INTERACTED:
        row.status = Status.INTERACTED
        add_event(tick, EventCode.COLLECTED, row.value, number)
        if kind & Interact.STAR_OR_KEY:
            tick.star = number
        return call_hook(tick, number, Hook.ON_COLLECT)
    if kind & HARMFUL and (
        row.hurtbox.radius == 0.0 or overlaps(row, row.hurtbox, get(tick.feet), get(tick.up), RADIUS, tick.height)
    ):
        return _harm(tick, number)
    if _takes_charge(tick, row, blow):
        tick.is_taken = True
    elif kind & (Interact.WARP | Interact.WARP_DOOR):
        row.status = Status.INTERACTED
        return ask(tick.pool, Request.WARP_THROUGH, number, 0)
    elif kind & (SENSOR | Interact.CAP):
        tick.is_taken = tick.is_taken != 0 or kind & Interact.CAP != 0
        return call_hook(tick, number, Hook.ON_TOUCH)
    return Request.NONE


@wide_kernel
def _meet(tick: Tick, number: int, touches: bool) -> int:
    row = row_at(tick.pool, number)
    if _butts(tick, row):
        body_of(tick).vy = 0.0
        return _strike(tick, number, Blow.FROM_BELOW)
    if tick.blow.reach > 0.0 and _own_blow_lands(tick, row):
        return _strike(tick, number, Blow.KICK)
    if not touches and not (
        tick.marks & Mark.STRIKING
        and overlaps(row, row.hitbox, get(tick.feet), get(tick.up), RADIUS + _BLOW_REACH, HEIGHT)
    ):
        return Request.NONE
    kind, blow = row.interact_type, _blow(tick, row, touches)
    if kind & Interact.GRABBABLE and _grab(tick, number, blow, touches):
        return Request.NONE
    if kind & _ENEMIES and blow == Blow.FROM_ABOVE:
        return _stomp(tick, number)
    if kind & _STRUCK and blow != Blow.NONE and blow != Blow.FROM_ABOVE:
        return _strike(tick, number, blow)
    return _touch(tick, number, blow) if touches else Request.NONE


@wide_kernel
def meet_near(tick: Tick) -> int:
    """Deal with the near objects that are still to be met."""
    pool, head = tick.pool, head_of(tick.pool)
    while tick.star != NO_OBJECT or tick.met < tick.near_count:
        if tick.star != NO_OBJECT:
            star, tick.star = tick.star, NO_OBJECT
            if not row_at(pool, star).subtype & Subtype.NO_EXIT:
                return ask(pool, Request.WARP_ON_SUCCESS, star, 0)
            continue
        if head.event_count >= _MOST_WAITING_EVENTS:
            return Request.TAKE_EVENTS
        near = Near.at(tick.near, tick.met)
        row = row_at(pool, near.row)
        disturb(pool, near.row)
        tick.met += 1
        if is_alive(row) and row.uid != head.player.ignored and not (tick.is_taken and _precedence(tick, row)):
            request = _meet(tick, near.row, near.touched != 0)
            if request:
                return request
    return Request.NONE

"""What happens when the character and an object touch."""

import math
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from quarterstep.character.catalog import Action, Does
from quarterstep.character.commands import Command
from quarterstep.errors import Source
from quarterstep.level.definitions import EntranceName, WarpNode
from quarterstep.numeric.vectors import Vec
from quarterstep.objects import slots
from quarterstep.objects.hitboxes import hitbox, overlaps
from quarterstep.objects.object import Object
from quarterstep.objects.op import SENSOR
from quarterstep.objects.slots import HELD, HITBOX, INTANGIBLE, INTERACT_TYPE, Held, Status
from quarterstep.script.linker import blame_native
from quarterstep.script.names import FIELDS, Interact, Subtype
from quarterstep.state.body import Happened, Load, Mark, Sense
from quarterstep.world import events

if TYPE_CHECKING:
    from quarterstep.world.world import World

RADIUS, HEIGHT, CROUCHED_HEIGHT = 37, 160, 100

_SUBTYPE = FIELDS["oInteractionSubtype"]
_COLLECTED = Interact.COIN | Interact.STAR_OR_KEY
_ENEMIES = Interact.BOUNCE_TOP | Interact.BOUNCE_TOP2 | Interact.HIT_FROM_BELOW | Interact.KOOPA
_HARMFUL = _ENEMIES | Interact.DAMAGE | Interact.FLAME | Interact.SHOCK
_LOW = (Action.CROUCH_START, Action.CROUCH, Action.CRAWL_START, Action.CRAWL, Action.CRAWL_STOP, Action.CROUCH_SLIDE)
_RUSHING = (Action.DIVE, Action.DIVE_SLIDE, Action.BELLY_SLIDE, Action.BUTT_SLIDE, Action.CROUCH_SLIDE)
_ON_POLE = (Action.POLE, Action.HANDSTAND)
_BLOW_REACH = 45  # A blow, and a grab, reach this much further than the body.
_BLOW_TICKS = 8  # What is hit is intangible for this long, so that a blow hits once.
_NEAR = RADIUS + _BLOW_REACH + HEIGHT


class Blow(IntEnum):
    """The low byte of `oInteractStatus`."""

    NONE = 0
    PUNCH = 1
    KICK = 2
    FROM_ABOVE = 3
    GROUND_POUND = 4
    RUSH = 5
    FROM_BELOW = 6


class Interactions:
    """`held`, `pole` and `ignored` are the numbers of objects, or -1. The last is a pole or a warp just left, which
    does nothing until the character is clear of it."""

    def __init__(self, world: "World") -> None:
        self._world, self._body = world, world._body
        self.held = self.pole = self.ignored = -1

    def find(self) -> list[Object]:
        """The objects that the character touches or can strike, and any that holds it. Intangibility counts down."""
        pool, here, distance = self._world._director.pool, self._world.player.position, math.dist
        found = [pool.by_uid[pool.holder]] if pool.holder in pool.by_uid else []
        for thing in pool:
            ints = thing._ints
            if ints[INTANGIBLE] > 0:
                ints[INTANGIBLE] -= 1
            if ints[INTERACT_TYPE] and not ints[INTANGIBLE]:
                floats = thing._floats
                size = floats[HITBOX] + floats[HITBOX + 1] + abs(floats[HITBOX + 2])
                if distance(thing._place, here) < _NEAR + size and ints[HELD] != Held.HELD:
                    found.append(thing)
        return found

    def meet(self, near: list[Object], marks: int) -> None:
        """Act on what `find` gave, once the character has sensed its surroundings. `marks` are the last tick's."""
        player, body = self._world.player, self._body
        if self._world._director.pool.holder >= 0:
            self._drop_input()
            near = [thing for thing in near if thing._ints[INTERACT_TYPE] & _COLLECTED and thing.tangible]
        cylinder = player.position, player.up, RADIUS, CROUCHED_HEIGHT if body.action in _LOW else HEIGHT
        touched = [thing for thing in near if thing.alive and overlaps(thing, *cylinder)]
        if all(thing._uid != self.ignored for thing in touched):
            self.ignored = -1
        for thing in near if not (body.does & Does.HELPLESS or body.death) else ():
            if not thing.alive or thing._uid == self.ignored:
                continue
            if self._butts(thing):
                body.vy = 0
                self._strike(thing, Blow.FROM_BELOW)
            elif thing in touched:
                self._interact(thing, self._blow(thing, marks, True), cylinder)
            elif marks & Mark.STRIKING and overlaps(thing, *cylinder[:2], RADIUS + _BLOW_REACH, HEIGHT):
                self._interact(thing, self._blow(thing, marks, False), None)
        self._follow_pole()

    def after(self, happened: int) -> None:
        """Move what is held with the hands, and let go of it when the character has."""
        body, player, thing = self._body, self._world.player, self._world._director.pool.by_uid.get(self.held)
        if self.pole >= 0 and body.action not in _ON_POLE:
            self.pole, self.ignored = -1, self.pole
        if thing is None or not (thing.alive and thing.held):
            self.held, body.load = -1, Load.NONE
            return
        position, up, facing = player.position, player.up, player.facing
        hands = _along(position, up, 60 if body.load or happened & Happened.THREW else 0)
        wall = self._world.terrain.ray_cast(_along(position, up, 60), facing, 110)
        thing.position = _along(hands, facing, max(0, wall.distance - 40) if wall else 70)
        thing._take_frame(up, self._world._engine.to_world(0.0, 0.0, 1.0))
        thing.rotation, thing.speed, thing.vertical_speed = (0, player.yaw, 0), 0, 0
        if not body.load:
            thrown = happened & Happened.THREW
            self.held, thing._ints[slots.HELD], thing._ints[slots.MOVE_FLAGS] = (
                -1,
                Held.THROWN if thrown else Held.DROPPED,
                0,
            )
            self._tell(
                thing, events.Threw(thing.name) if thrown else events.Dropped(thing.name), "on_throw" if thrown else ""
            )

    def send(self, level: str, entrance: str, ticks: int, where: Source | None) -> None:
        """Warp to a level's entrance, or with an empty name to its start."""
        self._world._director.warps.ask(
            WarpNode(EntranceName(level, entrance), 0, 0, False, where or Source("")), ticks
        )

    def _drop_input(self) -> None:
        body = self._body
        body.held = body.pressed = 0
        body.stick_x = body.stick_y = body.stick_size = body.push = 0.0
        body.wanted_yaw, body.senses = body.yaw, body.senses & ~Sense.STEERING

    def _butts(self, thing: Object) -> bool:
        """Whether the character's head will reach the underside of something breakable in this tick."""
        body = self._body
        if not (thing._ints[INTERACT_TYPE] == Interact.BREAKABLE and body.does & Does.FLIES and body.vy > 0):
            return False
        base, _, radius, _ = hitbox(thing)
        x, y, z = self._world._engine.to_local(base)
        return -1 <= y - body.y - HEIGHT <= body.vy and math.hypot(x - body.x, z - body.z) < radius + RADIUS

    def _strike(self, thing: Object, blow: Blow) -> None:
        thing._ints[slots.STATUS] = Status.INTERACTED | Status.WAS_ATTACKED | blow
        thing._ints[INTANGIBLE] = _BLOW_TICKS
        self._tell(thing, events.Attacked(thing.name), "on_attack")

    def _blow(self, thing: Object, marks: int, touches: bool) -> Blow:
        body = self._body
        x, y, z = self._world._engine.to_local(thing.position)
        bearing = abs((math.degrees(math.atan2(x - body.x, z - body.z)) - self._world.player.yaw + 180) % 360 - 180)
        if marks & Mark.STRIKING and bearing <= (90 if marks & Mark.SWEEPING else 60):
            return Blow.PUNCH if marks & Mark.PUNCHING else Blow.KICK
        if not touches:
            return Blow.NONE
        if body.action == Action.POUND_IMPACT or (body.action == Action.GROUND_POUND and body.timer >= 16):
            return Blow.GROUND_POUND
        if body.action in (Action.SLIDE_KICK, Action.SLIDE_KICK_SLIDE) or (
            body.action in _RUSHING and abs(body.speed) >= 26
        ):
            return Blow.RUSH
        falls = body.does & Does.FLIES and not body.does & Does.INVULNERABLE and body.vy < 0 and body.y > y
        return Blow.FROM_ABOVE if falls else Blow.NONE

    def _interact(self, thing: Object, blow: Blow, cylinder: Any) -> None:
        """`cylinder` is the character's, if they touch."""
        body, ints = self._body, thing._ints
        kind = ints[slots.INTERACT_TYPE]
        if kind & Interact.GRABBABLE and self._grab(thing, blow, cylinder is not None):
            return
        if kind & _ENEMIES and blow == Blow.FROM_ABOVE:
            ints[slots.STATUS] = Status.INTERACTED | Status.WAS_ATTACKED | blow
            body.vy, body.marks = 80 if ints[_SUBTYPE] & Subtype.TWIRL_BOUNCE else 30, body.marks & ~Mark.JUMPED
            self._tell(thing, events.Stomped(thing.name), "on_stomp")
        elif kind & (_ENEMIES | Interact.BREAKABLE) and blow not in (Blow.NONE, Blow.FROM_ABOVE):
            self._strike(thing, blow)
        elif cylinder:
            self._touch(thing, kind, cylinder)

    def _touch(self, thing: Object, kind: int, cylinder: Any) -> None:
        world, body, ints = self._world, self._body, thing._ints
        if kind & _COLLECTED and not ints[slots.STATUS] & Status.INTERACTED:
            ints[slots.STATUS] = Status.INTERACTED
            self._tell(thing, events.Collected(thing.name, thing.value), "on_collect")
            if kind & Interact.STAR_OR_KEY and not ints[_SUBTYPE] & Subtype.NO_EXIT:
                world._director.warps.succeed(thing._kind.script.source, needed=False)
        elif kind & _HARMFUL and (not thing._floats[slots.HURTBOX] or overlaps(thing, *cylinder, box=slots.HURTBOX)):
            if world.player.hurt(min(max(thing.value, 1), 100), source=thing.position):
                ints[slots.STATUS] = Status.INTERACTED | Status.HURT_PLAYER
        elif kind & Interact.POLE and Action.JUMP <= body.action <= Action.DIVE and not body.load:
            self.pole = thing._uid
            world._engine.command(Command.START, Action.POLE)
            body.pole_height = max(0.0, body.y - world._engine.to_local(hitbox(thing)[0])[1])
        elif kind & (Interact.WARP | Interact.WARP_DOOR):
            ints[slots.STATUS] = Status.INTERACTED
            world._director.warps.through(thing)
        elif kind & SENSOR:
            self._call(thing, "on_touch")

    def _grab(self, thing: Object, blow: Blow, touches: bool) -> bool:
        body, subtype = self._body, thing._ints[_SUBTYPE]
        punches = blow == Blow.PUNCH and body.action in (Action.ATTACK, Action.RUNNING_ATTACK) and body.variant == 0
        dives = touches and body.action in (Action.DIVE, Action.DIVE_SLIDE)
        if (punches or dives) and not body.load and not subtype & Subtype.NOT_GRABBABLE:
            self.held, body.load = thing._uid, Load.HEAVY if subtype & Subtype.GRABS_MARIO else Load.LIGHT
            thing._ints[slots.HELD] = Held.HELD
            self._world._engine.command(Command.START, Action.FALL if body.does & Does.FLIES else Action.PICK_UP)
            self._tell(thing, events.PickedUp(thing.name), "")
        return thing.held

    def _follow_pole(self) -> None:
        body, thing = self._body, self._world._director.pool.by_uid.get(self.pole)
        if body.action in _ON_POLE:
            base, _, _, height = hitbox(thing) if thing else (self._world.player.position, 0, 0, 0.0)
            body.pole_x, body.pole_bottom, body.pole_z = self._world._engine.to_local(base)
            body.pole_top = body.pole_bottom + height

    def _tell(self, thing: Object, event: events.Event, hook: str) -> None:
        self._world._events.append(event)
        self._call(thing, hook)

    def _call(self, thing: Object, hook: str) -> None:
        if method := getattr(type(thing), hook, None):
            try:
                method(thing, self._world)
            except Exception as error:
                raise blame_native(error, method, thing._kind.script.source) from error
            thing._ints[slots.STATUS] = 0


def _along(start: Vec, way: Vec, distance: float) -> Vec:
    return start[0] + way[0] * distance, start[1] + way[1] * distance, start[2] + way[2] * distance

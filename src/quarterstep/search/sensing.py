"""What a search notices in whole worlds, beyond the character: the stage that each has come to, and where to go next.

A stage is all that the character has changed which may open a way: switches, keys, red coins and the like.
"""

import zlib
from collections.abc import Mapping
from enum import IntEnum
from typing import Annotated

import numpy as np

from quarterstep import library
from quarterstep.batch.rolling import Seat
from quarterstep.character.catalog import Action
from quarterstep.gravity.gathering import MOST_SWITCHES
from quarterstep.library.caps import Cap
from quarterstep.library.pickups import Pickup
from quarterstep.library.stars import Token
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.records import F64, I32, I64, Address, Array, Byte, Int, Long, Record, Span, span
from quarterstep.numeric.vectors import Vec, Vector, get, get_point, length, put, sub
from quarterstep.objects.scripted import is_behavior
from quarterstep.script.names import Interact
from quarterstep.search.goals import NOT_PLACED, Goal, StarGoal
from quarterstep.search.scouts import MOST_TARGETS
from quarterstep.state.block import ROWS_START
from quarterstep.state.body import Power
from quarterstep.state.objects import FIELD_CELLS, NO_OBJECT, Active, ObjectRow, Tag
from quarterstep.state.world import Head
from quarterstep.world.interactions import HARMFUL

ANY_AREA = -1

_PRIME = (1 << 31) - 1
_WRONG_AREA = 1000  # The merit that a world lacks while it is not in the goal's area.
_TARGET_PULL = f64(0.4)  # A target lures as if it were only this share as far away.
_SWITCH_WORDS = MOST_SWITCHES // 64
_PASSING_POWERS = Power.HIDDEN | Power.INVULNERABLE
_LURES = library.Launcher, library.Spring, library.Whirligig, library.Cannon, library.ItemBox, library.Door, Cap


class Role(IntEnum):
    """What the objects of a behaviour mean to a search."""

    NONE = 0
    LURE = 1  # Touching it may lead somewhere.
    WARP = 2
    SWITCH = 3
    TOKEN = 4  # One of the set that brings out the star which is sought.
    STAR = 5
    OWN = 6  # A game's own, which may be any of those.


class Sighting(Record):
    stage: I64
    merit: I32  # How near its stage is to the goal.
    area: I32
    race_ticks: I32  # While the clock runs.
    is_held: I32  # It has no say in where it goes.
    is_warping: I32
    target_count: I32
    tokens: I32  # That are left.
    lure_distance: F64
    lure: Vector  # The nearest thing that is worth touching.
    targets: Annotated[Span, span(Vector, MOST_TARGETS)]  # What must be touched on the way to the goal.


class Lookout(Record):
    seats: Address
    positions: Address
    sightings: Address
    roles: Address  # For each of the catalog's behaviours.
    count: I32
    area: I32  # Of the goal.
    origin: I32  # Of the star that is sought.
    seeks_a_star: I32
    is_made_in_play: I32


def is_own(behavior: type) -> bool:
    """Whether a game has written any of it."""
    packages = (each.__module__.split(".")[:2] for each in behavior.__mro__ if is_behavior(each))
    return any(package[0] != "quarterstep" or package[1:] == ["demo"] for package in packages)


def role_of(behavior: type, goal: Goal) -> Role:
    if issubclass(behavior, Token):
        return Role.TOKEN if isinstance(goal, StarGoal) and goal.tokens == behavior._set else Role.NONE
    for kinds, role in (library.Star, Role.STAR), (library.Switch, Role.SWITCH), (library.Warp, Role.WARP):
        if issubclass(behavior, kinds):
            return role
    if issubclass(behavior, _LURES):
        return Role.LURE
    return Role.OWN if is_own(behavior) and not issubclass(behavior, Pickup) else Role.NONE


def stage_of_progress(progress: Mapping[str, object], ignored: frozenset[str]) -> int:
    return zlib.crc32(repr(sorted(item for item in progress.items() if item[0] not in ignored)).encode())


def targets_of(sightings: Array) -> Array:
    """As (n, MOST_TARGETS, 3), with NaN for none."""
    points = np.ascontiguousarray(sightings["targets"]).view(np.float64).reshape(-1, MOST_TARGETS, 3)
    return np.where((np.arange(MOST_TARGETS) < sightings["target_count"][:, None])[..., None], points, np.nan)


@wide_kernel
def _note(sighting: Sighting, what: int, value: int) -> None:
    """Make a fact a part of the stage. The order of the facts does not matter."""
    mix = (what % _PRIME * 48_271 + value % _PRIME + 12_345) % _PRIME
    sighting.stage += (mix * mix % _PRIME * mix + mix) % _PRIME


@wide_kernel
def _lure(sighting: Sighting, point: Vec, distance: float) -> None:
    if distance < sighting.lure_distance:
        sighting.lure_distance = distance
        put(sighting.lure, point)


@wide_kernel
def _target(sighting: Sighting, point: Vec, distance: float) -> None:
    _lure(sighting, point, _TARGET_PULL * distance)
    if sighting.target_count < MOST_TARGETS:
        put(Vector.at(address_in(sighting.targets), sighting.target_count), point)
        sighting.target_count += 1


@wide_kernel
def _is_sought(lookout: Lookout, sighting: Sighting, row: ObjectRow, role: int) -> bool:
    """Whether it is the star, or the box that holds it. One star that is made in play cannot be told from another."""
    if not lookout.seeks_a_star:
        return False
    if row.origin == NOT_PLACED:
        return role == Role.STAR and lookout.is_made_in_play != 0
    return row.origin == lookout.origin and sighting.area == lookout.area


@wide_kernel
def _flags_of(row: ObjectRow) -> int:
    """A bit for each of its fields that is true."""
    flags = 0
    for cell in range(FIELD_CELLS):
        if Byte.at(address_in(row.tags), cell).value == Tag.TRUE:
            flags |= 1 << cell
    return flags


@wide_kernel
def _see_own(sighting: Sighting, row: ObjectRow, point: Vec, distance: float) -> None:
    """What a game's own object remembers counts only while it stays at home, as a lever does and an enemy does not."""
    if row.interact_type & HARMFUL or row.origin == NOT_PLACED:
        return
    if row.interact_type and not row.intangible:
        _lure(sighting, point, distance)
    if row.interact_type & (Interact.COIN | Interact.STAR_OR_KEY):
        sighting.merit -= 1
    is_home = length(sub(point, get_point(row.home))) < 1.0
    _note(sighting, row.origin, (row.action << FIELD_CELLS) + _flags_of(row) if is_home else 0)


@wide_kernel
def _see_objects(lookout: Lookout, sighting: Sighting, rows: int, count: int, feet: Vec) -> bool:
    """Whether what is sought is hidden, and nothing is known to bring it out."""
    is_out = False
    for number in range(count):
        row = ObjectRow.at(rows, number)
        role = Int.at(lookout.roles, row.kind).value
        if not role or not row.active_flags & Active.ACTIVE:
            continue
        point = get_point(row.position)
        distance = length(sub(point, feet))
        if _is_sought(lookout, sighting, row, role):
            if role != Role.STAR or not row.intangible:
                is_out = True
                sighting.merit += 1 if role == Role.STAR else 0
                _note(sighting, row.origin, role)
                _target(sighting, point, distance)
        elif role == Role.TOKEN:
            sighting.tokens += 1
            sighting.merit -= 1
            _note(sighting, row.origin, role)
            _target(sighting, point, distance)
        elif role == Role.SWITCH and row.look:
            _note(sighting, row.origin, role)
        elif role == Role.OWN:
            _see_own(sighting, row, point, distance)
        elif role != Role.STAR:
            _lure(sighting, point, distance)
    return not (is_out or sighting.tokens > 0)


@wide_kernel
def _add_targets(lookout: Lookout, sighting: Sighting, rows: int, count: int, feet: Vec, wanted: int) -> None:
    """Make a target of each object that has a role, and of the hidden star."""
    for number in range(count):
        row = ObjectRow.at(rows, number)
        role = Int.at(lookout.roles, row.kind).value
        is_wanted = role == wanted and not (role == Role.SWITCH and row.look)
        if row.active_flags & Active.ACTIVE and (is_wanted or _is_sought(lookout, sighting, row, role)):
            _target(sighting, get_point(row.position), length(sub(get_point(row.position), feet)))


@wide_kernel
def _see_world(lookout: Lookout, sighting: Sighting, block: int, feet: Vec) -> None:
    head, rows = Head.at(block, 0), block + ROWS_START
    world, player = head.world, head.player
    sighting.stage = sighting.merit = sighting.tokens = sighting.target_count = 0
    sighting.lure_distance = np.inf
    sighting.area = world.area
    sighting.race_ticks = world.tick - world.race.ticks if world.race.running else 0
    is_in_cannon = player.body.action == Action.CANNON or player.body.action == Action.CANNON_SHOT
    sighting.is_held = is_in_cannon or player.holder != NO_OBJECT or world.warp.pending != 0
    sighting.is_warping = world.warp.pending
    _note(sighting, -2, world.area)
    _note(sighting, -3, world.race.running)
    _note(sighting, -4, player.body.powers & ~_PASSING_POWERS)
    _note(sighting, -5, player.body.load)
    for word in range(_SWITCH_WORDS):
        _note(sighting, -6 - word, Long.at(address_in(head.flipped_switches), word).value)
    is_hidden = _see_objects(lookout, sighting, rows, head.table.used, feet)
    if lookout.area != ANY_AREA and lookout.area != world.area:
        sighting.merit -= _WRONG_AREA
        _add_targets(lookout, sighting, rows, head.table.used, feet, Role.WARP)
    elif is_hidden and lookout.seeks_a_star:
        _add_targets(lookout, sighting, rows, head.table.used, feet, Role.SWITCH)


@Entry
@wide_kernel
def look_out(address: int) -> None:
    lookout = Lookout.at(address, 0)
    for index in range(lookout.count):
        feet = get(Vector.at(lookout.positions, index))
        _see_world(lookout, Sighting.at(lookout.sightings, index), Seat.at(lookout.seats, index).block, feet)

"""Loading an area with its objects, and bringing the character into it."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from quarterstep.collision.surface_types import cue_of
from quarterstep.errors import QuarterstepError, number, triple, warn
from quarterstep.level.builtins import ARRIVALS, Arrival
from quarterstep.level.content import StartPoint
from quarterstep.level.definitions import AT_THE_START, Spawn, WarpNode, check_area, check_warp
from quarterstep.level.entrances import HARMLESS_DROP, Entrance, arrival_at, choose_entrance, likeliest_first
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.vectors import Triple
from quarterstep.objects.object import Object
from quarterstep.objects.scripted import checked_values
from quarterstep.script.instructions import caller
from quarterstep.script.names import Flag
from quarterstep.state.body import FULL_HEALTH, WEDGE
from quarterstep.world import events, warps
from quarterstep.world.camera import forget_direction
from quarterstep.world.player import Player
from quarterstep.world.state import NOWHERE, State
from quarterstep.world.warps import Fade, Pending, node_of

_NO_RESPAWN = 0xFF00  # In a spawn's parameters.
_FADE_IN_TICKS = 16


def load(state: State, index: int) -> None:
    unload(state)
    area, world = state.definitions.areas[index], state.head.world
    world.area = index
    world.room = world.respawn_is_set = 0
    state.follow_area(area)
    state.interpreter.set_area(index)
    state.change(music=area.music, script=state.interpreter.save())
    state.load_terrain(state.level.baked(area))
    gone = state.values.gone
    origins = [origin for origin, spawn in enumerate(area.spawns) if spawn.params & _NO_RESPAWN != _NO_RESPAWN]
    place_objects(state, [origin for origin in reversed(origins) if (index, origin) not in gone])
    if area.graph:
        area.graph.notify(state.world, "load")


def place_objects(state: State, origins: Iterable[int]) -> None:
    """Make these of the area's spawns."""
    made = [_place(state, state.area.spawns[origin], origin) for origin in origins]
    state.follow_solids(take_poses=True)  # They may bring the gravity in which others stand.
    for thing in made:
        state.objects.stand_upright(thing)
    state.follow_solids(take_poses=True)


def unload(state: State) -> None:
    if state.area is not NOWHERE:
        clear_objects(state)
        if state.area.graph:
            state.area.graph.notify(state.world, "unload")
    state.head.world.area = -1
    forget_direction(state.objects.block)
    state.follow_area(NOWHERE)


def clear_objects(state: State) -> None:
    state.empty_event_buffer()
    state.objects.clear()
    state.change(talk=None)
    state.follow_solids(take_poses=True)


def release_rows(state: State) -> None:
    """Finish with the objects that a kernel has just swept away. Placed ones do not come back during this visit."""
    objects, spawns = state.objects, state.area.spawns
    rows = objects.found()
    state.empty_event_buffer()
    objects.release(rows)
    records = map(objects.block.row, rows)
    origins = [row.origin for row in records if row.origin >= 0 and not row.flags & Flag.PERSISTENT_RESPAWN]
    if staying := [origin for origin in origins if origin >= len(spawns) or spawns[origin].kind != "special"]:
        state.change(gone=state.values.gone | {(state.head.world.area, origin) for origin in staying})


def spawn(state: State, behavior: Any, at: Triple, yaw: float, name: str, fields: dict[str, Any]) -> Object:
    """An object that a game makes during play."""
    values, position, yaw = checked_values(behavior, fields), triple("at", at), number("yaw", yaw)
    where = caller()
    thing = state.objects.spawn(state.level.program.link(behavior, "behavior", where), 0, where, str(name))
    thing.position = position
    thing.yaw = yaw
    for field, value in values.items():
        setattr(thing, field, value)
    state.objects.stand_upright(thing)
    return thing


def _place(state: State, spawn: Spawn, origin: int) -> Object:
    name, values = state.level.placed(spawn.entry)
    model = state.level.shown_model(spawn.behavior.routine.owner, spawn.model, state.definitions)
    thing = state.objects.spawn(spawn.behavior, model, spawn.source, name)
    thing.position = spawn.position
    row = state.objects.row(thing)
    for angles in (row.face_angles, row.move_angles):
        angles.pitch, angles.yaw, angles.roll = spawn.angles
    row.parameters = spawn.params
    row.second_byte = spawn.params >> 16 & 0xFF
    row.origin = origin
    for field, value in values.items():
        setattr(thing, field, value)
    state.objects.configure(thing)
    return thing


def begin(state: State, area: int | None) -> None:
    """Put the character at the level's start, or at the start of another area."""
    definitions, level = state.definitions, state.level
    usual = definitions.start_area
    if usual is None or (level.forgiving and usual not in definitions.areas):
        usual = 1 if 1 in definitions.areas else min(definitions.areas, default=0)
    check_area(index := usual if area is None else area, definitions, level.name, None, "play is to start in")
    given = level.common.start if index == usual else None
    if level.forgiving and not level.legacy and not given:
        _enter_by(state, choose_entrance(level, definitions, area))
        return
    if index != state.head.world.area:
        load(state, index)
    written = definitions.start if index == definitions.start_area else None
    if level.forgiving and not given:
        written = _legacy_start(state, written)
    put_player(state, given or written or state.character.baked.start)


def _enter_by(state: State, entrance: Entrance) -> None:
    if entrance.area != state.head.world.area:
        load(state, entrance.area)
    put_player(state, entrance.start or state.character.baked.start)
    if entrance.warp:
        origin = state.area.spawns.index(entrance.warp)
        for end in _warp_ends(state):
            if state.objects.row(end).origin == origin:
                _come_out_of(state, end)
    elif not entrance.start and entrance.area == state.definitions.start_area:
        message = "the start and the warps of its area are over nothing, or over deadly ground"
        state.level.excuse(QuarterstepError(message), "play starts on other ground")


def _legacy_start(state: State, written: StartPoint | None) -> StartPoint | None:
    """The first release took the first way in that had any floor under it."""
    ends = sorted(_warp_ends(state), key=lambda end: likeliest_first(_script_name(state, end), node_of(end)))
    starts = filter(None, (written, *(_arrival_at(state, end) for end in ends)))
    return next((start for start in starts if state.character.terrain.find_floor(*start.position).surface), None)


def put_player(state: State, start: StartPoint) -> None:
    """This is also where it respawns."""
    state.character.set_start(start)
    state.head.world.respawn_is_set = False
    state.character.place(start)


def arrive(state: State, warp: Pending) -> None:
    """Go to a node of this level, loading its area if that is another."""
    if (body := state.character.body).death and body.health < WEDGE:  # It would die again at once.
        body.health = FULL_HEALTH
        body.hurting = 0
    warps.set_pending(state, None)
    warps.set_fade(state, Fade(False, _FADE_IN_TICKS, 0, warps.fade(state).color))
    if not (end := _end_of(state, warp)):
        begin(state, None)
        return
    put_player(state, _arrival_at(state, end, turned=warp.turned))
    _come_out_of(state, end)


def _come_out_of(state: State, end: Object) -> None:
    state.head.player.ignored = state.objects.row(end).uid
    if (arrival := ARRIVALS.get(_script_name(state, end), Arrival.AIRBORNE)) in (Arrival.PIPE, Arrival.THROWN_OUT):
        player = Player(state.character)
        player.start("fall")
        player.speed, player.vertical_speed = (8, 52) if arrival == Arrival.PIPE else (-24, 30)
    elif arrival == Arrival.AIRBORNE and state.level.forgiving and not state.level.legacy:
        _drop_unhurt(state)


def _drop_unhurt(state: State) -> None:
    """A modder may put a warp at any height, since in their game the fall from one does no harm."""
    player = Player(state.character)
    drop = player.position[1] - state.character.terrain.find_floor(*player.position).height
    if drop > HARMLESS_DROP and player.action != "tread":
        player.start("fall")
        player.vertical_speed = -1  # Until it is falling, each tick would set the peak again.
        state.character.body.peak_height -= drop


def _end_of(state: State, warp: Pending) -> Object | None:
    """The object at which a warp comes out, with its area loaded. With none, it leads to the start."""
    if warp.node == AT_THE_START:
        return None
    try:
        check_warp(WarpNode(None, warp.area, warp.node, False, state.warp_source), state.definitions, state.level.name)
    except QuarterstepError as error:
        state.level.excuse(error, "it leads to the start")
        return None
    if warp.area != state.head.world.area:
        load(state, warp.area)
    if not (ends := [thing for thing in _warp_ends(state) if node_of(thing) == warp.node]):
        message = f"no object stands at node {warp.node} of area {warp.area}, so this warp leads to the start"
        warn(message, state.warp_source)
    return ends[-1] if ends else None


def _script_name(state: State, thing: Object) -> str:
    return state.objects.kind(thing).start.routine.script.name


def _warp_ends(state: State) -> list[Object]:
    return [thing for thing in state.objects.objects() if _script_name(state, thing) in state.area.arrivals]


def _arrival_at(state: State, thing: Object, *, turned: bool = False) -> StartPoint:
    x, y, z = thing.position if state.character.free else map(math.trunc, thing.position)
    return arrival_at(_script_name(state, thing), (x, y, z), thing["oMoveAngleYaw"] * DEGREES_A_UNIT, turned=turned)


def due_instant_warp(state: State) -> int | None:
    """The slot of the instant warp that the character is over, if the area defines it."""
    if not state.area.instant_warps:
        return None
    player, terrain = Player(state.character), state.character.terrain
    if state.character.free:
        hit = terrain.ray_cast(np.add(player.position, player.up), np.negative(player.up))
        floor = hit.surface if hit else None
    else:
        floor = terrain.find_floor(*player.position).surface
    kind, slot = cue_of(floor.type if floor else 0)
    return slot if kind == "instant_warp" and slot in state.area.instant_warps else None


def warp_instantly(state: State) -> None:
    if (slot := due_instant_warp(state)) is None:
        return
    index, offset, source = state.area.instant_warps[slot]
    try:
        check_area(index, state.definitions, state.level.name, source, "this warp leads to")
    except QuarterstepError as error:
        state.level.excuse(error, "it does nothing")
        return
    if index != state.head.world.area:
        load(state, index)
        state.character.set_start(state.character.baked.start)
    state.character.shift(offset)
    state.add_event(events.InstantWarp(slot))

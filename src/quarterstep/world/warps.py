"""Asking for a warp, and the fade while it is pending. `areas` has the arrival."""

from typing import NamedTuple

from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import cue_of
from quarterstep.errors import QuarterstepError, Source, integer, suggest
from quarterstep.level.definitions import AREA_COUNT, AT_THE_START, EntranceName, WarpNode
from quarterstep.level.level import Level
from quarterstep.objects.object import Object
from quarterstep.script.names import WarpId
from quarterstep.state.body import Death
from quarterstep.world.state import State

TOUCH_TICKS = 20
BLACK, WHITE = (0, 0, 0), (255, 255, 255)

_SUCCESS_TICKS, _PAINTING_TICKS = 32, 74


class Pending(NamedTuple):
    ticks: int
    level: str
    area: int
    node: int
    turned: bool = False  # It went through a door from the front, and so comes out behind the other.


class Fade(NamedTuple):
    """A change of the screen into a colour, or out of it."""

    inward: bool = False
    ticks: int = 0
    elapsed: int = 0
    color: tuple[int, ...] = BLACK

    @property
    def opacity(self) -> float:
        share = min(self.elapsed / self.ticks, 1) if self.ticks else 1
        return share if self.inward else 1 - share


def pending(state: State) -> Pending | None:
    row = state.head.world.warp
    return Pending(row.ticks, state.values.warp_level, row.area, row.node, bool(row.turned)) if row.pending else None


def set_pending(state: State, warp: Pending | None) -> None:
    row = state.head.world.warp
    row.pending = warp is not None
    row.ticks, level, row.area, row.node, row.turned = warp or Pending(0, "", 0, 0)
    state.change(warp_level=level)


def fade(state: State) -> Fade:
    row = state.head.world.fade
    return Fade(bool(row.inward), row.ticks, row.elapsed, (row.red, row.green, row.blue))


def set_fade(state: State, fade: Fade) -> None:
    row = state.head.world.fade
    row.inward, row.ticks, row.elapsed, (row.red, row.green, row.blue) = fade


def node_of(thing: Object) -> int:
    return thing["oBhvParams"] >> 16 & 0xFF


def ask(state: State, warp: WarpNode, ticks: int, color: tuple[int, ...] = BLACK, *, by_painting: bool = False) -> None:
    """Warp after so many ticks. Only one warp can be pending."""
    if pending(state):
        return
    if isinstance(door := warp.level, EntranceName):
        warp = WarpNode(door.level, *state.levels.place(door, warp.source), warp.checkpoint, warp.source)
    level = state.level.name if warp.level is None else str(warp.level)
    if level not in state.levels:
        hint = f"choose one of: {', '.join(state.levels)}"
        message = f"this warp leads to the level {level}, which is not here"
        state.level.excuse(QuarterstepError(message, where=warp.source, hint=hint), "it leads to the start")
        level, warp = state.level.name, warp._replace(node=AT_THE_START)
    place, checkpoint = (level, warp.area, warp.node), state.values.checkpoint
    if by_painting and checkpoint and checkpoint[0] == level:
        place = checkpoint
    if warp.checkpoint:
        state.change(checkpoint=place)
    state.warp_source = warp.source
    set_pending(state, Pending(ticks, *place))
    set_fade(state, Fade(True, ticks, 0, color))


def node_for(state: State, to: object, where: Source) -> WarpNode:
    """Where a game's `World.warp` leads."""
    match to:
        case str():
            if to not in (entrances := state.level.entrances):
                raise QuarterstepError(f"there is no entrance named {to!r}", where=where, hint=suggest(to, entrances))
            return WarpNode(None, *entrances[to], False, where)
        case Level():
            return node_for(state, (to, ""), where)
        case (Level() as level, *place):
            return node_for(state, (level.name, *place), where)
        case (str(name), _, *_) if name not in state.levels:
            hint = f"name it with add_level, or {suggest(name, state.levels) or 'give it to a warp'}"
            raise QuarterstepError(f"the level {name!r} is not joined to this one", where=where, hint=hint)
        case (str(name), str(entrance)):
            return WarpNode(name, *state.levels.place(EntranceName(name, entrance), where), False, where)
        case (str(name), int(area), int(node)):
            area, node = integer("the area", area, 0, AREA_COUNT - 1), integer("the node", node, 0, 0xFF)
            return WarpNode(name, area, node, False, where)
    raise QuarterstepError(
        f"a warp cannot lead to {to!r:.60}", where=where, hint="give an entrance's name, a Level, or both"
    )


def through(state: State, thing: Object, *, turned: bool = False) -> None:
    """Take the node that an object's parameter names."""
    if pending(state):
        return
    if _take_node(state, (node_of(thing),), TOUCH_TICKS):
        state.head.world.warp.turned = turned
        return
    origin, spawns = state.objects.row(thing).origin, state.area.spawns
    where = spawns[origin].source if 0 <= origin < len(spawns) else state.objects.kind(thing).source
    message = f"this warp uses node {node_of(thing)}, which its area does not define"
    state.level.excuse(QuarterstepError(message, where=where), "it does nothing")


def succeed(state: State) -> bool:
    """False if the area does not say where success leads."""
    return _take_node(state, (WarpId.SUCCESS,), _SUCCESS_TICKS, WHITE)


def follow_floor(state: State) -> None:
    """Start the warp of the painting or the warp floor that the character is over, or has looked up from."""
    kind, value = cue_of(state.character.body.cue)
    if kind == "painting" and (warp := state.area.paintings.get(3 * value[0] + value[1])):
        ask(state, warp, _PAINTING_TICKS, WHITE, by_painting=True)
    elif kind == "warp":
        _take_node(state, _nodes_of_floor(state), TOUCH_TICKS)
    elif kind == "look_up":
        _take_node(state, (WarpId.LOOK_UP,), _SUCCESS_TICKS, WHITE)


def follow_death(state: State) -> None:
    body = state.character.body
    nodes = _nodes_of_floor(state) if body.death == Death.FELL else (WarpId.DEATH,)
    if not state.head.world.respawn_is_set:
        _take_node(state, nodes, body.respawn_timer + 1)
    if pending(state):
        body.respawn_timer += 2  # The warp comes first.


def _nodes_of_floor(state: State) -> tuple[int, ...]:
    """Where a warp floor or a death plane leads. In HackerSM64 the low byte of its force can name a node."""
    floor = state.character.body.floor
    named = floor.flow >> 8 & 0xFF if state.level.rules.has(Switch.HACKER) and floor.index >= 0 else 0
    return (named,) if named else (WarpId.WARP_FLOOR, WarpId.DEATH)


def _take_node(state: State, ids: tuple[int, ...], ticks: int, color: tuple[int, ...] = BLACK) -> bool:
    """Ask for the first of these nodes that the area has."""
    nodes = state.area.nodes
    if warp := next((nodes[id] for id in ids if id in nodes), None):
        ask(state, warp, ticks, color)
    return warp is not None

"""Warps: asking for one, the fade while it is pending, and arriving."""

import math
import sys
from typing import TYPE_CHECKING, Any, NamedTuple

from quarterstep.collision.surface_types import cue_of
from quarterstep.errors import QuarterstepError, Source
from quarterstep.level.area import AT_THE_START
from quarterstep.level.content import StartPoint
from quarterstep.level.definitions import Definitions, Warp
from quarterstep.level.standard import ARRIVALS, Arrival
from quarterstep.objects import slots
from quarterstep.objects.object import Object
from quarterstep.script.names import FIELDS, Node

if TYPE_CHECKING:
    from quarterstep.world.director import Director

_TOUCH_TICKS, _SUCCESS_TICKS, _PAINTING_TICKS, _FADE_IN_TICKS = 20, 32, 74, 16
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


class Pending(NamedTuple):
    ticks: int
    level: str
    area: int
    node: int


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


def node_of(thing: Object) -> int:
    return thing._ints[FIELDS["oBhvParams"]] >> 16 & 0xFF


class Warps:
    def __init__(self, director: "Director") -> None:
        self._director = director
        self.pending: Pending | None = None
        self.checkpoint: tuple[str, int, int] | None = None
        self.fade = Fade()
        self._source = Source("a saved warp")  # The line that defined the pending one.

    def ask(self, warp: Warp, ticks: int, color: tuple[int, ...] = BLACK, *, by_painting: bool = False) -> None:
        """Warp after so many ticks. Only one warp can be pending."""
        director = self._director
        if self.pending:
            return
        level = director.linked.name if warp.level is None else str(warp.level)
        if level not in director.levels:
            hint = f"choose one of: {', '.join(director.levels)}"
            raise QuarterstepError(
                f"this warp leads to the level {level}, which is not here", where=warp.source, hint=hint
            )
        place = level, warp.area, warp.node
        if by_painting and self.checkpoint and self.checkpoint[0] == level:
            place = self.checkpoint
        self._source = warp.source
        if warp.checkpoint:
            self.checkpoint = place
        self.pending, self.fade = Pending(ticks, *place), Fade(True, ticks, 0, color)

    def take_node(self, ids: tuple[int, ...], ticks: int, color: tuple[int, ...] = BLACK) -> bool:
        """Ask for the first of these nodes that the area has."""
        nodes = self._director.area.nodes
        if warp := next((nodes[id] for id in ids if id in nodes), None):
            self.ask(warp, ticks, color)
        return warp is not None

    def through(self, thing: Object) -> None:
        if not self.take_node((node_of(thing),), _TOUCH_TICKS):
            origin, spawns = thing._ints[slots.ORIGIN], self._director.area.spawns
            where = spawns[origin].source if 0 <= origin < len(spawns) else thing._kind.script.source
            raise QuarterstepError(f"this warp uses node {node_of(thing)}, which its area does not define", where=where)

    def succeed(self, where: Source, *, needed: bool) -> None:
        if not self.take_node((Node.SUCCESS,), _SUCCESS_TICKS, WHITE) and needed:
            raise QuarterstepError(
                "this area does not say where success leads", where=where, hint="call its on_success"
            )

    def follow_floor(self, cue: int) -> None:
        """Start the warp of the painting or the warp floor that the character is over."""
        kind, value = cue_of(cue)
        if kind == "painting" and (warp := self._director.area.paintings.get(3 * value[0] + value[1])):
            self.ask(warp, _PAINTING_TICKS, WHITE, by_painting=True)
        elif kind == "warp":
            self.take_node((Node.WARP_FLOOR, Node.DEATH), _TOUCH_TICKS)

    def count_down(self) -> None:
        if self.fade.elapsed < self.fade.ticks:
            self.fade = self.fade._replace(elapsed=self.fade.elapsed + 1)
        if self.pending and self.pending.ticks:
            self.pending = self.pending._replace(ticks=self.pending.ticks - 1)

    def arrive(self, warp: Pending) -> None:
        """Go to a node of this level, loading its area if that is another."""
        director, definitions = self._director, self._director.definitions
        self.pending, self.fade = None, Fade(False, _FADE_IN_TICKS, 0, self.fade.color)
        if warp.node == AT_THE_START:
            director.begin(None)
            return
        check_warp(Warp(None, warp.area, warp.node, False, self._source), definitions, director.linked.name)
        if warp.area != director.area_index:
            director.load_area(warp.area)
        ends = [t for t in director.pool if t._kind.script.name in ARRIVALS and node_of(t) == warp.node]
        if not ends:
            message = f"no object stands at node {warp.node} of area {warp.area}, so this warp leads to the start"
            print(f"warning: {self._source}: {message}", file=sys.stderr)
            director.begin(None)
            return
        arrival, yaw = ARRIVALS[ends[-1]._kind.script.name], ends[-1]._ints[slots.MOVE_ANGLES + 1] * 360 / 0x10000
        x, y, z = map(math.trunc, ends[-1].position) if director.engine.baked.classic else ends[-1].position
        if arrival == Arrival.DOOR:
            x, z = x + 300 * math.sin(math.radians(yaw)), z + 300 * math.cos(math.radians(yaw))
        director.put_player(StartPoint((x, y, z), yaw))
        director.world._interactions.ignored = ends[-1]._uid
        if arrival in (Arrival.PIPE, Arrival.THROWN_OUT):
            player = director.world.player
            player.start("fall")
            player.speed, player.vertical_speed = (8, 52) if arrival == Arrival.PIPE else (-24, 30)


def check_warp(warp: Warp, definitions: Definitions, name: str) -> None:
    """Raise if a warp within a level leads nowhere."""
    if warp.node == AT_THE_START:
        return
    check_area(warp.area, definitions, name, warp.source, "this warp leads to")
    if warp.node not in (nodes := definitions.areas[warp.area].nodes):
        message = f"this warp leads to node {warp.node}, which area {warp.area} of {name!r} does not define"
        raise QuarterstepError(message, where=warp.source, hint=f"choose one of: {', '.join(map(str, nodes))}")


def check_area(index: Any, definitions: Definitions, name: str, where: Source | None, lead: str) -> None:
    if index not in definitions.areas:
        hint = f"add that area, or choose one of: {', '.join(map(str, definitions.areas))}"
        raise QuarterstepError(f"{lead} area {index}, which {name!r} does not define", where=where, hint=hint)

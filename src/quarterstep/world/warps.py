"""Warps: asking for one, the fade while it is pending, and arriving."""

import math
import sys
from typing import TYPE_CHECKING, NamedTuple

from quarterstep.collision.surface_types import cue_of
from quarterstep.errors import QuarterstepError, Source
from quarterstep.level.builtins import ARRIVALS, Arrival
from quarterstep.level.content import StartPoint
from quarterstep.level.definitions import AT_THE_START, EntranceName, WarpNode, check_warp
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.objects import slots
from quarterstep.objects.object import Object
from quarterstep.script.names import FIELDS, WarpId

if TYPE_CHECKING:
    from quarterstep.world.director import Director

_TOUCH_TICKS, _SUCCESS_TICKS, _PAINTING_TICKS, _FADE_IN_TICKS = 20, 32, 74, 16
_USUAL_ENTRANCE = 0x0A
_UNLIKELY = {"bhvStar": 3, "bhvWarp": 2, "bhvWarpPipe": 2, "bhvFadingWarp": 1, "bhvDoorWarp": 1}  # As places to start.
BLACK, WHITE = (0, 0, 0), (255, 255, 255)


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


def node_of(thing: Object) -> int:
    return thing._ints[FIELDS["oBhvParams"]] >> 16 & 0xFF


class Warps:
    def __init__(self, director: "Director") -> None:
        self._director = director
        self.pending: Pending | None = None
        self.checkpoint: tuple[str, int, int] | None = None
        self.fade = Fade()
        self._source = Source("a saved warp")  # The line that defined the pending one.

    def ask(self, warp: WarpNode, ticks: int, color: tuple[int, ...] = BLACK, *, by_painting: bool = False) -> None:
        """Warp after so many ticks. Only one warp can be pending."""
        director = self._director
        if self.pending:
            return
        if isinstance(door := warp.level, EntranceName):
            warp = WarpNode(door.level, *director.levels.place(door, warp.source), warp.checkpoint, warp.source)
        level = director.linked.name if warp.level is None else str(warp.level)
        if level not in director.levels:
            hint = f"choose one of: {', '.join(director.levels)}"
            message = f"this warp leads to the level {level}, which is not here"
            director.linked.excuse(QuarterstepError(message, where=warp.source, hint=hint), "it leads to the start")
            level, warp = director.linked.name, warp._replace(node=AT_THE_START)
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

    def through(self, thing: Object, *, turned: bool = False) -> None:
        if self.pending:
            return
        if self.take_node((node_of(thing),), _TOUCH_TICKS):
            self.pending = self.pending and self.pending._replace(turned=turned)
        else:
            origin, spawns = thing._ints[slots.ORIGIN], self._director.area.spawns
            where = spawns[origin].source if 0 <= origin < len(spawns) else thing._kind.script.source
            message = f"this warp uses node {node_of(thing)}, which its area does not define"
            self._director.linked.excuse(QuarterstepError(message, where=where), "it does nothing")

    def succeed(self, where: Source, *, needed: bool) -> None:
        if not self.take_node((WarpId.SUCCESS,), _SUCCESS_TICKS, WHITE) and needed:
            raise QuarterstepError(
                "this area does not say where success leads", where=where, hint="call its on_success"
            )

    def follow_floor(self, cue: int) -> None:
        """Start the warp of the painting or the warp floor that the character is over."""
        kind, value = cue_of(cue)
        if kind == "painting" and (warp := self._director.area.paintings.get(3 * value[0] + value[1])):
            self.ask(warp, _PAINTING_TICKS, WHITE, by_painting=True)
        elif kind == "warp":
            self.take_node((WarpId.WARP_FLOOR, WarpId.DEATH), _TOUCH_TICKS)

    def count_down(self) -> None:
        if self.fade.elapsed < self.fade.ticks:
            self.fade = self.fade._replace(elapsed=self.fade.elapsed + 1)
        if self.pending and self.pending.ticks:
            self.pending = self.pending._replace(ticks=self.pending.ticks - 1)

    def entrances(self) -> list[StartPoint]:
        """Where warps can bring the character into this area, the usual place first."""
        ends = [thing for thing in self._director.pool if thing._kind.script.name in ARRIVALS]
        ends.sort(
            key=lambda thing: (
                node_of(thing) != _USUAL_ENTRANCE,
                _UNLIKELY.get(thing._kind.script.name, 0),
                node_of(thing),
            )
        )
        return [self._arrival_at(thing) for thing in ends]

    def _arrival_at(self, thing: Object, turned: bool = False) -> StartPoint:
        yaw = thing._ints[slots.MOVE_ANGLES + 1] * DEGREES_A_UNIT
        x, y, z = map(math.trunc, thing.position) if self._director.engine.baked.rules.classic else thing.position
        if ARRIVALS[thing._kind.script.name] == Arrival.DOOR:
            yaw += 180 * turned
            x, z = x + 300 * math.sin(math.radians(yaw)), z + 300 * math.cos(math.radians(yaw))
        return StartPoint((x, y, z), yaw)

    def arrive(self, warp: Pending) -> None:
        """Go to a node of this level, loading its area if that is another."""
        director, definitions = self._director, self._director.definitions
        self.pending, self.fade = None, Fade(False, _FADE_IN_TICKS, 0, self.fade.color)
        if warp.node == AT_THE_START:
            director.begin(None)
            return
        try:
            check_warp(WarpNode(None, warp.area, warp.node, False, self._source), definitions, director.linked.name)
        except QuarterstepError as error:
            director.linked.excuse(error, "it leads to the start")
            director.begin(None)
            return
        if warp.area != director.area_index:
            director.load_area(warp.area)
        ends = [t for t in director.pool if t._kind.script.name in ARRIVALS and node_of(t) == warp.node]
        if not ends:
            message = f"no object stands at node {warp.node} of area {warp.area}, so this warp leads to the start"
            print(f"warning: {self._source}: {message}", file=sys.stderr)
            director.begin(None)
            return
        arrival = ARRIVALS[ends[-1]._kind.script.name]
        director.put_player(self._arrival_at(ends[-1], warp.turned))
        director.world._interactions.ignored = ends[-1]._uid
        if arrival in (Arrival.PIPE, Arrival.THROWN_OUT):
            player = director.world.player
            player.start("fall")
            player.speed, player.vertical_speed = (8, 52) if arrival == Arrival.PIPE else (-24, 30)

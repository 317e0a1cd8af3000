"""Scouts that each have a whole world."""

from collections.abc import Mapping, Sequence

import numpy as np

from quarterstep.batch.batch import Batch, bodies_of, whole_worlds_of
from quarterstep.batch.packed_world import PackedWorld
from quarterstep.errors import QuarterstepError
from quarterstep.level.buttons import button_bits
from quarterstep.numeric.records import Array, Int, address_of
from quarterstep.search import cells
from quarterstep.search.goals import Beat, OwnGoal, Quest, StarGoal
from quarterstep.search.scouts import STAGE, NotCompiledError, Reading, Scouts
from quarterstep.search.sensing import ANY_AREA, Lookout, Sighting, look_out, role_of, stage_of_progress, targets_of
from quarterstep.world import tools
from quarterstep.world.frame import Frame
from quarterstep.world.world import World

_IDLE_TICKS = 64  # For which a world is left alone, to see what in its progress changes by itself.
_COUNTERS = frozenset({"coins", "lives", "stars"})  # Of progress. They open no way.
_RACE_HANDICAP = 4  # The ticks that it is worth spending to save one on the race clock.


class WorldScouts(Scouts[PackedWorld]):
    """They set out from where `world` now is."""

    def __init__(self, quest: Quest, world: World, capacity: int, threads: int) -> None:
        try:
            self.batch = Batch(world, capacity, threads, objects=True)
        except QuarterstepError as error:
            raise NotCompiledError(error.message.partition("\n")[0], where=error.where) from None
        self.own_buttons = list(button_bits(Frame(world).common.buttons).values())
        self._worlds = whole_worlds_of(self.batch)
        self._catalog = tools.catalog_in(world)
        self._level_name = world.level_name
        self._roles = Int.zeros(0)
        self._sightings = Sighting.zeros(capacity)
        self._lookout = _lookout_for(quest)
        self._lookout["seats"], self._lookout["sightings"] = self._worlds.seats_address, address_of(self._sightings)
        super().__init__(quest, self._worlds.pack(0), capacity)
        self._ignored = _COUNTERS - ({"stars"} if isinstance(quest.goal, OwnGoal) else set()) | self._restless()

    def put(self, states: Sequence[PackedWorld], party: int = 1) -> None:
        self.count = len(states) * party
        for first, state in zip(range(0, self.count, party), states, strict=True):
            self._worlds.unpack(state, np.arange(first, first + party))
        self._worlds.forget_events()

    def take(self, indices: Array) -> list[PackedWorld]:
        return [self._worlds.pack(index) for index in indices.tolist()]

    def play(self, inputs: Array, going: Array | None = None) -> Array:
        self._worlds.moving = np.arange(self.count) if going is None else np.flatnonzero(going)
        track = self._roll(inputs)
        if going is not None:
            track[:, ~going] = 0  # It was not written.
        return track

    def read(self, track: Array) -> Reading:
        count, goal, sightings = self.count, self.quest.goal, self._look_out(track[-1])
        progress, which_progress = self._progress()
        leaving_for = [""] * count
        for index in np.flatnonzero(sightings["is_warping"]).tolist():
            if (name := self._worlds[index].values.warp_level) != self._level_name:
                leaving_for[index] = name
        beat = Beat(self.batch, track, sightings["area"], progress, which_progress, leaving_for)
        visits = self._visits(beat)
        visits["handicap"] += _RACE_HANDICAP * sightings["race_ticks"]
        visits["is_held"] = sightings["is_held"]
        stages = np.zeros(count, STAGE)
        stages["area"] = sightings["area"]
        stages["targets"], lures = self._aims(sightings, track[-1])
        if not self.quest.place:
            won = np.array([stage_of_progress(each, self._ignored) for each in progress])[which_progress]
            visits["stage"] = stages["key"] = cells.mixed(sightings["stage"], won)
            stages["merit"], stages["tokens"] = sightings["merit"], sightings["tokens"]
        has_left = self.batch.left[:count] if isinstance(goal, OwnGoal) else np.array(leaving_for) != ""
        can_go_on = (bodies_of(self.batch)["death"][:count] == 0) & ~has_left
        return Reading(visits, goal.is_met(beat), can_go_on, stages, lures)

    def size_of(self, state: PackedWorld) -> int:
        return state.size

    def _restless(self) -> frozenset[str]:
        """The names in progress, such as a clock's, whose values change though the character does nothing."""
        self.put([self._root])
        before = self._worlds.all_progress()[0]
        self.play(np.zeros((_IDLE_TICKS, 1, 3), np.int16))
        return frozenset(name for name, value in self._worlds.all_progress()[0].items() if before.get(name) != value)

    def _look_out(self, positions: Array) -> Array:
        if len(kinds := self._catalog.kinds) > len(self._roles):
            self._roles = Int.zeros(len(kinds))
            self._roles["value"] = [role_of(kind.handle_class, self.quest.goal) for kind in kinds]
        positions = np.ascontiguousarray(positions)
        self._lookout["roles"], self._lookout["positions"] = address_of(self._roles), address_of(positions)
        self._lookout["count"] = self.count
        look_out.call(address_of(self._lookout))
        return self._sightings[: self.count].copy()

    def _progress(self) -> tuple[list[Mapping[str, object]], Array]:
        """The distinct ones, and the number of each scout's. Worlds share their progress until it changes."""
        each = self._worlds.all_progress()[: self.count]
        _, firsts, numbers = np.unique(list(map(id, each)), return_index=True, return_inverse=True)
        return [each[first] for first in firsts.tolist()], numbers

    def _aims(self, sightings: Array, positions: Array) -> tuple[Array, Array]:
        """The targets and the lures. A goal's own point is the target in its area, where there is no other."""
        goal, targets = self.quest.goal, targets_of(sightings)
        lures = np.ascontiguousarray(sightings["lure"]).view(np.float64).reshape(-1, 3)
        lures[np.isinf(sightings["lure_distance"])] = np.nan
        if goal.point:
            lacking = (sightings["target_count"] == 0) & (sightings["area"] == goal.area)
            targets[lacking, 0] = goal.point
            lures[lacking & (cells.distances(positions, targets[:, 0]) < sightings["lure_distance"])] = goal.point
        return targets, lures


def _lookout_for(quest: Quest) -> Array:
    goal, lookout = quest.goal, Lookout.zeros(1)
    lookout["area"] = ANY_AREA if goal.area is None else goal.area
    if isinstance(goal, StarGoal):
        lookout["seeks_a_star"], lookout["origin"], lookout["is_made_in_play"] = True, goal.origin, goal.is_made_in_play
    return lookout

"""`Scouts`: a batch as a search uses it, with the states that it has already worked out."""

import abc
import itertools
from collections import OrderedDict, defaultdict
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from quarterstep.batch.batch import Batch, bodies_of
from quarterstep.errors import QuarterstepError
from quarterstep.numeric.records import Array
from quarterstep.search import cells
from quarterstep.search.goals import Beat, Quest, answer
from quarterstep.search.input_tree import ROOT, InputTree

State = TypeVar("State")

MOST_TARGETS = 12
_MOST_BYTES = 400 << 20  # Of kept states.

VISIT = np.dtype(
    [
        ("cell", "<i8"),  # Or the user's own place.
        ("stage", "<i8"),
        ("node", "<i8"),
        ("score", "<f8"),
        ("position", "<f8", 3),
        ("handicap", "<i4"),  # The ticks that would be worth spending to be there in a better state.
        ("manner", "u1"),
        ("is_held", "?"),
    ],
    align=True,
)
STAGE = np.dtype(
    [
        ("key", "<i8"),
        ("targets", "<f8", (MOST_TARGETS, 3)),  # NaN for none.
        ("merit", "<i4"),
        ("tokens", "<i4"),
        ("area", "<i4"),
        ("effort", "<i4"),  # The forays that have set out from it.
    ]
)


class NotCompiledError(QuarterstepError):
    """A level cannot run as a batch of whole worlds."""


class Reading(NamedTuple):
    """How each scout stands."""

    visits: Array
    has_won: Array
    can_go_on: Array
    stages: Array
    lures: Array  # (n, 3), with NaN for none.


class Scouts(abc.ABC, Generic[State]):
    """The first `count` of the batch's characters are in use."""

    batch: Batch
    count: int
    own_buttons: Sequence[int] = ()

    def __init__(self, quest: Quest, root: State, capacity: int) -> None:
        self.quest = quest
        self._root = root
        self._capacity = capacity
        self._kept: OrderedDict[int, State] = OrderedDict()  # By the hash of the inputs that lead there.
        self._kept_bytes = 0

    @abc.abstractmethod
    def put(self, states: Sequence[State], party: int = 1) -> None:
        """Set a party of scouts in each state."""

    @abc.abstractmethod
    def take(self, indices: Array) -> list[State]: ...

    @abc.abstractmethod
    def play(self, inputs: Array, going: Array | None = None) -> Array:
        """Run through inputs of (ticks, count, 3), and give the track. Those that are not `going` may be left."""

    @abc.abstractmethod
    def read(self, track: Array) -> Reading:
        """`track` has the positions since the last reading."""

    @abc.abstractmethod
    def size_of(self, state: State) -> int:
        """In bytes."""

    def read_now(self) -> Reading:
        return self.read(self.batch.positions[None, : self.count])

    def go_to(self, ways: InputTree, ends: Array, party: int = 1) -> None:
        """Set a party of scouts at the end of each of these legs."""
        self.put(self.states_at(ways, ends), party)

    def states_at(self, ways: InputTree, ends: Array) -> list[State]:
        """Only the legs whose ends are not yet known are played."""
        hashes, parents = ways.hashes(), ways.rows["parent"].tolist()
        states = {leg: self._kept[known] for leg, known in enumerate(hashes) if known in self._kept}
        states[ROOT] = self._root
        for generation in _generations(parents, ends.tolist(), set(states)):
            for first in range(0, len(generation), self._capacity):
                legs = generation[first : first + self._capacity]
                found = self._retrace([states[parents[leg]] for leg in legs], ways.rows[legs])
                states.update(zip(legs, found, strict=True))
        for leg in sorted(states, reverse=True):  # So that the ends of ways are forgotten before their beginnings.
            self._keep(hashes[leg], states[leg])
        return [states[leg] for leg in ends.tolist()]

    def _retrace(self, starts: Sequence[State], legs: Array) -> list[State]:
        self.put(starts)
        lengths, inputs, ends = legs["length"], legs["inputs"].swapaxes(0, 1), dict[int, State]()
        for done, length in itertools.pairwise([0, *np.unique(lengths).tolist()]):
            self.play(inputs[done:length], lengths >= length)
            ending = np.flatnonzero(lengths == length)
            ends.update(zip(ending.tolist(), self.take(ending), strict=True))
        return [ends[index] for index in range(len(legs))]

    def _keep(self, key: int, state: State) -> None:
        if key in self._kept:
            self._kept.move_to_end(key)
            return
        self._kept[key] = state
        self._kept_bytes += self.size_of(state)
        while self._kept_bytes > _MOST_BYTES:
            self._kept_bytes -= self.size_of(self._kept.popitem(last=False)[1])

    def _roll(self, inputs: Array) -> Array:
        whole = np.zeros((len(inputs), len(self.batch), 3), inputs.dtype)
        whole[:, : self.count] = inputs
        track = self.batch.rollout(whole[..., :2].astype(np.int8), whole[..., 2].view(np.uint16), record=True)
        assert track is not None
        return track[:, : self.count]

    def _visits(self, beat: Beat) -> Array:
        """As far as the characters themselves and the user's functions tell."""
        bodies, positions = bodies_of(self.batch)[: self.count], beat.track[-1]
        visits = np.zeros(self.count, VISIT)
        visits["cell"] = cells.cell_keys(bodies, positions)
        visits["manner"] = cells.manners_of(visits["cell"])
        visits["node"] = cells.node_keys(bodies, positions, beat.areas)
        visits["position"] = positions
        visits["handicap"] = cells.health_costs(bodies)
        if self.quest.place:
            places = answer("place", self.quest.place, self.batch, "biuf", "one or more numbers", rows=True)
            words = _as_words(places)
            visits["cell"] = cells.mixed(*words.reshape(len(words), -1)[: self.count].T)
        if self.quest.score:
            visits["score"] = answer("score", self.quest.score, self.batch, "biuf", "a number")[: self.count]
            if not np.isfinite(visits["score"]).all():
                raise QuarterstepError("score must give finite numbers, and it gave NaN or an infinity")
        return visits


AnyScouts = Scouts[Any]


def _as_words(numbers: Array) -> Array:
    return (numbers.astype(np.float64) + 0.0).view(np.int64) if numbers.dtype.kind == "f" else numbers.astype(np.int64)


def _generations(parents: list[int], ends: list[int], known: set[int]) -> list[list[int]]:
    """The unknown legs on the way to some ends: those that go on from known ones, then their children, and so on."""
    needed = set[int]()
    for leg in ends:
        while leg not in known and leg not in needed:
            needed.add(leg)
            leg = parents[leg]
    depths, generations = dict[int, int](), defaultdict(list)
    for leg in sorted(needed):
        depths[leg] = depths.get(parents[leg], 0) + 1
        generations[depths[leg]].append(leg)
    return list(generations.values())

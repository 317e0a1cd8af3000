"""`Batch`: many independent characters on one level."""

import itertools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

import numpy as np

from quarterstep.attributes import KnownAttributes
from quarterstep.batch import arguments, kernels
from quarterstep.batch.arguments import Selection, finite, shaped
from quarterstep.batch.kernels import Feed, Outcome, Reading, Rollout
from quarterstep.batch.looking import EYE, View, look_without_objects, unit_vectors, vectors
from quarterstep.batch.ordering import Turn
from quarterstep.batch.rays import Axes
from quarterstep.batch.sight import KIND_NAMES
from quarterstep.batch.thread_pool import ThreadPool
from quarterstep.character.body import Start
from quarterstep.character.catalog import NAMES, Action, Does
from quarterstep.character.tuning import Tuning
from quarterstep.errors import QuarterstepError, instance, integer, several
from quarterstep.level.area import start_point
from quarterstep.level.buttons import button_bits
from quarterstep.level.level import Level
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.kernels import prepare
from quarterstep.numeric.records import Array, address_of
from quarterstep.numeric.vectors import Triple
from quarterstep.state.body import Body
from quarterstep.world.character_state import CharacterState
from quarterstep.world.player import leave_own_action
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.tools import frozen_character
from quarterstep.world.world import World

if TYPE_CHECKING:
    from quarterstep.batch.worlds import Worlds

MAX_COUNT = 100_000_000
MAX_THREADS = 1024
MAX_TICKS = 2**31 - 1

_SPELL = 1_000_000  # Ticks of all the characters together. Ctrl-C can stop a rollout after each spell.
_WORLD_COST = 8  # A spell has so many times fewer ticks of whole worlds,
_SHORTEST_VISIT = 50  # but at least this many of each, since bringing one into the cache is slow.
_TICKS_HINT = "give ticks= to hold them; or sticks of (ticks, n, 2), or of (ticks, 1, 2) for one run that all follow"
_ACTION_NAMES = tuple(dict.fromkeys(NAMES[: Action.CUSTOM]))
_ACTION_NUMBERS = np.array([_ACTION_NAMES.index(name) for name in NAMES[: Action.CUSTOM]], np.int32)
_STATE = np.dtype((np.void, Body.dtype.itemsize))  # NumPy copies these whole, and records field by field.


class Batch(KnownAttributes):
    """`count` characters that do not meet, on a level's terrain and gravity. Each moves exactly as a `World`'s would.

    They begin at the level's start; or, given a `World` instead of a level, as its player now is. Nothing else runs:
    solid objects stand still, and there are no behaviours, warps or Python callbacks.

    With `objects=True` each has a whole world of its own, and all of those run, compiled. `leave_out` has behaviours,
    or their names, whose objects are to be removed. The other keywords are `World`'s.

    Each property gives a new array with a row for each character. `where=` is a mask, a list of indices or a slice.
    """

    action_names: ClassVar[tuple[str, ...]] = _ACTION_NAMES
    """What the numbers in `actions` stand for."""
    kind_names: ClassVar[tuple[str, ...]] = KIND_NAMES
    """What the kinds from `ray_cast` and `pictures` stand for."""

    _worlds: "Worlds | None" = None
    _bodies: Array
    _job_address: int

    def __init__(
        self,
        level: Level | World,
        count: int,
        threads: int = 1,
        *,
        seed: int = 0,
        area: int | None = None,
        act: int = 1,
        tuning: Tuning | None = None,
        objects: bool = False,
        leave_out: Sequence[type | str] = (),
    ) -> None:
        count, threads = integer("count", count, 1, MAX_COUNT), integer("threads", threads, 1, MAX_THREADS)
        leave_out = [leave_out] if isinstance(leave_out, str | type) else several("leave_out", leave_out)
        if not instance("objects", objects, bool) and leave_out:
            raise QuarterstepError("only a batch with objects can leave some out", hint="give objects=True")
        world = _world_of(level, seed, area, act)
        self._set_up(frozen_character(world), count, 1 if objects else threads, tuning)
        if objects:
            from quarterstep.batch import rolling  # Only such a batch needs the compiler of behaviours.
            from quarterstep.batch.worlds import Worlds

            try:
                self._worlds = Worlds([world], self._bodies, self._job_address, threads, tuning, leave_out)
                self._worlds.prepare(rolling.roll)
                self.reset()
            except MemoryError:
                raise QuarterstepError(
                    f"there is not enough memory for {count:,} worlds", hint="ask for fewer"
                ) from None

    def _set_up(self, character: CharacterState, count: int, threads: int, tuning: Tuning | None) -> None:
        self._character = character
        if tuning is not None:
            self._character.tune(instance("tuning", tuning, Tuning))
        leave_own_action(character)
        prepare(kernels.roll, kernels.place_one_by_one, kernels.read_vectors)
        self._threads = ThreadPool(self._character, threads)
        try:
            self._bodies, self._outcomes, self._turns = Body.zeros(count), Outcome.zeros(count), Turn.zeros(count)
        except MemoryError:
            raise _too_large(f"{count:,} characters", count * _STATE.itemsize) from None
        self._address, self._states = address_of(self._bodies), self._bodies.view(_STATE)
        self._outcomes["died_at"] = -1
        self._job_memory = Rollout.zeros(1)
        self._job, self._job_address = Rollout.view(self._job_memory), address_of(self._job_memory)
        self._job.bodies, self._job.count = self._address, count
        self._job.outcomes, self._job.turns = address_of(self._outcomes), address_of(self._turns)
        self.reset()

    def __len__(self) -> int:
        return len(self._bodies)

    def __repr__(self) -> str:
        return f"<Batch of {len(self):,} in {self._character.baked.content.name!r}>"

    def __reduce__(self) -> NoReturn:
        raise QuarterstepError("a batch cannot be pickled or copied", hint="make one in each process, from the level")

    def step(self, sticks: Any, buttons: Any = 0) -> None:
        """Run one tick.

        `sticks` is (n, 2) raw axes from -128 to 127, where 80 is full travel. `buttons` is (n,): 1 jump, 2 attack and
        4 crouch, and with objects 16, 32 and so on for the level's own. One stick, or one number, serves for all.
        """
        sticks = shaped("sticks", arguments.raw_sticks(sticks), (len(self), 2), (2,))
        self._roll(sticks, shaped("buttons", self._raw_buttons(buttons), (len(self),), ()), 1, None)

    def rollout(self, sticks: Any, buttons: Any = 0, *, ticks: int | None = None, record: bool = False) -> Array | None:
        """Run many ticks in one call. With `record`, give the positions after each, as (ticks, n, 3).

        `sticks` is (ticks, n, 2) and `buttons` is (ticks, n); an n of 1 serves for all. An input that is given as for
        `step` is held throughout. If both are, `ticks` says for how long.
        """
        sticks, buttons, count = arguments.raw_sticks(sticks), self._raw_buttons(buttons), len(self)
        if ticks is None:
            if sticks.ndim < 3 and buttons.ndim < 2:
                raise QuarterstepError("these inputs are for one tick", hint=_TICKS_HINT)
            ticks = len(sticks if sticks.ndim >= 3 else buttons)
        ticks = integer("ticks", ticks, 0, MAX_TICKS)
        shaped("sticks", sticks, (ticks, count, 2), (ticks, 1, 2), (count, 2), (2,))
        shaped("buttons", buttons, (ticks, count), (ticks, 1), (count,), ())
        try:
            track = np.empty((ticks, count, 3)) if record else None
        except MemoryError:
            raise _too_large(f"the positions of {ticks:,} ticks", ticks * count * 24) from None
        self._roll(sticks, buttons, ticks, track)
        return track

    def place(self, positions: Any, yaw: Any = 0, *, facing: Any = None, where: Any = None) -> None:
        """`Player.place` for many: put their feet at points, at rest, with their cameras behind. Their health stays.

        Each argument is one value for all, or has a row for each character that is placed.
        """
        chosen = Selection(where, len(self))
        points = chosen.each("positions", finite("positions", positions), 3)
        yaws = chosen.each("yaw", finite("yaw", yaw))
        facings = None if facing is None else chosen.each("facing", finite("facing", facing), 3)
        if self._worlds:
            with self._threads:
                ways = itertools.repeat(None) if facings is None else facings
                self._worlds.place(chosen.indices, list(map(start_point, points, yaws, ways)))
            return
        starts = Start.zeros(len(points))
        if facings is None:
            starts["position"]["x"], starts["position"]["y"], starts["position"]["z"] = points.T
            starts["yaw"] = starts["camera_yaw"] = arguments.angles(yaws)
        else:
            for row, start in enumerate(map(start_point, points, yaws, facings)):
                self._character.write_start(Start.view(starts, row), start)
        with self._threads:
            kernels.place_one_by_one.call(
                self._address,
                self._character.stage_address,
                address_of(chosen.indices),
                address_of(starts),
                len(starts),
            )

    def reset(self, where: Any = None) -> None:
        """Put characters back exactly as the batch began."""
        if not self._worlds:
            put_states(self, self._character.body_memory.view(np.uint8), where)
            return
        with self._threads:
            self._worlds.reset(Selection(where, len(self)).indices)

    def copy(self, source: Any, where: Any = None) -> None:
        """Give characters the whole state of the character `source`; or, with an array of indices, each of its own."""
        chosen, sources = Selection(where, len(self)), arguments.indices("source", source, len(self))
        with self._threads:
            if self._worlds:
                self._worlds.copy(chosen.each("source", sources), chosen.indices)
            else:
                rows = chosen.each("source", sources) if sources.ndim else [sources]
                self._states[chosen.indices] = self._states[rows]

    def snapshot(self, index: int) -> Snapshot:
        """With objects: one of the worlds, which a `World` or a batch can restore."""
        with self._threads:
            return self._whole_worlds("snapshot").snapshot(integer("index", index, 0, len(self) - 1))

    def restore(self, snapshot: Snapshot, where: Any = None) -> None:
        """With objects: make worlds as a snapshot of this level has it."""
        chosen, saved = Selection(where, len(self)), instance("what is restored", snapshot, Snapshot)
        with self._threads:
            self._whole_worlds("restore").restore(saved, chosen.indices)

    def object_positions(self, name: str | None = None) -> Array:
        """With objects: (n, most, 3), for those of a name or for all, oldest first. NaN fills the rest of a row."""
        with self._threads:
            return self._whole_worlds("object_positions").object_positions(name and instance("name", name, str))

    def progress(self, name: str, default: Any = 0) -> Array:
        """With objects: each world's `progress.get(name, default)`. Unless all are numbers, the dtype is `object`."""
        return self._whole_worlds("progress").progress(instance("name", name, str), default)

    def ray_cast(
        self,
        origins: Any,
        toward: Any,
        max_distance: float = math.inf,
        *,
        own_axes: bool = False,
        hitboxes: bool = True,
    ) -> tuple[Array, Array]:
        """What rays meet in each character's world: (n, rays) distances, infinite for none, and their `kind_names`.

        `origins` and `toward` broadcast to (n, rays, 3). With `own_axes` they are from each character's feet, with +y
        for its up and +z for its facing. Rays meet surfaces from either side, and with objects their `hitboxes` too.
        """
        view, axes = View(len(self)), Axes.FACING if instance("own_axes", own_axes, bool) else Axes.WORLD
        found = view.add_rays(vectors("origins", origins), unit_vectors("toward", toward), max_distance, axes, hitboxes)
        self._look(view)
        return found

    def pictures(
        self,
        size: tuple[int, int] = (32, 32),
        *,
        eye: Triple = EYE,
        pitch: float = 0,
        fov: float = 90,
        max_distance: float = math.inf,
        hitboxes: bool = True,
    ) -> tuple[Array, Array]:
        """What each character sees, as `ray_cast` would find it: (n, height, width) depths, and their `kind_names`.

        `size` is a width and a height. The `eye` is in the character's own axes, and looks along its facing and `pitch`
        degrees down. `fov` is from top to bottom. Depths are along the line of sight, and not along each ray.
        """
        view = View(len(self))
        found = view.add_pictures(size, eye, pitch, fov, max_distance, hitboxes)
        self._look(view)
        return found

    @property
    def events(self) -> Array:
        """With objects: a record for each event of the last `step` or `rollout`, by world and then in order.

        Its fields are `world`, `tick` (from 0), `kind` (the class's name), `name`, `value` and the `event` itself.
        """
        with self._threads:
            return self._whole_worlds("events").events()

    @property
    def left(self) -> Array:
        """With objects: whether each has come to a warp to another level. It stands still until it is replaced."""
        return self._whole_worlds("left").left()

    @property
    def positions(self) -> Array:
        """(n, 3): of the feet."""
        return self._read(Reading.POSITION)

    @property
    def velocities(self) -> Array:
        """(n, 3), in units per tick."""
        return self._read(Reading.VELOCITY)

    @property
    def ups(self) -> Array:
        """(n, 3)."""
        return self._read(Reading.UP)

    @property
    def facings(self) -> Array:
        """(n, 3)."""
        turns = np.radians(self.yaws)
        across, along = np.sin(turns)[:, None], np.cos(turns)[:, None]
        x, z = (np.stack([self._bodies["frame"][axis][part] for part in "xyz"], axis=1) for axis in "xz")
        return x * across + z * along

    @property
    def yaws(self) -> Array:
        """The facing in each character's own frame, in degrees from 0 up to 360."""
        return _degrees(self._bodies["yaw"])

    @property
    def speeds(self) -> Array:
        """Along the facing; negative for backward."""
        return self._bodies["speed"].astype(np.float64)

    @property
    def actions(self) -> Array:
        """Indices into `action_names`."""
        return _ACTION_NUMBERS[self._bodies["action"]]

    @property
    def airborne(self) -> Array:
        """Whether each is in the air."""
        return self._bodies["does"] & Does.FLIES != 0

    @property
    def health(self) -> Array:
        """2176 when full. A wedge is 256, and under 256 is dead."""
        return self._bodies["health"].copy()

    @property
    def died(self) -> Array:
        """Whether each died during the last `step` or `rollout`. Left alone, it soon respawns at the start."""
        return self._outcomes["died_at"] >= 0

    @property
    def camera_headings(self) -> Array:
        """The yaw that each stick's up asks for, in degrees. Assign one for all, or one for each."""
        return _degrees(self._bodies["camera_yaw"])

    @camera_headings.setter
    def camera_headings(self, degrees: Any) -> None:
        headings = shaped("camera_headings", finite("camera_headings", degrees), (len(self),), ())
        self._bodies["camera_yaw"] = arguments.angles(headings)
        if self._worlds:
            self._worlds.take_camera_headings()

    def _whole_worlds(self, what: str) -> "Worlds":
        if not self._worlds:
            raise QuarterstepError(f"{what} needs a batch of whole worlds", hint="make it with objects=True")
        return self._worlds

    def _raw_buttons(self, buttons: Any) -> Array:
        own = button_bits(self._character.baked.content.buttons)
        return arguments.raw_buttons(buttons, own, whole_worlds=self._worlds is not None)

    def _look(self, view: View) -> None:
        if not self._worlds:
            self._look_at_scenery(view)
            return
        with self._threads:
            self._worlds.look(view)

    def _look_at_scenery(self, view: View) -> None:
        prepare(look_without_objects)
        view.row.bodies = self._address
        with self._threads:
            self._character.layout.need_parts()
            self._threads.share(look_without_objects.call, len(self), view.cost, view.address, (self, view))

    def _read(self, reading: Reading) -> Array:
        found = np.empty((len(self), 3))
        kernels.read_vectors.call(
            self._address, len(self), self._character.layout.free, int(reading), address_of(found)
        )
        return found

    def _roll(self, sticks: Array, buttons: Array, ticks: int, track: Array | None) -> None:
        job, used, spell = self._job, (self, sticks, buttons, track), max(1, _SPELL // len(self))
        with self._threads:
            if self._worlds:
                self._worlds.forget_events()
                spell = max(_SHORTEST_VISIT, spell // _WORLD_COST)
            job.track = 0 if track is None else address_of(track)
            _connect(job.sticks, sticks, sticks.shape[:-1])
            _connect(job.buttons, buttons, buttons.shape)
            for first in range(0, ticks or 1, spell):
                job.first, job.end = first, min(first + spell, ticks)
                if self._worlds:
                    self._worlds.roll()
                else:
                    self._threads.share(kernels.roll.call, job.count, job.end - first or 1, self._job_address, used)


def batch_of(character: CharacterState, count: int, threads: int) -> Batch:
    """A batch that begins as a character whose movers have been frozen."""
    batch = Batch.__new__(Batch)
    batch._set_up(character, count, threads, None)
    return batch


def whole_worlds_of(batch: Batch) -> "Worlds":
    return batch._whole_worlds("this")


def has_free_rules(batch: Batch) -> bool:
    return batch._character.free


def bodies_of(batch: Batch) -> Array:
    """A read-only view of the characters' `Body` records, which follows the batch."""
    bodies = batch._bodies.view()
    bodies.flags.writeable = False
    return bodies


def death_ticks(batch: Batch) -> Array:
    """The tick of the last `step` or `rollout` on which each character first died, from 0; or -1."""
    return batch._outcomes["died_at"].copy()


def take_states(batch: Batch, where: Any = None) -> Array:
    """Characters' states as rows of bytes, which mean the same to any batch of this level and release."""
    return batch._states[Selection(where, len(batch)).indices].view(np.uint8).reshape(-1, _STATE.itemsize)


def put_states(batch: Batch, states: Array, where: Any = None) -> None:
    """The reverse of `take_states`. Kernels trust the bytes, so they must not come from a user's file."""
    chosen = Selection(where, len(batch))
    rows = chosen.each("states", np.ascontiguousarray(states, np.uint8).view(_STATE)[..., 0])
    with batch._threads:
        batch._states[chosen.indices] = rows


def cast_rays(batch: Batch, directions: Any, *, height: float, limit: float, by_camera: bool = False) -> Array:
    """How far each character sees along each unit direction, as (n, rays) float32, with `limit` for no hit.

    Rays start `height` above the feet. +y is the character's up, and +z its facing or its camera's heading.
    """
    view, axes = View(len(batch)), Axes.CAMERA if by_camera else Axes.FACING
    directions = finite("directions", directions).reshape(-1, 3)
    distances, _ = view.add_rays(np.array([0, height, 0]), directions, limit, axes, hitboxes=False)
    batch._look(view)
    return np.minimum(distances, np.float32(limit))


def _world_of(level: Level | World, seed: int, area: int | None, act: int) -> World:
    if isinstance(level, World):
        if (seed, area, act) != (0, None, 1):
            raise QuarterstepError("a batch that is made from a world has that world's seed, area and act")
        return level
    if not isinstance(level, Level):
        raise QuarterstepError(f"a batch is made from a Level or a World, not {level!r:.80}", hint="use qs.load(path)")
    return World(level, seed, area=area, act=act)


def _connect(feed: Feed, array: Array, shape: tuple[int, ...]) -> None:
    """Point a feed at an array that has a row for each (tick, character), for each character, or for all."""
    feed.rows = address_of(array)
    feed.per_tick = shape[1] if len(shape) == 2 else 0
    feed.per_character = bool(shape) and shape[-1] > 1


def _degrees(angles: Array) -> Array:
    return (angles & 0xFFFF) * DEGREES_A_UNIT


def _too_large(what: str, size: int) -> QuarterstepError:
    return QuarterstepError(
        f"there is not enough memory for {what}: {math.ceil(size / 1e9):,} GB", hint="ask for fewer"
    )

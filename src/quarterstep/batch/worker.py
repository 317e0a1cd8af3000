"""`Worker`: one thread's means of running a batch's worlds."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

from quarterstep.batch.event_log import EventLog
from quarterstep.batch.sight import Scene, kinds_by_class
from quarterstep.batch.stored_world import Settings, StoredWorld
from quarterstep.errors import QuarterstepError
from quarterstep.numeric.records import address_of
from quarterstep.state.block import Block
from quarterstep.state.requests import Request
from quarterstep.world import level_script
from quarterstep.world.compiled.bridge import Bridge
from quarterstep.world.compiled.program import Program
from quarterstep.world.compiled.records import Look
from quarterstep.world.compiled.translation import is_left_out
from quarterstep.world.snapshot import follow_values
from quarterstep.world.state import State
from quarterstep.world.tick_record import Step

Loop = Callable[[int], None]  # A function in the subset that goes through `rolling.entered_worlds`.


class Worker(Bridge):
    """It has a `State` of its own, with the collision and the scratch space that a tick needs.

    Compiled code points that at one stored world after another. The Python objects follow only when Python is called.
    """

    def __init__(
        self, state: State, program: Program, worlds: Sequence[StoredWorld], settings: Settings, job: int, log: EventLog
    ) -> None:
        super().__init__(state, program)
        self._events = log
        self._pool = state.objects.pool
        self._worlds = worlds
        self._settings = settings
        self._looks = Look.zeros(len(program.natives))
        self.context.looks = address_of(self._looks)
        self._kinds = kinds_by_class(program.catalog)
        self._scene = Scene.zeros(1)
        self._scene["kinds"], self._scene["kind_count"] = address_of(self._kinds), len(self._kinds)
        self.context.scene = address_of(self._scene)
        self.context.job, self.context.log, self.context.setting = job, log.address, -1

    def stop_for(self, loop: Loop) -> tuple[int, int, int]:
        """As a `Stop` has it. The loop is compiled if it has not been."""
        return self.program.entry(loop), self.address, self.context.job

    def give_up(self) -> BaseException:
        """Drop the tick in which a loop has failed, and give the error."""
        error = self.take_error()
        self.state.tick.step = Step.BETWEEN_TICKS
        self.state.drop_events()
        self.context.python_has_events = False
        error.add_note(f"This was in world {self.context.world} of the batch.")
        return error

    @contextlib.contextmanager
    def visiting(self, world: StoredWorld) -> Iterator[State]:
        """Between rollouts: have the state be a stored world's, and keep whatever is done to it."""
        self._bind(world)
        self.before_python()
        self.take_setting()
        self._pool.box_count = -1
        self.lay_out_solids()
        try:
            yield self.state
        finally:
            self.after_python()

    @contextlib.contextmanager
    def filling(self, world: StoredWorld) -> Iterator[State]:
        """Have a new stored world be whatever is then restored."""
        world.move_to(Block())
        world.values = self.state.values
        self._bind(world)
        self.before_python()
        self.context.setting = -1
        yield self.state
        self.after_python()

    def before_python(self) -> None:
        super().before_python()
        self._pool.rests = 0
        if not self.context.bound:
            self._bind(self._worlds[self.context.world])

    def after_python(self) -> None:
        state, world, context = self.state, self._bound, self.context
        if state.level is not self.program.level:
            raise QuarterstepError(f"a batch of {self.program.level.name!r} cannot go to {state.level.name!r}")
        if world.values.progress is not state.values.progress:
            self._events.progress_before.setdefault(context.world, world.values.progress)
        world.values = state.values
        world.seat.warp_leaves = state.values.warp_level != state.level.name
        if world.block is not state.objects.block:
            world.move_to(state.objects.block)
        super().after_python()
        world.rests.clear()
        self._pool.rests = world.rests.address
        world.seat.setting = context.setting = self._settings.number_of(state)
        context.row_room = max(context.row_room, world.block.capacity)
        context.python_has_events = state.has_events

    def meet(self, request: int) -> None:
        super().meet(request)
        if request in (Request.RUN_LEVEL_SCRIPT, Request.WARP_INSTANTLY):  # These can load an area.
            self.remove_left_out()

    def remove_left_out(self) -> bool:
        """Whether there were any."""
        left_out = self.program.left_out
        things = self.state.objects.objects() if left_out else []
        unwanted = [thing for thing in things if is_left_out(type(thing), left_out)]
        for thing in unwanted:
            thing.remove()
        return bool(unwanted)

    def _bind(self, world: StoredWorld) -> None:
        state = self.state
        if world.values.script is not state.values.script:
            level_script.put_back(state, world.values.script)
        self._bound, self.mirrors, self.context.bound = world, world.mirrors, True
        state.values = world.values
        state.objects.adopt(world.block, world.mirrors.values_to_edit())

    # What `rolling` calls.

    def take_setting(self) -> None:
        if self._bound.seat.setting != self.context.setting:
            state, block = self.state, self._bound.block
            head = block.copy_head()  # Loading terrain makes the body forget its contacts.
            follow_values(state, state.values, state.head.world.area)
            block.bytes[: len(head)] = head
            state.character.tune(state.values.tuning)
            state.character.follow_start()

    def lay_out_solids(self) -> None:
        self.state.lay_out_solids()

    def take_events(self) -> None:
        self._events.add(self.context.world, self.context.tick_number, self.state.take_events())

    def empty_log(self) -> None:
        self._events.collect()

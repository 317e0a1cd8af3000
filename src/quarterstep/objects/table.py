"""`ObjectTable`: one world's block, with the handles to its rows and the values that are kept beside them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

import numpy as np

from quarterstep.collision.layout import name_key
from quarterstep.collision.space import Space
from quarterstep.errors import QuarterstepError, Source, integer
from quarterstep.numeric.records import address_of, extended
from quarterstep.numeric.vectors import Vec, write_vector
from quarterstep.objects import slots
from quarterstep.objects.catalog import Catalog, Kind
from quarterstep.objects.commands import Ask, object_command
from quarterstep.objects.hitboxes import Box, find_touching
from quarterstep.objects.object import Object, attach, detach
from quarterstep.objects.physics import object_step
from quarterstep.objects.pool import FIRST_CAPACITY, MOST_OBJECTS, spawn, sweep
from quarterstep.objects.records import Pool
from quarterstep.objects.scripted import Scripted
from quarterstep.objects.speech import Listener
from quarterstep.script.linker import BUDGET, Target, blame_native
from quarterstep.state.block import ROW_SIZE, ROWS_START, Block
from quarterstep.state.objects import NO_OBJECT, STACK_SLOTS, ObjectRow
from quarterstep.state.requests import Fault, Hook, Request
from quarterstep.state.world import LIST_COUNT

Host = TypeVar("Host", bound=Listener)
ObjectValues = dict[int, Mapping[int, object]]

NAME = -1  # Among a row's values: the name that its object was given.

_FIRST_ROWS = 32
_IDENTITY = slice(slots.offset_of("uid") // 8, slots.offset_of("next") // 8)  # A row's number, name and behaviour.
_MOVER = slots.offset_of("mover") // 4


def empty_block() -> Block:
    """The block of a world with no objects and no area."""
    block = Block()
    head = block.head
    head.player.held = head.player.pole = head.player.ignored = head.player.holder = head.table.free = NO_OBJECT
    head.world.area = -1
    head.world.capacity = FIRST_CAPACITY
    block.part("table", "firsts")[:] = block.part("table", "lasts")[:] = (*[(NO_OBJECT,)] * LIST_COUNT,)
    return block


class ObjectTable(Generic[Host]):
    """`host` is what the world offers to behaviours. `on_growth` is called when the block has been made anew."""

    host: Host

    def __init__(self, catalog: Catalog, pool: Pool, address: int, on_growth: Callable[[], None]) -> None:
        self.pool = pool
        self.address = address
        self.values: ObjectValues = {}
        self.handles: list[Object | None] = []  # By row. Each is made when it is first wanted.
        self._by_uid: dict[int, Object] = {}  # Those that have handles.
        self.space: Space | None = None
        self._on_growth = on_growth
        self._found = np.zeros(0, np.int32)
        self._boxes = Box.zeros(0)
        pool.box_count = -1
        self.use(catalog)
        self._take(empty_block())

    def use(self, catalog: Catalog) -> None:
        """Go to another level's catalog. There must be no objects."""
        self.catalog = catalog
        self.pool.tables = catalog.address

    # Handles.

    def handle(self, row: int) -> Object:
        return self.handles[row] or self._new_handle(row)

    def handle_or_none(self, row: int) -> Object | None:
        return None if row == NO_OBJECT else self.handle(row)

    def by_uid(self, uid: int) -> Object | None:
        if (thing := self._by_uid.get(uid)) and thing.alive:
            return thing
        return self.handle_or_none(self.command(Ask.ROW_OF, uid))

    def named(self, name: str) -> Object | None:
        """The first living object with a name."""
        return self.handle_or_none(self.command(Ask.ROW_NAMED, name_key(name)))

    def rows(self, *, living_only: bool = False) -> list[int]:
        """In the order of their updating."""
        self.command(Ask.LIST_ROWS, living_only)
        return self.found()

    def objects(self, *, living_only: bool = False) -> list[Object]:
        handles = self.handles
        return [handles[row] or self._new_handle(row) for row in self.rows(living_only=living_only)]

    def row(self, thing: Object) -> ObjectRow:
        """An object's record, which is only good until the next object is made."""
        return self.block.row(self.row_number(thing))

    def row_number(self, thing: Object) -> int:
        if thing._table is not self:
            raise QuarterstepError(f"{thing.name} is an object of another world")
        return int(thing._row)

    def address_of(self, thing: Object) -> int:
        return thing._address

    def has_hook(self, row: int, hook: Hook) -> bool:
        return hook in self.catalog.kinds[self.block.row(row).kind].hooks

    def see_player(self, position: Vec) -> None:
        write_vector(self.pool.player, position)

    def kind(self, thing: Object) -> Kind:
        return self.catalog.kinds[self.row(thing).kind]

    def name_at(self, row: int) -> str:
        return str(self.values.get(row, {}).get(NAME) or self.catalog.kinds[self.block.row(row).kind].name)

    def found(self) -> list[int]:
        """The list of rows that a kernel last gave."""
        return self._found_view[: self.pool.found_count].tolist()

    def command(self, what: Ask, first: int = 0, second: int = 0) -> int:
        return object_command.call(self.address, int(what), first, second)

    # What an object may ask.

    def row_bytes(self, row: int) -> memoryview:
        return self.block.row_bytes(row)

    def remove(self, row: int) -> None:
        if type(row) is int:  # Removing an object that has gone does nothing.
            self.command(Ask.DEACTIVATE, row)

    def animate(self, row: int, index: int) -> None:
        if not self.command(Ask.PLAY_CLIP, row, integer("an animation's number", index, -(1 << 31), 1 << 31)):
            raise self._no_animation(row, index, None)

    def parent_of(self, row: int) -> Object | None:
        return self.handle_or_none(self.command(Ask.PARENT_OF, row))

    def touching(self, row: int) -> list[Object]:
        return list(map(self.handle, self.found())) if find_touching.call(self.address, row) else []

    def carries_player(self, row: int) -> bool:
        mover, space = self.handle(row)._ints[_MOVER], self.space
        if mover < 0 or space is None:
            return False
        return self.block.head.player.body.platform == (mover + space.movers.first_part if space.free else mover)

    def holds_player(self, row: int) -> bool:
        return self.block.head.player.holder == self.handle(row)._uid

    def hold_player(self, row: int, on: bool) -> None:
        if on or self.holds_player(row):
            self.block.head.player.holder = self.handle(row)._uid if on else NO_OBJECT

    # Making objects and taking them away.

    def spawn(self, start: Target, model: int | str, where: Source, name: str = "") -> Object:
        """A new object at the origin, at the end of its list."""
        kind, model_handle = self.catalog.kind_of(start), self.catalog.models.handle(model)
        while request := spawn.call(self.address, kind, model_handle):
            self.serve(request, where)
        row = self.pool.row
        self.give_name(row, name)
        return self._new_handle(row)

    def give_name(self, row: int, name: str) -> None:
        """To a new object. With an empty name it keeps its behaviour's."""
        if name:
            self.values[row] = {NAME: name}
            self.block.row(row).name_key = name_key(name)

    def configure(self, thing: Object) -> None:
        """Let an object that a level has placed take its settings from its parameters."""
        if isinstance(thing, Scripted):
            thing._configure()

    def stand_upright(self, thing: Object) -> None:
        """Make a Python object's position its home, and give it its up from gravity unless it is a source of that."""
        if isinstance(thing, Scripted):
            thing._ints[slots.HOME : slots.HOME + 3] = thing._ints[slots.POSITION : slots.POSITION + 3]
            if self.space is not None and self.space.free and thing._stands_upright and not thing.gravity:
                object_step.call(self.address, thing._address, False, False)
        self.command(Ask.APPEAR, thing._row)

    def clear(self) -> None:
        sweep.call(self.address, True)
        self.release(self.found())
        self.block.head.table.used = 0
        self.block.head.table.free = NO_OBJECT
        self.block.head.world.time_stop = self.pool.stop = 0

    def release(self, rows: Iterable[int]) -> None:
        """Forget the objects that were in rows which have been freed."""
        for row in rows:
            self.values.pop(row, None)
            if thing := self.handles[row]:
                self._detach(thing)
                self.handles[row] = None

    def restore(self, memory: bytes, values: ObjectValues) -> None:
        """Take a copy of a block. Objects that were in the world then and are now keep their handles."""
        count, block = (len(memory) - ROWS_START) // ROW_SIZE, self.block
        before = self._identities(block.head.table.used)
        if count > block.capacity:
            self._grow(count)
        self.block.bytes[: len(memory)] = memory
        self.values = values.copy()
        self.pool.box_count = -1
        if (after := self._identities(count)) != before:
            self._follow_objects(before, after)

    def adopt(self, block: Block, values: ObjectValues) -> None:
        """Work on another world's block, where it lies. No handle may be in use."""
        self.handles, self._by_uid, self.values = [None] * block.capacity, {}, values
        self._point_at(block)
        self._on_growth()

    # Requests from the kernels.

    def serve(self, request: int, where: Source | None = None) -> None:
        """Meet a request for rows, or raise a fault. `where` is the line that asked, if no script did."""
        if request == Request.MORE_ROWS:
            self._grow(self.block.capacity + max(_FIRST_ROWS, self.block.capacity // 4))
        else:
            raise self._fault(Fault(self.pool.argument), self.pool.row, where)

    def drive(self, kernel: Callable[[], int], world: object) -> None:
        """Call a kernel that updates objects, until it has nothing more to ask."""
        while request := kernel():
            if request == Request.CALL_NATIVE:
                self.call_native(world)
            else:
                self.serve(request)

    def call_native(self, world: object) -> None:
        """The one that a kernel has just asked for."""
        row, native = self.pool.row, self.catalog.natives.values[self.pool.argument]
        try:
            native(self.handle(row), world)
        except Exception as error:
            raise self.blame(error, native, row) from error

    def blame(self, error: Exception, native: object, row: int) -> QuarterstepError:
        return blame_native(error, native, self._last_command(row))

    def _last_command(self, row: int) -> Source:
        routine, index = self.catalog.places[self.block.row(row).place]
        return routine.steps[index - 1].source if index else routine.script.source

    def _fault(self, fault: Fault, row: int, where: Source | None) -> QuarterstepError:
        if fault == Fault.NO_SUCH_LIST:  # There is no object yet, and `row` is the behaviour.
            routine, index = self.catalog.kinds[row].start
            _, operands, source = routine.steps[index]
            return QuarterstepError(f"there is no list of objects numbered {operands['list']}", where=source)
        where = where or self._last_command(row)
        if fault == Fault.TOO_MANY_OBJECTS:
            return QuarterstepError(f"this would make more than the limit of {MOST_OBJECTS:,} objects", where=where)
        name, (routine, index) = self.name_at(row), self.catalog.places[self.block.row(row).place]
        match fault:
            case Fault.RUNS_PAST_ITS_END:
                return routine.overrun()
            case Fault.NEVER_PAUSES:
                hint = "a loop must end the tick or delay"
                return QuarterstepError(f"{name} has run {BUDGET:,} commands in one tick", where=where, hint=hint)
            case Fault.STACK_OVERFLOW:
                return QuarterstepError(f"this overflows {name}'s stack of {STACK_SLOTS} slots", where=where)
            case Fault.NO_SUCH_ANIMATION:
                return self._no_animation(row, routine.steps[index - 1].operands["index"], where)
        return QuarterstepError("this has no matching call or start of a loop", where=where)

    def _no_animation(self, row: int, index: int, where: Source | None) -> QuarterstepError:
        count = len(self.catalog.animations.values[self.block.row(row).animations] or ())
        return QuarterstepError(f"{self.name_at(row)} has {count} animations, and no number {index}", where=where)

    # Memory.

    def _new_handle(self, row: int) -> Object:
        record = self.block.row(row)
        thing = self.handles[row] = object.__new__(self.catalog.kinds[record.kind].handle_class)
        thing._table = self
        thing._uid = record.uid
        self._by_uid[record.uid] = thing
        thing._name = self.name_at(row)
        attach(thing, self.block, row)
        return thing

    def _identities(self, count: int) -> bytes:
        """Of the first rows."""
        return self.block.row_words[:count, _IDENTITY].tobytes()

    def _follow_objects(self, before: bytes, after: bytes) -> None:
        """After a restore, move each handle to the row that its object now has, or detach it."""
        size = 8 * (_IDENTITY.stop - _IDENTITY.start)
        old, new = (np.frombuffer(identities, f"V{size}") for identities in (before, after))
        shared = min(len(old), len(new))
        changed = np.flatnonzero(old[:shared] != new[:shared]).tolist()
        homeless = {}
        for row in (*changed, *range(shared, len(old))):
            if thing := self.handles[row]:
                homeless[before[row * size : (row + 1) * size]] = thing
                self.handles[row] = None
        for row in (*changed, *range(shared, len(new))) if homeless else ():
            if thing := homeless.pop(after[row * size : (row + 1) * size], None):
                self.handles[row] = thing
                attach(thing, self.block, row)
        for thing in homeless.values():
            self._detach(thing)

    def _detach(self, thing: Object) -> None:
        self._by_uid.pop(thing._uid, None)
        detach(thing)

    def _grow(self, capacity: int) -> None:
        self._take(Block(capacity, self.block.memory))
        self._on_growth()

    def _take(self, block: Block) -> None:
        self.handles += [None] * (block.capacity - len(self.handles))
        for row, thing in enumerate(self.handles):
            if thing:
                attach(thing, block, row)
        self._point_at(block)

    def _point_at(self, block: Block) -> None:
        self.block, pool = block, self.pool
        pool.head, pool.rows, pool.row_capacity = block.address, block.rows_address, block.capacity
        if block.capacity >= len(self._found):
            self._make_scratch(block.capacity)

    def _make_scratch(self, rows: int) -> None:
        """What the old holds is kept, so that a run does not depend on when the table grows."""
        pool = self.pool
        self._found = np.pad(self._found, (0, rows + 1 - len(self._found)))
        self._found_view = self._found.data
        self._boxes = extended(Box, self._boxes, rows)
        if pool.box_count < 0:
            self._buckets = np.zeros(1 << rows.bit_length(), np.int32)
        pool.found, pool.boxes, pool.buckets = map(address_of, (self._found, self._boxes, self._buckets))
        pool.bucket_mask = len(self._buckets) - 1

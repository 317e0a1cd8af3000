"""`Bridge`: runs a program in a world, and does for it whatever it leaves to Python."""

import ctypes
import itertools
import operator
import types
import weakref
from typing import Any

import numpy as np

from quarterstep.errors import QuarterstepError, Source
from quarterstep.numeric.records import address_of
from quarterstep.objects.object import Object
from quarterstep.script.instructions import caller
from quarterstep.script.linker import blame_native
from quarterstep.state.requests import Request
from quarterstep.world.compiled import driver, marshal
from quarterstep.world.compiled.helper import Helper
from quarterstep.world.compiled.marshal import AS_FLOAT, AS_INT, Mirrors, Pair
from quarterstep.world.compiled.pools import PASSED
from quarterstep.world.compiled.program import Program, program_of
from quarterstep.world.compiled.records import Beside, Context, Tag
from quarterstep.world.compiled.twin import Twin
from quarterstep.world.state import State

_SCRATCH_BYTES = 1 << 16
_MOST_SCRATCH_BYTES = 1 << 30
_MORE_SCRATCH = -1  # In place of a site.
_NO_HANDLERS = np.zeros(len(Request), np.int64)
_Words = ctypes.c_int64 * (1 << 40)  # As many as there may be.
_Callback = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64)
_Entry = ctypes.PYFUNCTYPE(*[ctypes.c_int64] * 4)
_OBJECT, _CLASS, _CONSTANT = map(int, (Tag.OBJECT, Tag.CLASS, Tag.CONSTANT))
_DEFERRED, _OPAQUE, _FAILED = map(int, (Tag.DEFERRED, Tag.OPAQUE, Tag.FAILED))


class Bridge(Helper):
    mirrors: Mirrors

    def __init__(self, state: State, program: Program) -> None:
        memory, self._scratch = Context.zeros(1), np.zeros(_SCRATCH_BYTES, np.uint8)
        self.state = state
        self.context, self.address = Context.view(memory), address_of(memory)
        self._memory = memory
        self._error: BaseException | None = None
        self._kept: list[object] = []  # What compiled code may refer to until its method returns.
        self._kept_for = 0
        self._uses_world = False
        self._more_scratch = 0
        call = weakref.WeakMethod(self._call)
        self._callback = _Callback(lambda site, arguments: call()(site, arguments))  # type: ignore[misc]
        self._methods = state.objects.pool.methods
        self._methods.context = self.address
        self.context.tick = state.address
        self.context.call_python = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self.context.first_free = self._scratch.ctypes.data
        self.context.first_end = self.context.first_free + _SCRATCH_BYTES
        self.use(program)

    def use(self, program: Program) -> None:
        self.program, context = program, self.context
        _, context.level_name = program.pools.tagged(program.level.name)
        context.hooks = program.hooks.ctypes.data
        context.handlers = program.handlers.ctypes.data
        self._methods.functions = program.natives.ctypes.data
        self._kind_count, self._methods.native_count = program.natives.shape

    def take_error(self) -> BaseException:
        """What compiled code has just failed with."""
        error, self._error = self._error, None
        return error or KeyboardInterrupt()  # Only that can strike before `_call` is ready to catch it.

    def before_python(self) -> None:
        """While Python has the world, the scripts that it runs call no compiled method."""
        self._methods.kind_count = 0

    def after_python(self) -> None:
        self.mirrors.follow(self.state, self.program.pools, self._kept)
        self._methods.kind_count = self._kind_count

    # Calls from compiled code.

    def _call(self, number: int, address: int) -> None:
        context = self.context
        try:
            if self._kept_for != context.methods_run:
                self._kept_for, self._more_scratch = context.methods_run, 0
                self._kept.clear()
            if number == _MORE_SCRATCH:
                self._add_scratch(address)
                return
            if self._more_scratch > _MOST_SCRATCH_BYTES:
                raise QuarterstepError("this has made more than a gigabyte of lists and tuples in one tick")
            self._uses_world = False
            try:
                result = self._call_site(number, address)
            finally:
                if self._uses_world:
                    self.after_python()
            tag, context.result.payload = marshal.tagged(result, self._kept, self._tagged_other)
            context.result.tag = tag
        except BaseException as error:
            self._error = self._blamed(error)

    def _call_site(self, number: int, address: int) -> object:
        function, template, keywords = self.program.pools.sites[number]
        arguments = []
        for each in template:
            if each is PASSED:
                arguments += self._read(address, 1)
                address += 16
            else:
                arguments.append(self._real(each))
        if not keywords:
            return function(*arguments)
        split = len(arguments) - len(keywords)
        return function(*arguments[:split], **dict(zip(keywords, arguments[split:], strict=True)))

    def _add_scratch(self, size: int) -> None:
        self._kept.append(more := np.empty(max(size, _SCRATCH_BYTES), np.uint8))
        self.context.free = more.ctypes.data
        self.context.end = self.context.free + len(more)
        self._more_scratch += len(more)
        if self._more_scratch > _MOST_SCRATCH_BYTES:
            self.context.turns_left = 0  # The loop that is doing this then calls Python, which raises.

    def author(self) -> tuple[Source, str]:
        return next(itertools.islice(self.program.pools.sources, self.context.source, None))

    def _blamed(self, error: BaseException) -> BaseException:
        if not (isinstance(error, Exception) and self.context.source):
            return error
        where, name = self.author()
        if isinstance(error, QuarterstepError) and error.where == caller():  # That is only who stepped the world.
            error = QuarterstepError(error.message, hint=error.hint)
        blamed = blame_native(error, types.SimpleNamespace(__name__=name), where)
        blamed.__cause__ = error
        return blamed

    def _read(self, address: int, count: int) -> list[object]:
        words = _Words.from_address(address)
        return [self._untagged(words[place], words[place + 1]) for place in range(0, 2 * count, 2)]

    def _untagged(self, tag: int, payload: int) -> object:
        if tag <= marshal.INT:
            return payload if tag == marshal.INT else bool(payload) if tag else None
        if tag == marshal.FLOAT:
            return AS_FLOAT.unpack(AS_INT.pack(payload))[0]
        if tag <= marshal.LIST:
            items = self._read(payload + 16, ctypes.c_int64.from_address(payload).value)
            return items if tag == marshal.LIST else tuple(items)
        if tag == _DEFERRED:
            count, function = _Words.from_address(payload)[:2]
            return self.program.pools.deferred[function](*self._read(payload + 16, count))
        if tag == _OBJECT:
            self._use_world()
            return self.state.objects.handle(payload)
        if tag == _CONSTANT or (tag == _OPAQUE and payload < 0):
            return self._real(self.program.pools.constants[payload if tag == _CONSTANT else ~payload])
        if tag == _OPAQUE:
            self._use_world()
            return self._kept[payload]
        behavior: Any = self.program.catalog.kinds[payload].handle_class
        return behavior if tag == _CLASS else behavior._own_name

    def _real(self, constant: object) -> object:
        if not isinstance(constant, Twin):
            return constant
        self._use_world()
        return operator.attrgetter(constant.real)(self)

    def _use_world(self) -> None:
        """A call that is given only plain values cannot reach the world, and so is quicker."""
        if not self._uses_world:
            self._uses_world = True
            self.before_python()

    def _tagged_other(self, value: object) -> Pair:
        if isinstance(value, Object) and value._table is self.state.objects and type(value._row) is int:
            return _OBJECT, value._row
        if known := self.program.pools.tagged_if_known(value):
            return known
        self._kept.append(value)
        return _OPAQUE, len(self._kept) - 1


class WorldBridge(Bridge):
    """For one world, which may go from level to level."""

    def __init__(self, state: State) -> None:
        self._beside = Beside.zeros(1)
        super().__init__(state, program_of(state))
        self.context.beside = address_of(self._beside)

    def use(self, program: Program) -> None:
        super().use(program)
        self.mirrors = Mirrors(Beside.view(self._beside))
        self._finish = _Entry(program.entry(driver.finish_tick))

    def after_python(self) -> None:
        if self.state.level is self.program.level:
            super().after_python()
        else:  # The rest of this tick is left to Python.
            self.context.handlers = _NO_HANDLERS.ctypes.data

    def finish_tick(self, request: int) -> None:
        if self.state.level is not self.program.level or self.context.handlers != self.program.handlers.ctypes.data:
            self.use(program_of(self.state))
        self.after_python()
        self._kept.clear()
        try:
            if self._finish(self.address, marshal.INT, request) == _FAILED:
                raise self.take_error()
        finally:
            self.before_python()

"""`Program`: a level's behaviours and callbacks as machine code."""

import inspect
import threading
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from quarterstep.level.linked import Linked
from quarterstep.numeric.records import Array
from quarterstep.objects.scripted import is_behavior
from quarterstep.state.requests import Request
from quarterstep.world.compiled.machine_code import MachineCode
from quarterstep.world.compiled.module import Module
from quarterstep.world.compiled.records import HOOK_STRIDE
from quarterstep.world.compiled.translation import LeftOut, Translation
from quarterstep.world.state import State


class Program:
    """`natives`, `hooks` and `handlers` hold the address of a function, or 0 for one that Python must run."""

    def __init__(self, level: Linked, world_class: type, left_out: LeftOut, also: Iterable[type]) -> None:
        translation = Translation(level, world_class, left_out)
        self.level = level
        self.catalog = translation.catalog
        self.pools = translation.pools
        self.refusals = translation.refusals
        self.left_out = left_out
        self._entries: dict[object, MachineCode] = {}
        self._lock = threading.Lock()
        translation.write_kinds(list(dict.fromkeys([*translation.own_kinds(), *map(self.pools.kind_of, also)])))
        self.pools.kind_count = len(self.catalog.kinds)
        self._code = translation.module.compile()
        self._addresses = self._code.addresses if translation.is_exact else {}
        self.natives = self._table(translation.natives, len(self.catalog.natives.values))
        self.hooks = self._table(translation.hooks, HOOK_STRIDE)
        names = (translation.handlers.get(request, "") for request in Request)
        self.handlers = np.array([self._addresses.get(name, 0) for name in names], np.int64)

    def entry(self, function: Callable[[int], object]) -> int:
        """The address of a function of the engine's, in the subset, that runs this program's."""
        with self._lock:
            if function not in self._entries:
                module = Module(self.pools, lambda *_: None)
                module.export(function, None)
                self._entries[function] = module.compile()
            return next(iter(self._entries[function].addresses.values()))

    def serves(self, left_out: LeftOut, also: Iterable[type]) -> bool:
        """Whether it has these classes, and all that it took for constant is still the same."""
        if left_out != self.left_out or not all(each in self.pools.classes for each in also):
            return False
        return all(_current(owner, name) is value for (_, name), (owner, value) in self.pools.relied_on.items())

    def _table(self, names: dict[tuple[int, int], str], width: int) -> Array:
        table = np.zeros((self.pools.kind_count, width), np.int64)
        for place, name in names.items():
            table[place] = self._addresses.get(name, 0)
        return table


def program_of(state: State, left_out: LeftOut = frozenset()) -> Program:
    """For the level that a world is in, and for any other objects that it now has."""
    level, kinds = state.level, state.objects.catalog.kinds
    present = (kinds[kind].handle_class for kind in state.objects.block.rows["kind"][state.objects.rows()].tolist())
    also = list(filter(is_behavior, dict.fromkeys(present)))
    lock, made = level.once(Program, lambda: (threading.Lock(), list[Program]()))
    with lock:
        if not (made and made[0].serves(left_out, also)):
            made[:] = [Program(level, type(state.world), left_out, also)]
        return made[0]


def _current(owner: Any, name: str) -> object:
    if isinstance(owner, dict):
        return owner.get(name)
    return inspect.getattr_static(owner, name, None) if isinstance(owner, type) else getattr(owner, name, None)

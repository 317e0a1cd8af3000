"""`Program`: a level's behaviours and callbacks as machine code."""

import copy
import inspect
import threading
import weakref
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from quarterstep.level.buttons import button_bits
from quarterstep.level.linked import Linked
from quarterstep.numeric.records import Array
from quarterstep.objects.catalog import Catalog, Kind
from quarterstep.objects.scripted import is_behavior
from quarterstep.state.requests import Request
from quarterstep.world.compiled.machine_code import MachineCode
from quarterstep.world.compiled.module import Module
from quarterstep.world.compiled.records import HOOK_STRIDE
from quarterstep.world.compiled.translation import LeftOut, Translation, named_kinds, natives_of, placed_kinds
from quarterstep.world.state import State, catalog_of

_programs: "weakref.WeakSet[Program]" = weakref.WeakSet()
_programs_lock = threading.Lock()


class Program:
    """`natives`, `hooks` and `handlers` hold the address of a function, or 0 for one that Python must run."""

    def __init__(self, level: Linked, world_class: type, left_out: LeftOut, also: Iterable[type]) -> None:
        translation = Translation(level, world_class, left_out)
        self.level = level
        self.catalog = translation.catalog
        self.pools = translation.pools
        self.refusals = translation.refusals
        self.left_out = left_out
        self.outline = _outline(level, world_class)
        self._entries: dict[object, MachineCode] = {}
        self._lock = threading.Lock()
        translation.write_kinds(list(dict.fromkeys([*translation.own_kinds(), *map(self.pools.kind_of, also)])))
        self.pools.kind_count = len(self.catalog.kinds)
        self._classes = dict(self.pools.classes)
        self._numbering = _numbering(self.catalog, self.pools.kind_count)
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

    def for_level(self, level: Linked, also: Iterable[type]) -> "Program | None":
        """The same machine code for a level of the same `outline`; or None if its behaviours have other numbers."""
        pools = self.pools.for_catalog(catalog_of(level))
        needed = placed_kinds(level, pools)
        for behavior in sorted(self._classes, key=self._classes.__getitem__):
            pools.kind_of(behavior)
        needed += *named_kinds(level, pools), *map(pools.kind_of, also)
        if max(needed, default=0) >= pools.kind_count or _numbering(pools.catalog, pools.kind_count) != self._numbering:
            return None
        program = copy.copy(self)
        program.level, program.catalog, program.pools = level, pools.catalog, pools
        return program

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
            made[:] = [_program_for(level, type(state.world), left_out, also)]
        return made[0]


def _program_for(level: Linked, world_class: type, left_out: LeftOut, also: list[type]) -> Program:
    """Translating takes seconds, so a level takes the machine code of any other that has the same behaviours."""
    outline = _outline(level, world_class)
    with _programs_lock:
        alike = [each for each in _programs if each.outline == outline and each.level is not level]
    shared = (each.for_level(level, also) for each in alike if each.serves(left_out, ()))
    program = next(filter(None, shared), None) or Program(level, world_class, left_out, also)
    with _programs_lock:
        _programs.add(program)
    return program


def _outline(level: Linked, world_class: type) -> object:
    """What machine code takes from a level, beside the numbers in its catalog. A modder's is like no other."""
    common = level.common
    classes = {routine.owner for routine in level.own_routines}
    functions = tuple(common.hooks), tuple(common.actions), dict(common.surface_types)
    return (
        level if level.forgiving else (world_class, level.rules.free, classes, functions, button_bits(common.buttons))
    )


def _numbering(catalog: Catalog, count: int) -> list[object]:
    """The first behaviours of a catalog, as machine code knows them."""

    def natives(kind: Kind) -> list[object]:
        return [(catalog.natives.handle(each), each) for each in natives_of(kind.start.routine, set())]

    return [(kind.handle_class, kind.hooks, natives(kind)) for kind in catalog.kinds[:count]]


def _current(owner: Any, name: str) -> object:
    if isinstance(owner, dict):
        return owner.get(name)
    return inspect.getattr_static(owner, name, None) if isinstance(owner, type) else getattr(owner, name, None)

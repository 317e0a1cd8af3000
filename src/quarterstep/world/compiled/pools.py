"""The things that compiled code refers to by number, and that Python looks up when it is called."""

import copy
import threading
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from quarterstep.errors import Source
from quarterstep.objects.catalog import Catalog
from quarterstep.objects.fields import BehaviorName
from quarterstep.objects.scripted import is_behavior
from quarterstep.world.compiled.records import Tag

PASSED = object()  # In a site: an argument that compiled code supplies.


class Site(NamedTuple):
    """A call that compiled code hands to Python. The last of the arguments go by the `keywords`."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    keywords: tuple[str, ...]


def _key_of(value: object) -> Hashable:
    return value if type(value) is str else id(value)


class Pools:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.constants: list[object] = [""]
        self.sites: list[Site] = []
        self.deferred: list[Callable[..., object]] = []  # What makes deferred values.
        self.sources: dict[tuple[Source, str], int] = {(Source(""), ""): 0}  # With the name of the method.
        self.classes: dict[type, int] = {}  # The behaviours that have been met, with their handles.
        self.kind_count = 0  # Of the behaviours that the catalog had when the program was compiled.
        self.relied_on: dict[tuple[int, str], tuple[object, object]] = {}  # The owner and the value of each constant.
        self._site_numbers: dict[Hashable, int] = {}
        self._numbers: dict[Hashable, int] = {"": 0}
        self._lock = threading.Lock()

    def for_catalog(self, catalog: Catalog) -> "Pools":
        """The same things for another level, whose behaviours are yet to be met."""
        pools = copy.copy(self)
        pools.catalog, pools.classes = catalog, {}
        return pools

    def tagged(self, value: object) -> tuple[int, int]:
        """A text, a behaviour or any other constant that is not a number or a sequence."""
        if isinstance(value, BehaviorName):
            return Tag.BEHAVIOR_NAME, self.kind_of(value.behavior)
        if isinstance(value, type) and is_behavior(value):
            return Tag.CLASS, self.kind_of(value)
        key = _key_of(value)
        if key not in self._numbers:
            with self._lock:
                if key not in self._numbers:
                    self.constants.append(value)
                    self._numbers[key] = len(self.constants) - 1
        may_be_false = any(name in vars(each) for each in type(value).__mro__ for name in ("__len__", "__bool__"))
        if type(value) is str or (type(value).__eq__ is object.__eq__ and not may_be_false):
            return Tag.CONSTANT, self._numbers[key]
        return Tag.OPAQUE, ~self._numbers[key]  # Only Python can compare it, or say whether it is true.

    def tagged_if_known(self, value: object) -> tuple[int, int] | None:
        """The same, but adding no constant."""
        is_class = isinstance(value, BehaviorName) or is_behavior(value)
        return self.tagged(value) if is_class or _key_of(value) in self._numbers else None

    def texts(self) -> set[str]:
        """All those that the code has."""
        values = (*self.constants, *(argument for site in self.sites for argument in site.arguments))
        return {value for value in values if type(value) is str}

    def deferred_number(self, function: Callable[..., object]) -> int:
        if function not in self.deferred:
            self.deferred.append(function)
        return self.deferred.index(function)

    def site_number(self, site: Site) -> int:
        key = site.function, site.keywords, *(each if type(each) is str else id(each) for each in site.arguments)
        if key not in self._site_numbers:
            self._site_numbers[key] = len(self.sites)
            self.sites.append(site)
        return self._site_numbers[key]

    def kind_of(self, behavior: type) -> int:
        if behavior not in self.classes:
            self.classes[behavior] = self.catalog.kind_of(self.catalog.program.link(behavior, "behavior", Source("")))
        return self.classes[behavior]

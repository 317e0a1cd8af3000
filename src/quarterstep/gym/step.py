"""`Step`: what rewards and endings are worked out from."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from quarterstep.batch.worlds import Worlds
from quarterstep.character.catalog import Does
from quarterstep.errors import QuarterstepError, instance
from quarterstep.gym.world_observations import WorldObserver
from quarterstep.numeric.records import Array
from quarterstep.world.events import Event


class Step:
    """The step that all the environments have just taken. Each member is an array with a row for each of them.

    It is good only until the function that is given it returns.
    """

    def __init__(self, worlds: Worlds, bodies: Array, observer: WorldObserver, steps: Array) -> None:
        """This is made before the step is taken."""
        self._worlds = worlds
        self._bodies = bodies
        self._observer = observer
        self._steps = steps
        self._positions_before = observer.vectors("position")

    @property
    def positions(self) -> Array:
        """(n, 3): of the feet."""
        return self._observer.vectors("position")

    @property
    def previous_positions(self) -> Array:
        """(n, 3): where the feet were before the step."""
        return self._positions_before.copy()

    @property
    def velocities(self) -> Array:
        """(n, 3), in units per tick."""
        return self._observer.vectors("velocity")

    @property
    def ups(self) -> Array:
        """(n, 3)."""
        return self._observer.vectors("up")

    @property
    def facings(self) -> Array:
        """(n, 3)."""
        return self._observer.vectors("facing")

    @property
    def airborne(self) -> Array:
        """Whether each is in the air."""
        return self._bodies["does"] & Does.FLIES != 0

    @property
    def health(self) -> Array:
        """2176 when full. A wedge is 256, and under 256 is dead."""
        return self._bodies["health"].copy()

    @property
    def levels(self) -> Array:
        """The place of each one's level in the list of levels."""
        return self._worlds.level_numbers()

    @property
    def numbers(self) -> Array:
        """Which step of its episode this is, from 1."""
        return self._steps.copy()

    @property
    def events(self) -> Array:
        """As `Batch.events`, with a record for each event. `count` is far quicker."""
        return self._worlds.events()

    def count(self, kind: type[Event], name: str | None = None) -> Array:
        """How many events of this class there were. With a `name`, only those whose first text is that."""
        if not (isinstance(kind, type) and issubclass(kind, Event)):
            raise QuarterstepError(f"count takes a class of event, not {kind!r:.60}", hint="such as qs.events.Hurt")
        return self._worlds.event_counts(kind, name if name is None else instance("name", name, str))

    def progress(self, name: str, default: Any = 0) -> Array:
        """As `Batch.progress`."""
        return self._worlds.progress(instance("name", name, str), default)

    def gained(self, name: str) -> Array:
        """How much a value of `progress` rose. A tuple, such as `stars`, counts as its length."""
        gains = np.zeros(len(self._steps))
        for index, before, after in self._worlds.changes_of_progress():
            gains[index] = _amount(after, name) - _amount(before, name)
        return gains

    def object_positions(self, name: str | None = None) -> Array:
        """As `Batch.object_positions`."""
        return self._worlds.object_positions(name and instance("name", name, str))


def _amount(progress: Mapping[str, Any], name: str) -> float:
    value = progress.get(name) or 0
    if not isinstance(value, int | float | tuple):
        raise QuarterstepError(f"progress[{name!r}] is {value!r:.60}, and only a number or a tuple can be gained")
    return len(value) if isinstance(value, tuple) else value

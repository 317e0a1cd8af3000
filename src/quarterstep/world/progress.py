"""What a player has won, which outlasts warps and deaths."""

from collections.abc import Iterator, MutableMapping
from typing import Any

from quarterstep.errors import instance
from quarterstep.objects.fields import plain
from quarterstep.world.state import State


class Progress(MutableMapping[str, Any]):
    """Plain values by name. Snapshots and saved games hold them all.

    The standard library keeps `coins` and `lives`, which are numbers, and `stars`, a tuple of names.
    """

    def __init__(self, state: State) -> None:
        self._state = state

    def __getitem__(self, name: str) -> Any:
        return self._state.values.progress[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self._state.values.progress.get(name, default)

    def __setitem__(self, name: str, value: Any) -> None:
        entry = {instance("a name in progress", name, str): plain(f"progress[{name!r}]", value)}
        self._state.change(progress={**self._state.values.progress, **entry})

    def __delitem__(self, name: str) -> None:
        values = dict(self._state.values.progress)
        del values[name]
        self._state.change(progress=values)

    def __iter__(self) -> Iterator[str]:
        return iter(self._state.values.progress)

    def __len__(self) -> int:
        return len(self._state.values.progress)

    def __repr__(self) -> str:
        return repr(self._state.values.progress)

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return dict, (self._state.values.progress,)  # A copy holds the values, and not the world.

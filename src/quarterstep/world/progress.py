"""What a player has won, which outlasts warps and deaths."""

from collections.abc import Iterator, MutableMapping
from typing import Any

from quarterstep.errors import instance
from quarterstep.objects.behavior import plain


class Progress(MutableMapping[str, Any]):
    """Plain values by name. Snapshots and saved games hold them all.

    The standard library keeps `coins` and `lives`, which are numbers, and `stars`, a tuple of names.
    """

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        self._values[instance("a name in progress", name, str)] = plain(f"progress[{name!r}]", value)

    def __delitem__(self, name: str) -> None:
        del self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)

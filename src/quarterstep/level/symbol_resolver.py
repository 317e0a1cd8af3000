"""Where a level's scripts get what they name and do not hold: here, the built-in names alone."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from quarterstep.assets.skies import Climate
from quarterstep.errors import QuarterstepError, Source, suggest
from quarterstep.level import builtins
from quarterstep.scene.graph import Node
from quarterstep.script.instructions import Script, Symbol


class AsWritten:
    """A level's source as its hash sees it, without today's library. A level made in Python has only its entry."""

    on_surface = False

    def __init__(self, entry: Script | Symbol) -> None:
        self.entry = entry

    def find(self, symbol: Symbol, kind: str) -> Any:
        """What the author's own files define under a name; None if they do not."""
        return None

    def collision(self) -> list[Any]:
        """All the collision that the level's own files hold, since C code may use some that no script names."""
        return []

    def find_in_version_1(self, symbol: Symbol, kind: str, language: str) -> Any:
        """What a name meant to version 1; None for one that every level had, or that nothing defined."""
        return None


class SymbolResolver:
    """A `forgiving` one is a modder's folder, in which what is unknown or leads nowhere must not stop play."""

    forgiving = False
    retired = False  # It gives the behaviours that the library had before the corrections to the moves.
    dialect = ""
    needs_destination_nodes = True  # Otherwise a warp needs only an object to come out at.
    own_arrivals: tuple[str, ...] = ()  # Behaviours that its project has added to those at which warps come out.
    on_surface = False  # Its collision is a planetoid.
    missing: Mapping[str, Source] = MappingProxyType({})  # What is named and not defined, and where.

    def find(self, symbol: Symbol, kind: str, language: str, where: Source) -> Any:
        """What a name means as an operand of this kind, in a script of this language."""
        if symbol.name not in (known := builtins.symbols()):
            raise QuarterstepError(f"unknown name {symbol.name}", where=where, hint=suggest(symbol.name, known))
        return known[symbol.name]

    def with_retired_behaviors(self) -> "SymbolResolver":
        return self

    def as_written(self, entry: Script | Symbol) -> AsWritten:
        return AsWritten(entry)

    def excuse(self, error: QuarterstepError, outcome: str) -> None:
        """Raise a fault of the scripts, or warn of it and of what is done instead."""
        raise error

    def dress(self, root: Node) -> bool:
        """Make a new graph's display lists ready to draw. False if any of it is a placeholder."""
        return True

    def sky(self, area: int, background: object) -> Climate | None:
        """An area's sky, if the project has a picture for it. `background` is what the area's layout names."""
        return None

    def remarks(self) -> list[str]:
        """What `info` says of how the level was read."""
        return []

    def model_keys(self, model: int | str) -> list[int | str]:
        """All that objects may call a model which is loaded as this one."""
        return [model]

    def spare_layout(self, model: int | str) -> Symbol | None:
        """For a model that no script has loaded."""
        return None

    def dialog(self, number: int) -> str:
        """What a sign of this number says; empty if that is not known."""
        return ""

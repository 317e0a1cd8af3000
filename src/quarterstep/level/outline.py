"""What both versions of a level's hash are made from: its scripts as they were written, apart from the library.

Saved files hold these hashes, so nothing here may change what it gives.
"""

import hashlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.mesh import Mesh
from quarterstep.collision.rules import Rules
from quarterstep.formats.collision_source import CollisionData
from quarterstep.formats.decomp.placements import Placements
from quarterstep.gravity.fields import Field, field_row
from quarterstep.level.baked import Baked
from quarterstep.level.content import Content, Piece, collision_piece, plain_piece
from quarterstep.level.symbol_resolver import AsWritten
from quarterstep.numeric.records import Array
from quarterstep.objects.object import Object
from quarterstep.script.instructions import Instruction, Script, Symbol, command_at
from quarterstep.script.opcodes import LevelOp
from quarterstep.script.tables import LANGUAGES, MACROS, SYMBOL_KINDS, Macro

_LOOKS_AND_STARTS = (LevelOp.LOAD_MODEL_FROM_DL, LevelOp.LOAD_MODEL_FROM_GEO, LevelOp.PLAYER_START, LevelOp.NOP)
_FIELD_NUMBERS = (
    *("form", "radius", "width", "height", "top_cut", "sector", "base_distance", "range", "distant"),
    *("point_count", "regions", "distance_axis", "priority", "types", "inverse"),
)


class Authored(NamedTuple):
    """A level as its author gave it."""

    written: AsWritten
    symbols: Mapping[str, Any]
    models: Mapping[str, Any]
    rules: Rules
    bake: Callable[[Content], Baked]


class Reference(NamedTuple):
    """An operand that leads to a command of a script."""

    script: str
    command: int


@dataclass(eq=False)
class Listing:
    """A script that the entry reaches. A step has no operands if it only decides looks or the start."""

    name: str
    script: Script
    language: str
    steps: list[tuple[int, list[Any] | None]] = field(default_factory=list)


class Outline(ABC):
    """Every script that a level's entry and its preset objects reach, in a fixed order.

    The linker is not used, since what it finds and what it calls things depend on today's library.
    """

    def __init__(self, level: Authored) -> None:
        self.level = level
        self.listings: dict[str, Listing] = {}
        self._found: dict[tuple[object, str], Listing] = {}
        self._waiting: list[Listing] = []
        self._placements: dict[int, Placements] = {}
        self._follow(level.written.entry, "level")
        for placements in list(self._placements.values()):
            for placement in placements:
                self._follow(placement.behavior, "behavior")

    @abstractmethod
    def find(self, symbol: Symbol, kind: str, language: str) -> Any:
        """What a name means that the user has not supplied. A layout may be None."""

    @abstractmethod
    def script_of(self, value: Any, language: str) -> Script | None:
        """What stands in the hash for a script or a class; None to leave it out."""

    def _follow(self, value: Any, language: str) -> None:
        self._reference(value, language)
        while self._waiting:
            listing = self._waiting.pop()
            for instruction in listing.script.instructions:
                listing.steps.append(self._step(MACROS[listing.language][instruction.op], instruction))

    def _step(self, macro: Macro, instruction: Instruction) -> tuple[int, list[Any] | None]:
        counts = macro.language == "behavior" or (macro.language == "level" and macro.opcode not in _LOOKS_AND_STARTS)
        operands = []
        for (name, kind), value in zip(macro.operands, instruction.args, strict=True):
            if kind in LANGUAGES:
                value = self._reference(value, kind)
            elif kind in SYMBOL_KINDS and counts:
                value = self._datum(value, kind, macro.language)
            if name not in ("layout", "model"):
                operands.append(value)
        return int(macro.opcode), operands if counts else None

    def _meaning(self, value: Any, kind: str, language: str) -> Any:
        if not isinstance(value, Symbol):
            return value
        given = self.level.symbols.get(value.name) if value.value is None else value.value
        return self.find(value, kind, language) if given is None else given

    def _datum(self, value: Any, kind: str, language: str) -> Any:
        datum = self._meaning(value, kind, language)
        placements = getattr(datum, "placements", datum)
        if isinstance(placements, Placements):
            self._placements[id(placements)] = placements
        return datum

    def _reference(self, value: Any, language: str) -> Reference | None:
        meant = self._meaning(value, language, language)
        if (meant, language) not in self._found:
            if meant is None or not (script := self.script_of(meant, language)):
                return None
            name, copies = script.name, 1
            while name in self.listings:
                copies += 1
                name = f"{script.name}~{copies}"
            self.listings[name] = self._found[meant, language] = Listing(name, script, language)
            self._waiting.append(self.listings[name])
        listing = self._found[meant, language]
        offset = value.offset if isinstance(value, Symbol) else 0
        return Reference(listing.name, command_at(listing.script, offset) if offset else 0)


class Named:
    """Stands for a function, of which a hash covers only the name."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self) -> None:
        """Scripts accept only what can be called."""


def is_ours(kind: type) -> bool:
    """Whether a class is the engine's or the library's. One that `Thing.of` makes has their module, but is not."""
    package = kind.__module__.split(".")[:2]
    if package[0] != "quarterstep" or package[-1] in ("demo", "gym", "template"):
        return False
    return getattr(sys.modules.get(kind.__module__), kind.__qualname__, None) is kind


def leaves(steps: Any) -> list[Any]:
    """The instructions and functions of nested steps."""
    return [leaf for step in steps for leaf in leaves(step)] if isinstance(steps, tuple | list) else [steps]


class LibrarySteps:
    """Finds the steps that an author has taken from a library class, as in `setup = library.Coin.setup, op.hurts()`."""

    def __init__(self) -> None:
        self._owners: dict[int, list[tuple[type, str, list[Any]]]] = {}  # By the identity of their first step.
        for kind in filter(is_ours, _subclasses(Object)):
            for member in ("setup", "script"):
                if steps := leaves(getattr(kind, member, ())):
                    self._owners.setdefault(id(steps[0]), []).append((kind, member, steps))

    def replaced(self, steps: Any, substitute: Callable[[list[type], str], Any]) -> list[Any]:
        """The leaves, with each such run replaced by `substitute(the classes that have it, the member's name)`."""
        given, kept, at = leaves(steps), [], 0
        while at < len(given):
            owners = [owner for owner in self._owners.get(id(given[at]), ()) if _runs_from(given, at, owner[2])]
            if owners:
                _, member, run = max(owners, key=lambda owner: len(owner[2]))
                kept += leaves(substitute([kind for kind, _, own in owners if len(own) == len(run)], member))
                at += len(run)
            else:
                kept.append(given[at])
                at += 1
        return kept


def _runs_from(steps: Sequence[Any], at: int, run: Sequence[Any]) -> bool:
    return list(map(id, steps[at : at + len(run)])) == list(map(id, run))


def _subclasses(root: type) -> Iterator[type]:
    kinds: list[type] = root.__subclasses__()
    for kind in kinds:
        yield kind
        yield from _subclasses(kind)


def thousandths(*arrays: Any) -> bytes:
    """Numbers so rounded that the last bit of a sine does not make it another level on another machine."""
    return b"".join(np.round(np.asarray(array, np.float64) * 1000).astype("<i8").tobytes() for array in arrays)


def piece_of(collision: Piece | CollisionData | Mesh) -> Piece:
    if isinstance(collision, Mesh):
        return plain_piece(collision, 0)
    return collision_piece(collision, 1) if isinstance(collision, CollisionData) else collision


def field_numbers(fields: Iterable[Field]) -> Iterator[Array]:
    for row in map(field_row, fields):
        yield np.array([row[name][axis] for name in ("half", "up") for axis in "xyz"])
        yield np.array(row["frame"].tolist())
        yield np.array([row[name] for name in _FIELD_NUMBERS])


def area_digest(baked: Baked) -> str:
    """A hash of an area's fixed collision, its fluids and its gravity."""
    geometry, digest = baked.geometry, hashlib.sha256()
    for solid in geometry.solids:
        digest.update(thousandths(solid.corners, solid.types, solid.forces, solid.flows))
    for fluid in geometry.fluids:
        digest.update(thousandths(np.append(fluid.matrix, fluid[1:])))
    digest.update(thousandths(*field_numbers(baked.fields)))
    planetoids = [(part, planetoid.settings.probe) for part, planetoid in baked.planetoids.items()]
    hosts = [field.host for field in baked.fields]
    rest = baked.rules.bounds, int(geometry.terrain_type), geometry.boxes, geometry.whirlpools, planetoids, hosts
    digest.update(repr(rest).encode())
    return digest.hexdigest()[:24]

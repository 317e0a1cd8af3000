"""The hash by which a saved file knows its level.

It covers what the author wrote that decides a run: the rules, collision, gravity, the level script, the scripts of
the author's own behaviours, and camera zones that steer. A behaviour that the author only names counts by that name,
whatever we supply for it. Looks, the start, the values of fields and the code of Python functions are left out.
"""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from quarterstep.assets.mesh import Mesh
from quarterstep.collision.rules import Switch
from quarterstep.formats.collision_source import CollisionData
from quarterstep.formats.decomp.placements import Placements
from quarterstep.gravity import Field, Planetoid, Wire
from quarterstep.level.builtins import MovingPiece, WarpZone
from quarterstep.level.camera_zones import CameraZones
from quarterstep.level.content import Content, Piece
from quarterstep.level.outline import (
    Authored,
    LibrarySteps,
    Named,
    Outline,
    Reference,
    area_digest,
    field_numbers,
    is_ours,
    leaves,
    piece_of,
    thousandths,
)
from quarterstep.objects.op import Collider
from quarterstep.script.instructions import Instruction, Script, Symbol, make

_LENGTH = 32
_PLANETOID_NUMBERS = ("smooth", "rate", "jump_boost", "range", "priority", "centre", "radius")


def digest_of(level: Authored, camera_zones: Mapping[int, CameraZones], *, legacy: bool) -> str:
    outline = _AuthorsOutline(level)
    family, bounds = level.rules.family.value, level.rules.bounds
    digest = hashlib.sha256(repr((family, bounds, level.written.on_surface, *level.rules.differences)).encode())
    for listing in outline.listings.values():
        # A step that is left out still takes its place, since a snapshot counts steps.
        steps = [() if values is None else (opcode, *map(outline.shown, values)) for opcode, values in listing.steps]
        digest.update(repr((listing.name, steps)).encode())
    digest.update(repr([outline.shown(collision) for collision in level.written.collision()]).encode())
    for index, zones in sorted(camera_zones.items()):
        if numbers := zones.deciding_numbers():
            digest.update(thousandths(index, *numbers))
    if legacy:
        digest.update(b"legacy")
    return digest.hexdigest()[:_LENGTH]


class _Given(NamedTuple):
    """Values that an author gave to a script of ours, or beside a script of their own."""

    values: tuple[Any, ...]


class _AuthorsOutline(Outline):
    def __init__(self, level: Authored) -> None:
        self._library = LibrarySteps()
        self._by_name: dict[str, Script] = {}
        self._collision: dict[int, str] = {}
        super().__init__(level)

    def find(self, symbol: Symbol, kind: str, language: str) -> Any:
        if kind in ("geo", "list", "native") or (kind, language) == ("data", "behavior"):  # Looks and code.
            return symbol.name
        written = self.level.written.find(symbol, kind)
        if written is None and kind in ("level", "behavior"):
            return self._by_name.setdefault(symbol.name, Script(symbol.name))
        return symbol.name if written is None else written

    def script_of(self, value: Any, language: str) -> Script | None:
        if language == "geo":
            return None
        if isinstance(value, type):
            return self._script_of_class(value)
        if isinstance(value, WarpZone):
            return Script(value.name, _given(value.radius))
        if isinstance(value, MovingPiece):
            return Script(value.name, _given(value.piece))
        own = self._own_steps(value.instructions)
        return value if own == list(value.instructions) else Script(value.name, own)

    def _script_of_class(self, kind: type) -> Script:
        if is_ours(kind):
            return Script(f"library.{kind.__name__}")
        own_classes = [owner for owner in kind.__mro__ if not is_ours(owner) and owner is not object]
        own = {name: member for owner in reversed(own_classes) for name, member in vars(owner).items()}
        bases = [base.__name__ for owner in own_classes for base in owner.__bases__ if is_ours(base)]
        # Only on a `Thing` must `setup` hold steps.
        setup = [step for step in leaves(own.get("setup", ())) if isinstance(step, Instruction) or callable(step)]
        steps = self._own_steps([setup, own.get("script", ())])
        shapes = [own.get("collision"), own.get("surface")]
        if any(isinstance(value, Collider) and value.mesh is None for step in steps for value in step.args):
            shapes.append(own.get("model"))
        return Script(kind.__name__, _given(*bases, *shapes, *leaves(own.get("gravity", ()))), steps)

    def _own_steps(self, steps: Any) -> list[Instruction]:
        kept = self._library.replaced(steps, lambda owners, member: Named(f"the library's {member}"))
        return [step if isinstance(step, Instruction) else make("CALL_NATIVE", step) for step in kept]

    def shown(self, value: Any) -> object:
        """An operand as numbers and text."""
        match value:
            case None | str() | Reference():
                return value
            case int() | float():
                return round(value * 1000)
            case _Given():
                return [self.shown(each) for each in value.values]
            case Placements():
                return [(each.behavior.name, each.position, each.yaw, each.params) for each in value]
            case tuple() if all(type(room) is int for room in value):
                return tuple(value)
            case Content():
                baked = self.level.bake(value)
                return area_digest(baked), _gravity([*baked.fields, *(piece.planetoid for piece in value.pieces)])
            case Field() | Planetoid():
                return _gravity([value])
            case Collider():
                mesh = self.level.models.get(value.mesh) if isinstance(value.mesh, str) else value.mesh
                return self.shown(mesh), self.shown(value.surface)
            case Piece() | Mesh():
                return _collision(piece_of(value))
            case CollisionData():
                if id(value) not in self._collision:
                    self._collision[id(value)] = _collision(piece_of(value))
                hacker = (value.hacker_triangles, value.spare_forces) if self.level.rules.has(Switch.HACKER) else ()
                return self._collision[id(value)], value.boxes, self.shown(value.placements), *hacker
        return getattr(value, "__name__", None) or self.shown(getattr(value, "like", None))


def _given(*values: Any) -> Instruction:
    return make("LOAD_COLLISION_DATA", _Given(values))


def _collision(piece: Piece) -> str:
    return hashlib.sha256(thousandths(piece.mesh.triangles, piece.types, piece.forces)).hexdigest()


def _gravity(sources: Iterable[Field | Planetoid | None]) -> str:
    digest = hashlib.sha256()
    for source in sources:
        if isinstance(source, Planetoid):
            numbers = [getattr(source, name) for name in _PLANETOID_NUMBERS]
            digest.update(f"{source.probe} {source.switch}".encode())
            digest.update(b",".join(b"" if number is None else thousandths(number) for number in numbers))
        elif source:
            digest.update(thousandths(*field_numbers([source]), source.points if isinstance(source, Wire) else ()))
    return digest.hexdigest()

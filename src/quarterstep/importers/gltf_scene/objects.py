"""The objects that nodes' properties ask for: their behaviours, fields and models."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from quarterstep import library
from quarterstep.assets.mesh import Patch, mesh_of
from quarterstep.behavior import Behavior
from quarterstep.errors import QuarterstepError, suggest
from quarterstep.formats.gltf.scenes import SceneNode
from quarterstep.gravity import Planetoid
from quarterstep.importers.gltf_scene.properties import (
    Properties,
    as_flag,
    as_number,
    as_numbers,
    as_plain,
    as_text,
    word,
)
from quarterstep.importers.gltf_scene.transforms import Places
from quarterstep.library import checks
from quarterstep.numeric.records import Array
from quarterstep.objects.scripted import blueprint_of, checked_values

_NAMING_AN_OBJECT = ("host", "onto")


@dataclass(eq=False)
class Assembly:
    """A node with a behaviour, and what it and the nodes below it give to its object, in that object's own space."""

    node: SceneNode
    properties: Properties
    kind: Any
    values: dict[str, Any]
    into: Array  # From the level's space.
    drawn: list[Patch] = field(default_factory=list)
    solid: list[Patch] = field(default_factory=list)
    surfaces: list[Any] = field(default_factory=list)
    pulls: list[Any] = field(default_factory=list)


def fields_of(kind: Any) -> list[str]:
    return [name for name in blueprint_of(kind).fields if not name.startswith("_")]


class Behaviors:
    """Only the library's and those among `symbols` can be named."""

    def __init__(self, symbols: Mapping[str, Any], places: Places) -> None:
        own = {name: kind for name, kind in symbols.items() if isinstance(kind, type) and issubclass(kind, Behavior)}
        self._known = {name: getattr(library, name) for name in library.__all__} | own
        self._places = places
        self._variants: dict[Any, type[Behavior]] = {}

    def named(self, value: Any) -> type[Behavior]:
        keys = {_key(name): name for name in self._known}
        if (key := _key(name := as_text(value))) not in keys:
            near = suggest(key, keys).removeprefix("did you mean ").rstrip("?")
            hint = f"did you mean {keys[near]}?" if near in keys else ""
            hint = hint or f"for one of your own, open the file with qs.load(path, symbols={{{name!r}: ...}})"
            raise QuarterstepError(f"there is no behaviour named {name!r}", hint=hint)
        return self._known[keys[key]]

    def values(self, kind: Any, properties: Properties) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name in fields_of(kind):
            if (key := name.lower()) in properties:
                value = properties.read(key, self._reader(getattr(kind, name)))
                with properties.blaming(key):
                    values |= checked_values(kind, {name: value})
        return values

    def _reader(self, declared: Any) -> Callable[[Any], Any]:
        """What a field holds is told from its check, or else from its default."""
        places, default = self._places, declared.default
        if declared.check is checks.behavior or hasattr(default, "behavior"):
            return lambda value: None if word(as_text(value)) == "none" else self.named(value)
        if declared.check is checks.text and declared.name in _NAMING_AN_OBJECT:
            return lambda value: places.node(value).name
        if declared.check in (checks.point, checks.points):
            return places.point if declared.check is checks.point else places.path
        if default is None:
            return lambda value: places.point(value) if places.has(value) else as_plain(value)
        if isinstance(default, tuple):
            place = places.point if default else places.path
            return lambda value: place(value) if places.has(value) else as_numbers(value)
        return as_flag if isinstance(default, bool) else as_text if isinstance(default, str) else as_number

    def variant(self, assembly: Assembly) -> type[Behavior]:
        """The behaviour with the assembly's model and gravity. Copies share one, and so are drawn together."""
        if not (assembly.drawn or assembly.solid or assembly.pulls):
            return assembly.kind
        shape = hashlib.sha256(repr([len(assembly.drawn), assembly.pulls]).encode())
        for patch in (*assembly.drawn, *assembly.solid):
            for column in (patch.corners, patch.uvs, patch.colors, patch.glow_uvs):
                shape.update(b"" if column is None else (np.round(column, 2) + 0.0).tobytes())
        key = assembly.kind, shape.digest(), *assembly.surfaces, *(patch.material for patch in assembly.drawn)
        if key not in self._variants:
            self._variants[key] = _dressed(assembly)
        return self._variants[key]


def _key(name: str) -> str:
    return word(name).replace("_", "")


def _dressed(assembly: Assembly) -> type[Behavior]:
    kind, pulls = assembly.kind, assembly.pulls
    planetoids = [pull for pull in pulls if isinstance(pull, Planetoid)]
    if planetoids and len(pulls) > 1:
        raise QuarterstepError("an object that is a planetoid can have no other gravity")
    if len(assembly.surfaces) > 1:
        hint = "give the part that differs an object of its own, as a child with the behaviour Platform"
        raise QuarterstepError("an object with a behaviour has one surface type all over", hint=hint)
    members: dict[str, Any] = {"gravity": planetoids[0] if planetoids else tuple(pulls)} if pulls else {}
    if assembly.drawn or assembly.solid:
        model, members["_stands_upright"] = mesh_of(*assembly.drawn), False
        if issubclass(kind, library.Thing):
            is_solid = kind.collision is not None or planetoids or "solid" in assembly.properties
            collision = mesh_of(*assembly.solid) if is_solid else None
            kind = kind.of(model, collision=collision, surface=next(iter(assembly.surfaces), None))
        elif any(assembly.surfaces):
            raise QuarterstepError(f"{kind.__name__} chooses its own surface type", hint="give that to op.solid")
        else:
            members |= {"model": model, "animations": ()}
    names = {"__qualname__": f"{assembly.node.name}.{assembly.kind.__qualname__}", "__module__": kind.__module__}
    return type(kind)(kind.__name__, (kind,), members | names)

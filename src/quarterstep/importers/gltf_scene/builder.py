"""Goes through a scene, and adds to a level what each node stands for."""

import dataclasses
import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.lights import Light
from quarterstep.assets.mesh import Patch, mesh_of
from quarterstep.collision.surface_types import SurfaceType, type_id
from quarterstep.errors import QuarterstepError, Source, integer
from quarterstep.formats.gltf.lights import UNITS_PER_METRE
from quarterstep.formats.gltf.scenes import Scene, SceneNode
from quarterstep.formats.textures import find_beside
from quarterstep.gravity import Planetoid
from quarterstep.importers.gltf_scene.camera_zones import KINDS, add_camera_zone, zone_options
from quarterstep.importers.gltf_scene.gravity import SHAPES, options_of, pull_of
from quarterstep.importers.gltf_scene.objects import Assembly, Behaviors, fields_of
from quarterstep.importers.gltf_scene.properties import (
    Properties,
    as_flag,
    as_number,
    as_numbers,
    as_text,
    one_of,
    word,
)
from quarterstep.importers.gltf_scene.transforms import Places, axes_of, box_of, yaw_of
from quarterstep.level.area import add_decoration, draft_of, place_object, surface_piece
from quarterstep.level.content import Piece, joined
from quarterstep.level.level import Level
from quarterstep.level.script_writer import ObjectSettings
from quarterstep.numeric import matrices
from quarterstep.numeric.portable_arrays import dot
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.objects.scripted import blueprint_of

# Only an object, or its mesh, can have these.
_ROLES = ("behavior", "gravity", "start", "entrance", "water", "gas", "camera_zone")
_SHALLOWEST = 200  # Of water that is drawn as a plane, and so reaches down to the lowest point of the level.


class _Finish(NamedTuple):
    """What a node hands down to its children and its materials."""

    surface: Any = None
    flow: Vec | None = None
    flow_level: int = 0
    solid: bool = True
    visible: bool = True


class _Context(NamedTuple):
    finish: _Finish = _Finish()
    assembly: Assembly | None = None
    planet: tuple[SceneNode, Planetoid] | None = None  # An empty, all of whose meshes are one planetoid.


def has_roles(scene: Scene) -> bool:
    """Whether it was made as a level, and is not just a model."""
    return any(role in Properties(*node.extras) for node in scene.nodes for role in _ROLES)


def build(level: Level, scene: Scene, file: Path, scale: float, symbols: Mapping[str, Any]) -> None:
    try:
        _Builder(level, scene, file, scale, symbols).build()
    except QuarterstepError as error:
        raise QuarterstepError(error.message, where=error.where or Source(str(file)), hint=error.hint) from None


class _Builder:
    def __init__(self, level: Level, scene: Scene, file: Path, scale: float, symbols: Mapping[str, Any]) -> None:
        self._level, self._scene, self._file, self._scale = level, scene, file, scale
        self._places = Places(scene.nodes, scale)
        self._behaviors = Behaviors(symbols, self._places)
        self._surfaces = {word(name): kind for name, kind in symbols.items() if isinstance(kind, SurfaceType)}
        self._curved = any("gravity" in Properties(*node.extras) for node in scene.nodes)
        self._patches: dict[Any, list[tuple[Patch, _Finish]]] = {}  # By the piece that they will make.
        self._assemblies: list[Assembly] = []
        self._start: SceneNode | None = None

    def build(self) -> None:
        if self._scene.lacks_properties:
            self._warn("it has empties but no custom properties; export with Include > Custom Properties")
        if self._scene.is_animated:
            self._warn("its animations are not played in a level; give what should move a behaviour")
        contexts: dict[SceneNode | None, _Context] = {None: _Context()}
        for node in self._scene.nodes:
            contexts[node] = self._visit(node, Properties(*node.extras), contexts[node.parent])
        for (solid, visible, planet), patches in self._patches.items():
            piece = joined([self._piece(*each) for each in patches])
            settings = {"solid": solid, "visible": visible, "planetoid": planet and planet[1]}
            draft_of(self._level).edit().pieces.append(dataclasses.replace(piece, **settings))
        for assembly in self._assemblies:
            self._place(assembly)
        self._set_the_scene(Properties(self._scene.extras))

    def _visit(self, node: SceneNode, properties: Properties, above: _Context) -> _Context:
        kind = properties.read("behavior", self._behaviors.named)
        assembly = self._assemble(node, properties, kind, above.assembly) if kind else above.assembly
        finish = self._finish(properties, above.finish, node)
        planet, taken = above.planet, fields_of(kind) if kind else []
        if shape := properties.read("gravity", one_of(SHAPES)):
            planet = self._add_gravity(shape, node, properties, assembly, taken) or planet
        if camera := properties.read("camera_zone", one_of(KINDS)):
            self._add_camera_zone(camera, node, properties, assembly, shape)
        is_marker = self._mark(node, properties) or camera or (kind and properties.read("own_model", as_flag))
        for patch, material in () if is_marker else node.parts:
            own = self._material(Properties(material), finish, node)
            self._add_patch(patch.transformed(node.matrix), own, assembly, planet)
        if node.light:
            self._add_light(node, node.light, assembly)
        properties.refuse_slips()
        if kind or shape or camera:
            options = [*(options_of(shape) if shape else ()), *(zone_options(camera) if camera else ())]
            for warning in properties.unread([*taken, *options]):
                self._warn(warning)
        return _Context(finish, assembly, above.planet if node.parts else planet)

    def _finish(self, properties: Properties, outer: _Finish, node: SceneNode) -> _Finish:
        return _Finish(
            properties.read("surface", self._surface, outer.surface),
            properties.read("flow", functools.partial(self._places.way, node), outer.flow),
            properties.read("flow_level", lambda value: integer("it", as_number(value), 0, 3), outer.flow_level),
            properties.read("solid", as_flag, outer.solid),
            properties.read("visible", as_flag, outer.visible),
        )

    def _surface(self, value: Any) -> Any:
        if isinstance(value, float) and value == 1:
            raise QuarterstepError("it is still the 1.0 of a new property", hint="set its type to String, as in: ice")
        name = word(as_text(value))
        return self._surfaces.get(name) or type_id(int(name) if name.isascii() and name.isdecimal() else name)

    def _material(self, properties: Properties, outer: _Finish, node: SceneNode) -> _Finish:
        finish = self._finish(properties, outer, node)
        properties.refuse_slips()
        if role := next((role for role in _ROLES if role in properties), None):
            self._warn(f"{properties.describe(role)} is ignored; put it on the object")
        return finish

    def _add_patch(self, patch: Patch, finish: _Finish, assembly: Assembly | None, planet: Any) -> None:
        patch = patch.transformed(matrices.affine(np.eye(3) * self._scale))
        if assembly:
            patch = patch.transformed(assembly.into)
            assembly.drawn += [patch] * finish.visible
            assembly.solid += [patch] * finish.solid
            assembly.surfaces += [finish.surface] * (finish.solid and finish.surface not in assembly.surfaces)
        elif finish.solid or finish.visible:
            key = finish.solid, finish.visible, planet if finish.solid else None
            self._patches.setdefault(key, []).append((patch, finish))

    def _add_light(self, node: SceneNode, light: Light, assembly: Assembly | None) -> None:
        scaled = dataclasses.replace(light, reach=light.reach * self._scale / UNITS_PER_METRE)
        at = self._places.position(node)
        if assembly:
            add_decoration(self._level, (assembly.into @ (*at, 1))[:3].tolist(), scaled, assembly.node.name)
        else:
            add_decoration(self._level, at, scaled)

    def _piece(self, patch: Patch, finish: _Finish) -> Piece:
        return surface_piece(
            draft_of(self._level).edit(), mesh_of(patch), finish.surface or 0, finish.flow, finish.flow_level
        )

    def _add_gravity(
        self, shape: str, node: SceneNode, properties: Properties, assembly: Assembly | None, taken: list[str]
    ) -> tuple[SceneNode, Planetoid] | None:
        pull = pull_of(shape, node, properties, self._places, assembly.into if assembly else np.eye(4), taken)
        if shape == "surface" and not (node.parts or node.children):
            with properties.blaming("gravity"):
                raise QuarterstepError("only a mesh has a surface", hint="put it on the mesh, or use point")
        if assembly:
            assembly.pulls.append(pull)
        elif shape == "surface":
            return node, pull
        else:
            self._level.add_gravity(pull)
        return None

    def _add_camera_zone(
        self, kind: str, node: SceneNode, properties: Properties, assembly: Assembly | None, gravity: str | None
    ) -> None:
        with properties.blaming("camera_zone"):
            if assembly:
                raise QuarterstepError("a zone cannot move with a behaviour", hint="put it on an empty of its own")
            if gravity and node.parts:
                raise QuarterstepError("a zone's mesh is only a marker, and this is ground", hint="put it on an empty")
        add_camera_zone(self._level, kind, node, properties, self._places)

    def _mark(self, node: SceneNode, properties: Properties) -> bool:
        """Add the start, entrance or fluid that a node is, and say whether it is any."""
        matrix, at = self._places.matrix(node), self._places.position(node)
        if is_start := properties.read("start", as_flag):
            if self._start:
                message = f"{properties.describe('start')}: {self._start.name!r} is already the start"
                raise QuarterstepError(message, hint="take the property off one of them")
            self._start = node
            if self._curved:
                self._level.set_start(at, facing=axes_of(matrix)[2].tolist())
            else:
                self._level.set_start(at, yaw=yaw_of(matrix))
        if entrance := properties.read("entrance", lambda value: _flag_or_text(value, node.name)):
            with properties.blaming("entrance"):
                self._level.add_entrance(entrance, at, yaw=yaw_of(matrix))
        fluids = [self._add_fluid(name, node, properties) for name in ("water", "gas")]
        return bool(is_start or any(fluids) or (entrance and "behavior" not in properties))

    def _add_fluid(self, name: str, node: SceneNode, properties: Properties) -> bool:
        if not (shape := properties.read(name, lambda value: _flag_or_text(value, "box"))):
            return False
        centre, axes, half = box_of(node, self._places.matrix(node))
        add = self._level.add_water if name == "water" else self._level.add_gas
        with properties.blaming(name):
            if one_of(("box", "ball"))(shape) == "ball":
                add(centre.tolist(), radius=float(half.max()))
                return True
            if half[1] < 1:
                depths = dot(centre - self._scene.mesh.triangles.reshape(-1, 3) * self._scale, axes[1])
                half[1] = max(float(depths.max()), _SHALLOWEST) / 2 + 1
                centre = centre - half[1] * axes[1]
            add(centre.tolist(), size=(2 * half).tolist(), axes=axes.tolist())
        return True

    def _assemble(self, node: SceneNode, properties: Properties, kind: Any, outer: Assembly | None) -> Assembly:
        values, matrix = self._behaviors.values(kind, properties), self._places.matrix(node)
        if outer and "host" in blueprint_of(kind).fields:
            values.setdefault("host", outer.node.name)
        axes: Array = axes_of(matrix) if self._curved else matrices.rotation((0, 1, 0), yaw_of(matrix)).T
        into = matrices.affine(axes, dot(-axes, matrix[:3, 3]))
        self._assemblies.append(Assembly(node, properties, kind, values, into))
        properties.read("acts", _acts)
        return self._assemblies[-1]

    def _place(self, assembly: Assembly) -> None:
        node, properties, values = assembly.node, assembly.properties, assembly.values
        for key in ("host", "onto"):
            if key in values and key in properties and all(each.node.name != values[key] for each in self._assemblies):
                message = f"{properties.describe(key)}: {values[key]!r} has no behaviour, so it never moves"
                raise QuarterstepError(message, hint="name a platform, or take this property off")
        if self._curved:
            values = values | {"_bearings": tuple(map(tuple, assembly.into[1:3, :3].tolist()))}
        at, yaw = self._places.position(node), 0 if self._curved else yaw_of(node.matrix)
        with properties.blaming("behavior"):
            kind, acts = self._behaviors.variant(assembly), properties.read("acts", _acts)
            place_object(self._level, kind, at, yaw, acts, ObjectSettings(node.name, values), Source(str(self._file)))

    def _set_the_scene(self, properties: Properties) -> None:
        sky = properties.read("sky", lambda value: self._set_sky(word(as_text(value))))
        properties.read("brightness", lambda value: self._set_sky(sky or "day", as_number(value)))
        properties.read("music", lambda value: self._level.set_music(as_text(value).strip()))
        properties.read("character", self._set_character)
        properties.refuse_slips()

    def _set_sky(self, name: str, brightness: float = 1) -> str:
        self._level.set_sky(name, brightness=brightness)
        return name

    def _set_character(self, value: Any) -> None:
        if not (path := find_beside(self._file, name := as_text(value).strip())):
            raise QuarterstepError(f"{name} is not in the project's folder", hint="keep it beside the level")
        self._level.set_character(path.absolute())

    def _warn(self, text: str) -> None:
        if (warning := f"{self._file}: {text}") not in self._level.warnings:
            self._level.warnings.append(warning)


def _flag_or_text(value: Any, if_on: str) -> str:
    try:
        return if_on * as_flag(value)
    except QuarterstepError:
        return as_text(value).strip()


def _acts(value: Any) -> list[int]:
    return [integer("an act", act, 1, 6) for act in as_numbers(value)]

"""The camera zone that a node's properties ask for, fitted to the node's bounds."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.formats.gltf.scenes import SceneNode
from quarterstep.importers.gltf_scene.properties import Properties, as_number, one_of
from quarterstep.importers.gltf_scene.transforms import Places, box_of
from quarterstep.level import cameras
from quarterstep.level.area import Area

KINDS: dict[str, type[cameras.View]] = {
    "fixed": cameras.Fixed,
    "side_on": cameras.SideOn,
    "top_down": cameras.TopDown,
    "rail": cameras.Rail,
    "follow": cameras.Follow,
}
_OF_THE_ZONE = ("shape", "priority", "blend")
_SHAPES = ("box", "ball", "everywhere")


def zone_options(kind: str) -> list[str]:
    return [*(field.name for field in dataclasses.fields(KINDS[kind])), *_OF_THE_ZONE]


def add_camera_zone(area: Area, kind: str, node: SceneNode, properties: Properties, places: Places) -> None:
    centre, axes, half = box_of(node, places.matrix(node))
    given = {}
    for name in zone_options(kind):
        key = f"camera_{name}" if f"camera_{name}" in properties else name
        if (value := properties.read(key, _reader(name, node, places))) is not None:
            given[name] = value
    shape = given.pop("shape", "box")
    settings = {name: given.pop(name) for name in _OF_THE_ZONE if name in given}
    with properties.blaming("camera_zone"):
        if kind in ("side_on", "top_down"):
            given.setdefault("toward", (-axes[2]).tolist())  # As in Blender's front view, and its top view.
        elif kind == "rail":
            given.setdefault("points", places.along(node.children))
        elif kind == "fixed" and "eye" not in given:
            if len(node.children) != 1:
                raise QuarterstepError("a fixed camera needs an eye", hint="name an object as `eye`, or add one child")
            given["eye"] = places.position(node.children[0])
        if shape == "box":
            settings |= {"centre": centre.tolist(), "size": (2 * half).tolist(), "axes": axes.tolist()}
        elif shape == "ball":
            settings |= {"centre": centre.tolist(), "radius": float(half.max())}
        area.add_camera_zone(KINDS[kind](**given), **settings)


def _reader(name: str, node: SceneNode, places: Places) -> Callable[[Any], Any]:
    way = functools.partial(places.way, node)
    readers: dict[str, Callable[[Any], Any]] = {
        "eye": places.point,
        "focus": places.point,
        "points": places.path,
        "toward": way,
        "up": way,
        "shape": one_of(_SHAPES),
    }
    return readers.get(name, as_number)

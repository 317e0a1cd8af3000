"""Builds models as geo layouts, from the inside out. Each function takes meshes, models and parts as children."""

from collections.abc import Callable, Sequence
from typing import Any

from quarterstep.assets.lights import USUAL_COLOR, point_light
from quarterstep.assets.mesh import Mesh, mesh_of, patches_of
from quarterstep.assets.model import Model as LoadedModel
from quarterstep.assets.model import fitted_rig_of
from quarterstep.assets.particles import Emitter, Particles
from quarterstep.errors import choice, instance, positive, triple
from quarterstep.numeric.vectors import Triple
from quarterstep.scene.natives import by_animation_state
from quarterstep.script.instructions import Script, make
from quarterstep.script.names import Layer

__all__ = [
    "billboard",
    "emitter",
    "generated",
    "group",
    "joint",
    "light",
    "moved",
    "scaled",
    "shadow",
    "switch",
    "within",
]

Part = tuple[object, ...]  # Instructions, which may be nested in tuples and lists.
Model = Mesh | LoadedModel | Part | Script


def _node(macro: str, operands: tuple[object, ...], children: tuple[object, ...]) -> Part:
    inner = [_drawn(child) for child in children]
    return make(macro, *operands), *((make("GEO_OPEN_NODE"), inner, make("GEO_CLOSE_NODE")) if inner else ())


def _drawn(child: object) -> object:
    if isinstance(child, LoadedModel):
        fitted = fitted_rig_of(child)
        layers = (Layer.OPAQUE, Layer.TRANSPARENT) if fitted.rig.blends else (Layer.OPAQUE,)
        return group(*(make("GEO_DISPLAY_LIST", layer, fitted) for layer in layers))
    return _lists(child) if isinstance(child, Mesh) else child


def _lists(mesh: Mesh) -> Part:
    """A mesh's solid triangles, and its translucent ones in a later layer."""
    halves: dict[Layer, list[Any]] = {}
    for patch in patches_of(mesh):
        blends = patch.material is not None and patch.material.alpha == "blend"
        halves.setdefault(Layer.TRANSPARENT if blends else Layer.OPAQUE, []).append(patch)
    lists = tuple(make("GEO_DISPLAY_LIST", layer, mesh_of(*patches)) for layer, patches in halves.items())
    return lists if len(lists) == 1 else _node("GEO_NODE_START", (), lists)


def group(*children: Any) -> Part:
    """All of the children."""
    return _node("GEO_NODE_START", (), children)


def moved(offset: Triple, *children: Any, rotation: Triple = (0, 0, 0)) -> Part:
    """Turned by pitch, yaw and roll, and then moved."""
    return _node("GEO_TRANSLATE_ROTATE", (0, *triple("offset", offset), *triple("rotation", rotation)), children)


def scaled(factor: float, *children: Any) -> Part:
    """Scaled about the origin."""
    return _node("GEO_SCALE", (0, round(positive("factor", factor) * 65536)), children)


def joint(offset: Triple, *children: Any) -> Part:
    """A part that an `Animation` turns. Joints are numbered in the order in which they are written."""
    return _node("GEO_ANIMATED_PART", (0, *triple("offset", offset), None), children)


def billboard(*children: Any) -> Part:
    """Turned so that its +z faces the camera."""
    return _node("GEO_BILLBOARD", (), children)


def within(distance: float, *children: Any, beyond: float = -1e9) -> Part:
    """Drawn only while it is less than `distance`, and at least `beyond`, in front of the camera."""
    return _node("GEO_RENDER_RANGE", (beyond, distance), children)


def switch(*children: Any) -> Part:
    """One of the children, chosen by the object's `look`."""
    return _node("GEO_SWITCH_CASE", (len(children), by_animation_state), children)


def shadow(size: float, *children: Any, shape: str = "circle") -> Part:
    """With a shadow `size` across on the ground below."""
    return _node("GEO_SHADOW", (10 * (choice("shape", shape, ("circle", "square")) == "square"), 110, size), children)


def light(
    color: str | Sequence[float] = USUAL_COLOR, *, radius: float = 1000, brightness: float = 1, flicker: float = 0
) -> Part:
    """A point light, as for `Area.add_light`, that goes with the model. Scaling does not change its radius."""
    return (make("GEO_DISPLAY_LIST", Layer.FORCE, point_light(color, radius, brightness, flicker)),)


def emitter(particles: Particles) -> Part:
    """Gives off the `count` of these particles each second. They rise along its +y, and stay behind when it moves."""
    return (make("GEO_DISPLAY_LIST", Layer.FORCE, Emitter(instance("particles", particles, Particles))),)


def generated(function: Callable[[Any], Mesh | None]) -> Part:
    """Whatever mesh `function(world)` gives, each time that it is drawn. It must not change the world."""

    def native(world: object, reason: str, parameter: int) -> Mesh | None:
        return function(world) if reason == "draw" else None

    return (make("GEO_ASM", 0, native),)


def layout(name: str, model: Any) -> Script:
    """A whole layout for a model."""
    return Script(name, group(model), make("GEO_END"))

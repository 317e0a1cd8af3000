"""Chooses an area's climate: its sky, its light and what drifts in its air."""

from collections.abc import Iterable

from quarterstep.assets.skies import CLIMATES, Climate, climate_named
from quarterstep.gravity import Parallel
from quarterstep.level.baked import Baked
from quarterstep.scene.graph import Node, NodeKind
from quarterstep.world.frame import Frame


def has_curved_gravity(baked: Baked) -> bool:
    return baked.has_planetoids or not all(isinstance(field, Parallel) for field in baked.fields)


def has_no_up(frame: Frame) -> bool:
    baked = frame.baked
    return has_curved_gravity(baked) or bool(frame.body.pull.curved and not baked.content.pieces)


def climate_of(frame: Frame) -> Climate:
    """The one that the area was given, or that its layout names, or else the one that suits its gravity."""
    graph = frame.graph
    named = (climate_named(node.operands.get("sky")) for node in _backgrounds(graph))
    return frame.baked.content.climate or next(filter(None, named), CLIMATES["space" if has_no_up(frame) else "day"])


def _backgrounds(graph: Node | None) -> Iterable[Node]:
    return (node for node in graph.walk() if node.kind == NodeKind.BACKGROUND) if graph else ()

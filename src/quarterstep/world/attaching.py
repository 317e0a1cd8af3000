"""Attaches an object to a bone of another's model, or of the character's."""

from collections.abc import Sequence

from quarterstep.animation.custom_model import CustomModel
from quarterstep.animation.pip_model import NODES
from quarterstep.errors import QuarterstepError, integer, suggest
from quarterstep.objects.commands import Ask
from quarterstep.objects.object import Object
from quarterstep.objects.scripted import loaded_model_of
from quarterstep.state.objects import Attached
from quarterstep.world.state import State

_MOST_JOINTS = 4096


def to_object(state: State, thing: Object, host: Object, node: str | int | None) -> None:
    objects, model = state.objects, loaded_model_of(host)
    above: Object | None = host
    while above is not None:
        if above is thing:
            raise QuarterstepError(f"{thing.name} cannot be attached to itself, or to what is attached to it")
        above = above.parent if objects.row(above).attached_to == Attached.PARENT else None
    if model:
        number = _number_of(node, model.rig.names, model.name)
    else:
        number = integer(f"{host.name} has no model from load_model, so its joint", node, 0, _MOST_JOINTS)
    objects.command(Ask.ADOPT, objects.row_number(thing), objects.row_number(host))
    _note(state, thing, Attached.PARENT, number)
    thing.position = host.position


def to_player(state: State, thing: Object, model: CustomModel | None, node: str | int | None) -> None:
    names = model.rig.names if model else NODES
    _note(state, thing, Attached.PLAYER, _number_of(node, names, "the character"))


def let_go(state: State, thing: Object) -> None:
    _note(state, thing, Attached.NOTHING, 0)


def _note(state: State, thing: Object, to: Attached, node: int) -> None:
    row = state.objects.row(thing)
    row.attached_to = to
    row.attached_node = node


def _number_of(node: str | int | None, names: Sequence[str], owner: str) -> int:
    if not isinstance(node, str):
        return integer("a node that is not given by its name", node, 0, len(names) - 1)
    if not node or node not in names:
        hint = suggest(node, filter(None, names)) or "a model's `nodes` lists them"
        raise QuarterstepError(f"{owner} has no node named {node!r}", hint=hint)
    return names.index(node)

"""Writes the level script, and the geo layouts, of a level that was described in Python."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from quarterstep.level import builtins
from quarterstep.level.content import Content, Drawing, Piece
from quarterstep.scene import geo
from quarterstep.scene.natives import as_usual
from quarterstep.script.instructions import Instruction, Script, make
from quarterstep.script.names import Layer

PLAYER_MODEL = "the player"
FIELD_OF_VIEW = 52
_LABEL_RANGE = (450, 3600)


class ObjectSettings(NamedTuple):
    """What `add_object` is given that no command of a level script can hold."""

    name: str
    fields: dict[str, Any]


def model_layout(name: str, model: geo.Model) -> Script:
    """A layout for a mesh, or for something made with `geo`."""
    return model if isinstance(model, Script) else geo.layout(f"{name} (model)", model)


def _lists(pieces: list[Piece], *, fluids: bool) -> list[Instruction]:
    halves = (Layer.OPAQUE, False), (Layer.TRANSPARENT, True)
    return [
        make("GEO_DISPLAY_LIST", layer, Drawing(tuple(pieces), fluids and blends, blends)) for layer, blends in halves
    ]


def area_layout(name: str, content: Content) -> Script:
    near, far = _LABEL_RANGE
    labels = [
        geo.moved(
            label.position,
            geo.within(far, geo.billboard(make("GEO_DISPLAY_LIST", Layer.TRANSPARENT_INTER, label)), beyond=near),
        )
        for label in content.labels
    ]
    fixed = [piece for piece in content.pieces if piece.position is None]
    scene = make("GEO_RENDER_OBJ"), *_lists(fixed, fluids=True), make("GEO_BACKGROUND", "sky", as_usual), *labels
    tree: geo.Part = scene
    for node in (
        make("GEO_CAMERA", 0, 0, 0, 0, 0, 0, 0, as_usual),
        make("GEO_CAMERA_FRUSTUM", FIELD_OF_VIEW, 16, 1e12),
        make("GEO_ZBUFFER", 1),
        make("GEO_NODE_SCREEN_AREA", 0, 160, 120, 160, 120),
    ):
        tree = node, make("GEO_OPEN_NODE"), tree, make("GEO_CLOSE_NODE")
    return Script(name, tree, make("GEO_END"))


def _area(index: int, content: Content, placed: dict[int, ObjectSettings]) -> Iterator[Instruction]:
    yield make("AREA", index, area_layout(f"area {index}", content))
    yield make("TERRAIN", content)
    yield make("TERRAIN_TYPE", int(content.terrain_type))
    commands = []
    for piece in content.pieces:
        if piece.position is not None:
            key = f"{piece.name} in area {index}"
            yield make("LOAD_MODEL_FROM_GEO", key, geo.layout(f"{key} (model)", _lists([piece], fluids=False)))
            behavior = builtins.MovingPiece(key, piece)
            commands.append(make("OBJECT", key, *piece.position, 0, 0, 0, 0, behavior))
            placed[id(commands[-1])] = ObjectSettings(piece.name, {})
    commands += [command() if callable(command) else command for command in content.commands]
    yield from reversed(commands)  # Objects appear in the reverse of the script's order.
    yield make("END_AREA")


def level_script(areas: dict[int, Content], models: dict[str, geo.Model], placed: dict[int, ObjectSettings]) -> Script:
    """`placed` gets the settings of each object that has them, by the identity of its instruction."""
    start = areas[1].start
    return Script(
        "level",
        make("INIT_LEVEL"),
        make("LOAD_MODEL_FROM_GEO", PLAYER_MODEL, "pip_geo"),
        [make("LOAD_MODEL_FROM_GEO", key, model_layout(key, model)) for key, model in models.items()],
        make("MARIO", PLAYER_MODEL, 1, "bhvMario"),
        [list(_area(index, content, placed)) for index, content in areas.items()],
        make("MARIO_POS", 1, start.yaw, *start.position) if start and not start.facing else make("NOP"),
        make("CALL", 0, "lvl_init_or_update"),
        make("CALL_LOOP", 1, "lvl_init_or_update"),
        make("CLEAR_LEVEL"),
        make("EXIT"),
    )

"""Between a copy of a world's state and the form in which a file holds it."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets.animation import Animation
from quarterstep.character.catalog import Action, traits_of_action
from quarterstep.character.tuning import Tuning
from quarterstep.collision.layout import name_key
from quarterstep.collision.poses import PoseRow
from quarterstep.collision.surface_types import CUSTOM_SHIFT
from quarterstep.envelope import convert
from quarterstep.errors import QuarterstepError, integer
from quarterstep.gravity.system import flipped_bits, switches_of
from quarterstep.level import version_1
from quarterstep.level.baked import Baked
from quarterstep.level.definitions import AreaDefinition
from quarterstep.level.interpreter import SavedScript, check_script
from quarterstep.level.linked import Linked
from quarterstep.objects import slots
from quarterstep.objects.fields import read_cell, write_cell
from quarterstep.objects.records import LIST_ORDER, SOLID_RANKS
from quarterstep.objects.scripted import blueprint_of
from quarterstep.objects.table import NAME, ObjectValues, empty_block
from quarterstep.script.linker import Routine, Target
from quarterstep.state.block import ROW_SIZE, ROWS_START, Block
from quarterstep.state.body import Body
from quarterstep.state.objects import NO_OBJECT, ObjectRow
from quarterstep.state.world import WorldRow
from quarterstep.world import saved as form
from quarterstep.world.naming import ANIMATIONS, COLLISION, Definitions, Names
from quarterstep.world.player import custom_traits
from quarterstep.world.saved import SavedMover, SavedObject, SavedWorld
from quarterstep.world.state import NOWHERE, Values, catalog_of, shape_of

_DAMAGED = "this snapshot is damaged: it refers to things that the level does not have"


class Copy(NamedTuple):
    """A world's state, for any world of the level `values.level`."""

    memory: bytes  # Of its block.
    values: Values
    object_values: ObjectValues
    renewed: tuple[int, ...] = ()  # Spawns that were inert when saved and now have a behaviour. They start afresh.


def area_of(values: Values, index: int) -> AreaDefinition:
    return NOWHERE if index < 0 else values.level.definitions(values.script.log).areas[index]


def encode(copy: Copy) -> tuple[SavedWorld, Names]:
    """The saved form, and the names that it gave to behaviours."""
    values, level = copy.values, copy.values.level
    block, names = Block((len(copy.memory) - ROWS_START) // ROW_SIZE, np.frombuffer(copy.memory, np.int8)), Names(level)
    body, baked = block.head.player.body, level.baked(area_of(values, block.head.world.area))
    custom_action = baked.content.actions[body.variant].name if body.action == Action.CUSTOM else ""
    saved = {
        "level": {"name": level.name, "hash": level.digest},
        "player": form.player_record(block.part("player")[0], custom_action),
        "world": form.as_record(block.part("world")[0]),
        "script": values.script._asdict(),
        "objects": [_encode_object(copy, block, number, names) for number in _rows_in_order(block)],
        "fields_on": switches_of(baked.fields, block.part("flipped_switches").view(np.uint8)),
        "gone": sorted(values.gone),
        "music": values.music,
        "warp_level": values.warp_level,
        "checkpoint": values.checkpoint,
        "tuning": dataclasses.asdict(values.tuning),
        "progress": {name: names.saved_value(value) for name, value in values.progress.items()},
        "dialogue": form.talk_record(values.talk) if values.talk else None,
    }
    return convert(saved, SavedWorld), names


def _rows_in_order(block: Block) -> list[int]:
    order, following = [], block.rows["next"].tolist()
    for number in block.part("table", "firsts").view(np.int32).tolist():
        while number != NO_OBJECT:
            order.append(number)
            number = following[number]
    return order


def _encode_object(copy: Copy, block: Block, number: int, names: Names) -> SavedObject:
    catalog, row, record = catalog_of(copy.values.level), block.row(number), block.rows[number]
    kind, beside, memory = catalog.kinds[row.kind], copy.object_values.get(number, {}), block.row_bytes(number)
    routine, words = kind.start.routine, memory[: 4 * slots.SLOT_COUNT]
    stack = np.frombuffer(record["call_stack"].tobytes(), np.uint32)[: row.depth].tolist()

    def collision(handle: int) -> int | str | None:
        return names.name_of_datum(routine, COLLISION, catalog.collisions.values[handle])

    mover: SavedMover | None = None
    if row.mover >= 0:
        before, now = form.as_record(record["pose_before"]), form.as_record(record["pose"])
        other = None if row.solid_as == row.collision else collision(row.solid_as)
        mover = {"solid": bool(row.solid_as), "collision": other, "before": before, "now": now}
    return {
        "uid": row.uid,
        "name": str(beside.get(NAME, kind.name)),
        "behavior": names.name_of(routine),
        "list": int(LIST_ORDER[row.rank]),
        "slots": form.named_slots(words.cast("i").tolist(), words.cast("f").tolist()),
        "place": None if catalog.places[row.place] == (routine, 0) else names.place_of(catalog.places[row.place]),
        "stack": tuple(
            names.place_of(catalog.places[item]) if row.stacked_places >> depth & 1 else item
            for depth, item in enumerate(stack)
        ),
        "model": catalog.models.values[row.model],
        "collision": collision(row.collision),
        "animations": names.name_of_datum(routine, ANIMATIONS, catalog.animations.values[row.animations]),
        "parent": row.parent,
        "child": row.child,
        "fields": {
            name: names.saved_value(read_cell(memory, beside, field)) for name, field in _fields(routine).items()
        },
        "mover": mover,
    }


def _fields(routine: Routine) -> Mapping[str, Any]:
    return blueprint_of(routine.owner).fields if routine.owner else {}


def decode(saved: SavedWorld, level: Linked, originals: Definitions | None = None) -> Copy:
    """What was saved, for a level. Kernels trust a block, so every index is checked here."""
    name, digest = saved["level"]["name"], saved["level"]["hash"]
    if not level.has_digest(digest):
        raise QuarterstepError(
            f"this was saved in the level {name!r}, and {level.name!r} differs from that",
            hint="open the same level, with the same rules, bounds, scale and gravity",
        )
    names = Names(level, first_version=len(digest) == version_1.LENGTH, originals=originals)
    values = Values(
        level,
        SavedScript(**saved["script"]),
        Tuning(**saved["tuning"]),  # type: ignore[arg-type]
        {name: names.value(name, value) for name, value in saved["progress"].items()},
        frozenset(saved["gone"]),
        saved["music"],
        saved["warp_level"],
        saved["checkpoint"],
        form.talk_of(saved["dialogue"]) if saved["dialogue"] else None,
    )
    try:
        check_script(level.program, values.script)
        area = area_of(values, saved["world"]["area"])
    except (LookupError, TypeError, ValueError):
        raise QuarterstepError(_DAMAGED) from None
    baked = level.baked(area)
    if len(saved["fields_on"]) != len(baked.fields):
        raise QuarterstepError(_DAMAGED)

    kept: list[SavedObject] = []
    renewed: list[SavedObject] = []
    for thing in saved["objects"]:
        (renewed if level.forgiving and _has_gained_a_behavior(thing, area, names) else kept).append(thing)
    kept.sort(key=lambda thing: LIST_ORDER.index(thing["list"]))
    block = Block(len(kept), empty_block().memory)
    block.part("player")[:] = form.player_row(saved["player"])
    block.part("world")[:] = form.filled(WorldRow.dtype, saved["world"])
    block.part("flipped_switches").view(np.uint8)[:] = flipped_bits(baked.fields, saved["fields_on"])
    object_values = {number: _decode_object(thing, block, number, level, names) for number, thing in enumerate(kept)}
    _link_rows(block)
    body = block.head.player.body
    if any(thing["mover"] for thing in renewed):  # The movers have other numbers now.
        body.platform = body.pull.host = body.pull.planetoid = -1
        body.floor.owner = body.ceiling.owner = body.wall.owner = -1
    _check_contacts(block, level, baked)
    _name_action(body, saved["player"]["custom_action"], baked)
    again = tuple(origin for thing in renewed if (origin := _origin(thing, area)) is not None)
    return Copy(block.copy_bytes(), values, {row: each for row, each in object_values.items() if each}, again)


def _origin(saved: SavedObject, area: AreaDefinition) -> int | None:
    """Which of the area's spawns an object is, if any."""
    origin = saved["slots"].get("origin", 0)
    return int(origin) if 0 <= origin < len(area.spawns) else None


def _has_gained_a_behavior(saved: SavedObject, area: AreaDefinition, names: Names) -> bool:
    """Whether the library has come to know an object of a level folder, under its saved name or by its preset."""
    if saved["fields"]:
        return False
    origin = _origin(saved, area)
    if origin is not None and names.name_of(area.spawns[origin].behavior.routine) != saved["behavior"]:
        return True
    return bool(_fields(names.routine(saved["behavior"])))


def _decode_object(saved: SavedObject, block: Block, number: int, level: Linked, names: Names) -> dict[int, object]:
    """Fill a row, and give the values that go beside it."""
    catalog, routine = catalog_of(level), names.routine(saved["behavior"])
    row, record, memory = block.row(number), block.rows[number : number + 1], block.row_bytes(number)
    form.write_slots(memory, saved["slots"])
    row.uid, row.parent, row.child = saved["uid"], saved["parent"], saved["child"]
    row.kind = catalog.kind_of(Target(routine, 0))
    row.name_key = name_key(saved["name"])
    row.rank = LIST_ORDER.index(saved["list"])
    row.place = catalog.place_of(names.target(saved["place"]) if saved["place"] else Target(routine, 0))
    row.depth = len(saved["stack"])
    stack = record["call_stack"].view(np.uint32)
    for depth, item in enumerate(saved["stack"]):
        if isinstance(item, int):
            stack[depth] = item & 0xFFFF_FFFF
        else:
            stack[depth] = catalog.place_of(names.target(item))
            row.stacked_places |= 1 << depth
    row.model = catalog.models.handle(saved["model"])
    row.collision = catalog.collisions.handle(names.datum(routine, COLLISION, saved["collision"]))
    table = names.datum(routine, ANIMATIONS, saved["animations"])
    if table is not None and not (
        isinstance(table, tuple | list) and all(isinstance(each, Animation) for each in table)
    ):
        raise QuarterstepError(_DAMAGED)
    row.animations = catalog.animations_handle(table)
    integer("an animation's number", row.animation, -1, len(table or ()) - 1)
    row.mover = -1
    if mover := saved["mover"]:
        _decode_mover(mover, row, routine, level, names)
        record["pose_before"], record["pose"] = (form.filled(PoseRow.dtype, mover[when]) for when in ("before", "now"))
    beside: dict[int, object] = {} if saved["name"] == catalog.kinds[row.kind].name else {NAME: saved["name"]}
    for name, field in _fields(routine).items():
        if name in saved["fields"]:
            write_cell(memory, beside, field, names.value(name, saved["fields"][name]))
    return beside


def _decode_mover(saved: SavedMover, row: ObjectRow, routine: Routine, level: Linked, names: Names) -> None:
    if row.rank >= SOLID_RANKS:
        raise QuarterstepError(_DAMAGED)
    row.mover = 0  # `_link_rows` numbers them.
    if saved["solid"]:
        other = catalog_of(level).collisions.handle(names.datum(routine, COLLISION, saved["collision"]))
        row.solid_as = other or row.collision


def _link_rows(block: Block) -> None:
    """Make lists of rows that are in the order of their updating, and number the movers among them."""
    table, rows = block.head.table, block.rows
    firsts, lasts = (block.part("table", name).view(np.int32) for name in ("firsts", "lasts"))
    table.used = table.count = len(rows)
    table.leaving = int(np.count_nonzero(rows["active_flags"] == 0))
    numbers = {uid: number for number, uid in enumerate(rows["uid"].tolist())}
    rows["parent_row"] = [
        NO_OBJECT if parent == uid else numbers.get(parent, NO_OBJECT)
        for uid, parent in rows[["uid", "parent"]].tolist()
    ]
    rows["next"] = np.arange(1, len(rows) + 1)
    for rank in np.unique(rows["rank"]):
        firsts[rank], lasts[rank] = np.flatnonzero(rows["rank"] == rank)[[0, -1]]
        rows["next"][lasts[rank]] = NO_OBJECT
    is_mover = rows["mover"] >= 0
    rows["mover"][is_mover] = np.arange(np.count_nonzero(is_mover))
    if block.head.player.holder not in numbers:
        block.head.player.holder = NO_OBJECT


def _check_contacts(block: Block, level: Linked, baked: Baked) -> None:
    body, movers = block.head.player.body, block.rows[block.rows["mover"] >= 0]
    shapes = [shape_of(level, *handles) for handles in movers[["kind", "solid_as"]].tolist()]
    owners = len(shapes) + (len(baked.geometry.solids) if baked.rules.free else 0)
    contacts = body.floor, body.ceiling, body.wall
    fits = all(-1 <= owner < owners for owner in (body.platform, body.pull.host, *(each.owner for each in contacts)))
    fits &= -1 <= body.pull.planetoid < len(baked.planetoids) + len(shapes)
    if not fits or any(each.type >> CUSTOM_SHIFT not in (-1, 0, *baked.content.surface_types) for each in contacts):
        raise QuarterstepError(_DAMAGED)
    if body.pull.planetoid >= len(baked.planetoids) + sum(1 for shape in shapes if shape.row.planetoid):
        body.pull.planetoid = -1


def _name_action(body: Body, custom_action: str, baked: Baked) -> None:
    """Give the body the traits of its action, and find a game's own by its name."""
    if body.action != Action.CUSTOM:
        body.does, body.falls = traits_of_action(body.action)
        return
    for variant, action in enumerate(baked.content.actions):
        if action.name == custom_action:
            body.variant, body.does = variant, custom_traits(action)
            return
    raise QuarterstepError(f"this snapshot is in the action {custom_action!r}, which the level does not have")

"""Takes a world's snapshot, and puts one back. A snapshot that does not fit is refused before anything changes."""

from typing import TYPE_CHECKING

import numpy as np

from quarterstep.character.catalog import Action, traits_of_action
from quarterstep.collision.surface_types import CUSTOM_SHIFT
from quarterstep.errors import QuarterstepError
from quarterstep.level.baked import Baked
from quarterstep.level.draft import Levels
from quarterstep.level.interpreter import LevelInterpreter
from quarterstep.level.linked import Linked
from quarterstep.numeric.records import Array
from quarterstep.objects.pool import Pool
from quarterstep.objects.saving import check_pool, restore_pool, save_pool
from quarterstep.state.body import Body
from quarterstep.world.director import NOWHERE
from quarterstep.world.player import custom_traits
from quarterstep.world.snapshot import Flow, Snapshot

if TYPE_CHECKING:
    from quarterstep.world.world import World

_DAMAGED = "this snapshot is damaged: it refers to things that the level does not have"


def take(world: "World") -> Snapshot:
    engine, director, camera, touch = world._engine, world._director, world.camera, world._interactions
    warps = director.warps
    gone, screen = tuple(sorted(director.gone)), tuple(director.screen.items())
    leads, hands = (warps.pending, warps.checkpoint, warps.fade), (touch.held, touch.pole, touch.ignored)
    flow = Flow(director.area_index, director.room, gone, screen, engine.start, *leads, *hands)
    return Snapshot(
        director.linked.name,
        director.linked.version_1_digest,
        engine.body_memory.tobytes(),
        world.player.action if engine.body.action == Action.CUSTOM else "",
        director.machine.save(),
        flow,
        save_pool(director.pool),
        director.solids.save(),
        tuple(engine.gravity._on),
        (bool(camera.follow), camera._mode, camera._swing),
        world._race,
        engine.tuning,
        tuple(world.progress.items()),
    )


def put_back(world: "World", snapshot: Snapshot) -> None:
    engine, director, camera, flow = world._engine, world._director, world.camera, snapshot._flow
    linked = _level_of(snapshot, director.levels, director.linked)
    machine = LevelInterpreter(linked.program, linked.entry, director)
    try:
        machine.restore(snapshot._script)
        area = NOWHERE if flow.area < 0 else linked.definitions(machine.log).areas[flow.area]
    except (LookupError, TypeError, ValueError):
        raise QuarterstepError(_DAMAGED) from None
    baked = linked.baked(area)
    check_pool(linked.program, snapshot._objects)
    memory = _checked_body(snapshot, baked)
    if flow.warp and flow.warp.level not in director.levels:
        raise QuarterstepError(f"this was saved on the way to the level {flow.warp.level!r}, which is not here")

    if linked is not director.linked:
        director.pool.clear()
        director.linked, director.pool = linked, Pool(linked.program, director)
    if baked is not engine.baked:
        engine.load(baked)
    director.machine, director.area, director.area_index, director.room = machine, area, flow.area, flow.room
    director.gone, director.screen = frozenset(flow.gone), dict(flow.screen)
    director.warps.pending, director.warps.checkpoint, director.warps.fade = flow.warp, flow.checkpoint, flow.fade
    world._interactions.held, world._interactions.pole, world._interactions.ignored = flow.held, flow.pole, flow.ignored
    restore_pool(director.pool, snapshot._objects)
    director.solids.restore(director.pool, linked, snapshot._solids)
    engine.gravity._set_switches(snapshot._fields_on)
    engine.body_memory.view(np.uint8)[:] = memory.view(np.uint8)
    if engine.body.pull.planetoid >= len(engine.gravity._planetoids):
        engine.body.pull.planetoid = -1
    engine.set_start(flow.start)
    (camera.follow, camera._mode, camera._swing), world._race = snapshot._camera, snapshot._race
    world.progress._values = dict(snapshot._progress)
    if snapshot._tuning is not engine.tuning:
        engine.tune(snapshot._tuning)


def _level_of(snapshot: Snapshot, levels: Levels, current: Linked) -> Linked:
    linked = levels.get(snapshot._level_name) or current
    if not linked.has_digest(snapshot._level_hash):
        raise QuarterstepError(
            f"this was saved in the level {snapshot._level_name!r}, and {linked.name!r} differs from that",
            hint="open the same level, with the same rules, bounds, scale and gravity",
        )
    return linked


def _checked_body(snapshot: Snapshot, baked: Baked) -> Array:
    """A snapshot's body, if none of its indices could lead a kernel astray."""
    memory = np.frombuffer(bytearray(snapshot._body), Body.dtype)
    body, movers = Body.view(memory), len(snapshot._solids)
    owners, contacts = (
        movers + (0 if baked.rules.classic else len(baked.geometry.solids)),
        (body.floor, body.ceiling, body.wall),
    )
    indices = [(owner, owners) for owner in (body.platform, body.pull.host, *(contact.owner for contact in contacts))]
    indices += [(body.pull.planetoid, len(baked.planetoids) + movers)]
    known = {thing.uid for thing in snapshot._objects.objects}
    fits = len(snapshot._fields_on) == len(baked.fields) and known.issuperset(uid for uid, _, _ in snapshot._solids)
    fits &= all(contact.type >> CUSTOM_SHIFT in (-1, 0, *baked.content.surface_types) for contact in contacts)
    if not fits or any(not -1 <= index < count for index, count in indices):
        raise QuarterstepError(_DAMAGED)
    if body.action != Action.CUSTOM:
        body.does, body.falls = traits_of_action(body.action)
        return memory
    for variant, action in enumerate(baked.content.actions):
        if action.name == snapshot._custom_action:
            body.variant, body.does = variant, custom_traits(action)
            return memory
    raise QuarterstepError(f"this snapshot is in the action {snapshot._custom_action!r}, which the level does not have")

"""The read-only view of a world."""

import pytest
from support import floor, random_inputs, world_of

import quarterstep as qs
from quarterstep.objects import slots
from quarterstep.world.frame import Frame


class Crate(qs.Behavior):
    model = qs.Mesh.sphere(40)


class Ghost(qs.Behavior):
    """It has no model."""


def test_a_frame_follows_its_world_through_ticks_and_a_restore():
    world = world_of(floor())
    frame, start = Frame(world), world.snapshot()
    began_at = frame.player.position
    for held in random_inputs(3, 60):
        world.step(held)
        assert (frame.tick, frame.player.position) == (world.tick, world.player.position)
        assert frame.body.speed == world.player.speed
    assert frame.player.position != began_at
    world.restore(start)
    assert (frame.tick, frame.player.position, frame.body.speed) == (0, began_at, 0)


def test_nothing_can_be_set_through_a_frame():
    world = world_of(floor())
    world.spawn(Crate, (300, 0, 0))
    frame, before = Frame(world), world.snapshot()
    for owner, name in ((frame, "tick"), (frame.player, "yaw"), (frame.body, "x"), (frame.body.frame.origin, "x")):
        with pytest.raises(AttributeError):
            setattr(owner, name, 5)
    with pytest.raises(TypeError):
        frame.progress["coins"] = 5
    with pytest.raises(ValueError, match="read-only"):
        frame.visible_objects().floats[0, slots.POSITION] = 5
    assert world.snapshot() == before


def test_only_visible_objects_with_a_model_are_drawn():
    world = world_of(floor())
    world.spawn(Ghost, (100, 0, 0))
    hidden, shown = world.spawn(Crate, (200, 0, 0)), world.spawn(Crate, (300, 0, 0))
    hidden.visible = False
    world.step()
    drawn = Frame(world).visible_objects()
    assert (list(drawn.handles), len(drawn.models), drawn.animations) == ([shown], 1, [None])
    assert drawn.floats[:, slots.DRAWN].tolist() == [300]

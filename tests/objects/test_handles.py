"""A handle follows its object through restores and growth, raises once that has gone, and never finds another."""

import pytest
import zoo
from support import REST, floor, hold, world_of

import quarterstep as qs
from quarterstep.objects import slots
from quarterstep.script.names import FIELD_COUNT, FIELDS
from quarterstep.state.objects import ObjectRow


class Note(qs.Behavior):
    text = qs.field("")
    count = qs.field(0)


class Other(qs.Behavior):
    pass


def assert_gone(thing):
    assert not thing.alive
    for use in (lambda: thing.position, lambda: thing.move(1), thing.physics, thing.touching, lambda: thing.parent):
        with pytest.raises(qs.QuarterstepError, match="no longer in the world"):
            use()
    thing.remove()


@pytest.mark.parametrize("through_a_file", [False, True])
def test_a_handle_is_kept_across_a_restore(through_a_file, tmp_path):
    """A file numbers the rows afresh, so the kept object moves into the row of the removed one."""
    world = world_of(floor())
    early, kept = world.spawn(Note, (0, 0, 0)), world.spawn(Note, (1, 2, 3), text="then", count=1)
    early.remove()
    world.step()
    saved = world.snapshot()
    if through_a_file:
        saved.save(tmp_path / "saved.json")
        saved = qs.Snapshot.load(tmp_path / "saved.json")
    kept.position, kept.text, kept.count = (9, 9, 9), "now", 2
    late = world.spawn(Note, (0, 0, 0))
    world.restore(saved)
    assert (world.objects, kept.position, kept.text, kept.count) == ((kept,), (1, 2, 3), "then", 1)
    world.spawn(Note, (5, 5, 5))
    assert_gone(early)
    assert_gone(late)


def test_a_handle_does_not_take_the_object_that_has_its_number_in_another_future():
    world = world_of(floor())
    start = world.snapshot()
    world.spawn(Other, (0, 0, 0))
    other_future = world.snapshot()
    world.restore(start)
    note = world.spawn(Note, (0, 0, 0))
    world.restore(other_future)
    assert_gone(note)
    assert type(world.objects[0]) is Other


def test_a_handle_is_kept_while_the_table_grows_even_inside_its_own_method():
    class Swarm(qs.Behavior):
        made = qs.field(0)

        def hatch(self, world):
            for number in range(700):
                world.spawn(Note, (number, 0, 0), count=number)
                self.made += 1
                self.move(up=1)

        script = (hatch,)

    world = world_of(floor())
    note, swarm = world.spawn(Note, (1, 2, 3), text="first"), world.spawn(Swarm, (0, 0, 0))
    small = world.snapshot()
    world.step()
    assert (note.position, note.text, swarm.made, swarm.position) == ((1, 2, 3), "first", 700, (0, 700, 0))
    assert [thing.count for thing in world.objects[2:]] == list(range(700))
    large, other = world.snapshot(), qs.World(world._level)
    other.restore(small)
    twin = other.objects[1]
    other.restore(large)
    world.restore(small)
    assert (twin.made, swarm.made, world.objects) == (700, 0, (note, swarm))


@pytest.mark.parametrize("warps", [1, 2])
def test_a_warp_ends_a_handle_and_a_restore_does_not_revive_it(warps):
    """The first warp leads to another area, and the second to another level, which numbers objects from 0 again."""
    world = qs.World(zoo.build("free"))
    saved, before = world.snapshot(), world.objects
    for _ in range(warps):
        world.succeed()
        hold(world, REST, 40)
    assert (world.level_name, world.area) == [("zoo", 2), ("annex", 1)][warps - 1]
    after = world.objects
    for thing in before:
        assert_gone(thing)
    world.restore(saved)
    for thing in (*before, *after):
        assert_gone(thing)
    assert [thing.name for thing in world.objects] == [thing.name for thing in before]


def words_of(dtype, prefix=""):
    """The name and the kind of number of each 32-bit word of a layout."""
    if not dtype.names:
        return [(prefix, dtype.kind)] * (dtype.itemsize // 4)
    return [word for name in dtype.names for word in words_of(dtype[name], f"{prefix} {name}".strip())]


ROW_NAMES = """flags=Flags intangible=IntangibleTimer position=PosX velocity=VelX speed=ForwardVel left_speed=LeftVel
    up_speed=UpVel move_angles=MoveAnglePitch face_angles=FaceAnglePitch drawing_offset=GraphYOffset
    particles=ActiveParticleFlags gravity=Gravity floor_height=FloorHeight move_flags=MoveFlags look=AnimState
    spins=AngleVelPitch slot_38=Animations held=HeldState wall_radius=WallHitboxRadius drag=DragStrength
    interact_type=InteractType status=InteractStatus parent_offset=ParentRelativePosX second_byte=BhvParams2ndByte
    action=Action sub_action=SubAction timer=Timer bounciness=Bounciness player_distance=DistanceToMario
    player_bearing=AngleToMario home=HomeX friction=Friction buoyancy=Buoyancy sound=SoundStateID opacity=Opacity
    value=DamageOrCoinValue health=Health parameters=BhvParams last_action=PrevAction subtype=InteractionSubtype
    collision_distance=CollisionDistance loot_coins=NumLootCoins drawing_distance=DrawingDistance room=Room"""


def test_a_rows_layout_agrees_with_the_names_that_scripts_and_files_use():
    script_names = dict(pair.split("=") for pair in ROW_NAMES.split())
    assert {name: slots.offset_of(name) // 4 for name in script_names} == {
        name: FIELDS[f"o{script_name}"] for name, script_name in script_names.items()
    }
    shared = [name for name in ObjectRow.dtype.names if slots.offset_of(name) < 4 * FIELD_COUNT]
    assert all(name in script_names or name.startswith("slot") for name in shared)
    assert slots.SCALE == FIELD_COUNT
    words = words_of(ObjectRow.dtype)[: slots.SLOT_COUNT]
    assert {slot for slot, (_, kind) in enumerate(words) if kind == "f"} == slots.FLOATS
    assert len(set(slots.NAMES)) == len(slots.NAMES) == slots.SLOT_COUNT
    for slot in range(FIELD_COUNT, slots.SLOT_COUNT):
        row_name, file_name = words[slot][0], slots.NAMES[slot]
        assert row_name[:2] == file_name[:2], (row_name, file_name)

"""A call that can have no effect says so, and the program goes on."""

import pytest
from support import floor, level_of, world_of

import quarterstep as qs
from quarterstep import op
from quarterstep.assets.skies import CLIMATES
from quarterstep.level.area import TUNE_NAMES
from quarterstep.presentation.climate import climate_of
from quarterstep.sound.tunes import TUNES
from quarterstep.world.frame import Frame

SCRIPT = """
const LevelScript entry[] = {
    INIT_LEVEL(), LOAD_MODEL_FROM_GEO(1, pip_geo), MARIO(1, 1, bhvMario),
    AREA(1, NULL), TERRAIN(ground), END_AREA(),
    AREA(2, NULL), TERRAIN(ground), END_AREA(),
    MARIO_POS(1, 0, 0, 0, 0), CALL(0, lvl_init_or_update), CALL_LOOP(1, lvl_init_or_update), EXIT(),
};
"""


@pytest.fixture
def scripted(tmp_path):
    (tmp_path / "yard.c").write_text(SCRIPT)
    return qs.load_script(tmp_path / "yard.c", entry="entry", rules="free", symbols={"ground": floor()})


@pytest.mark.parametrize(
    ("owner", "name", "meant"),
    [("player", "helth", "health"), ("camera", "headng", "heading"), ("world", "tunning", "tuning")],
)
def test_a_misspelt_attribute_is_warned_of_once_and_kept(caplog, owner, name, meant):
    world = world_of(floor())
    target = getattr(world, owner, world)
    setattr(target, meant, getattr(target, meant))
    for value in (1, 2):
        setattr(target, name, value)
    (message,) = caplog.messages
    assert (__file__ in message, f"did you mean {meant}?" in message, getattr(target, name)) == (True, True, 2)


def test_a_games_own_subclass_may_add_attributes_and_a_level_may_not(caplog):
    class Scored(qs.World):
        pass

    level = level_of(floor())
    Scored(level).score = 0
    assert not caplog.text
    level.sky = "night"
    assert "Level has no attribute 'sky'" in caplog.text


def test_a_script_level_takes_a_sky_for_each_area(scripted, caplog):
    scripted.set_sky("night")
    scripted.area(2).set_sky("lava")
    assert [climate_of(Frame(qs.World(scripted, area=area))) for area in (1, 2)] == [
        CLIMATES["night"],
        CLIMATES["lava"],
    ]
    assert not caplog.text


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("add_gravity", [qs.gravity.Point()]), ("add_label", ["A", (0, 0, 0)]), ("add_whirlpool", [(0, 0, 0)])],
)
def test_a_script_level_says_what_it_cannot_take(scripted, caplog, name, arguments):
    getattr(level_of(floor()), name)(*arguments)
    assert not caplog.text
    getattr(scripted, name)(*arguments)
    assert f"{name} has no effect" in caplog.text
    assert qs.World(scripted).player.up == (0, 1, 0)


class Crate(qs.Behavior):
    model = "crate"


def test_a_script_level_draws_a_model_that_was_added(scripted, caplog):
    scripted.add_model("crate", qs.Mesh.box(100))
    world = qs.World(scripted)
    world.spawn(Crate, (0, 0, 500))
    assert len(Frame(world).visible_objects().models) == 1
    assert not caplog.text


@pytest.mark.parametrize("placed", [True, False])
@pytest.mark.parametrize("name", ["crate", "crates"])
def test_an_unknown_model_is_named(caplog, name, placed):
    level = level_of(floor())
    level.add_model(name, qs.Mesh.box(100))
    if placed:
        level.add_object(Crate, (0, 0, 500))
    world = qs.World(level)
    world.spawn(Crate, (0, 0, -500))
    told = ["no model named 'crate', so Crate is invisible; did you mean crates?" in text for text in caplog.messages]
    assert told == ([] if name == "crate" else [True])


def test_a_function_that_would_never_run_is_named_once(caplog):
    class Waiter(qs.Behavior):
        def wait(self, world):
            yield

        async def on_touch(self, world):
            pass

        script = op.loop(wait), wait

    @qs.Level().every_tick
    def count(world):
        yield

    @qs.action(airborne=True)
    def glide(body):
        yield

    told = [message.split(": ")[2].split(",")[0] for message in caplog.messages]
    assert told == ["wait has `yield`", "on_touch is `async`", "count has `yield`", "glide has `yield`"]


def test_a_misspelt_tune_is_warned_of(caplog):
    level = qs.Level()
    for tune in (*TUNES, None, "cave", "meadow_at_night", "medow"):
        level.set_music(tune)
    assert ["'medow'; did you mean meadow?" in message for message in caplog.messages] == [True]
    assert set(TUNE_NAMES) == set(TUNES)

"""Levels that are joined by name, and built when a warp first leads to them."""

import pytest

import quarterstep as qs
from quarterstep import library


def yard(name):
    level = qs.Level(name)
    level.add(qs.Mesh.box((3000, 200, 3000)), at=(0, -100, 0))
    level.set_start((0, 0, 0))
    level.add_entrance("gate", (900, 0, 0))
    return level


def visit(world, place):
    world.player.place(place)
    for _ in range(40):
        world.step()
    return world.level_name, world.player.position


@pytest.mark.parametrize("by_object", [False, True])
@pytest.mark.parametrize(("entrance", "place"), [("", (0, 0, 0)), ("gate", (900, 0, 0))])
def test_a_level_is_built_once_and_only_when_it_is_needed(by_object, entrance, place):
    built = []

    def build():
        built.append(level := yard("far"))
        level.add_level("home", pytest.fail)
        level.add_warp((0, 0, -600), ("home", "gate"))
        return level

    home = yard("home")
    home.add_level("far", build)
    if by_object:
        home.add_object(library.Warp, (0, 0, 600), to=("far", entrance))
    else:
        home.add_warp((0, 0, 600), ("far", entrance))
    world = qs.World(home)
    assert (visit(world, (0, 0, 0))[0], built) == ("home", [])
    assert visit(world, (0, 0, 600)) == ("far", place)
    away = world.snapshot()
    assert visit(world, (0, 0, -600)) == ("home", (900, 0, 0))

    other = qs.World(home)
    other.restore(away)
    assert (other.level_name, len(built)) == ("far", 1)


@pytest.mark.parametrize(
    ("build", "to", "message"),
    [
        (lambda: yard("near"), ("far", ""), "should give a Level named 'far'"),
        (lambda: None, ("far", ""), "should give a Level named 'far'"),
        (lambda: yard("far"), ("far", "gaet"), "entrance 'gaet'"),
        (lambda: yard("far"), ("afar", ""), "'afar', which is not joined"),
    ],
)
def test_a_mistake_is_told_at_its_line(build, to, message):
    home = yard("home")
    home.add_level("far", build)
    home.add_warp((0, 0, 600), to)
    with pytest.raises(qs.QuarterstepError, match=message) as raised:
        visit(qs.World(home), (0, 0, 600))
    assert "test_joining.py" in str(raised.value)


def test_a_level_in_place_of_a_function_is_refused():
    with pytest.raises(qs.QuarterstepError, match="takes a function"):
        yard("home").add_level("far", yard("far"))

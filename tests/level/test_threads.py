"""Worlds of one level in several threads share what is built on demand, and play as one world alone does."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from folders import COVE, HALL, PIER, STEPPE

import quarterstep as qs
from quarterstep import op
from quarterstep.errors import Source
from quarterstep.level.area import draft_of
from quarterstep.level.survey import survey
from quarterstep.numeric.once import once, once_function, once_property
from quarterstep.script.linker import Program

THREADS = 4


@pytest.fixture(autouse=True)
def eager_switching():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def together(work):
    """The results of `work(number)` in threads that start at the same moment."""
    start = threading.Barrier(THREADS)

    def run(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


def all_one(things):
    return all(thing is things[0] for thing in things)


def play(level, ticks=40):
    world = qs.World(level)
    for tick in range(ticks):
        world.step(qs.Input(stick=(0, 1), jump=tick % 20 > 9))
    return world


def floor(name="level", **options):
    level = qs.Level(name, **options)
    level.add(qs.Mesh.box((4000, 100, 4000), (0, -50, 0)))
    level.set_start((0, 0, 0))
    return level


def test_each_form_of_once_builds_once_for_all_threads():
    built = []

    def make(*_):
        time.sleep(0.01)  # The other threads arrive meanwhile.
        built.append(thing := object())
        return thing

    table, function = {}, once_function(make)
    owner = type("Owner", (), {"part": once_property(make)})()
    results = together(lambda _: (once(table, "key", make), function(1), owner.part))
    assert results == [tuple(built)] * THREADS


def test_a_build_that_fails_is_tried_again():
    table = {}
    with pytest.raises(ZeroDivisionError):
        once(table, "key", lambda: 1 / 0)
    assert once(table, "key", lambda: 2) == 2


def test_a_build_may_wait_for_threads_that_build_other_things():
    table = {}
    assert once(table, "all", lambda: together(lambda n: once(table, n, lambda: n))) == [*range(THREADS)]


@pytest.mark.parametrize("path", ["demo:mountain", "demo:planets", HALL, STEPPE, PIER, COVE], ids=str)
def test_worlds_of_a_fresh_level_play_alike_in_threads(path):
    level = qs.load(path)
    snapshots = together(lambda _: play(level).snapshot())
    assert snapshots == [play(qs.load(path)).snapshot()] * THREADS


@pytest.mark.parametrize("rules", ["classic", "free"])
def test_threads_share_one_copy_of_each_table_that_kernels_point_at(rules):
    level = floor(rules=rules)
    level.add(qs.Mesh.sphere(500, (0, 2000, 0), detail=12))

    def tables(_):
        linked = draft_of(level).link()
        baked = linked.baked(survey(linked).areas[1])
        geometry, solid = baked.geometry, baked.geometry.solids[0]
        index = geometry.static_index if rules == "classic" else None
        return linked, baked, index, solid.tree, solid.classic_model, geometry.places

    assert all(map(all_one, zip(*together(tables), strict=True)))


def test_a_level_that_a_warp_leads_to_is_built_once():
    built = []

    def cellar():
        time.sleep(0.01)
        built.append(floor("cellar"))
        return built[-1]

    level = floor()
    level.add_level("cellar", cellar)
    level.add_warp((0, 0, 200), ("cellar", ""), radius=150)
    worlds = together(lambda _: play(level, 90))
    assert len(built) == 1
    assert [world.level_name for world in worlds] == ["cellar"] * THREADS
    assert [world.snapshot() for world in worlds] == [play(level, 90).snapshot()] * THREADS


def test_threads_share_the_models_and_the_other_levels_of_a_folder():
    level = qs.load(HALL)
    others = [folder.name for folder in HALL.parent.iterdir() if folder.is_dir() and folder != HALL]
    assert others

    def parts(_):
        levels = draft_of(level).link_all()
        models = survey(levels[level.name]).models
        return *(levels[name] for name in others), *map(models.get, [*models.loaders, "MODEL_STAR"])

    assert all(map(all_one, zip(*together(parts), strict=True)))


def test_linking_in_play_is_whole_and_leaves_the_levels_own_alone():
    def level_with_a_twin():
        level = floor()
        level.add_object(type("Twin", (qs.Behavior,), {}))
        return draft_of(level).link()

    linked = level_with_a_twin()
    names = [routine.name for routine in linked.own_routines]
    late = [type("Twin", (qs.Behavior,), {"script": [op.delay(1 + n)] * 50}) for n in range(20)]

    def link(_):
        routines = [linked.program.link(kind, "behavior", Source("")).routine for kind in late]
        assert all(len(each.steps) == len(each.script.instructions) for each in linked.program.routines.values())
        return routines

    first, *rest = together(link)
    assert rest == [first] * (THREADS - 1)
    assert len(linked.program.routines) == len(names) + len(late)
    assert [routine.name for routine in linked.own_routines] == names
    assert linked.digest == level_with_a_twin().digest


def test_a_link_that_fails_leaves_nothing():
    program = Program({})
    script = qs.Script("broken", op.solid(qs.Mesh.box(10)), op.raw("GOTO", "nowhere"))
    with pytest.raises(qs.QuarterstepError, match="nowhere"):
        program.link(script, "behavior", Source(""))
    assert not program.routines
    assert not program.data


def test_a_surface_type_that_comes_in_play_has_a_number_that_no_other_world_can_change():
    touched = []

    def raft(name):
        surface = qs.SurfaceType(name, lambda world: touched.append(name))
        return type(name, (qs.Behavior,), {"script": op.solid(qs.Mesh.box((400, 50, 400)), surface=surface)})

    tar, glue = raft("Tar"), raft("Glue")

    def standing_on(kind, level):
        world = qs.World(level)
        world.spawn(kind, (0, 0, 0))
        for _ in range(5):
            world.step()
        return world.snapshot()

    used = floor()
    standing_on(glue, used)
    assert standing_on(tar, used) == standing_on(tar, floor())
    fresh = qs.World(floor())
    fresh.restore(standing_on(tar, used))
    touched.clear()
    fresh.step()
    assert touched == ["Tar"]


def test_python_levels_that_load_together_get_their_own_neighbours(tmp_path):
    for number in range(THREADS):
        (folder := tmp_path / str(number)).mkdir()
        (folder / "naming.py").write_text(f"NAME = 'level {number}'")
        lines = "import time, quarterstep as qs", "time.sleep(0.01)", "import naming", "level = qs.Level(naming.NAME)"
        (folder / "game.py").write_text("\n".join(lines))
    before = list(sys.path), sys.dont_write_bytecode
    names = together(lambda number: qs.load(tmp_path / str(number)).name)
    assert names == [f"level {number}" for number in range(THREADS)]
    assert (sys.path, sys.dont_write_bytecode) == before

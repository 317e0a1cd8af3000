"""Saved games find the behaviours that were spawned in play, and outlast changes to a game and to the library."""

import gc
import gzip
import itertools
import math
import pickle
import textwrap

import pytest
from folders import HALL, lone_level
from support import REST, ROOT, decomp, floor, hold, world_of
from tours import in_a_new_process, seen, tour

import quarterstep as qs
from quarterstep import library, op
from quarterstep.importers import behavior_mapping
from quarterstep.level.area import draft_of
from quarterstep.level.outline import is_ours
from quarterstep.level.survey import inert_behaviors, survey
from quarterstep.library.classic import registry
from quarterstep.library.ids import IDS
from quarterstep.objects import identity, scripted
from quarterstep.objects.scripted import is_behavior

SAMPLES = ROOT / "tests" / "samples"
WORKSHOP = SAMPLES / "levels" / "workshop.py"

GAME = """
import functools
import quarterstep as qs
from quarterstep import library, op
{definitions}
class Nest(qs.Behavior):
    def hatch(self, world):
        for number, kind in enumerate(KINDS):
            world.spawn(kind, (300 * number, 0, 500))
    script = (hatch,)
level = qs.Level("yard")
level.add(qs.Mesh.box((9000, 100, 9000), (0, -50, 0)))
level.add_object(Nest, (0, 0, -500))
"""
WALKER = """
class Walker(qs.Behavior):
    def go(self, world):
        self.move(forward={pace})
    script = (op.loop(go),)
"""
FACTORY = "def walker(pace):" + textwrap.indent(WALKER.format(pace="pace") + "return Walker\n", "    ")
RAW = """
def riser(pace):
    return qs.Script("riser", op.raw("BEGIN", 8), op.loop(op.raw("ADD_FLOAT", "oPosY", pace)))
"""
HOLDER = """
class Holder(qs.Behavior):
    kinds = qs.field(())
    def hold(self, world):
        self.kinds = SLOW, FAST
        world.progress["prize"] = FAST, library.Coin
    def let_out(self, world):
        for kind in (*self.kinds, *world.progress["prize"]):
            world.spawn(library.Box, (-900, 0, 0), contents=kind, count=1).on_attack(world)
    script = hold, op.delay(8), let_out
class Crate(library.Box):
    contents = SLOW
    def start(self, world):
        self.contents = FAST if self.position[0] else SLOW
    def update(self, world):
        if self.timer == 10:
            self.on_attack(world)
"""
DEFINITIONS = {
    "a factory": FACTORY + "KINDS = walker(1), walker(50)",
    "a factory's subclasses": FACTORY + "KINDS = [type('Kid', (walker(pace),), {}) for pace in (1, 50)]",
    "class attributes": WALKER.format(pace="self.pace")
    + "KINDS = [type('Kid', (Walker,), {'pace': n}) for n in (1, 9)]",
    "lambdas": FACTORY.replace("=pace", "=pace()") + "KINDS = walker(lambda: 1), walker(lambda: 50)",
    "partials": FACTORY.replace("=pace", "=pace()") + "KINDS = [walker(functools.partial(abs, n)) for n in (1, 50)]",
    "one name twice": WALKER.format(pace=1) + "Slow = Walker" + WALKER.format(pace=50) + "KINDS = Slow, Walker",
    "two modules": "import slow, fast\nKINDS = slow.Walker, fast.Walker",
    "the library's name": WALKER.format(pace=5).replace("Walker", "Coin") + "KINDS = Coin, library.Coin",
    "other models": "KINDS = [library.TurningPlatform.of(qs.Mesh.box(size)) for size in (100, 200)]",
    "raw scripts": RAW + "KINDS = riser(1), riser(50)",
    "held in fields": FACTORY + "SLOW, FAST = walker(1), walker(50)" + HOLDER + "KINDS = Crate, Crate, Holder",
}


def game_file(folder, definitions):
    folder.mkdir(exist_ok=True)
    for name, pace in (("slow", 1), ("fast", 50)):
        (folder / f"{name}.py").write_text(
            "import quarterstep as qs\nfrom quarterstep import op" + WALKER.format(pace=pace)
        )
    (folder / "game.py").write_text(GAME.format(definitions=definitions))
    return folder / "game.py"


def hatched(path):
    world = qs.World(qs.load(path))
    hold(world, REST, 4)
    assert len(world.objects) > 2
    return world


def through_a_file(snapshot, folder):
    snapshot.save(folder / "saved.json")
    return qs.Snapshot.load(folder / "saved.json")


@pytest.mark.parametrize("case", DEFINITIONS)
def test_behaviours_of_one_name_come_back_as_themselves(case, tmp_path):
    """In the same level, and in the file loaded twice more, which leaves three of each class."""
    path = game_file(tmp_path, DEFINITIONS[case])
    world = hatched(path)
    saved, second, third = world.snapshot(), qs.load(path), qs.load(path)
    expected = tour(world, 0, 18)
    for other in (world, qs.World(second), qs.World(third)):
        for snapshot in (saved, through_a_file(saved, tmp_path), pickle.loads(pickle.dumps(saved))):
            other.restore(snapshot)
            assert tour(other, 0, 18) == expected


def test_behaviours_of_one_name_come_back_in_a_new_process(tmp_path):
    jobs, expected = [], []
    for number, definitions in enumerate(DEFINITIONS.values()):
        path = game_file(tmp_path / str(number), definitions)
        world = hatched(path)
        world.snapshot().save(path.with_name("saved.json"))
        jobs.append((path, 0, 18, [path.with_name("saved.json")]))
        expected.append(tour(world, 0, 18))
    assert dict(zip(DEFINITIONS, in_a_new_process(jobs), strict=True)) == dict(zip(DEFINITIONS, expected, strict=True))


def test_a_file_that_is_loaded_twice_gets_its_own_classes_back(tmp_path):
    path = game_file(tmp_path, WALKER.format(pace=3) + "KINDS = Walker, Walker")
    first, second = hatched(path), hatched(path)
    saved, kinds = through_a_file(first.snapshot(), tmp_path), [type(each.object("Walker")) for each in (first, second)]
    assert kinds[0] is not kinds[1]
    for world, kind in zip((first, second), kinds, strict=True):
        world.restore(saved)
        assert type(world.object("Walker")) is kind


def test_a_class_that_is_held_across_a_reload_does_not_clash_with_its_successor(tmp_path):
    path = game_file(tmp_path, WALKER.format(pace=3) + "KINDS = Walker, Walker")
    world = hatched(path)
    world.progress["prize"] = type(world.object("Walker"))
    world.reload(qs.load(path))
    hold(world, REST, 4)
    assert through_a_file(world.snapshot(), tmp_path) == world.snapshot()


def test_a_save_outlasts_an_edit_to_a_spawned_class(tmp_path):
    saved = hatched(game_file(tmp_path / "old", WALKER.format(pace=3) + "KINDS = Walker, Walker")).snapshot()
    edited = "\n\n" + WALKER.format(pace=40) + "    mood = qs.field('calm')\nKINDS = Walker, Walker"
    world = qs.World(qs.load(game_file(tmp_path / "new", edited)))
    world.restore(through_a_file(saved, tmp_path))
    before = world.object("Walker").position[2]
    world.step()
    assert (world.object("Walker").position[2] - before, world.object("Walker").mood) == (40, "calm")


def test_a_save_of_twin_classes_outlasts_a_change_to_their_base_in_the_library(tmp_path, monkeypatch):
    twins = "KINDS = [type('Jewel', (library.Coin,), {'worth': worth}) for worth in (2, 9)]"
    saved = through_a_file(hatched(game_file(tmp_path, twins)).snapshot(), tmp_path)
    monkeypatch.setitem(identity._marks, library.Coin, identity._marks[library.Coin]._replace(values="changed"))
    gc.collect()  # So that the first load's classes are gone, as they would be in a new process.
    world = qs.World(qs.load(tmp_path / "game.py"))
    world.restore(saved)
    assert [thing.worth for thing in world.objects if thing.name == "Jewel"] == [2, 9]


def walker(pace):
    class Stroller(qs.Behavior):
        def go(self, world):
            self.move(forward=next(pace))

        script = (op.loop(go),)

    return Stroller


def test_behaviours_that_nothing_tells_apart_rewind_but_are_not_saved(tmp_path):
    world = world_of(floor())
    for kind in (walker(itertools.repeat(1)), walker(itertools.repeat(50))):
        world.spawn(kind, (0, 0, 0))
    saved = world.snapshot()
    world.step()
    world.restore(saved)
    world.step()
    assert [thing.position[2] for thing in world.objects] == [1, 50]
    with pytest.raises(qs.QuarterstepError, match=r"two behaviours are named '.*Stroller'"):
        saved.save(tmp_path / "saved.json")
    assert not (tmp_path / "saved.json").exists()


def test_nor_are_two_such_that_are_only_held(tmp_path):
    world = world_of(floor())
    world.progress["prizes"] = walker(itertools.repeat(1)), walker(itertools.repeat(50))
    with pytest.raises(qs.QuarterstepError, match="two behaviours are named"):
        world.snapshot().save(tmp_path / "saved.json")


def test_a_snapshot_keeps_its_class_in_another_level_where_only_a_twin_is_in_sight():
    slow, fast = walker(itertools.repeat(1)), walker(itertools.repeat(50))
    for kind in (slow, fast):
        world, other = world_of(floor()), world_of(floor())
        world.spawn(kind, (0, 0, 0))
        other.restore(world.snapshot())
        assert type(other.objects[0]) is kind


VALUES = (0.1, -0.0, math.inf, 3, -(2**63), 2**63, True, False, None, "é", (), (1, (2.0, "x")), library.Coin)
Hoard = type("Hoard", (qs.Behavior,), {f"item_{number}": qs.field(7) for number in range(3 * len(VALUES))})


def test_every_kind_of_value_is_kept_in_any_of_many_fields_and_in_progress(tmp_path):
    def held(world):
        return repr(([getattr(world.object("Hoard"), name) for name in values], dict(world.progress)))

    world, values = world_of(floor()), {f"item_{number}": value for number, value in enumerate(3 * VALUES)}
    world.spawn(Hoard, (0, 0, 0), **values)
    world.progress.update(values)
    saved, expected = world.snapshot(), held(world)
    for name in values:
        setattr(world.object("Hoard"), name, "changed")
    world.progress.clear()
    for snapshot in (saved, through_a_file(saved, tmp_path)):
        for target in (world, world_of(floor())):
            target.restore(snapshot)
            assert (held(target), target.snapshot()) == (expected, saved)


def test_a_field_may_hold_nan(tmp_path):
    world = world_of(floor())
    world.spawn(Hoard, (0, 0, 0), item_0=math.nan, item_30=(math.nan,))
    saved = through_a_file(world.snapshot(), tmp_path)
    assert saved == world.snapshot()
    world.restore(saved)
    assert math.isnan(world.object("Hoard").item_0)
    assert math.isnan(world.object("Hoard").item_30[0])


def subclasses(kind):
    return {kind}.union(*map(subclasses, kind.__subclasses__()))


def test_each_of_the_librarys_behaviours_has_an_id_of_its_own():
    ours = {kind for kind in subclasses(qs.Behavior) if is_ours(kind) and is_behavior(kind)}
    general = {kind for kind in ours if ".classic." not in kind.__module__}
    only_bases = {"Cap", "Climbed", "Driven", "Pickup", "Roamer", "Served", "SetStar", "Token"}
    assert {kind for kind in general if kind.__name__ not in only_bases} == set(IDS.values())
    assert len(set(IDS.values())) == len(IDS)
    assert {getattr(library, name) for name in library.__all__} & ours <= set(IDS.values())
    assert len({identity.reference_to(kind) for kind in ours}) == len(ours)
    for kind in ours:
        assert identity.find(identity.reference_to(kind), (), ()) is kind


def test_the_coin_of_a_stomped_enemy_on_bob_opens_in_a_fresh_load(tmp_path):
    world, other = (qs.World(qs.load(decomp() / "levels" / "bob")) for _ in range(2))
    hold(world, REST, 2)
    world.player.place(world.object("bhvGoomba").to_world((0, 150, 0)))
    while not any(type(thing) is library.Coin for thing in world.objects):
        assert world.tick < 120
        world.step()
    other.restore(through_a_file(world.snapshot(), tmp_path))
    assert (seen(other), sum(type(thing) is library.Coin for thing in other.objects)) == (seen(world), 1)


def sample(version, name, folder):
    path = folder / "sample.json"
    path.write_bytes(gzip.decompress((SAMPLES / f"play-{version}" / f"{name}.snapshot.json.gz").read_bytes()))
    return path


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", ["workshop", "menagerie"])
def test_a_save_plays_on_alike_after_the_librarys_setups_have_grown(version, name, tmp_path, monkeypatch):
    def played():
        world = qs.World(qs.load(WORKSHOP if name == "workshop" else SAMPLES / "levels" / name))
        world.restore(qs.Snapshot.load(sample(version, name, tmp_path)))
        return tour(world, 0, 100)

    expected = played()
    for kind in filter(is_ours, subclasses(library.Thing)):
        if "setup" in vars(kind):
            monkeypatch.setattr(kind, "setup", (kind.setup, [op.raw("OR_INT", "oFlags", 0)] * 3))
    for kind in filter(is_ours, subclasses(library.Thing)):
        old, script = kind._blueprint, scripted._whole_script(kind)
        growth = len(script.instructions) - len(old.script.instructions)
        assert growth == 3
        monkeypatch.setattr(kind, "_blueprint", old._replace(script=script, script_start=old.script_start + growth))
    assert played() == expected


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("gained", [library.Beetle, library.TurningPlatform])
def test_an_inert_object_starts_afresh_once_it_has_gained_a_behaviour(version, gained, tmp_path, monkeypatch):
    def restored():
        world = qs.World(qs.load(HALL))
        world.restore(qs.Snapshot.load(sample(version, "hall", tmp_path)))
        return world

    before = restored()
    inert = {each.name for each in inert_behaviors(survey(draft_of(qs.load(HALL)).link()).areas.values())}
    known = behavior_mapping._by_lower_case() | {name.lower(): (name, gained) for name in inert}
    monkeypatch.setattr(behavior_mapping, "_by_lower_case", lambda: known)
    after = restored()
    old, new = ([thing for thing in world.objects if thing.name in inert] for world in (before, after))
    assert old
    assert sorted(thing.name for thing in new) == sorted(thing.name for thing in old)
    assert all(isinstance(thing, gained) and thing.timer == 0 for thing in new)
    others = [[each for each in seen(world)[-1] if each[0] not in inert] for world in (before, after)]
    assert (others[0], seen(before)[:-1]) == (others[1], seen(after)[:-1])
    hold(after, REST, 30)
    assert all(thing.timer for thing in new if thing.alive)


def test_an_unknown_preset_starts_afresh_once_the_library_knows_it(tmp_path, monkeypatch):
    """Its objects then have the name of a behaviour, where they had the preset's."""
    things = "MACRO_OBJECT(macro_chomp, 0, 100, 0, 900), MACRO_OBJECT(macro_yellow_coin, 0, 500, 0, 0)"
    data = f"const MacroObject things[] = {{ {things}, MACRO_OBJECT_END() }};"
    folder = lone_level(tmp_path, area="MACRO_OBJECTS(things),", data=data)
    before = qs.World(qs.load(folder))
    hold(before, REST, 5)
    saved = through_a_file(before.snapshot(), tmp_path)
    assert {thing.name for thing in before.objects} == {"macro_chomp", "bhvYellowCoin"}
    del before
    gc.collect()
    monkeypatch.setitem(registry.PRESETS, "macro_chomp", ("bhvGoomba", 0, 0))
    after = qs.World(qs.load(folder))
    after.restore(saved)
    assert {thing.name: thing.timer for thing in after.objects} == {"bhvGoomba": 0, "bhvYellowCoin": 5}
    assert after.object("bhvGoomba").position == (100, 0, 900)

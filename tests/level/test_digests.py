"""A level's hash covers what its author wrote, and no change to the library moves either version of it."""

import gzip
import json
from pathlib import Path

import pytest
from folders import COVE, HALL, PIER, STEPPE, copied, edit, lone_level
from support import ROOT

import quarterstep as qs
from quarterstep import Mesh, gravity, library, op
from quarterstep.importers import behavior_mapping
from quarterstep.level.area import draft_of
from quarterstep.level.survey import inert_behaviors, survey
from quarterstep.library.classic import registry

SAMPLES = ROOT / "tests" / "samples"
WORKSHOP, MENAGERIE = SAMPLES / "levels" / "workshop.py", SAMPLES / "levels" / "menagerie"
LEVELS = {"hub": "demo", "playground": "playground", "workshop": WORKSHOP, "menagerie": MENAGERIE}
LEVELS |= {name: f"demo:{name}" for name in ("mountain", "planets", "foundry")}
LEVELS |= {"hall": HALL, "steppe": STEPPE, "pier": PIER, "cove": COVE}
ODD = Path(__file__).with_name("odd_behaviors.py")
ODD_IN_VERSION_1 = "5139e698b521d5f276af8954f"  # As release a968460 gives it.
PINNED = {"workshop": "6c0968388d3da7876dafb6b4d59a6e07", "hall": "55d7d198cef6594269a31c245141750c"}


def linked(path, **options):
    return draft_of(qs.load(path, **options)).link()


def saved_hash(name):
    kind = "stars" if name == "hub" else "replay"  # The hub's other samples were saved after a warp.
    text = gzip.decompress((SAMPLES / "play-1" / f"{name}.{kind}.json.gz").read_bytes())
    return json.loads(text)["start"]["level"]["hash"]


def hashes(level):
    return level.version_1_digest, level.digest


def listing(level):
    return [repr(routine.script) for routine in level.own_routines]


@pytest.mark.parametrize("name", LEVELS)
def test_a_level_has_the_hash_that_its_version_1_sample_holds(name):
    level = linked(LEVELS[name])
    assert level.has_digest(level.digest)
    assert "version_1_digest" not in vars(level)
    assert level.has_digest(saved_hash(name))
    assert not level.has_digest(saved_hash("workshop-classic"))
    assert not level.has_digest(level.digest[::-1])


def test_odd_uses_of_the_library_have_their_version_1_hash():
    assert linked(ODD).version_1_digest == ODD_IN_VERSION_1


@pytest.mark.parametrize("name", PINNED)
def test_the_hash_stays_as_saved_files_hold_it(name):
    assert linked(LEVELS[name]).digest == PINNED[name]


def rename_a_method(monkeypatch):
    monkeypatch.setattr(library.Thing._run, "__name__", "_each_tick")


def change_setups(monkeypatch):
    for kind in (library.Coin, library.Beetle, library.Star):
        monkeypatch.setattr(kind, "setup", (op.hitbox(5, 5), op.sensor(), op.hurts(3)))
    monkeypatch.setattr(library.TurningPlatform, "setup", (op.hitbox(5, 5),))


def change_a_script(monkeypatch):
    monkeypatch.setattr(library.Thing, "script", (op.delay(2), library.Thing.script))


@pytest.mark.parametrize("change", [rename_a_method, change_setups, change_a_script])
@pytest.mark.parametrize("path", [WORKSHOP, ODD], ids=["workshop", "odd"])
def test_a_change_inside_the_library_moves_neither_hash(path, change, monkeypatch):
    before = linked(path)
    scripts, digest = listing(before), before.digest
    change(monkeypatch)
    after = linked(path)
    assert listing(after) != scripts
    assert hashes(after) == (ODD_IN_VERSION_1 if path == ODD else saved_hash("workshop"), digest)


@pytest.fixture
def register(monkeypatch):
    """Gives the library's behaviours more names, or other classes for the names that they have."""

    def add(behaviors):
        known = behavior_mapping._by_lower_case() | {name.lower(): (name, kind) for name, kind in behaviors.items()}
        monkeypatch.setattr(behavior_mapping, "_by_lower_case", lambda: known)

    return add


def inert_names(level):
    return [inert.name for inert in inert_behaviors(survey(level).areas.values())]


@pytest.mark.parametrize("name", ["menagerie", "hall", "steppe", "pier", "cove"])
def test_other_behaviours_under_a_folders_names_move_neither_hash(name, register):
    before = linked(LEVELS[name])
    register(dict.fromkeys([*inert_names(before), *registry.BEHAVIORS], library.Spring))
    after = linked(LEVELS[name])
    assert listing(after) != listing(before)
    assert hashes(after) == (saved_hash(name), before.digest)


def test_an_inert_object_of_a_tree_gains_a_behaviour_and_neither_hash_moves(register):
    before = linked(HALL)
    register(dict.fromkeys(inert_names(before), library.Spring))
    after = linked(HALL)
    assert inert_names(before) != inert_names(after)
    assert hashes(after) == (saved_hash("hall"), before.digest)


def test_new_names_presets_and_constants_move_neither_hash_of_a_lone_folder(tmp_path, register, monkeypatch):
    area = "OBJECT(0, 0, 0, 0, 0, 0, 0, CHOMP_BP_BIG, bhvChomp), MACRO_OBJECTS(things),"
    data = "const MacroObject things[] = { MACRO_OBJECT(macro_chomp, 0, 1, 2, 3), MACRO_OBJECT_END() };"
    folder = lone_level(tmp_path, area=area, data=data)
    before = linked(folder)
    expected = hashes(before)
    assert sorted(inert_names(before)) == ["bhvChomp", "macro_chomp"]
    register({"bhvChomp": library.Beetle})
    monkeypatch.setitem(registry.PRESETS, "macro_chomp", ("bhvChomp", 0, 2))
    monkeypatch.setitem(registry.CONSTANTS, "CHOMP_BP_BIG", 1)
    after = linked(folder)
    assert not inert_names(after)
    assert hashes(after) == expected


def yard(*, base=library.Coin, size=100, pull=1.0, at=0, radius=100, label="", **members):
    level = qs.Level()
    level.add(Mesh.box(size))
    level.add(Mesh.sphere(50, (0, 900, 0), detail=1), gravity=gravity.Planetoid(rate=pull))
    level.add_entrance("here", (0, 0, 0))
    level.add_warp((0, 0, 0), "here", radius=radius)
    level.add_object(type("Own", (base,), members), (at, 0, 0))
    if label:
        level.add_label(label, (0, 0, 0))
        level.set_start((0, 70, 0))
    return draft_of(level).link().digest


def test_all_that_an_author_writes_in_python_counts():
    changes = [{}, {"size": 101}, {"pull": 0.5}, {"at": 1}, {"radius": 101}, {"base": library.Heart}]
    changes += [{"setup": op.hurts(wedges)} for wedges in (1, 2)]
    changes += [{"script": op.delay(ticks)} for ticks in (1, 2)]
    changes += [{"collision": Mesh.box(side)} for side in (10, 20)]
    changes += [{"script": op.solid(), "model": Mesh.box(side)} for side in (10, 20)]
    changes += [{"gravity": gravity.Point(centre=(0, 0, 0), range=reach)} for reach in (10, 20)]
    assert len({yard(**change) for change in changes}) == len(changes)


def test_looks_and_the_start_do_not_count():
    assert yard(label="Hello", model=Mesh.box(10)) == yard()


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("levels/hall/script.c", "1500, 300", "1500, 301"),
        ("levels/hall/script.c", "bhvMessagePanel", "bhvSignOnWall"),
        ("levels/hall/areas/1/macro.inc.c", "0, 700", "0, 701"),
        ("levels/hall/areas/1/collision.inc.c", "(-3000, 0, -3000)", "(-3000, 1, -3000)"),
        ("data/behavior_data.c", "OBJ_LIST_SURFACE", "OBJ_LIST_LEVEL"),
        ("levels/hall/areas/1/collision.inc.c", "(-200, 0, -200)", "(-200, 1, -200)"),
        ("include/sm64.h", "0x200", "0x201"),
    ],
)
def test_all_that_an_author_writes_in_a_project_counts(file, old, new, tmp_path):
    folder = copied(HALL, tmp_path)
    assert linked(folder).digest == PINNED["hall"]
    edit(folder.parents[1] / file, old, new)
    assert linked(folder).digest != PINNED["hall"]


def test_a_folders_rules_count():
    choices = [{}, {"bounds": 32768}, {"rules": "free"}, {"gravity": "surface"}]
    assert len({linked(HALL, **options).digest for options in choices}) == len(choices)

"""The examples and the docs' code run, and the docs agree with the engine."""

import re
import runpy
import shutil

import pytest
import reference
from scenes import CUBE, Scene
from support import FORWARD, JUMP, ROOT, hold, until

import quarterstep as qs
from quarterstep.character.catalog import NAMES
from quarterstep.level.area import draft_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def played(monkeypatch, tmp_path):
    """Stands a few ticks in for the window, and lists the worlds that were played."""
    worlds = []

    def play(level):
        worlds.append(level if isinstance(level, qs.World) else qs.World(level))
        hold(worlds[-1], qs.Input(), 10)

    monkeypatch.setattr(qs, "play", play)
    monkeypatch.chdir(tmp_path)
    return worlds


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.name)
def test_examples_start_standing(played, example):
    runpy.run_path(str(example), run_name="__main__")
    assert [world.player.action for world in played] == ["idle"]


def test_the_two_planets_are_short_and_can_be_jumped_between():
    path = ROOT / "examples" / "two_planets.py"
    assert len(path.read_text().splitlines()) < 25
    world = qs.World(qs.load(path))
    until(world, FORWARD, lambda player: player.position[2] > 100)
    for shape in (qs.gravity.Ring, qs.gravity.Point):
        until(world, qs.Input(), "idle")
        until(world, JUMP, "land")
        assert isinstance(world.player.gravity.source, shape)


@pytest.fixture
def objects():
    return qs.World(qs.load(ROOT / "examples" / "objects.py"))


def events_of(world, held, ticks):
    return [event for _ in range(ticks) for event in world.step(held)]


def test_the_example_beetle_is_stomped_and_leaves_a_coin(objects):
    x, y, z = objects.object("Beetle").position
    objects.player.place((x, y + 250, z))
    events = events_of(objects, qs.Input(), 40)
    assert qs.events.Stomped("Beetle") in events
    assert qs.events.Collected("Coin", 1) in events


def test_the_example_crate_is_carried_and_thrown(objects):
    x, y, z = objects.object("Crate").position
    objects.player.place((x, y, z - 110))
    for event in (qs.events.PickedUp("Crate"), qs.events.Threw("Crate")):
        assert event in events_of(objects, qs.Input(attack=True), 1) + events_of(objects, qs.Input(), 30)
    assert objects.object("Crate").position[2] > z + 300


def test_the_example_pole_is_climbed(objects):
    x, y, z = objects.object("Pole").position
    objects.player.place((x, y, z - 150))
    until(objects, qs.Input(stick=(0, 1), jump=True), "pole")
    until(objects, FORWARD, lambda player: player.position[1] > 490)


def test_the_example_ferry_carries(objects):
    objects.player.place(start := objects.object("Ferry").position)
    hold(objects, qs.Input(), 80)
    assert objects.player.position[2] > start[2] + 450


def test_the_example_rings_lead_to_the_moon_and_back(objects):
    for ring, area in (((-300, 0, 2300), 2), ((0, 800, 0), 1)):
        objects.player.place(ring)
        assert qs.events.Warped("objects", area) in events_of(objects, qs.Input(), 60)
        assert (objects.area, objects.player.action) == (area, "idle")


def test_the_example_library_has_a_coin_line_and_a_red_coin_for_its_star():
    world = qs.World(qs.load(ROOT / "examples" / "library.py"))
    hold(world, FORWARD, 40)
    assert (world.progress["coins"], world.object("Red coin").hidden) == (3, True)
    world.player.place(world.object("RedCoin").position)
    hold(world, qs.Input(), 3)
    assert not world.object("Red coin").hidden


def test_the_example_from_blender_is_won_by_raft_and_has_a_moon():
    world = qs.World(level := qs.load(ROOT / "examples" / "blender" / "level.glb"))
    assert not level.warnings
    until(world, FORWARD, lambda player: world.object("Raft").stood_on)
    until(world, qs.Input(), lambda player: world.object("Raft").position[2] > 2140)
    until(world, FORWARD, lambda player: world.progress.get("stars") == ("Across the water",), 90)
    hold(world, qs.Input(), 90)
    assert world.progress["coins"] == 9
    assert world.terrain.find_floor(550, 99, 150).surface.type_name == "ice"
    world.player.place(world.object("Launcher").position)
    until(world, qs.Input(), lambda player: world.progress["coins"] == 11)
    assert world.player.gravity.source.name == "Moon"


@pytest.mark.parametrize("example", ["own_character.py", "blender/level.glb"])
def test_the_example_penguin_has_its_three_animations(example):
    assert set(draft_of(qs.load(ROOT / "examples" / example)).common.custom_model.reels) == {"idle", "walk", "fall"}


def test_the_code_of_the_blender_page_runs(played, tmp_path):
    (scene := Scene()).node("Arm", (0, -1, 0), CUBE, behavior="Sweeper", rate=3)
    scene.write(tmp_path / "level.glb")
    shutil.copy(ROOT / "examples" / "blender" / "hero.glb", tmp_path)
    reels = draft_of(run_page("docs/blender.md")["level"]).common.custom_model.reels
    assert (round(played[0].object("Arm").yaw), reels["run"]) == (30, reels["walk"])


def run_page(page):
    scope = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL):
        exec(block, scope)
    return scope


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "docs/objects.md",
        "docs/library.md",
        "docs/looks.md",
        "docs/camera.md",
        "docs/scripts.md",
        "docs/mechanics.md",
        "docs/dialogue.md",
        "docs/models.md",
        "docs/screens.md",
    ],
)
def test_the_code_of_a_page_runs(played, page):
    shutil.copy(ROOT / "examples" / "blender" / "hero.glb", ".")
    scope = run_page(page)
    assert len(played) == 1
    assert hold(qs.World(scope["level"]), FORWARD, 30)


def test_generated_tables_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs" / "tools" / "generate.py"))["pages"]():
        assert path.read_text(encoding="utf-8") == text, "run docs/tools/generate.py"
        assert "<!-- generated -->\n<!-- end -->" not in text


def test_the_api_reference_describes_all_that_a_game_can_reach():
    assert not list(reference.undescribed())
    shown = reference.surface()
    level = qs.load(ROOT / "examples" / "library.py")
    world = qs.World(level)
    things = [level, level.area(2), world, world.player, world.camera, world.terrain, world.gravity, *world.objects]
    things += [world.snapshot(), qs.Replay(world.snapshot(), []), qs.Batch(level, 1), qs.Script("a"), qs.Mesh.box(1)]
    for thing in things:
        listed = {entry.name for cls in type(thing).__mro__ if cls in shown for entry in reference.entries(cls, shown)}
        assert {name for name in dir(thing) if not name.startswith("_")} == listed


def test_every_class_that_a_game_is_given_can_be_imported():
    assert reference.surface() == reference.exported()
    world = qs.World(level := qs.load(ROOT / "examples" / "library.py"))
    assert (type(world.player), type(level.area(2)), type(world.terrain)) == (qs.Player, qs.Area, qs.Terrain)
    assert all(isinstance(thing, qs.Object) for thing in world.objects)


def test_every_action_and_event_is_documented():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES if page.name != "api.md")
    assert [name for name in (*NAMES[:-1], *qs.events.__all__) if f"`{name}" not in text] == ["Event"]


def test_no_page_has_the_markers_of_a_merge():
    assert [page.name for page in PAGES if re.search("^(<{7}|>{7}) ", page.read_text("utf-8"), re.MULTILINE)] == []


def test_the_architecture_page_names_files_that_exist_and_every_layer():
    text, source = (ROOT / "docs" / "architecture.md").read_text("utf-8"), ROOT / "src" / "quarterstep"
    paths = re.findall(r"\b(?:\w+/)+\w+\.py", text)
    assert len(paths) > 30
    assert [path for path in paths if not ((source / path).exists() or (ROOT / path).exists())] == []
    layers = [path.stem for path in source.iterdir() if path.name[0] != "_" and path.suffix in ("", ".py")]
    assert [layer for layer in layers if f"`{layer}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub("[,.]", "", heading.lower()).replace(" ", "-") for heading in headings], anchor

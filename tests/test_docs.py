"""The examples and the docs' code run, and the docs agree with the engine."""

import re
import runpy

import pytest
from support import FORWARD, JUMP, ROOT, hold, until

import quarterstep as qs
from quarterstep.character.catalog import NAMES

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


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_code_of_a_page_runs(played, page):
    scope = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL):
        exec(block, scope)
    assert len(played) == 1
    assert hold(qs.World(scope["level"]), FORWARD, 30)


def test_generated_tables_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]():
        assert path.read_text(encoding="utf-8") == text, "run docs/generate.py"
        assert "<!-- generated -->\n<!-- end -->" not in text


def test_every_action_and_event_is_documented():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [name for name in (*NAMES[:-1], *qs.events.__all__) if f"`{name}" not in text] == ["Event"]


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        assert (page.parent / name).exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / name).read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings], anchor

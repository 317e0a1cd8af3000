"""The HTML report, in headless Chromium."""

import shutil

import pytest
from conftest import lacking
from faults import GROUND, PLANTED, SLAB, report_on, shifted
from support import ROOT, level_of

import quarterstep as qs
from quarterstep.check.page import report_page

HOSTILE = '</script><img src=x onerror="document.title=1"><b>&amp; $script'


@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        lacking("Playwright")
    if not (program := shutil.which("chromium")):
        lacking("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a level's report. It must raise no error, and ask for no other file."""
    page, troubles, requests = browser.new_page(viewport={"width": 1200, "height": 700}), [], []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text) if message.type == "error" else None)
    page.on("request", lambda request: requests.append(request.url))

    def show(level):
        (file := tmp_path / "report.html").write_text(report_page(report_on(level)), "utf-8")
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert troubles == []
    assert requests == [(tmp_path / "report.html").as_uri()]


def picture(page):
    return page.evaluate("document.querySelector('canvas').toDataURL()")


def test_findings_are_picked_on_the_map_in_the_list_and_by_key(show):
    page = show(qs.load(ROOT / "examples" / "faulty_harbour.py"))
    assert page.inner_text("#verdict") == "6 errors"
    whole, ruler = picture(page), page.inner_text("#ruler")
    page.locator("#pins").get_by_title("exposed-ceiling").click()
    assert "invisible wall" in page.inner_text("#findings .picked .cause")
    assert picture(page) != whole
    page.keyboard.press("ArrowDown")
    assert page.inner_text("#findings .picked .kind") == "shadowed-floor"
    page.locator(".heading", has_text="wall-seam").click()
    assert page.inner_text("#ruler") != ruler
    pin, canvas = page.locator("#pins .picked").bounding_box(), page.locator("canvas").bounding_box()
    assert pin["x"] + pin["width"] / 2 == pytest.approx(canvas["x"] + canvas["width"] / 2, abs=2)
    page.keyboard.press("Escape")
    page.click("#whole")
    assert picture(page) == whole


def test_filters_and_areas(show):
    level = level_of(GROUND, SLAB.moved((0, -270, 0)), rules="classic")
    level.area(2).add(PLANTED["straight crack"][1])
    page = show(level)
    assert page.locator(".kind").all_inner_texts() == ["floor-gap"]
    page.locator("#filters button", has_text="floor-gap").click()
    assert page.locator("#pins .badge").count() == 0
    page.get_by_role("button", name="Area 1").click()
    assert page.inner_text("#nothing") == "This area has no errors."
    page.locator("#filters button", has_text="note").click()
    assert "low-clearance" in page.locator(".kind").all_inner_texts()


def test_names_from_the_level_stay_text(show):
    raft = shifted(SLAB, (200, 300, 200), (2, 0, 0)), {"name": HOSTILE}
    page = show(level_of(GROUND, raft, rules="classic", name=HOSTILE))
    page.locator(".heading").first.click()
    assert page.inner_text("#level") == HOSTILE
    assert page.title().startswith(HOSTILE)
    assert HOSTILE in page.inner_text(".sources")
    assert page.locator("img, b").count() == 0


def test_a_level_with_nothing_in_it(show):
    assert show(qs.Level()).inner_text("#verdict") == "No errors"

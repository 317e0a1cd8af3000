"""The HTML report, in headless Chromium."""

import shutil
from dataclasses import replace

import pytest
from conftest import lacking
from faults import GROUND, PLANTED, SLAB, report_on, shifted
from support import ROOT, ceiling, floor, level_of

import quarterstep as qs
from quarterstep.check.findings import AreaReport, Line, Mend, numbered
from quarterstep.check.page import report_page
from quarterstep.errors import Source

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
    """Opens a report. It must raise no error, and ask for no other file."""
    file, pages, troubles, requests = tmp_path / "report.html", [], [], set()

    def show(report, address="", *, phone=False):
        size = {"width": 390, "height": 720} if phone else {"width": 1200, "height": 700}
        permissions = ["clipboard-read", "clipboard-write"]
        page = browser.new_page(viewport=size, is_mobile=phone, has_touch=phone, permissions=permissions)
        pages.append(page)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: troubles.append(message.text) if message.type == "error" else None)
        page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
        file.write_text(report_page(report), "utf-8")
        page.goto(file.as_uri() + address)
        return page

    yield show
    for page in pages:
        page.close()
    assert troubles == []
    assert requests == {file.as_uri()}


@pytest.fixture(scope="module")
def harbour():
    return report_on(qs.load(ROOT / "examples" / "faulty_harbour.py"))


@pytest.fixture(scope="module")
def two_areas():
    level = level_of(GROUND, SLAB.moved((600, -270, 0)), rules="classic")
    level.area(2).add(PLANTED["straight crack"][1] + ceiling(500, (300, 600), (300, 600)))
    return report_on(level)


def picture(page):
    return page.evaluate("document.querySelector('canvas').toDataURL()")


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def covered_pins(page):
    """The pins that another pin or a control lies over, or that are off the map."""
    return page.evaluate(
        """[...document.querySelectorAll('#pins .badge')].filter(pin => {
            const { left, top } = pin.getBoundingClientRect();
            const spots = [[13, 13], [5, 5], [21, 5], [5, 21], [21, 21]];
            return spots.some(([x, y]) => document.elementFromPoint(left + x, top + y) !== pin);
        }).map(pin => pin.textContent)"""
    )


def with_copies(report, places, **changes):
    """The report with its first finding at each of these places instead."""
    area, first = report.listed[0]
    copies = [replace(first, position=at, low=at, high=at, marks=(), hatching=(), **changes) for at in places]
    return replace(report, areas=numbered([AreaReport(area, copies)]))


def test_findings_are_picked_on_the_map_in_the_list_and_by_key(show, harbour):
    page = show(harbour)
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
    assert middle(pin)[0] == pytest.approx(middle(canvas)[0], abs=2)
    page.keyboard.press("Escape")
    page.click("#whole")
    assert picture(page) == whole
    page.locator("#pins").get_by_title("floor-gap").click()
    for _ in range(5):
        page.click("#closer")
    assert middle(page.locator("#pins .picked").bounding_box())[0] == pytest.approx(middle(canvas)[0], abs=2)


def test_a_kind_shows_that_kind_and_controls_keep_the_focus(show, two_areas):
    page = show(two_areas)
    assert page.locator(".kind").all_inner_texts() == ["floor-gap", "exposed-ceiling"]
    chip = page.locator("#filters button", has_text="exposed-ceiling")
    chip.press("Enter")
    assert page.locator(".kind").all_inner_texts() == ["exposed-ceiling"]
    assert page.locator("#pins .badge").all_inner_texts() == ["2"]
    page.keyboard.press("Enter")
    assert page.locator(".kind").count() == 2
    page.get_by_role("button", name="Area 1").press("Enter")
    assert page.evaluate("document.activeElement.textContent") == "Area 1"
    assert page.inner_text("#nothing") == "This area has no errors."
    page.locator("#filters button", has_text="note").press("Enter")
    assert page.evaluate("document.activeElement.textContent").startswith("Hide")
    assert "low-clearance" in page.locator(".kind").all_inner_texts()


def test_a_link_leads_to_its_finding_and_outlasts_a_reload(show, two_areas):
    note = next(finding for _, finding in two_areas.listed if finding.kind == "low-clearance")
    page = show(two_areas, f"#area=1&finding={note.number}")
    assert page.inner_text(".picked .kind") == "low-clearance"
    page.get_by_role("button", name="Area 2").click()
    page.locator(".heading", has_text="exposed-ceiling").click()
    page.reload()
    assert page.inner_text(".picked .kind") == "exposed-ceiling"
    page.get_by_role("button", name="Copy link").click()
    page.get_by_text("The link is copied.").wait_for()
    link = page.evaluate("navigator.clipboard.readText()")
    assert link.endswith("report.html#area=2&finding=2")
    page.get_by_role("button", name="Copy as text").click()
    page.get_by_text("The text is copied.").wait_for()
    assert "area 2, finding 2: exposed-ceiling" in page.evaluate("navigator.clipboard.readText()")
    page.goto(link.replace("finding=2", "finding=99"))
    page.get_by_text("does not have the finding").wait_for()
    assert page.locator(".picked").count() == 0


def test_the_map_shows_the_storey_of_the_picked_finding(show):
    cracked = PLANTED["straight crack"][1]
    page = show(report_on(level_of(cracked, cracked.moved((0, 2000, 0)), floor(4000), rules="classic")))
    page.locator("#cut").fill("500")
    cuts = {}
    for height in (2000, 0):
        page.locator(".heading", has_text=f"1, {height}, 0").click()
        cuts[height] = int(page.inner_text("#cut-height"))
    assert 2000 <= cuts[2000] < 4000
    assert cuts[0] == 500
    page.click("#whole")
    assert 0 <= int(page.inner_text("#cut-height")) < 2000


def test_a_long_mend_and_many_lines_can_all_be_read(show, harbour):
    edits = harbour.listed[0][1].mend.edits
    lines = tuple(Line(Source("yard.c", number), "a triangle") for number in range(1, 301))
    mend = Mend("; ".join(f"move vertex {number}" for number in range(40)), edits)
    page = show(with_copies(harbour, [(0, 0, 0)], lines=lines, surfaces=(), mend=mend), "#finding=1")
    for label, items, last in (("40 steps", ".mend li", "vertex 39"), ("300 lines", ".sources li", "line 300")):
        assert page.locator(items).count() == 6
        page.get_by_role("button", name=f"Show all {label}").click()
        assert last in page.locator(items).last.inner_text()


def test_on_a_phone_every_pin_can_be_tapped_and_a_pinch_zooms(show, harbour):
    places = [(-3000 + 300 * (n // 4), 0, -3000) for n in range(19)]
    page = show(with_copies(harbour, places), phone=True)
    assert page.locator("#pins .badge").count() == 19
    assert covered_pins(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator("#pins .badge", has_text="17").tap()
    assert page.url.endswith("finding=17")

    x, y = middle(page.locator("canvas").bounding_box())
    held = f"[view.scale, ...inWorld({{ clientX: {x + 40}, clientY: {y} }})]"
    scale, *place = page.evaluate(held)
    touch = page.context.new_cdp_session(page)
    for type, span in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90), ("touchEnd", 0)):
        fingers = [{"x": x + 40 + side * span, "y": y, "id": side + 1} for side in (-1, 1) if span]
        touch.send("Input.dispatchTouchEvent", {"type": type, "touchPoints": fingers})
    page.evaluate("new Promise(requestAnimationFrame)")
    after, *same_place = page.evaluate(held)
    assert after == pytest.approx(3 * scale)
    assert same_place == pytest.approx(place, abs=1)
    assert page.evaluate("visualViewport.scale") == 1


def test_a_thousand_findings_share_pins_that_open(show, harbour):
    places = [(100 * (n % 40) - 2000, 0, 100 * (n // 40) - 1200) for n in range(1000)]
    page = show(with_copies(harbour, places), phone=True)
    labels = page.locator("#pins .badge").all_inner_texts()
    assert sum(int(label[1:]) if label.startswith("\N{MULTIPLICATION SIGN}") else 1 for label in labels) == 1000
    assert covered_pins(page) == []
    for _ in range(3):
        if page.locator(".crowd").count():
            page.locator(".crowd").first.tap()
    assert page.locator(".crowd").count() == 0
    page.keyboard.press("ArrowUp")
    assert page.inner_text("#pins .picked") == "1000"


def test_names_from_the_level_stay_text(show):
    raft = shifted(SLAB, (200, 300, 200), (2, 0, 0)), {"name": HOSTILE}
    page = show(report_on(level_of(GROUND, raft, rules="classic", name=HOSTILE)))
    page.locator(".heading").first.click()
    assert page.inner_text("#level") == HOSTILE
    assert page.title().startswith(HOSTILE)
    assert HOSTILE in page.inner_text(".sources")
    assert page.locator("img, b").count() == 0


def test_a_level_with_nothing_in_it(show):
    assert show(report_on(qs.Level())).inner_text("#verdict") == "No errors"

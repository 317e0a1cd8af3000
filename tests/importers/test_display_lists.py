"""What is read from display lists, and from the files that make them scroll, without drawing any."""

import math

import numpy as np
import pytest
from folders import edit, lone_level
from PIL import Image

import quarterstep as qs
from quarterstep.cli.info import info
from quarterstep.cli.options import Opening
from quarterstep.level.area import draft_of
from quarterstep.level.survey import survey

VERTICES = "Vtx dots[] = {" + "".join(f"{{{{{{{n}, 0, 0}}, 0, {{0, 0}}, {{0, 0, 0, 0}}}}}}," for n in range(16)) + "};"
TEXELS = f"u8 texels[] = {{ {'0,' * 256} }};"
MATERIAL = """Gfx material[] = {
    gsDPPipeSync(), gsDPSetCombineMode(G_CC_DECALRGBA, G_CC_DECALRGBA), gsSPLightColor(LIGHT_1, 0),
    gsDPSetTextureImage(G_IM_FMT_I, G_IM_SIZ_8b, 16, texels),
    gsDPSetTile(G_IM_FMT_I, G_IM_SIZ_8b, 2, 0, 0, 0, G_TX_WRAP, 4, 0, G_TX_WRAP, 4, 0), gsDPLoadBlock(0, 0, 0, 255, 0),
    gsDPSetTileSize(0, 0, 0, 60, 60), };"""
TWO = "gsSPDisplayList(material), gsSP2Triangles(0, 1, 2, 0, 3, 4, 5, 0),"
VERTEX_SCROLL = """void scroll_dots() {{
    int count = 3; int width = 16 * 0x20; int height = 32 * 0x20;
    float amplitudeX = 2.0; float frequencyX = 0.4; float offsetX = 0.0;
    Vtx *vertices = segmented_to_virtual(dots);
    deltaX = {}; deltaY = (int)(-0.5 * 0x20) % height;
    for (i = 0; i < count; i++) {{ vertices[i].n.tc[0] += deltaX; vertices[i].n.tc[1] += deltaY; }}
}}
"""
CALLER = "void scroll_yard() { scroll_dots(); }"


def yard(place, commands, area=""):
    data = f"{VERTICES} {TEXELS} {MATERIAL} Gfx first[] = {{ gsSPVertex(dots, 16, 0), {commands} }};"
    return lone_level(place / "levels", area=area, scene="GEO_DISPLAY_LIST(LAYER_OPAQUE, first),", data=data)


def first_area(folder):
    level = qs.load(folder)
    return survey(draft_of(level).link()).areas[1], level.warnings


def batches(folder):
    area, warnings = first_area(folder)
    return next(node.operands["list"] for node in area.graph.walk() if "read" in node.operands).batches, warnings


def moved(paint, ticks):
    """In x, y and z, and then in texels."""
    offsets = np.zeros(5)
    for scroll in (*paint.scrolls, *paint.samplers[0].scrolls):
        offsets[scroll.coordinate] += scroll.offset(ticks)
    return pytest.approx(offsets * (1, 1, 1, 16, 16), abs=1e-6)


def scrolled(place, text):
    folder = yard(place, TWO)
    (folder / "texscroll.inc.c").write_text(text)
    return batches(folder)


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ("gsSPTriStrip(1, 2, 3, 4, 5, 6, 7),", "312 432 534 654 756"),
        ("gsSPTriStrip(1, 2, 3, 4, -1, -1, -1),", "312 432"),
        ("gsSPTriFan(1, 2, 3, 4, 5, -1, -1),", "312 413 514"),
        (
            "gsSPTriSnake(1, 2, 3, 4, G_SNAKE_LEFT, 5, G_SNAKE_RIGHT, 6, G_SNAKE_RIGHT, 7, G_SNAKE_LEFT),"
            f"gsSPContinueSnake(8 | G_SNAKE_LAST, G_SNAKE_RIGHT{', 0' * 14}),",
            "312 413 543 653 756 876",
        ),
        ("gsSPVertexNonGlobal(dots + 4, 3, 0), gsSP1Triangle(0, 1, 2, 0),", "456"),
    ],
)
def test_strips_fans_and_snakes(tmp_path, commands, expected):
    [batch], warnings = batches(yard(tmp_path, commands))
    assert ("".join(f"{x:.0f}" for x in batch.vertices[:, 0]), warnings) == (expected.replace(" ", ""), [])


@pytest.mark.parametrize("command", ["gsSPSetGeometryMode(G_FOG | {})", "gsDPSetRenderMode(G_RM_NOOP, {})"])
def test_an_unknown_setting_is_a_warning(tmp_path, command):
    [warning] = qs.load(yard(tmp_path, command.format("G_RM_SPARKLE"))).warnings
    assert "leveldata.c:5: the graphics setting G_RM_SPARKLE is not supported" in warning


def test_a_steady_scroll_moves_its_count_of_vertices_and_starts_again_after_its_size(tmp_path):
    found, warnings = scrolled(tmp_path, VERTEX_SCROLL.format("(int)(0.1 * 0x20) % width") + CALLER)
    paints = {batch.vertices[0, 0]: batch.paint for batch in found}
    assert moved(paints[0], 10) == [0, 0, 0, 30 / 32, -5]
    assert moved(paints[0], 200) == [0, 0, 0, 600 / 32 - 16, -4]
    assert (moved(paints[3], 10), warnings) == ([0] * 5, [])


def test_info_tells_of_scrolls(tmp_path, capsys):
    scrolled(tmp_path, VERTEX_SCROLL.format("(int)(0.1 * 0x20)"))
    info(Opening(str(tmp_path / "levels/yard")))
    assert "Vertex arrays and materials that scroll: 1" in capsys.readouterr().out


def test_a_wave_follows_the_sum_of_the_games_steps(tmp_path):
    found, _ = scrolled(tmp_path, VERTEX_SCROLL.format("(int)(amplitudeX * frequencyX * coss(timeX) * 0x20)") + CALLER)
    [wave] = [scroll for batch in found for scroll in batch.paint.samplers[0].scrolls if scroll.frequency]
    steps = [int(2 * 0.4 * math.cos(0.4 * tick * 16383 / 0x10000) * 32) for tick in range(63)]
    assert [wave.offset(tick + 1) * 16 for tick in range(63)] == pytest.approx(np.cumsum(steps) / 32, abs=0.9)


def test_a_scroll_that_is_not_called_or_not_understood_stands_still(tmp_path):
    [batch], warnings = scrolled(tmp_path, VERTEX_SCROLL.format(0) + "void all() { other(); /* scroll_dots(); */ }")
    assert (moved(batch.paint, 10), warnings) == ([0] * 5, [])
    _, [warning] = scrolled(tmp_path, "\n" + VERTEX_SCROLL.format("(int)(random_float() * 0x20)") + CALLER)
    assert "texscroll.inc.c:2: scroll_dots scrolls neither steadily nor in a wave" in warning


def test_a_tile_scrolls_steadily_or_by_jumps(tmp_path):
    text = """void scroll_dots() { Gfx *mat = segmented_to_virtual(material);
        static int interval = 4; static int counter = 4;
        if (--counter <= 0) { shift_t_down(mat, 7, PACK_TILESIZE(8, 0)); counter = interval; }
        shift_s(mat, 7, PACK_TILESIZE(0, 1)); };"""
    [batch], warnings = scrolled(tmp_path, text + CALLER)
    assert (moved(batch.paint, 3), moved(batch.paint, 5), warnings) == ([0, 0, 0, -0.75, 0], [0, 0, 0, -1.25, 8], [])
    _, [warning] = scrolled(tmp_path, text.replace("7", "1") + CALLER)
    assert "command 1 of material is to scroll, but sets no tile's size" in warning


@pytest.mark.parametrize(
    ("placement", "expected"),
    [
        ("16, 4, 3, 3, 0, 1", [0, 0, 0, 5, 0]),
        ("32, 5, 3, 3, 2, 2", [0, 0, 0, 0, 2]),
        ("5, 1, 3, 3, 0, 8", [0, 10, 0, 0, 0]),
        ("10, 0, 3, 3, 1, 94", [63.5, 0, 0, 0, 0]),
    ],
)
def test_a_mods_objects_drive_the_targets_that_its_lua_names(tmp_path, placement, expected):
    (tmp_path / "main.lua").write_text('add_scroll_target(7, "ot")\n-- add_scroll_target(7, "dots")')
    found, _ = batches(yard(tmp_path, TWO, f"OBJECT(0, {placement}, 7, RM_Scroll_Texture),"))
    paints = {batch.vertices[0, 0]: batch.paint for batch in found}
    assert moved(paints[3], 10).expected == pytest.approx(expected, abs=0.1)
    assert moved(paints[0], 10) == [0] * 5


def test_the_loaded_segment_names_the_skybox_unless_an_area_has_its_own(tmp_path):
    folder = yard(tmp_path, "", "LOAD_YAY0(0x0A, _dusk_skybox_yay0SegmentRomStart, 0),")
    edit(folder / "geo.c", "GEO_BACKGROUND_COLOR(0x0001)", "GEO_BACKGROUND(BACKGROUND_CUSTOM, geo_skybox_main)")
    area, [warning] = first_area(folder)
    assert area.sky is None
    assert "script.c:2: there is no textures/skyboxes/dusk.png" in warning

    (tmp_path / "textures/skyboxes").mkdir(parents=True)
    for name, color in (("dusk", "red"), ("dawn", "blue")):
        Image.new("RGB", (8, 8), color).save(tmp_path / f"textures/skyboxes/{name}.png")
    assert first_area(folder)[0].sky.picture.pixels[0, 0].tolist() == [255, 0, 0, 255]
    edit(folder / "script.c", "END_AREA(),", "END_AREA(), CHANGE_AREA_SKYBOX(1, _dawn_skybox_yay0SegmentRomStart, 0),")
    assert first_area(folder)[0].sky.picture.pixels[0, 0].tolist() == [0, 0, 255, 255]


def test_a_mods_skybox_is_a_list_of_tiles(tmp_path):
    (tmp_path / "main.lua").touch()
    folder = yard(tmp_path, "")
    edit(folder / "geo.c", "GEO_BACKGROUND_COLOR(0x0001)", "GEO_BACKGROUND(tiles, geo_skybox_main)")
    text = f"Texture *tiles[] = {{ {'light, ' + 'dark, ' * 7 + 'light, dark,'} {'dark, ' * 70} }};"
    for name, color in (("light", "white"), ("dark", "black")):
        Image.new("RGB", (32, 32), color).save(folder / f"{name}.rgba16.png")
    text += 'Texture light[] = "yard/light.rgba16";\nTexture dark[] = {\n#include "levels/yard/dark.rgba16.inc.c"\n};'
    (folder / "sky.c").write_text(text)
    pixels = first_area(folder)[0].sky.picture.pixels[..., 0]
    assert (pixels.shape, pixels[:32, :32].all(), np.count_nonzero(pixels)) == ((256, 256), True, 32 * 32)

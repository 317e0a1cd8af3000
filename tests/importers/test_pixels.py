"""Display lists, by their pixels.

A card faces the camera, and its texture coordinates run over the picture's whole width. Pictures are 64 by 8.
"""

import numpy as np
import pytest
from folders import edit, lone_level
from PIL import Image
from support import REST

import quarterstep as qs
from quarterstep.app.photograph import picture_after

pytestmark = pytest.mark.usefixtures("opengl")

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
UNLIT = "gsSPClearGeometryMode(G_LIGHTING),"
POINT = "gsDPSetTextureFilter(G_TF_POINT), gsSPTexture(0xFFFF, 0xFFFF, 0, 0, G_ON),"
DECAL = "gsDPSetCombineMode(G_CC_DECALRGBA, G_CC_DECALRGBA),"


def card(name, settings, color=(255, 255, 255, 255), *, texels=16, z=0, order="0, 1, 2, 0, 0, 2, 3, 0"):
    x, y, color = 8 * (1000 - z), 1000 - z, ", ".join(map(str, color))
    corners = (-x, -y, 0), (x, -y, 32 * texels), (x, y, 32 * texels), (-x, y, 0)
    rows = ", ".join(f"{{{{{{{x}, {y}, {z}}}, 0, {{{s}, 0}}, {{{color}}}}}}}" for x, y, s in corners)
    return f"""const Vtx {name}_vertices[] = {{ {rows} }};
        const Gfx {name}[] = {{ {settings} gsSPVertex({name}_vertices, 4, 0), gsSP2Triangles({order}), }};\n"""


def texture(name, format, bits, flags="G_TX_WRAP", tile=0):
    size = "" if bits == 4 else f"G_IM_SIZ_{bits}b,"
    head = f"gsDPLoadMultiBlock{'_4b' * (bits == 4)}({name}, {128 * tile}, {tile}, G_IM_FMT_{format}, {size}"
    return f"{head} 16, 1, 0, {flags}, G_TX_WRAP, 4, 0, 0, 0),"


def array(name, quarters, bits, type="u8"):
    """Sixteen texels, in four runs."""
    digits = "".join(f"{value:0{bits // 4}x}" * 4 for value in quarters)
    step = {"u8": 2, "u16": 4, "u64": 16}[type]
    return f"{type} {name}[] = {{ {', '.join('0x' + digits[n : n + step] for n in range(0, len(digits), step))} }};\n"


def seen(place, data, *lists, points=4):
    """The colours at even steps across the picture. Each list is a layer and a name."""
    scene = "".join(f"GEO_DISPLAY_LIST(LAYER_{layer}, {name})," for layer, name in lists or [("OPAQUE", "first")])
    world = qs.World(qs.load(lone_level(place, scene=scene, data=data)))
    return np.asarray(picture_after(world, [], (64, 8)))[4, 32 // points :: 64 // points].astype(int)


def close(colors):
    return pytest.approx(np.array(colors), abs=3)


def grey(*levels):
    return [(level,) * 3 for level in levels]


def over_blue(place, data, layer="TRANSPARENT"):
    backdrop = card("backdrop", UNLIT, (*BLUE, 255), z=-500)
    return seen(place, backdrop + data, ("OPAQUE", "backdrop"), (layer, "first"))


@pytest.mark.parametrize(
    ("format", "bits", "texels", "expected"),
    [
        ("RGBA", 16, (0xF801, 0x07C1, 0x8421, 0xFFFE), [RED, GREEN, (132, 132, 132), BLUE]),
        ("RGBA", 32, (0xFF0000FF, 0x10C020FF, 0xFF000080, 0xFFFFFF00), [RED, (16, 192, 32), (128, 0, 127), BLUE]),
        ("IA", 16, (0xFFFF, 0x40FF, 0xFF80, 0xFF00), [*grey(255, 64), (128, 128, 255), BLUE]),
        ("IA", 8, (0xFF, 0x4F, 0xF8, 0xF0), [*grey(255, 68), (136, 136, 255), BLUE]),
        ("IA", 4, (0xF, 0x5, 0x1, 0xE), [*grey(255, 73, 0), BLUE]),
        ("I", 8, (0xFF, 0x80, 0x40, 0x00), [WHITE, (64, 64, 191), (16, 16, 207), BLUE]),
        ("I", 4, (0xF, 0x8, 0x4, 0x0), [WHITE, (73, 73, 192), (18, 18, 205), BLUE]),
        ("CI", 8, (3, 1, 2, 0), [WHITE, RED, GREEN, BLUE]),
        ("CI", 4, (3, 1, 2, 0), [WHITE, RED, GREEN, BLUE]),
    ],
)
def test_each_texture_format(tmp_path, format, bits, texels, expected):
    palette = "gsDPSetTextureLUT(G_TT_RGBA16), gsDPLoadTLUT_pal16(0, palette)," * (format == "CI")
    data = array("texels", texels, bits) + "u16 palette[] = { 0xFFFE, 0xF801, 0x07C1, 0xFFFF };"
    data += card("first", POINT + DECAL + palette + texture("texels", format, bits))
    assert over_blue(tmp_path, data) == close(expected)


def test_a_palette_of_intensities(tmp_path):
    data = array("texels", (0, 1, 2, 3), 8) + "u16 palette[] = { 0xFFFF, 0x40FF, 0xFF80, 0xFF00 };"
    settings = "gsDPSetTextureLUT(G_TT_IA16), gsDPLoadTLUT_pal256(palette)," + texture("texels", "CI", 8)
    expected = [*grey(255, 64), (128, 128, 255), BLUE]
    assert over_blue(tmp_path, data + card("first", POINT + DECAL + settings)) == close(expected)


STRIPES = 0xF801, 0x07C1, 0x003F, 0xFFFF


@pytest.mark.parametrize("type", ["u16", "u64"])
def test_wide_items_are_big_endian(tmp_path, type):
    data = array("texels", STRIPES, 16, type) + card("first", POINT + DECAL + texture("texels", "RGBA", 16))
    assert seen(tmp_path, data) == close([RED, GREEN, BLUE, WHITE])


@pytest.mark.parametrize(
    ("flags", "beyond"),
    [("G_TX_WRAP", [RED, GREEN, BLUE, WHITE]), ("G_TX_MIRROR", [WHITE, BLUE, GREEN, RED]), ("G_TX_CLAMP", [WHITE] * 4)],
)
def test_beyond_a_tiles_edge(tmp_path, flags, beyond):
    data = array("texels", STRIPES, 16) + card("first", POINT + DECAL + texture("texels", "RGBA", 16, flags), texels=32)
    assert seen(tmp_path, data, points=8) == close([RED, GREEN, BLUE, WHITE, *beyond])


@pytest.mark.parametrize(("format", "bits", "mode"), [("RGBA", 16, "RGBA"), ("RGBA", 32, "RGB"), ("CI", 4, "P")])
def test_a_png_stands_for_what_a_build_would_make_of_it(tmp_path, format, bits, mode):
    name = f"stripes.{format.lower()}{bits}"
    pixels = np.repeat(np.array([[RED, GREEN, BLUE, WHITE]], np.uint8), 4, axis=1)
    Image.fromarray(pixels).convert(mode).save(lone_level(tmp_path) / f"{name}.png")
    data = f'u8 texels[] = {{\n#include "levels/yard/{name}.inc.c"\n}};\n'
    data += card("first", POINT + DECAL + texture("texels", format, bits))
    assert seen(tmp_path, data) == close([RED, GREEN, BLUE, WHITE])


@pytest.mark.parametrize("seed", range(8))
def test_the_combiner_works_out_the_general_formula(tmp_path, seed):
    chance = np.random.default_rng(seed)
    inputs = {name: chance.integers(60, 200, 4) for name in ("TEXEL0", "TEXEL1", "SHADE", "PRIMITIVE", "ENVIRONMENT")}
    values = {name: value / 255 for name, value in inputs.items()} | {"0": np.zeros(4), "1": np.ones(4)}
    words, two = [], seed >= 2
    for cycle in range(1 + two):
        names = [*inputs][2 * cycle :] + ["COMBINED"] * 3 * cycle
        values |= {f"{name}_ALPHA": values[name][[3] * 4] for name in names}
        while True:  # The machine wraps what is out of range, and a level does not count on that.
            color, alpha = ([str(chance.choice(names + extra)) for extra in (["1"], ["0"], [], ["0"])] for _ in "ca")
            color[2] += "_ALPHA" * (seed % 2)
            alpha[2] = alpha[2].replace("COMBINED", "SHADE")
            a, b, c, d = (np.append(values[x][:3], values[y][3]) for x, y in zip(color, alpha, strict=True))
            if (np.abs((result := (a - b) * c + d) - 0.5) < 0.48).all():
                break
        values["COMBINED"] = result
        words += [word.replace("ENVIRONMENT_", "ENV_") for word in color + alpha]
    data = "".join(
        array(name.lower(), [int.from_bytes(bytes(inputs[name].tolist()))] * 4, 32) for name in [*inputs][:2]
    )
    settings = UNLIT + POINT + texture("texel0", "RGBA", 32) + texture("texel1", "RGBA", 32, tile=1)
    settings += f"gsDPSetCycleType(G_CYC_{1 + two}CYCLE), gsDPSetCombineLERP({', '.join((words * 2)[:16])}),"
    settings += f"gsDPSetPrimColor(0, 0, {str(inputs['PRIMITIVE'].tolist())[1:-1]}),"
    settings += f"gsDPSetEnvColor({str(inputs['ENVIRONMENT'].tolist())[1:-1]}),"
    expected = 255 * result[:3] * result[3] + np.array(BLUE) * (1 - result[3])
    assert over_blue(tmp_path, data + card("first", settings, inputs["SHADE"].tolist())) == close([expected] * 4)


@pytest.mark.parametrize(("normal", "share"), [((0, 0, 127), 1), ((0, 110, 63), 0.5), ((0, 0, -127), 0)])
def test_shade_is_ambient_plus_light_by_its_direction_in_view(tmp_path, normal, share):
    data = "Lights1 lights = gdSPDefLights1(20, 0, 40, 200, 100, 0, 0, 0, 127);"
    data += card("first", "gsSPSetLights1(lights),", (*normal, 255))
    assert seen(tmp_path, data) == close([(20 + 200 * share, 100 * share, 40)] * 4)


@pytest.mark.parametrize("z", [500, 0, -2000])
def test_fog_goes_by_depth(tmp_path, z):
    settings = "gsDPSetCycleType(G_CYC_2CYCLE), gsDPSetRenderMode(G_RM_FOG_SHADE_A, G_RM_AA_ZB_OPA_SURF2),"
    settings += "gsSPSetGeometryMode(G_FOG), gsDPSetFogColor(0, 255, 0, 255), gsSPFogPosition(850, 1000),"
    depth = (20100 - 2 * 20000 * 100 / (1000 - z)) / 19900
    fog = np.clip(128000 / 150 * depth + (500 - 850) * 256 / 150, 0, 255)
    assert seen(tmp_path, card("first", UNLIT + settings, (*RED, 255), z=z)) == close([(255 - fog, fog, 0)] * 4)


@pytest.mark.parametrize(
    ("layer", "alpha", "expected"),
    [
        *((layer, 128, RED) for layer in ("FORCE", "OPAQUE", "OPAQUE_DECAL", "OPAQUE_INTER")),
        ("ALPHA", 255, RED),
        ("ALPHA", 0, BLUE),
        *((layer, 128, (128, 0, 127)) for layer in ("TRANSPARENT", "TRANSPARENT_DECAL", "TRANSPARENT_INTER")),
    ],
)
def test_what_each_layer_does_with_alpha(tmp_path, layer, alpha, expected):
    data = card("backdrop", UNLIT, (*BLUE, 255), z=0 if "DECAL" in layer else -500) + card(
        "first", UNLIT, (*RED, alpha)
    )
    assert seen(tmp_path, data, (layer, "first"), ("OPAQUE", "backdrop")) == close([expected] * 4)


@pytest.mark.parametrize(("modes", "expected"), [("", BLACK), ("gsSPClearGeometryMode(G_CULL_BACK),", WHITE)])
def test_backs_are_culled_unless_a_list_says_not(tmp_path, modes, expected):
    assert seen(tmp_path, card("first", UNLIT + modes, order="0, 2, 1, 0, 0, 3, 2, 0")) == close([expected] * 4)


@pytest.mark.parametrize(
    ("mode", "flag", "share"),
    [
        *(("G_PACKED_NORMALS", flag, share) for flag, share in ((0x000F, 1), (0x0368, 0.51), (0x0011, 0))),
        ("G_PACKED_NORMALS", 0x0000, 1),  # As F3DEX3 first had them.
        *(("G_PACKED_NORMALS_EXT", flag, share) for flag, share in ((0x0000, 1), (0x00D0, 0.51), (0x7F7F, 0))),
    ],
)
def test_a_packed_normal_lights_the_vertexs_own_colour(tmp_path, mode, flag, share):
    data = "Lights1 lights = gdSPDefLights1(51, 51, 51, 204, 204, 204, 0, 0, 127);"
    data += card("first", f"gsSPSetLights1(lights), gsSPSetGeometryMode({mode}),", (250, 100, 0, 255))
    expected = np.multiply((250, 100, 0), 0.2 + 0.8 * share)
    assert seen(tmp_path, data.replace("}, 0, {", f"}}, {flag}, {{")) == close([expected] * 4)


def test_an_adding_combiner_adds_the_square_of_the_texture(tmp_path):
    settings = UNLIT + POINT + texture("texels", "I", 8) + "gsDPSetCombineMode(G_CC_ADDRGB, G_CC_ADDRGB),"
    data = array("texels", [0, 64, 128, 192], 8) + card("first", settings, (50, 50, 50, 255))
    assert seen(tmp_path, data) == close(grey(50, 66, 114, 195))


@pytest.mark.parametrize(("mode", "expected"), [("AA_ZB_XLU_SURF", GREEN), ("CUSTOM_AA_ZB_XLU_SURF", RED)])
def test_the_custom_translucent_mode_hides_what_is_drawn_behind_it_later(tmp_path, mode, expected):
    data = card("first", UNLIT + f"gsDPSetRenderMode(G_RM_{mode}, G_RM_{mode}2),", (*RED, 255))
    data += card("behind", "", (*GREEN, 255), z=-300)
    assert seen(tmp_path, data, ("TRANSPARENT", "first"), ("TRANSPARENT", "behind")) == close([expected] * 4)


def test_a_scroll_moves_the_texture_as_ticks_pass_and_goes_back_with_them(tmp_path):
    data = array("texels", [0, 80, 160, 240], 8) + card("first", POINT + DECAL + texture("texels", "I", 8))
    folder = lone_level(tmp_path, scene="GEO_DISPLAY_LIST(LAYER_OPAQUE, first),", data=data)
    (folder / "texscroll.inc.c").write_text("""void scroll_first() {
        int count = 4; Vtx *vertices = segmented_to_virtual(first_vertices);
        deltaX = (int)(0.25 * 0x20); vertices[i].n.tc[0] += deltaX; }""")
    world = qs.World(qs.load(folder))
    start = world.snapshot()
    assert np.asarray(picture_after(world, [REST] * 16, (64, 8)), int)[4, 8::16] == close(grey(80, 160, 240, 0))
    world.restore(start)
    assert np.asarray(picture_after(world, [], (64, 8)), int)[4, 8::16] == close(grey(0, 80, 160, 240))


def test_a_skybox_picture_goes_round_with_its_top_up(tmp_path):
    folder = lone_level(tmp_path / "levels")
    edit(folder / "geo.c", "GEO_BACKGROUND_COLOR(0x0001)", "GEO_BACKGROUND(0, geo_skybox_main)")
    edit(folder / "script.c", "INIT_LEVEL(),", "INIT_LEVEL(), LOAD_SKYBOX(quarters),")
    pixels = np.zeros((64, 64, 3), np.uint8)
    pixels[:32, :8] = RED  # The character's camera looks along +z, which is an eighth of the way across.
    pixels[:32, 8:] = GREEN
    pixels[32:] = BLUE
    (tmp_path / "textures/skyboxes").mkdir(parents=True)
    Image.fromarray(pixels).save(tmp_path / "textures/skyboxes/quarters.png")
    picture = np.asarray(picture_after(qs.World(qs.load(folder)), [], (16, 16)), int)
    assert picture[[0, 0, 15], [3, 12, 3]] == close([RED, GREEN, BLUE])


def test_an_overview_shows_every_room_and_what_they_share_once(tmp_path):
    rooms = [
        f"GEO_NODE_START(), GEO_OPEN_NODE(), {lists} GEO_CLOSE_NODE(),"
        for lists in (
            "GEO_DISPLAY_LIST(LAYER_TRANSPARENT, first),",
            "GEO_DISPLAY_LIST(LAYER_OPAQUE, backdrop), GEO_DISPLAY_LIST(LAYER_TRANSPARENT, first),",
        )
    ]
    scene = f"GEO_SWITCH_CASE(2, geo_switch_area), GEO_OPEN_NODE(), {''.join(rooms)} GEO_CLOSE_NODE(),"
    data = card("backdrop", UNLIT, (*BLUE, 255), z=-500) + card("first", UNLIT, (*RED, 128))
    world = qs.World(qs.load(lone_level(tmp_path, scene=scene, data=data)))
    assert np.asarray(picture_after(world, [], (8, 8)), int)[4, 4] == close((128, 0, 0))
    assert np.asarray(picture_after(world, [], (8, 8), overview=True), int)[4, 4] == close((128, 0, 127))


def test_state_carries_from_one_list_to_the_next(tmp_path):
    tinted = "gsDPSetCombineLERP(0, 0, 0, ENVIRONMENT, 0, 0, 0, 1, 0, 0, 0, ENVIRONMENT, 0, 0, 0, 1),"
    data = f"const Gfx setting[] = {{ {tinted} gsDPSetEnvColor(0, 255, 0, 255) }};" + card("first", "")
    assert seen(tmp_path, data, ("OPAQUE", "setting"), ("OPAQUE", "first")) == close([GREEN] * 4)

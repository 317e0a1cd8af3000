"""Writes a project with one small level that is sound, in any dialect, for a test to plant a fault in."""

from pathlib import Path

from support import collision_text

import quarterstep as qs
from quarterstep.check.checker import check_level
from quarterstep.check.paths import ProjectPaths

DIALECTS = "reference", "hacker", "coop"
NEW_KINDS = "broken-warp", "bad-start", "missing-segment", "pool-overflow", "drawn-not-solid"

_MARKS = {
    "reference": {"include/sm64.h": ""},
    "hacker": {"include/sm64.h": "", "include/config/config_world.h": "#define EXTENDED_BOUNDS_MODE 1\n"},
    "coop": {"main.lua": 'LEVEL_YARD = level_register("level_yard_entry", COURSE_NONE, "Yard", "yard", 0, 0, 0, 0)\n'},
}
_LAYOUT = """const GeoLayout {name}_geo[] = {{
 GEO_NODE_SCREEN_AREA(10, 160, 120, 160, 120), GEO_OPEN_NODE(), GEO_ZBUFFER(1), GEO_OPEN_NODE(),
 GEO_CAMERA_FRUSTUM(45, 100, 30000), GEO_OPEN_NODE(), GEO_CAMERA(1, 0, 0, 0, 0, 0, 0, geo_camera_main), GEO_OPEN_NODE(),
{scene}
 GEO_CLOSE_NODE(), GEO_CLOSE_NODE(), GEO_CLOSE_NODE(), GEO_CLOSE_NODE(), GEO_END(),
}};
"""


def slab(x=(-1000, 1000), z=(-1000, 1000), y=0, surface="SURFACE_DEFAULT"):
    a, b, c, d = (x[0], y, z[0]), (x[0], y, z[1]), (x[1], y, z[1]), (x[1], y, z[0])
    return [(a, b, c, surface), (a, c, d, surface)]


def block(size, centre):
    return [
        (*map(tuple, corners), "SURFACE_DEFAULT")
        for corners in qs.Mesh.box(size, centre).triangles.astype(int).tolist()
    ]


def node(id, to=0x0A, area=1, level="LEVEL_YARD"):
    return f"WARP_NODE({id:#04x}, {level}, {area}, {to:#04x}, WARP_NO_CHECKPOINT)"


def thing(behavior, at=(0, 200, 0), id=0, model="MODEL_NONE", acts=None):
    arguments = f"{model}, {at[0]}, {at[1]}, {at[2]}, 0, 0, 0, {id << 16:#x}, {behavior}"
    return f"OBJECT_WITH_ACTS({arguments}, {acts})" if acts else f"OBJECT({arguments})"


def display_list(name, triangles, color=(60, 170, 80)):
    rows = "".join(
        f" {{{{{{{x}, {y}, {z}}}, 0, {{0, 0}}, {{255, 255, 255, 255}}}}}},\n"
        for each in triangles
        for x, y, z in each[:3]
    )
    draws = "".join(
        f" gsSPVertex({name}_vtx + {3 * n}, 3, 0), gsSP1Triangle(0, 1, 2, 0),\n" for n in range(len(triangles))
    )
    paint = f"gsDPSetCombineMode(G_CC_PRIMITIVE, G_CC_PRIMITIVE), gsDPSetPrimColor(0, 0, {str(color)[1:-1]}, 255),"
    return f"Vtx {name}_vtx[] = {{\n{rows}}};\nGfx {name}[] = {{\n {paint}\n{draws} gsSPEndDisplayList(),\n}};\n"


def draw(name, layer="LAYER_OPAQUE"):
    return f"GEO_DISPLAY_LIST({layer}, {name}),"


def collision(name, triangles, tail=""):
    return collision_text(triangles, tail).replace("test[]", f"{name}[]")


GROUND = slab()
PIT = slab((-7000, 7000), (-7000, 7000), -3000, "SURFACE_DEATH_PLANE")
ENTRY = [node(0x0A), thing("bhvSpinAirborneWarp", id=0x0A)]
EXITS = [node(0xF0), node(0xF1)]


def level_files(
    name="yard", *, head=(), area=(*ENTRY, *EXITS), solid=GROUND, tail="", start="1, 0, 0, 0, 0", data="", scene=""
):
    """Each command of the script has a line of its own."""
    commands = [
        *("INIT_LEVEL()", *head, "MARIO(MODEL_MARIO, 1, bhvMario)", f"AREA(1, {name}_geo)", *area),
        *(f"TERRAIN({name}_collision)", "END_AREA()", f"MARIO_POS({start})", "CALL(0, lvl_init_or_update)"),
        *("CALL_LOOP(1, lvl_init_or_update)", "CLEAR_LEVEL()", "EXIT()"),
    ]
    script = f"const LevelScript level_{name}_entry[] = {{\n" + "".join(f"    {each},\n" for each in commands) + "};\n"
    return {
        f"levels/{name}/script.c": script,
        f"levels/{name}/geo.c": _LAYOUT.format(name=name, scene=scene),
        f"levels/{name}/leveldata.c": collision(f"{name}_collision", solid, tail) + data,
    }


def write_yard(root, dialect="reference", files=None, **parts):
    files = _MARKS[dialect] | level_files(**parts) | (files or {})
    if dialect != "coop":
        names = [name.split("/")[1] for name in files if name.endswith("/script.c")]
        rows = (f'DEFINE_LEVEL("", LEVEL_{name.upper()}, COURSE_NONE, {name}, generic)\n' for name in names)
        files = {"levels/level_defines.h": "".join(rows)} | files
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root / "levels" / "yard"


def report_of(folder):
    return check_level(qs.World(qs.load(folder)), paths=ProjectPaths(folder))


def found_in(root, dialect="reference", files=None, **parts):
    """The findings of the kinds that are not about the collision alone."""
    report = report_of(write_yard(root, dialect, files, **parts))
    return [finding for _, finding in report.listed if finding.kind in NEW_KINDS]


def line_of(finding, number=0):
    source = finding.lines[number].source
    return Path(source.path).read_text().splitlines()[source.line - 1].strip()


def outline(findings):
    return [(finding.kind, finding.severity) for finding in findings]

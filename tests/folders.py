"""Level folders for the tests: the small projects that we wrote in each dialect, and levels made to order."""

import shutil

from support import ROOT, collision_text

PROJECTS = ROOT / "tests" / "projects"
HALL, STEPPE, PIER, COVE = (
    PROJECTS / path for path in ("reference/levels/hall", "hacker/levels/steppe", "coop/levels/pier", "export/cove")
)

_FLOOR = [
    ((-4000, 0, -4000), (-4000, 0, 4000), (4000, 0, 4000)),
    ((-4000, 0, -4000), (4000, 0, 4000), (4000, 0, -4000)),
]


def copied(folder, place):
    """A level in a copy of its project."""
    name, *rest = folder.relative_to(PROJECTS).parts
    return shutil.copytree(PROJECTS / name, place / name).joinpath(*rest)


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def lone_level(place, *, area="", scene="GEO_NODE_START(),", data=""):
    """A lone folder with a floor at y = 0. Its camera is fixed 1000 in front of the origin, and sees 90 degrees."""
    folder = place / "yard"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "script.c").write_text(f"""const LevelScript level_yard_entry[] = {{
        INIT_LEVEL(), AREA(1, yard_geo), TERRAIN(test), {area} END_AREA(),
        MARIO_POS(1, 0, 0, 0, 0), CALL(0, lvl_init_or_update), CALL_LOOP(1, lvl_init_or_update), EXIT(),
    }};""")
    (folder / "geo.c").write_text(f"""const GeoLayout yard_geo[] = {{
        GEO_NODE_SCREEN_AREA(10, 160, 120, 160, 120), GEO_OPEN_NODE(),
        GEO_ZBUFFER(0), GEO_OPEN_NODE(), GEO_BACKGROUND_COLOR(0x0001), GEO_CLOSE_NODE(),
        GEO_ZBUFFER(1), GEO_OPEN_NODE(), GEO_CAMERA_FRUSTUM(90, 100, 20000), GEO_OPEN_NODE(),
        GEO_CAMERA(0, 0, 0, 1000, 0, 0, 0, NULL), GEO_OPEN_NODE(), {scene} GEO_END(),
    }};""")
    (folder / "leveldata.c").write_text(data + "\n" + collision_text(_FLOOR))
    return folder

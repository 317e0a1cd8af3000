"""Loading a modder's level folder, and its frames at 960 x 540. For Linux.

The peer of a load is one pass of a regular expression that splits the same source into tokens, and then the level a
fifth as large. The peer of a frame is the same level's collision file, drawn with no display lists and no objects.
"""

import multiprocessing
import os
import re
import tempfile
import time
from pathlib import Path

import numpy as np
from timing import held_inputs, print_machine

import quarterstep as qs
from quarterstep.level.area import draft_of
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.render.context import windowless_context
from quarterstep.render.renderer import Renderer
from quarterstep.world.frame import Frame

SIZE = 960, 540
TOKEN = re.compile(r"\w+|\S")
PATCH = 20  # Squares to a side of each mesh of the made-up level.

SCRIPT = """const LevelScript level_plain_entry[] = {
    INIT_LEVEL(), MARIO(MODEL_MARIO, 1, bhvMario), AREA(1, plain_geo), TERRAIN(plain_collision), END_AREA(),
    MARIO_POS(1, 0, 50, 500, 50), CALL(0, lvl_init_or_update), CALL_LOOP(1, lvl_init_or_update), EXIT(),
};"""
LAYOUT = """const GeoLayout plain_geo[] = {{
    GEO_NODE_SCREEN_AREA(10, 160, 120, 160, 120), GEO_OPEN_NODE(), GEO_ZBUFFER(1), GEO_OPEN_NODE(),
    GEO_CAMERA_FRUSTUM(45, 100, 30000), GEO_OPEN_NODE(), GEO_CAMERA(0, 0, 0, 0, 0, 0, 0, geo_camera_main),
    GEO_OPEN_NODE(), GEO_RENDER_OBJ(), {} GEO_END(),
}};"""


def mesh_source(number, chance):
    """A textured patch as Fast64 writes one: a texture, vertices, a material and triangles."""
    left, top = (100 * PATCH * (place - 12) for place in divmod(number, 24))
    texels = "".join(f"\t{', '.join(f'0x{byte:02x}' for byte in row)},\n" for row in chance.integers(0, 256, (256, 8)))
    squares = [(left + 100 * x, top + 100 * z) for x in range(PATCH) for z in range(PATCH)]
    corners = [(x + dx, z + dz) for x, z in squares for dx, dz in ((0, 0), (0, 100), (100, 100), (100, 0))]
    vertices = "".join(
        f"\t{{{{ {{{x}, {x * z % 23}, {z}}}, 0, {{{x}, {z}}}, {{0, 127, 0, 255}} }}}},\n" for x, z in corners
    )
    faces = "".join(f"\tgsSP2Triangles({n}, {n + 1}, {n + 2}, 0, {n}, {n + 2}, {n + 3}, 0),\n" for n in range(0, 32, 4))
    loads = "".join(
        f"\tgsSPVertex(vertices{number} + {first}, 32, 0),\n{faces}" for first in range(0, len(corners), 32)
    )
    return f"""u8 texture{number}[] = {{\n{texels}}};\nVtx vertices{number}[] = {{\n{vertices}}};
        Gfx mesh{number}[] = {{ gsDPSetCombineMode(G_CC_MODULATERGB, G_CC_MODULATERGB),
        gsDPLoadTextureBlock(texture{number}, G_IM_FMT_RGBA, G_IM_SIZ_16b, 32, 32, 0, 0, 0, 5, 5, 0, 0),
        gsSPTexture(65535, 65535, 0, 0, 1),\n{loads}}};\n"""


def write_level(folder, size):
    """Of about so many megabytes, a tenth of them collision."""
    folder.mkdir(parents=True)
    chance, meshes = np.random.default_rng(0), []
    while sum(map(len, meshes)) < 0.9e6 * size:
        meshes.append(mesh_source(len(meshes), chance))
    side = int((1000 * size) ** 0.5)
    points = "".join(
        f"\tCOL_VERTEX({x * 100 - 50 * side}, 0, {z * 100 - 50 * side}),\n" for x in range(side) for z in range(side)
    )
    firsts = [x * side + z for x in range(side - 1) for z in range(side - 1)][: 32_000 - side]
    faces = "".join(
        f"\tCOL_TRI({n}, {n + 1}, {n + side}),\n\tCOL_TRI({n + 1}, {n + side + 1}, {n + side}),\n" for n in firsts
    )
    collision = f"""const Collision plain_collision[] = {{ COL_INIT(), COL_VERTEX_INIT({side * side}),\n{points}
        COL_TRI_INIT(SURFACE_DEFAULT, {2 * len(firsts)}),\n{faces} COL_TRI_STOP(), COL_END() }};"""
    (folder / "script.c").write_text(SCRIPT)
    (folder / "geo.c").write_text(
        LAYOUT.format("".join(f"GEO_DISPLAY_LIST(1, mesh{n}),\n" for n in range(len(meshes))))
    )
    (folder / "leveldata.c").write_text("".join(meshes) + collision)


def megabytes(measure):
    return int(re.search(rf"{measure}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def load(folder):
    """In a new process, whose engine is ready: seconds, the megabytes that the peak rose by, and the peer's seconds."""
    qs.World(qs.load("playground"))
    Path("/proc/self/clear_refs").write_text("5")  # Forget the peak so far.
    before, start = megabytes("VmRSS"), time.perf_counter()
    qs.World(level := qs.load(folder))
    seconds, memory = time.perf_counter() - start, megabytes("VmHWM") - before
    texts = [
        path.read_text(errors="replace") for path in draft_of(level).files() if path.is_file() and path.suffix != ".png"
    ]
    start = time.perf_counter()
    for line in (line for text in texts for line in text.splitlines()):
        TOKEN.findall(line)
    return sum(map(len, texts)) / 1e6, seconds, memory, time.perf_counter() - start


def frame_time(context, path):
    """The median seconds of a tick and its frame, along a random walk."""
    world = qs.World(qs.load(path))
    camera_rig, renderer, times = CameraRig(Frame(world)), Renderer(context, Frame(world)), []
    for held in held_inputs(200):
        start = time.perf_counter()
        camera_rig.update(happened := world.step(held))
        renderer.tick(happened)
        renderer.draw(camera_rig.between(0.5), SIZE, 0.5)
        context.finish()
        times.append(time.perf_counter() - start)
    return np.median(times), np.percentile(times, 95), renderer.quality


def real_levels():
    """Each with its first collision file."""
    names = {"SM64_DECOMP": ("bob", "castle_inside"), "TARREY_TOWN": ("castle_grounds",), "SLIDE64": ("ssl",)}
    for variable, folders in names.items():
        for name in folders if variable in os.environ else ():
            folder = Path(os.environ[variable]) / "levels" / name
            yield (
                f"{variable} {name}",
                folder,
                max(folder.glob("area*/**/collision.inc.c"), key=lambda path: path.stat().st_size),
            )


if __name__ == "__main__":
    print_machine()
    print(f"{'':28}{'source, MB':>11}{'load, s':>9}{'memory, MB':>12}{'over tokenising':>17}")
    with tempfile.TemporaryDirectory() as scratch:
        made = {f"made up, {size} MB": Path(scratch, str(size), "plain") for size in (2, 10, 50)}
        for folder in made.values():
            write_level(folder, int(folder.parent.name))
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            for name, folder in [*made.items(), *(level[:2] for level in real_levels())]:
                size, seconds, memory, peer = pool.apply(load, (folder,))
                print(f"{name:28}{size:11.1f}{seconds:9.2f}{memory:12.0f}{seconds / peer:16.1f}x")
    context = windowless_context()
    screen = context.framebuffer(context.renderbuffer(SIZE), context.depth_renderbuffer(SIZE))
    screen.use()
    print(f"\n{context.info['GL_RENDERER']}")
    print(f"{'':28}{'frames a second':>16}{'slowest 5%':>12}{'quality':>9}{'over the peer':>15}")
    for name, folder, collision in real_levels():
        (usual, slow, quality), peer = frame_time(context, folder), frame_time(context, collision)[0]
        print(f"{name:28}{1 / usual:16.0f}{1 / slow:12.0f}{quality:>9}{usual / peer:14.1f}x")

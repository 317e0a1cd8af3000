"""Small levels with planted faults, and independent ways to confirm a finding and to apply its mend."""

import numpy as np
from support import ceiling, floor, level_of, quad, wall

import quarterstep as qs
from quarterstep.check.checker import check_area, check_level
from quarterstep.check.findings import Move
from quarterstep.collision.rules import ceiling_search_height
from quarterstep.world.frame import Frame

GROUND = floor(0, (-1500, 1500), (-1500, 1500))


def triangles_of(*meshes):
    return np.round(np.concatenate([mesh.triangles for mesh in meshes]))


def mesh_of(triangles):
    return qs.Mesh(np.reshape(triangles, (-1, 3)), np.arange(3 * len(triangles)).reshape(-1, 3))


def shifted(mesh, vertex, by):
    """The mesh with one vertex moved, in all the triangles that use it."""
    triangles = mesh.triangles
    chosen = (triangles == vertex).all(axis=2)
    assert chosen.any()
    triangles[chosen] += by
    return mesh_of(triangles)


def checked(*meshes, rules="classic", **options):
    world = qs.World(level_of(*meshes, rules=rules, **options))
    return world, check_area(Frame(world)).findings


def report_on(level):
    return check_level(qs.World(level))


def errors(findings):
    return [finding for finding in findings if finding.error]


def mended(triangles, finding):
    result = [np.array([triangle]) for triangle in triangles]
    for edit in finding.mend.edits:
        if isinstance(edit, Move):
            for each in result:
                each[(each == edit.start).all(axis=2)] = edit.end
        else:
            result[edit.surface] = np.array(edit.triangles)
    return np.concatenate(result)


def shows(terrain, finding):
    """Whether the public queries give, at the finding's position, what its kind says."""
    x, y, z = finding.position
    under = terrain.find_floor(x, y, z)
    rules = terrain._layout.geometry.rules
    over = terrain.find_ceil(x, ceiling_search_height(rules.switches, under.height, y), z)
    match finding.kind:
        case "floor-gap":
            return under.surface is None or under.height < y - 100
        case "exposed-ceiling":
            return over.surface is not None and over.surface.index in finding.surfaces and over.height <= y
        case "shadowed-floor":
            return under.surface.index in finding.surfaces and under.height < y - 1
        case "low-clearance":
            return abs(under.height - y) < 1 and over.height - under.height <= 160
        case "leaning-wall":
            found = [hit.surface for hit in (under, terrain.find_ceil(x, y, z)) if hit.surface]
            passed = terrain.closest_point(finding.position, 1) and not terrain.find_wall_collisions(x, y, z, 0).count
            return passed or any(each.index == finding.surfaces[0] and abs(each.normal[1]) < 0.2 for each in found)
        case "wall-seam":
            touched = terrain.closest_point(finding.position, 17)
            push = terrain.find_wall_collisions(x, y, z, 0, 50)
            unmoved = (push.x, push.z, push.count) == (np.float32(x), np.float32(z), 0)
            return touched is not None and (unmoved or "in the air" in finding.cause)
        case "bottomless-water":
            return under.height == y and terrain.find_water_level(x, z, y=y) > y + 100
    return True


def box(size, centre):
    return qs.Mesh.box(size, centre)


def sides(mesh):
    return mesh_of([each for each in mesh.triangles if np.ptp(each[:, 1])])


SLAB = box((400, 200, 400), (0, 400, 0))
WEST = floor(0, (-900, 0), (-900, 900))
PIT = floor(-3000, (-2000, 2000), (-2000, 2000))
TILES = triangles_of(*(floor(0, (x, x + 400), (z, z + 400)) for x in (-600, -200, 200) for z in (-600, -200, 200)))
SUNK_RAMP = [(-300, -200, -900), (-300, 400, 900), (300, 400, 900), (300, -200, -900)]

# The kind of error that each level has, and the level.
PLANTED = {
    "straight crack": ("floor-gap", WEST + floor(0, (2, 900), (-900, 900))),
    "crack along x": ("floor-gap", floor(0, z=(-900, 0)) + floor(0, z=(6, 900))),
    "wide slanted crack": ("floor-gap", (WEST + floor(0, (28, 900), (-900, 900))).rotated((0, 1, 0), 45)),
    "crack over a pit": ("floor-gap", WEST + floor(0, (2, 900), (-900, 900)) + PIT),
    "unwelded vertex": ("floor-gap", WEST + shifted(floor(0, (0, 900), (-900, 900)), (0, 0, 900), (3, 0, 0))),
    "far unwelded vertex": ("floor-gap", WEST + shifted(floor(0, (0, 900), (-900, 900)), (0, 0, 900), (45, 0, 0))),
    "t-junction": (
        "floor-gap",
        quad((-500, 0, -700), (-900, 0, 900), (503, 0, 801))
        + quad((-500, 0, -700), (2, 0, 50), (900, 0, -900))
        + quad((2, 0, 50), (503, 0, 801), (900, 0, -900)),
    ),
    "pinhole": (
        "floor-gap",
        floor(0, (-900, 0), (-900, 2))
        + floor(0, (0, 900), (-900, 0))
        + floor(0, (2, 900), (0, 900))
        + floor(0, (-900, 2), (2, 900)),
    ),
    "crack at a step": ("floor-gap", floor(60, (-900, 0), (-900, 900)) + floor(0, (2, 900), (-900, 900))),
    "crack into a notch": (
        "floor-gap",
        quad((-900, 0, -300), (-900, 0, 600), (0, 0, 0), (0, 0, -300))
        + quad((3, 0, -300), (3, 0, 0), (900, 0, 600), (900, 0, -300)),
    ),
    "lost triangle": ("floor-gap", mesh_of(np.delete(TILES, 8, axis=0))),
    "flipped tile": ("exposed-ceiling", mesh_of([*TILES[:8], *TILES[8:10, ::-1], *TILES[10:]])),
    "ceiling one unit out": (
        "exposed-ceiling",
        GROUND + floor(500, (-200, 200), (-200, 200)) + ceiling(400, (-200, 201), (-200, 200)),
    ),
    "bottom corner out": ("exposed-ceiling", GROUND + shifted(SLAB, (200, 300, 200), (1, 0, 1))),
    "top short of its walls": (
        "exposed-ceiling",
        GROUND + sides(SLAB) + ceiling(300, (-200, 200), (-200, 200)) + floor(500, (-200, 198), (-200, 200)),
    ),
    "lone ceiling": ("exposed-ceiling", GROUND + ceiling(500, (-200, 200), (-200, 200))),
    "ceiling out under another solid": (
        "exposed-ceiling",
        GROUND + shifted(SLAB, (200, 300, 200), (1, 0, 1)) + box((900, 100, 900), (0, 1500, 0)),
    ),
    "wall that is a floor": (
        "leaning-wall",
        GROUND + quad((-300, 0, 500), (-300, 100, 502), (300, 100, 502), (300, 0, 500)),
    ),
    "wall that is a ceiling": ("leaning-wall", GROUND + shifted(wall(500, y=(0, 400)), (1000, 400, 500), (0, 0, -6))),
    "ramp through a deck": (
        "shadowed-floor",
        quad((-300, 600, 900), (300, 600, 900), (300, 0, -900), (-300, 0, -900))
        + floor(300, (-200, 200), (-800, -500)),
    ),
    "ramp after the ground": (
        "shadowed-floor",
        GROUND + quad((-300, 0, -900), (-300, 400, 900), (300, 400, 900), (300, 0, -900)),
    ),
    "sunk ramp after the ground": ("shadowed-floor", GROUND + quad(*SUNK_RAMP)),
    "sunk ramp before the ground": ("shadowed-floor", GROUND + quad(*SUNK_RAMP[2:], *SUNK_RAMP[:2])),
    "slit": ("wall-seam", GROUND + wall(500, (-900, 0)) + wall(500, (1, 900))),
    "slit in a slanted wall": ("wall-seam", GROUND + (wall(0, (-900, 0)) + wall(0, (3, 900))).rotated((0, 1, 0), 30)),
    "unwelded wall": (
        "wall-seam",
        GROUND + wall(500, (-900, 0)) + shifted(wall(500, (0, 900)), (0, 0, 500), (2, 0, 0)),
    ),
    "low tunnel": ("low-clearance", GROUND + box((600, 100, 600), (0, 200, 0))),
    "floor too large": ("out-of-range", floor(0, (-24000, 24000), (-24000, 24000))),
}

ROOM = box((1200, 500, 1200), (0, 250, 0)).inside_out()
RING = floor(0, (-900, -100)) + floor(0, (100, 900)) + floor(0, (-100, 100), (-4000, -100))

SOUND = {
    "ground": GROUND,
    "floating box": GROUND + SLAB,
    "turned boxes": GROUND + SLAB.rotated((0, 1, 0), 37) + box(300, (700, 150, 0)).rotated((0, 1, 0), 11),
    "stacked and sunken boxes": GROUND + box(400, (0, 100, 0)) + box(200, (0, 350, 0)) + box(200, (200, 100, 100)),
    "slab with no sides": GROUND + floor(600, (-200, 200), (-200, 200)) + ceiling(400, (-200, 200), (-200, 200)),
    "two-sided sheet": GROUND + floor(400, (-200, 200), (-200, 200)) + ceiling(400, (-200, 200), (-200, 200)),
    "room with no roof": ROOM,
    "room on wider ground": GROUND + ROOM,
    "pit": RING + floor(0, (-100, 100), (100, 4000)) + PIT,
    "bottomless pit": RING + floor(0, (-100, 100), (100, 4000)),
    "sharp notch": quad((0, 0, 0), (-900, 0, 900), (-150, 0, 900)) + quad((0, 0, 0), (150, 0, 900), (900, 0, 900)),
    "doorway": GROUND + wall(500, (-900, -100)) + wall(500, (100, 900)),
    "stairs": sum((box((400, 40 * n, 60), (0, 20 * n, 60 * n)) for n in range(1, 8)), GROUND),
    "exact t-junction": WEST + floor(0, (0, 900), (-900, 0)) + floor(0, (0, 900), (0, 900)),
    "floor to the very bounds": floor(0, (-8192, 8192), (-8192, 8192)),
}

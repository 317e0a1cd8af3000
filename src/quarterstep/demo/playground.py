"""The playground: things to jump on ahead, slopes to the left, a pool to the right, and every surface type behind."""

import math

import quarterstep as qs

level = qs.Level("playground", rules="classic")
level.set_start((0, 0, -400))

EDGE = 6400
TILE = 800  # The ground is made of squares this large, so that any of them can be of another type or left out.
Point = tuple[float, float, float]
tiles: dict[tuple[int, int], str | None] = {}  # By their least corner. None is a hole.


def sheet(*corners: Point) -> qs.Mesh:
    return qs.Mesh(corners, [range(len(corners))])


def flat(x: float, z: float, width: float, depth: float, y: float = 0) -> qs.Mesh:
    return sheet((x, y, z), (x, y, z + depth), (x + width, y, z + depth), (x + width, y, z))


def fence(x: float, z: float, width: float, depth: float, low: float, high: float) -> qs.Mesh:
    """Four walls that face outward."""
    ring = [(x, z), (x, z + depth), (x + width, z + depth), (x + width, z)]
    corners = [(across, y, along) for y in (low, high) for across, along in ring]
    return qs.Mesh(corners, [(i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4) for i in range(4)])


def block(x: float, z: float, width: float, depth: float, height: float, color: str) -> None:
    """A box on the ground. It has no underside, which under classic rules could be an invisible wall."""
    cap = flat(x, z, width, depth, height) + fence(x, z, width, depth, height - 70, height)
    level.add(
        cap.colored(color, chequer=True) + fence(x, z, width, depth, 0, height - 70).colored("#fff3e0", chequer=True)
    )


def pit(x: int, z: int, columns: int, rows: int, depth: float, *bottoms: str) -> None:
    """A hole whose bottom is strips of the given types, from -z to +z."""
    tiles.update({(x + i * TILE, z + j * TILE): None for i in range(columns) for j in range(rows)})
    level.add(fence(x, z, columns * TILE, rows * TILE, -depth, 0).inside_out())
    strip = rows * TILE / len(bottoms)
    for number, surface in enumerate(bottoms):
        level.add(
            flat(x, z + number * strip, columns * TILE, strip, -depth), surface=surface, flow=(1, 0, 0), flow_level=2
        )


def sign(text: str, x: float, z: float, y: float = 230) -> None:
    level.add_label(text, (x, y, z))


def build_jumps() -> None:
    for step, color in enumerate(("#ffd166", "#ffb45c", "#ff9166", "#f2708a", "#c96bb8")):
        block(500, 1200 + 500 * step, 700, 500, 200 * (step + 1), color)
    sign("Jump", 850, 1150, 330)
    block(-1300, 1300, 700, 700, 340, "#62c6d9")
    sign("Grab the ledge", -950, 1250, 470)
    block(-1300, 2400, 700, 700, 490, "#5aa9e6")
    sign("Backflip", -950, 2350, 620)
    block(-1300, 3500, 700, 700, 610, "#7f8cf0")
    sign("Triple jump", -950, 3450, 740)
    block(-800, 4800, 500, 1000, 2000, "#ffd166")
    block(300, 4800, 500, 1000, 2000, "#ffd166")
    sign("Wall kick", 0, 4750, 500)
    block(1200, 3200, 1400, 500, 1000, "#c96bb8")
    block(3700, 3100, 900, 700, 1000, "#c96bb8")
    sign("Long jump", 2500, 3450, 1230)
    for x in (-3500, -2100):
        block(x, 3000, 200, 800, 380, "#f2c12e")
    level.add(flat(-3300, 3000, 1200, 800, 380).inside_out(), surface="hangable")
    level.add(qs.Mesh.box((1600, 60, 800), (-2700, 420, 3400)).colored("#f2c12e", chequer=True))
    sign("hangable: jump and hold", -2700, 2950, 560)
    level.add(qs.Mesh.box((500, 60, 500)).colored("#ff9166", chequer=True), name="lift", at=(1300, 40, 5300))
    sign("Lift", 1300, 4950)


@level.every_tick
def move_lift(world: qs.World) -> None:
    world.object("lift").position = 1300, 1005 - 965 * math.cos(world.tick * math.tau / 420), 5300


def build_slopes() -> None:
    block(5600, -1600, 800, 4000, 900, "#7cc06b")
    slopes = (("not_slippery", 900), ("default", 2600), ("default", 900), ("slippery", 1700), ("very_slippery", 2600))
    for number, (surface, length) in enumerate(slopes):
        near, far, foot = -1600 + number * TILE, -800 + number * TILE, 5600 - length
        level.add(sheet((foot, 0, near), (foot, 0, far), (5600, 900, far), (5600, 900, near)), surface=surface)
        level.add(
            sheet((foot, 0, near), (5600, 900, near), (5600, 0, near))
            + sheet((foot, 0, far), (5600, 0, far), (5600, 900, far))
        )
        sign(f"{surface.replace('_', ' ')}, {math.degrees(math.atan2(900, length)):.0f}°", foot - 50, near + 400)


def build_pool() -> None:
    pit(-5600, -1600, 4, 4, 1100, "water", "water", "water", "flowing_water")
    level.add_water((-4000, -580, 0), size=(3200, 1040, 3200))
    level.add_whirlpool((-4900, -800, -900), 12)
    sign("Pool: water", -2400, -400)
    sign("flowing water", -3200, 1200, 130)
    sign("whirlpool", -4900, -900, 130)


def build_surfaces() -> None:
    rows = {
        (-5600, -3200): "slow ice slippery not_slippery noise_default hard horizontal_wind burning",
        (-5600, -4800): "shallow_quicksand quicksand deep_quicksand instant_quicksand",
        (800, -4800): "shallow_moving_quicksand moving_quicksand deep_moving_quicksand instant_moving_quicksand",
        (-6400, -5600): "timer_start timer_end warp instant_warp_1b",
        (0, -5600): "painting_wobble_a6 painting_warp_d3 look_up_warp mgr_music",
        (-5600, -6400): "close_camera boss_fight_camera camera_free_roam camera_8_dir",
        (800, -6400): "camera_middle camera_rotate_right camera_rotate_left death_plane",
    }
    for (x, z), names in rows.items():
        tiles.update({(x + 2 * TILE * column, z): name for column, name in enumerate(names.split())})
    for (x, z), surface in tiles.items():
        if surface:
            sign(surface.replace("_", " "), x + 400, z + 400)

    pit(-5600, 4000, 2, 2, 4500, "vertical_wind")
    sign("vertical wind", -4800, 4000)
    pit(-3200, 4800, 1, 1, 200, "default")
    level.add(flat(-3200, 4800, TILE, TILE), surface="intangible")
    sign("intangible", -2800, 4800)
    pit(2400, 4800, 1, 1, 220, "default")
    level.add_gas((2800, -110, 5200), size=(800, 220, 800))
    sign("poison gas", 2800, 4800)
    for number, surface in enumerate(
        ("burning", "vanish_cap_walls", "no_cam_collision", "camera_boundary", "wall_misc")
    ):
        x = 3500 + 600 * number
        level.add(flat(x, 5200, 400, 200, 500) + fence(x, 5200, 400, 200, 0, 500), surface=surface)
        sign(surface.replace("_", " "), x + 200, 5150, 600)


def build_ground() -> None:
    for z in range(-EDGE, EDGE, TILE):
        for x in range(-EDGE, EDGE, TILE):
            if surface := tiles.get((x, z), "default"):
                level.add(flat(x, z, TILE, TILE), surface=surface, flow=(1, 0, 0), flow_level=1)
    level.add(fence(-EDGE, -EDGE, 2 * EDGE, 2 * EDGE, -500, 0).colored("#b08d6a", chequer=True))
    level.add(flat(-8000, -8000, 16000, 16000, -7000), surface="death_plane", visible=False)


build_jumps()
build_slopes()
build_pool()
build_surfaces()
build_ground()
sign("Slopes", 2300, 400)
sign("Surface types", 0, -2000)

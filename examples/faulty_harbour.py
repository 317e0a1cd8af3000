"""A harbour with one collision fault of each common kind. Try `quarterstep check`, or `play` and then F5."""

import quarterstep as qs

level = qs.Level("faulty harbour", rules="classic")
level.set_start((0, 0, -1500))


def sheet(*corners):
    return qs.Mesh(corners, [range(len(corners))])


def flat(x, z, width, depth, y=0):
    return sheet((x, y, z), (x, y, z + depth), (x + width, y, z + depth), (x + width, y, z))


def wall(start, end, height, lean=0):
    """It faces the right, as seen going from `start` to `end`."""
    (x1, z1), (x2, z2) = start, end
    return sheet((x1, 0, z1), (x2, 0, z2), (x2, height, z2 + lean), (x1, height, z1 + lean))


def tower(x, z, radius, bottom, top, color):
    level.add(qs.Mesh.cylinder(radius, top - bottom, (x, (bottom + top) / 2, z), sides=6).colored(color))


# The ramp starts at the height of the ground and is listed after it, so the ground hides it.
level.add((flat(-3000, -2000, 3600, 4400) + flat(602, -2000, 2398, 4400)).colored("#9ccf7a"))  # With a crack.
level.add(sheet((-2700, 0, -600), (-2700, 500, 1200), (-2100, 500, 1200), (-2100, 0, -600)).colored("#e9c58b"))
level.add(qs.Mesh.box((1400, 500, 900), (-2100, 250, 1650)).colored("#d9a066"))

# The deck's underside pokes out by one unit.
level.add(qs.Mesh.box((900, 120, 700), (-700, 240, 300)).colored("#f2c14e"))
level.add(flat(-1150, -50, 901, 700, 179).inside_out().colored("#b98a2e"))

# The sea wall has a slit, and its last stretch leans.
level.add((wall((900, 2200), (-1400, 2200), 600) + wall((2000, 2200), (903, 2200), 600)).colored("#f4e3c8"))
level.add(wall((3000, 2200), (2000, 2200), 600, lean=8).colored("#f4e3c8"))

# The arch looks just high enough.
level.add(qs.Mesh.box((800, 100, 500), (1900, 200, -900)).colored("#ef8a72"))

for step in range(4):
    tower(1900, 900, 800 - 170 * step, 0 if not step else 250 * step, 250 * step + 250, "#8fb8de")
for x in (-2200, -400, 1400):
    level.add(qs.Mesh.box((500, 200, 1400), (x, -100, -2700)).colored("#c79a6b"))
level.add(flat(-4500, -4500, 9000, 8000, -3000), surface="death_plane", visible=False)

if __name__ == "__main__":
    qs.play(level)

"""The level. Save this file while the game is running, and it changes round you.

The character is 160 tall and jumps 242 high. Points are (x, y, z): y is up, and at the start z is ahead and x is left.
"""

from behaviors import Balloon

import quarterstep as qs
from quarterstep import Mesh, library

TITLE = "My game"

level = qs.Level(TITLE)
level.set_game(TITLE)
level.add_screen("title", TITLE, "Find the star!")
level.set_sky("day")  # Try sunset, night, snow or space.
level.set_music("meadow")
level.set_start((0, 0, -600))


def island(radius, at):
    """Grass on a cone of rock, with the middle of its top at a point."""
    grass = Mesh.cylinder(radius, 70, (0, -35, 0), sides=11).colored("#79c25a", chequer=True)
    rock = Mesh.cylinder(radius / 5, radius, (0, -70 - radius / 2, 0), top=radius * 0.93, sides=11)
    level.add(grass + rock.colored("#b08d6a"), at=at)


island(1100, (0, 0, 0))
level.add_object(library.Sign, (200, 0, -450), yaw=200, text="{move} to run, {jump} to jump. Find the star!")
level.add_object(library.CoinFormation, (0, 0, 150))
level.add_object(library.Tree, (620, 0, 480))
level.add_object(library.Pine, (-700, 0, 250))
level.add_object(library.Box, (-520, 0, -180), yaw=25, contents=library.Coin, count=3)

island(350, (1450, 140, 950))
level.add_object(library.Beetle, (1450, 140, 950), roam=150, sight=300)

island(300, (-1350, 200, 1100))
level.add_object(library.BlueCoin, (-1350, 200, 1100))

level.add_object(library.SlidingPlatform, (0, 0, 1290), to=(0, 0, 2290), name="ferry", waits=True)

island(600, (0, 0, 3080))
level.add_object(library.Checkpoint, (220, 0, 2720), radius=330)  # After a fall, the character comes back here.
level.add_object(library.Palm, (-350, 0, 3300))
level.add_object(Balloon, (0, 30, 3080), name="balloon")
level.add_object(library.Star, (0, 650, 3080), name="Up and away")

if __name__ == "__main__":
    qs.play(qs.load(__file__), reload=True)

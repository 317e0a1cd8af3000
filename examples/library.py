"""One of nearly everything in the standard library, on a lawn."""

import quarterstep as qs
from quarterstep import Mesh, library

level = qs.Level("library")
level.add(Mesh.box((3600, 200, 3000), (0, -100, 500)).colored("#8fcf6f"))
level.set_start((0, 0, -650))
add = level.add_object

add(library.Sign, (260, 0, -520), yaw=195, text="Pound the blue switch. Throw the keg at the grey box.")
add(library.CoinFormation, (0, 0, -100), count=3)
add(library.RedCoin, (-200, 0, -420))
add(library.RedCoinStar, (0, 100, 600), name="Red coin")
add(library.ExtraLife, (-400, 0, -520))
add(library.Heart, (520, 0, -420))
add(library.Beetle, (-420, 0, -60), yaw=150, sight=250)
add(library.Bomb, (330, 0, -90), yaw=200, sight=250)
add(library.BlueCoinSwitch, (-680, 0, -380))
add(library.CoinFormation, (-1300, 0, -500), shape="ring", kind=library.BlueCoin, channel="blue coins")
add(library.Spring, (760, 0, -180))
add(library.Box, (-820, 0, 260), yaw=20, contents=library.Coin, count=3)
add(library.StrongBox, (-1080, 0, 340), contents=library.ExtraLife)
add(library.ItemBox, (-330, 300, 420), yaw=25, contents=library.BlueCoin)
add(library.Flame, (330, 0, 350))
add(library.Flamethrower, (1250, 45, 250), pitch=90, reach=420, rests=30)
add(library.Pipe, (820, 0, 420), to="door")
add(library.WarpDoor, (-560, 0, 1000), to="pipe")
add(library.Teleporter, (-130, 0, 420), to="pipe")
level.add_entrance("door", (-560, 0, 800), yaw=180)
level.add_entrance("pipe", (820, 0, 420), yaw=180)
add(library.Launcher, (380, 0, 850), to=(-1500, 0, 1700))
add(library.Pole, (-60, 0, 1150))
add(library.SlidingPlatform, (300, 380, 1450), to=(300, 380, 2600))
add(library.Star, (300, 420, 1450), name="Ferry", host="SlidingPlatform")
add(library.Tree, (-1150, 0, 1150))
add(library.Pine, (-1550, 0, 850))
add(library.Palm, (1150, 0, 1150))

if __name__ == "__main__":
    qs.play(level)

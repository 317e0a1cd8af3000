"""The Last Lantern, a short game from its title to its credits: `quarterstep play examples/lantern/game.py`."""

import cast
import props
from props import ICE, ROSE, X, Y

import quarterstep as qs
from quarterstep import Mesh, cameras, library

level = qs.Level("The Last Lantern")

# The spin.


@qs.action(
    airborne=True,
    when=lambda body: body.pressed.spin and body.action in ("idle", "walk", "land", "jump", "double_jump", "slow_down"),
    clip="spin",
)
def spin(body, world):
    """A little hop that strikes all round."""
    if body.ticks == 0:
        body.vertical_speed = max(body.vertical_speed, 28)
        world.emit("spin", body.position)
    if body.ticks == 16:
        return body.switch_now("fall")
    body.hit(130, arc=360)
    body.steer_in_air()
    if body.air_step() == "landed":
        return body.switch_next_tick("land")
    return None


level.add_button("spin", key="L", pad="Y", help="{spin} strikes all round, and lights lanterns")
level.add_action(spin)
level.add_burst("spin", props.SPARKS)

# The isles at dusk: the village, the meadow, and stepping stones that are seen from the side.

level.set_sky("sunset")
level.set_music("meadow")
level.set_start((0, 0, -750))
STONES = ((0, 5350), (130, 6050), (260, 6750), (130, 7500), (300, 8200))  # The height and the z of each.
FAR_ISLES = ((4200, -300, 4600), (5800, 500, 7000), (3900, 100, 9200), (-3200, 200, 3000), (3400, 400, 2000))
for at, radius in (((0, 0, 0), 1300), ((0, 0, 3900), 1000), ((0, 300, 9600), 950)):
    level.add(props.isle(radius), at=at)
for y, z in STONES:
    level.add(props.isle(240), at=(0, y, z))
for number, at in enumerate(FAR_ISLES):
    level.add(props.isle(520) + props.tree(("#ffa9c6", "#ffb43c")[number % 2]).scaled(1.5), at=at, solid=False)
for x, z, color in ((-950, -350, "#ffa9c6"), (950, 450, "#ffb43c"), (650, 4350, "#ffa9c6"), (-700, 3700, "#4aab5c")):
    level.add(props.tree(color), at=(x, 0, z))
for at, radius in (((0, 0, 0), 1150), ((0, 0, 3900), 850)):
    level.add(props.flowers(radius), at=at, solid=False)
level.add(props.cottage().rotated(Y, 135), at=(-680, 0, 560))
level.add_emitter((0, 200, 0), props.FIREFLIES)
level.add_object(cast.Keeper, (260, 0, 50), yaw=200, name="Old Wick")
level.add_object(cast.Bridge, (0, -895, 2100))
for at in ((-300, 0, 1080), (300, 0, 1080), (-330, 300, 9350), (330, 300, 9350)):
    level.add_object(cast.StreetLamp, at)
for at in ((-250, 0, 3700), (350, 0, 4100)):
    level.add_object(cast.Grub, at, yaw=180)
level.add_object(library.Checkpoint, (0, 0, 4600))

level.add_camera_zone(cameras.SideOn((1, 0, 0), distance=1500), (0, 0, 6850), size=(1500, 3000, 3900))
level.add_object(cast.Mothling, (0, 560, 7500), yaw=180)
for y, z in STONES:
    level.add_object(library.Coin, (0, y + 230, z + 350))
crag = Mesh.sphere(620, (0, 620, 10050), detail=3).scaled((1.2, 1, 1)).lumpy(70, 300).flat()
level.add(crag.colored(props.speckled("#8987a6", "#a09db6")))
level.add(Mesh.capsule(170, 200, (0, 400, 9560), detail=3).colored(props.INK).glowing(), solid=False)
level.add_warp((0, 300, 9420), "cave", radius=150)

# The cave, where three lanterns call down a moonbeam.

cave = level.area(2)
cave.set_sky("cave", brightness=0.35)
cave.set_music("hub")


def roof(x, z):
    return max(1500 * (1 - ((x / 1700) ** 2 + (z / 2900) ** 2) ** 2), -300)


vault = Mesh.terrain(roof, (3800, 6200), detail=20).lumpy(110, 500).flat().inside_out()
cave.add(Mesh.terrain(lambda x, z: 0, (3800, 6200), detail=24).colored(props.speckled("#b3a4b4", "#a99bb0", "#bbacb8")))
cave.add(vault.colored(props.speckled("#8f86b8", "#8179ab", "#9a90c2")))
cave.add_entrance("cave", (0, 0, -1700))
cave.add_emitter((0, 300, 0), props.FIREFLIES)
cave.add_object(cast.Lantern, (-300, 0, -1350), lit=True)
cave.add_object(library.Sign, (300, 0, -1350), yaw=180, text="Light three lanterns with {spin}.")
for x, y, z in ((650, 0, -500), (-750, 170, 350), (600, 170, 1200)):
    cave.add(Mesh.cylinder(400, y + 20, (x, y / 2 - 8, z), top=340, sides=7).colored("#9a90c2"))
    cave.add_object(cast.Lantern, (x, y, z))
for x, z, colors in ((-1250, -700, ICE), (1350, 350, ROSE), (-850, 1750, ROSE), (450, 2300, ICE)):
    cave.add(props.crystals(*colors).scaled(1.8).rotated(Y, z), at=(x, 0, z))
    cave.add_light((x * 0.9, 300, z * 0.9), colors[0], radius=1100)
for at in ((-250, 0, -300), (100, 0, 700)):
    cave.add_object(cast.Grub, at, yaw=180)
cave.add_object(cast.Moonbeam, (-100, 0, 1800))

# The moon.

moon = level.area(3)
moon.set_sky("space", brightness=0.65)
moon.set_music(None)
moon.add(Mesh.sphere(cast.MOON_RADIUS, detail=9).flat().colored(props.speckled("#9a9ccb", "#8f92c4", "#a3a4d0")))
moon.add_gravity(qs.gravity.Point(distant=cast.MOON_RADIUS))
moon.add_camera_zone(cameras.Follow(distance=1500, pitch=52))
moon.add_entrance("moon", (0, 940, -342))
for number in range(14):
    crater = Mesh.torus(90 + 25 * (number % 4), 26, (0, cast.MOON_RADIUS - 18, 0), detail=3).flat().colored("#7476ae")
    feature = crater if number % 3 else props.crystals(*ICE).scaled(0.7).moved((0, cast.MOON_RADIUS - 10, 0))
    moon.add(feature.rotated(X, 32 + 10 * number).rotated(Y, 80 + 137 * number), solid=False)
moon.add_object(cast.Beacon, (0, 500, 866))
moon.add_object(cast.Gloam, (0, 1150, 450), yaw=180)
moon.add_object(library.Heart, (0, -1020, 0))

# The title, the HUD and the credits.

CREDITS = """The moon is lit, and Old Wick has nearly reached the bridge.

Pip, as the lamplighter
Old Wick, as himself
Gloam and her children

Made with Quarterstep. Thank you for playing!"""

level.set_game("The Last Lantern", rewind=False, debug_keys=False)
level.hide_hud("banner")
level.add_screen("title", "The Last Lantern", items={"Play": "resume", "Settings": "settings", "Quit": "quit"})
level.add_screen("credits", "The End", CREDITS, items={"Play again": "new_game", "Quit": "quit"})


@level.on(qs.events.Attacked)
def strike_sparks(world, event):
    world.emit("spin", world.player.position)


@level.hud
def draw_hud(hud, world):
    if dark := cast.dark_lanterns(world):
        hud.text(f"Lanterns to light: {dark}", "top_right", offset=(-20, 16), color=props.FLAME)
    if world.area == 3 and (boss := world.object("Gloam")).fighting and not world.dialogue:
        hud.text("Gloam, the Great Moth", "bottom", offset=(0, -36), size=22)
        hud.bar(boss.hearts / boss.HEARTS, "bottom", offset=(0, -12), size=(440, 18), color="#d2639f")


if __name__ == "__main__":
    qs.play(level)

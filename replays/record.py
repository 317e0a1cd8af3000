"""Records the game's replays again: `python replays/record.py [NAME ...]`. Each wins all that its level has."""

import math
import sys
from pathlib import Path

from pilot import Pilot

import quarterstep as qs
from quarterstep.demo.courses import HUB
from quarterstep.demo.mountain import JETTY, SLIDE
from quarterstep.demo.planets import GEODE, GEODE_RADIUS, in_geode, on_doughnut, on_sweet, out, way


def hub():
    pilot = Pilot("demo")
    pilot.run((0, 0, -900))
    pilot.jump((-800, 160, -100), (-1250, 330, 350))
    pilot.run((-300, 0, -300), (1200, 0, -200), (1550, 0, 200))
    pilot.jump((2950, -60, 1650), long=True, within=300)
    pilot.run((3100, -60, 1800))
    pilot.jump((1800, 0, 480), long=True, within=300)
    pilot.run((1200, 0, -200), (200, 0, -200), (-60, 0, 300))
    pilot.jump((-150, 300, 1750), chain=2, within=350)
    pilot.run((-150, 300, 2250))
    pilot.backflip((-150, 700, 2800))
    pilot.run((-230, 700, 3000), (-300, 700, 3480))
    pilot.wait(15)
    pilot.kick_walls(90, (-630, 1460, 3500))
    pilot.win((-630, 1520, 3500))
    return pilot


def mountain():
    pilot = Pilot("demo:mountain")
    pilot.run((80, 400, -5000), within=200)
    pilot.run((-700, 130, -4050))
    pilot.jump((-1950, 250, -4000), (-2550, 330, -4450), (-3300, 410, -4600), (-3850, 500, -4050))
    pilot.jump((-3560, 640, -3520))
    pilot.win((-3400, 700, -3350))
    pilot.launch((-3230, 640, -3150))

    pilot.run((1500, 120, -4100))
    pilot.swim((3700, -720, -4300), lambda: len(pilot.stars) == 2)
    pilot.wait(70)
    pilot.swim((1500, 900, -4100), lambda: pilot.player.action == "walk")

    pilot.run((0, 120, -2900), (0, 480, -1100), (300, 480, -500))
    pilot.jump((1150, 660, 200))
    pilot.run((1500, 660, 500))
    pilot.jump((2250, 840, 1400))
    pilot.run((2500, 840, 1850), (2350, 1250, 3150), (2200, 1250, 3700), (1800, 1250, 4150))
    pilot.jump((950, 1400, 4650), (130, 1550, 4900), (-700, 1700, 4700))
    pilot.run((-1450, 1700, 4200), (-1580, 1750, 3500), (-1720, 1830, 2900), (-1850, 1900, 2100), (-1750, 1900, 1700))
    pilot.jump((-1050, 2100, 1200), (-200, 2300, 1000), (700, 2500, 1250), (350, 2700, 1850))
    pilot.win((0, 2760, 2100))

    pilot.run((-500, 2700, 2300), SLIDE[0])
    for point in SLIDE[2:]:
        pilot.touch(point, lambda point=point: math.dist(point, pilot.player.position) < 800)
    pilot.touch(JETTY, lambda: math.dist(JETTY, pilot.player.position) < 600)
    print(f"The slide took {pilot.world.race_ticks / 30:.1f} seconds")
    pilot.until(lambda: pilot.player.action == "idle")
    pilot.win("race star")
    return pilot


def planets():
    def nearest(kind):
        places = (thing.position for thing in pilot.world.objects if isinstance(thing, kind))
        return min(places, key=lambda place: math.dist(place, pilot.player.position))

    pilot = Pilot("demo:planets")
    pilot.wait(10)
    pilot.launch(nearest(qs.library.Launcher))
    pilot.run((2550, 200, 3500))
    pilot.launch(nearest(qs.library.Launcher))
    pilot.run(*(on_doughnut(185 - 18 * n, 22.5 * n) for n in range(17)), within=60)
    pilot.wait(20)
    pilot.win(on_doughnut(262, 0, 60))
    pilot.run(on_doughnut(300, 0))
    pilot.launch(nearest(qs.library.Launcher))
    pilot.run(*(on_sweet(*spot) for spot in ((850, 50), (400, 55), (200, 0), (20, -55), (-400, -55), (-650, -20))))
    pilot.launch(nearest(qs.library.Launcher))
    pilot.launch(nearest(qs.library.Launcher))
    pilot.warp(out(GEODE, (0, GEODE_RADIUS + 162, 0)))
    pilot.run(*(in_geode(tilt) for tilt in range(150, 20, -20)))
    pilot.win(in_geode(4, lift=60))
    pilot.run(*(in_geode(tilt, 180) for tilt in range(30, 160, 30)))
    pilot.warp(in_geode(180, lift=170))
    pilot.launch(out(GEODE, GEODE_RADIUS * way(36, 130)))
    pilot.touch("Star", lambda: len(pilot.stars) == 3)
    return pilot


def foundry():
    pilot = Pilot("demo:foundry")
    pilot.jump((130, 30, 1100), (-200, 90, 1800), "SlidingPlatform", (0, 90, 3250))
    pilot.touch((0, 90, 4000), lambda: pilot.player.airborne)
    pilot.until(lambda: not pilot.player.airborne)
    pilot.jump((0, 1000, 5150), (0, 1000, 6550), within=250)
    pilot.touch((0, 1000, 7600), lambda: pilot.player.airborne)
    pilot.until(lambda: not pilot.player.airborne)

    pilot.touch("Flipper", lambda: pilot.player.airborne)
    pilot.until(lambda: not pilot.player.airborne)
    pilot.jump((-2150, 1000, 7650), within=250)
    pilot.win((-2700, 900, 7650))
    pilot.until(lambda: pilot.player.position[1] < 100 and not pilot.player.airborne)
    pilot.launch("Launcher")

    pilot.touch((0, 90, 9200), lambda: pilot.player.airborne)
    pilot.until(lambda: not pilot.player.airborne)
    pilot.run((600, 400, 9550), (600, 500, 10250))
    pilot.run((600, 500, 11200))
    pilot.touch((600, 500, 12000), lambda: pilot.player.airborne)
    pilot.until(lambda: not pilot.player.airborne)
    pilot.run((100, 0, 11950))
    pilot.jump((0, 40, 12950), (-150, 100, 14000), (150, 160, 14700), (0, 220, 15400), within=200)
    pilot.win((0, 280, 15750))
    return pilot


def lantern():
    """From the title to the credits of the example game."""

    def spin_at(goal, reach, done):
        def go():
            yaw, distance, _ = pilot.bearing(goal)
            pilot.push(yaw, spin=distance < reach and pilot.world.tick % 2 == 0)

        pilot.attempt(lambda: pilot.until(done, go, 200))

    def beat(name):
        """The nearest of that name."""
        thing = min(
            (each for each in world.objects if each.name == name), key=lambda each: pilot.bearing(each.position)[1]
        )
        count = len(defeated())
        spin_at(thing.position, 420, lambda: len(defeated()) > count)
        pilot.until(lambda: not pilot.player.airborne)

    def defeated():
        return [event for event in pilot.events if isinstance(event, qs.events.Attacked)]

    def fight(until, side, wary, away):
        """Circle at a distance, spin at what it sends, and run in when it is dazed."""

        def go():
            yaw, distance, _ = pilot.bearing("Gloam")
            young = [pilot.bearing(each.position)[1] for each in world.objects if each.name in ("Mothling", "Spore")]
            spins = min(young, default=999) < wary and world.tick % 2 == 0
            if world.object("Gloam").action:
                pilot.push(yaw, spin=spins or (distance < 330 and world.tick % 2 == 0))
            else:
                pilot.push(yaw + side * (away if distance < 600 else 75), 0.9, spin=spins)

        pilot.until(until, go, 400)

    pilot = Pilot(Path(__file__).parents[1] / "examples" / "lantern" / "game.py")
    world = pilot.world
    pilot.wait(15)
    pilot.run((170, 0, -110), within=40)
    pilot.wait(15)
    pilot.press(attack=True)
    pilot.until(lambda: world.dialogue)
    pilot.read()
    pilot.wait(125)
    pilot.run((0, 0, 900), (0, 0, 3000))
    beat("Grub")
    pilot.run((0, 0, 4600))
    pilot.jump((0, 0, 5350), (0, 130, 6050), (0, 260, 6750))
    pilot.attempt(lambda: pilot.until(lambda: pilot.bearing("Mothling")[1] < 190))
    pilot.press(spin=True)
    pilot.wait(20)
    pilot.jump((0, 130, 7500), (0, 300, 8200), (0, 300, 8950))
    pilot.touch((0, 300, 9500), lambda: world.area == 2)

    pilot.wait(15)
    pilot.run((100, 0, -1300))
    spin_at((650, 0, -500), 260, lambda: pilot.player.action == "spin")
    pilot.wait(15)
    beat("Grub")
    for lamp in ((-750, 170, 350), (600, 170, 1200)):
        pilot.jump((lamp[0] * 0.8, 170, lamp[2] - 140), within=150)
        spin_at(lamp, 200, lambda: pilot.player.action == "spin")
        pilot.wait(15)
    pilot.wait(70)
    pilot.touch("Moonbeam", lambda: pilot.bearing("Moonbeam")[1] < 150)
    pilot.until(lambda: world.area == 3)

    for hearts in range(6, 0, -1):
        if hearts % 2 == 0:
            pilot.until(lambda: world.dialogue)
            pilot.read()
        hit = [lambda hearts=hearts: world.object("Gloam").hearts < hearts]
        pilot.attempt(fight, hit, (1, -1), (260, 200, 360), (130, 100, 160))
    pilot.until(lambda: world.dialogue)
    pilot.read()
    pilot.until(lambda: qs.events.ScreenShown("credits") in pilot.events)
    return pilot


ROUTES = {route.__name__: route for route in (hub, mountain, planets, foundry, lantern)}

if __name__ == "__main__":
    for name in sys.argv[1:] or ROUTES:
        pilot = ROUTES[name]()
        if name != "lantern":
            pilot.until(lambda pilot=pilot: pilot.world.level_name == HUB)
        pilot.replay.save(Path(__file__).with_name(f"{name}.json"))
        print(f"{name}: {len(pilot.replay.inputs)} ticks win {', '.join(pilot.stars) or 'the game'}")

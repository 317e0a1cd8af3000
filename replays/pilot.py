"""Steers the character from place to place with ordinary inputs, under any gravity.

Each leg is tried in several ways from a snapshot, and the first try that arrives unhurt is kept.
"""

import itertools
import math

import numpy as np

import quarterstep as qs

_PAN = 3  # The most degrees a tick by which it turns the camera.
_SWIMMING = ("plunge", "tread", "stroke", "glide", "flutter")


class Lost(Exception):
    """A try did not arrive."""


class Pilot:
    def __init__(self, level):
        self.world = qs.World(qs.load(level))
        self.world.camera.follow = True
        self.player, self.replay = self.world.player, qs.Replay(self.world.snapshot())
        self.events = []

    @property
    def stars(self):
        return self.world.progress.get("stars", ())

    def place_of(self, goal):
        """A goal is a point, or the name of an object."""
        return np.array(self.world.object(goal).position if isinstance(goal, str) else goal, float)

    def bearing(self, goal):
        """The yaw toward a goal, how far it is along the ground, and how far up."""
        offset, up, facing = self.place_of(goal) - self.player.position, self.player.up, self.player.facing
        left, ahead = offset @ np.cross(up, facing), offset @ facing
        return self.player.yaw + math.degrees(math.atan2(left, ahead)), math.hypot(left, ahead), offset @ up

    def press(self, **held):
        self.replay.inputs.append(pressed := qs.Input(**held))
        for event in self.world.step(pressed):
            self.events.append(event)
            if isinstance(event, qs.events.Hurt | qs.events.Died):
                raise Lost(event)

    def push(self, yaw, strength=1.0, *, pans=True, **buttons):
        """Hold the stick toward a yaw for a tick, and bring the camera round behind."""
        aside = (yaw - self.world.camera.heading + 180) % 360 - 180
        turn = round(max(-_PAN, min(_PAN, aside / 10))) * pans
        angle = math.radians(turn - aside)
        self.press(stick=(strength * math.sin(angle), strength * math.cos(angle)), turn=turn, **buttons)

    def until(self, done, act=None, ticks=400):
        for _ in range(ticks):
            if done():
                return
            (act or self.press)()
        raise Lost(f"out of time at {np.round(self.player.position)}, in {self.player.action}")

    def wait(self, ticks):
        for _ in range(ticks):
            self.press()

    def read(self):
        """Go through a dialogue at a reader's pace, and give the first answer to any question."""
        while page := self.world.dialogue:
            self.wait(20 + len(page.text) // 2)
            self.press(jump=True)

    def attempt(self, leg, *choices):
        """Try `leg` with each combination of the choices: at once, and then after longer and longer waits."""
        saved, length, faults = self.world.snapshot(), len(self.replay.inputs), []
        heard = len(self.events)
        for pause, *choice in itertools.product(range(0, 300, 12), *choices):
            try:
                self.wait(pause)
                return leg(*choice)
            except Lost as fault:
                faults.append(fault)
                self.world.restore(saved)
                del self.replay.inputs[length:], self.events[heard:]
        raise Lost(f"no way on from {np.round(self.player.position)}; the first try ended with: {faults[0]}")

    def run(self, *goals, within=90):
        def leg(goal):
            def there():
                return math.dist(self.place_of(goal), self.player.position) < within + 60 > self.bearing(goal)[1] + 60

            self.until(there, lambda: self.push(self.bearing(goal)[0]), 200)

        self.attempt(lambda: [leg(goal) for goal in goals])

    def fly(self, goal):
        """Hold jump until landing, and brake so as not to come down beyond the goal."""

        def steer():
            yaw, distance, rise = self.bearing(goal)
            lift = self.player.vertical_speed
            ticks = (lift + math.sqrt(max(lift * lift - 8 * rise, 0))) / 4
            self.push(yaw + 180 * (self.player.speed * ticks > distance + 40), jump=True, pans=False)

        steer()
        self.until(lambda: not self.player.airborne, steer, 120)

    def check_landing(self, goal, within):
        _, distance, rise = self.bearing(goal)
        if distance > within or abs(rise) > 70 or "ledge" in self.player.action:
            raise Lost(f"landed at {np.round(self.player.position)}, in {self.player.action}")

    def jump(self, *goals, within=190, chain=1, long=False):
        """Run at each goal and jump to it: with the last of a `chain` of jumps, or with a `long` jump."""

        def leg(goal, run_up):
            for _ in range(run_up):
                self.push(self.bearing(goal)[0])
            for _ in range(chain):
                self.push(self.bearing(goal)[0], crouch=long)
                self.fly(goal)
            self.check_landing(goal, within)

        for goal in goals:
            self.attempt(leg, [goal], range(0, 50, 2))

    def touch(self, goal, done):
        """Run at a goal until that has had its effect."""
        self.attempt(lambda: self.until(done, lambda: self.push(self.bearing(goal)[0]), 200))

    def win(self, goal):
        """Run at a star, jump for it if need be, and celebrate."""
        count = len(self.stars)

        def go():
            yaw, distance, rise = self.bearing(goal)
            self.push(yaw, jump=rise > 130 and distance < 250)

        self.attempt(lambda: self.until(lambda: len(self.stars) > count, go, 200))
        self.wait(70)

    def launch(self, launcher):
        self.touch(launcher, lambda: self.player.action == "dive")
        self.until(lambda: not self.player.airborne)

    def warp(self, goal):
        """Jump onto a pipe or into a painting, and come out at the other end."""

        def leg(run_up):
            for _ in range(run_up):
                self.push(self.bearing(goal)[0])
            level, before = self.world.level_name, self.player.position
            self.fly(goal)
            self.until(
                lambda: self.world.level_name != level or math.dist(before, self.player.position) > 1200, ticks=90
            )
            self.wait(30)

        self.attempt(leg, range(0, 40, 2))

    def swim(self, goal, done):
        def stroke():
            yaw, distance, rise = self.bearing(goal)
            if self.player.action not in _SWIMMING:
                return self.push(yaw)
            aside, dip = (yaw - self.player.yaw + 180) % 360 - 180, math.degrees(math.atan2(-rise, distance))
            return self.press(stick=(-aside / 30, dip / 85), jump=self.world.tick % 20 < 10)

        self.until(done, stroke, 600)

    def kick_walls(self, yaw, goal):
        """Jump at a wall along a yaw, and kick to and fro until the goal can be reached."""

        def leg(run_up):
            for _ in range(run_up):
                self.push(yaw, pans=False)
            self.push(yaw, jump=True, pans=False)
            self.until(lambda: not self.player.airborne, kick, 200)
            self.check_landing(goal, 300)

        def kick():
            self.push(
                self.player.yaw,
                jump=self.player.action != "wall_contact" or not self.replay.inputs[-1].jump,
                pans=False,
            )

        self.attempt(leg, range(2, 20))

    def backflip(self, goal):
        def leg(back):
            away = self.bearing(goal)[0] + 180
            for _ in range(back):
                self.push(away, 0.4, pans=False)
            self.wait(12)
            for _ in range(10):
                self.press(crouch=True)
            self.press(crouch=True, jump=True)
            self.until(lambda: not self.player.airborne, lambda: self.push(away + 180, jump=True, pans=False))
            self.check_landing(goal, 500)

        self.attempt(leg, range(4, 40, 3))

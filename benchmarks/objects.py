"""How the tick grows with the number of objects. Each count's peer is the count a tenth as large."""

import math

from timing import best_times, held_inputs, player_of, print_machine

import quarterstep as qs
from quarterstep import op

TICKS, FRAME = 60, 1 / 30
SPACING = 300  # The crowd grows outward, and stays as dense.


class Coin(qs.Behavior):
    """A native that turns it."""

    def spin(self, world):
        self.yaw += 6

    script = (op.collectable(), op.loop(spin))


class Walker(qs.Behavior):
    """A native that runs physics against the level and turns back at walls and edges."""

    def walk(self, world):
        self.speed = 4
        self.physics(stop_at_edges=True)
        if self.blocked:
            self.yaw += 180

    script = (op.enemy(), op.loop(walk))


class Bumper(qs.Behavior):
    """A native that also asks which other objects it touches."""

    def walk(self, world):
        self.move(4)
        if self.touching():
            self.yaw += 90

    script = (op.hurts(), op.loop(walk))


def crowd(behavior, count):
    level, side = qs.Level(), math.ceil(math.sqrt(count))
    level.add(qs.Mesh.box((40_000, 100, 40_000), (0, -50, 0)))
    level.set_start((-2000, 0, -2000))
    for n in range(count):
        level.add_object(behavior, (n % side * SPACING, 0, n // side * SPACING), yaw=137 * n % 360)
    return qs.World(level)


def main():
    print_machine()
    counts = 24, 240, 2400
    for behavior in (Coin, Walker, Bumper):
        print(f"{behavior.__name__}: {behavior.__doc__}")
        times = best_times(*(player_of(crowd(behavior, count), held_inputs(TICKS)) for count in counts), rounds=5)
        for count, seconds, peer in zip(counts, times, (None, *times), strict=False):
            growth = f", {seconds / peer:.1f} times its peer" if peer else ""
            print(
                f"  {count:5} objects: {seconds / TICKS * 1e3:.3f} ms, {seconds / TICKS / FRAME:.1%} of a frame{growth}"
            )


if __name__ == "__main__":
    main()

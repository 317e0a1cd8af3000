"""Play that meets a level's objects, through the public API alone. As a program, it goes on from saved files."""

import hashlib
import json
import random
import subprocess
import sys
from pathlib import Path

import quarterstep as qs

_STAY = 24  # Ticks near each object.


def tour_tick(world, seed):
    """One tick of a tour, which drops in on one object after another. It depends only on the world and the seed."""
    stop, tick = divmod(world.tick, _STAY)
    draw = random.Random(f"{seed} {stop}").random
    pick, height, yaw, x, y, jump_at, attack_at = (draw() for _ in range(7))
    if not tick and world.objects:
        thing = world.objects[int(pick * len(world.objects))]
        world.player.place(thing.to_world((0, 20 + 200 * height, 0)), yaw=360 * yaw)
    stick = (2 * x - 1, 2 * y - 1) if tick > _STAY / 3 else (0, 0)
    return world.step(qs.Input(stick=stick, jump=tick > 2 * _STAY * jump_at, attack=tick == int(_STAY * attack_at)))


def seen(world):
    """What a game can see of a world."""
    player = world.player
    objects = [
        (thing.name, type(thing).__name__, thing.position, thing.rotation, thing.scale, thing.action, thing.timer)
        for thing in world.objects
    ]
    place = world.tick, world.level_name, world.area
    return place, player.position, player.action, player.health, sorted(world.progress.items()), objects


def hash_of(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def tour(world, seed, ticks):
    """The hash of what happens in so many more ticks."""
    events = [tour_tick(world, seed) for _ in range(ticks)]
    return hash_of((events, seen(world)))


def in_a_new_process(jobs):
    """Each job is a level, a seed, a number of ticks and some snapshot files. Gives the hash of each file's tour.

    Each file is replaced by a snapshot of where its tour ended.
    """
    text = json.dumps(jobs, default=str)
    done = subprocess.run([sys.executable, __file__], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


if __name__ == "__main__":
    for name, seed, ticks, paths in json.load(sys.stdin):
        level = qs.load(name)
        for path in map(Path, paths):
            world = qs.World(level, 999)
            world.restore(qs.Snapshot.load(path))
            print(tour(world, seed, ticks))
            world.snapshot().save(path)

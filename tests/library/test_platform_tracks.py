"""The platforms of the reference's levels, against their recorded poses. The comparison is of bits.

In a `far` track the character stands elsewhere. In an `on` track it starts idle just above the platform, with no input.
"""

import collections
import functools

import numpy as np
import pytest
from support import decomp, rows

import quarterstep as qs
from quarterstep.library.classic.creatures import Walkers
from quarterstep.library.enemies import Roamer

# The tick from which a track is not followed, and why.
PARTED = {
    15: (14, "a flamethrower burns the character"),
    21: (48, "another object hits the character"),
    45: (2, "the reference's buttons are solid where they were a tick before"),
    54: (1, "see UNSET_PITCH"),
    70: (85, "the character has run off, on fire, and an enemy hits it"),
    93: (1, "the reference's roller is solid at the pitch that it had a tick before"),
    104: (100, "the character has fallen off, and meets a solid that is too far away to be one in the reference"),
}
UNSET_PITCH = "bhvJRBSlidingBox"  # On its first tick the reference takes this from a variable that it has not set.


@functools.cache
def poses():
    tracks = collections.defaultdict(list)
    for row in rows("platforms/poses.csv.gz"):
        tracks[row["track"]].append(row)
    return tracks


@functools.lru_cache(1)
def level(name):
    return qs.load(decomp() / "levels" / name)


def point(row, prefix=""):
    return tuple(float(np.float32(row[prefix + axis])) for axis in "xyz")


def put_player(world, track):
    """It keeps the platform that it was riding, which at first is none."""
    body = world._state.character.body
    platform = int(body.platform) if world.tick else -1
    world.player.place(point(track, "player_"))
    world.player.start("idle")
    body.platform = platform


def begin(track):
    """Our creatures do not move as the reference's do, so they are taken away."""
    world = qs.World(level(track["level"]), area=int(track["area"]), act=int(track["act"]))
    for thing in world.objects:
        if isinstance(thing, Roamer | Walkers):
            thing.remove()
    put_player(world, track)
    if track["first_tick"] == "1":
        world.step()
        put_player(world, track)
    named = [thing for thing in world.objects if thing.name == track["behavior"]]
    return world, min(named, key=lambda thing: thing.distance_to(point(track, "spawn_")))


@pytest.mark.parametrize("track", rows("platforms/index.csv"), ids="{0[track]}-{0[behavior]}-{0[mode]}".format)
def test_a_platform_follows_its_track(track):
    world, platform = begin(track)
    end, _ = PARTED.get(int(track["track"]), (None, ""))
    for number, row in enumerate(poses()[track["track"]]):
        tick = int(row["tick"])
        if tick == end:
            break
        if number:
            world.step()
        assert platform.position == point(row), tick
        assert platform.scale[1] == np.float32(row["scale_y"]), tick
        for angle in ("yaw", "roll") if (platform.name, tick) == (UNSET_PITCH, 1) else ("pitch", "yaw", "roll"):
            assert platform[f"oFaceAngle{angle.title()}"] & 0xFFFF == int(row[angle]), tick
        if number and track["mode"] == "on":
            assert (platform.stood_on, world.player.position) == (row["ridden"] == "1", point(row, "player_")), tick
            assert world.player.yaw == (int(row["player_yaw"]) & 0xFFFF) * 360 / 0x10000, tick

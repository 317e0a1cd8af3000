"""Brings the content of a version 2 snapshot to version 3, which only has more."""

from quarterstep.envelope import Content
from quarterstep.state.world import DIRECTION, CameraRow
from quarterstep.world.saved import as_record


def upgrade(old: Content) -> Content:
    player = old["player"]
    hands = player["hands"] | {"buttons": player["buttons"], "blow": {"reach": 0.0, "arc": 0.0}}
    ride = dict.fromkeys(("x", "y", "z", "carried_x", "carried_y", "carried_z", "yaw", "flags"), 0)
    blank = as_record(CameraRow.zeros(1)[0])
    camera = {name: blank[name] for name in DIRECTION} | player["camera"]
    return old | {
        "player": player | {"hands": hands, "ride": ride, "camera": camera},
        "world": old["world"] | {"respawn_is_set": 0},
        "dialogue": None,
    }

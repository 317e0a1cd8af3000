"""Brings the content of a version 2 snapshot to version 3, which only has more."""

from quarterstep.envelope import Content


def upgrade(old: Content) -> Content:
    player = old["player"]
    hands = player["hands"] | {"buttons": player["buttons"], "blow": {"reach": 0.0, "arc": 0.0}}
    return old | {
        "player": player | {"hands": hands},
        "world": old["world"] | {"respawn_is_set": 0},
        "dialogue": None,
    }

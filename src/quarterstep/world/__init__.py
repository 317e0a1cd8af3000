"""A level in play: the order of a tick, the player, the camera, events, snapshots and replays."""

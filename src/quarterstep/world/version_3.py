"""Brings the content of a version 3 snapshot to version 4, which has powers and the corrections to the moves."""

from quarterstep.envelope import Content


def upgrade(old: Content) -> Content:
    """The character goes on with the moves that it had."""
    added = dict.fromkeys(("power_timer", "pitch_rate", "spin", "clip", "last_clip", "clock"), 0)
    return old | {"player": old["player"] | added | {"uncorrected": 1}}

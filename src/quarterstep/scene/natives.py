"""The functions that geo layouts name most."""

from typing import Any


def by_animation_state(world: object, subject: Any, count: int) -> int:
    state = 0 if subject is None else subject.look
    return state if state < count else 0


def by_room(*arguments: object) -> None:
    """Marks a switch that shows the room which the player is in."""


def as_usual(*arguments: Any) -> None:
    """Marks a camera as the game's own, and leaves a lens or a sky as it is."""


NATIVES = {"geo_switch_anim_state": by_animation_state, "geo_switch_area": by_room} | dict.fromkeys(
    ("geo_camera_main", "geo_camera_fov", "geo_skybox_main", "geo_switch_mario_hand_grab_pos"), as_usual
)

"""What a level folder says of an object that it places."""

from typing import Any

from quarterstep.library.thing import Thing


def first_byte(thing: Thing) -> int:
    return thing["oBhvParams"] >> 24 & 0xFF


def second_byte(thing: Thing) -> int:
    return thing["oBhvParams2ndByte"] & 0xFF


def both_bytes(thing: Thing) -> int:
    return first_byte(thing) << 8 | second_byte(thing)


def chosen(options: tuple[Any, ...], number: int) -> Any:
    """The first option also stands for a number that has none."""
    return options[number if number < len(options) else 0]


def wears_given_model(thing: Thing) -> bool:
    return thing._has_model()


def wear(thing: Thing, layout: str) -> None:
    """Give an object that another has made the level's model of this name, if that is fit to be shown."""
    services = thing._services
    key = next((key for key, name in services.definitions.models.layouts.items() if name == layout), 0)
    services.set_model(thing, services.level.shown_model(type(thing), key, services.definitions))


def given_layout(thing: Thing) -> str:
    """The name of the model that it was placed with."""
    key = spawn.model if (spawn := thing._spawn_record()) else ""
    return str(thing._services.definitions.models.layouts.get(key, key))


def face_camera_if_flat(thing: Thing) -> None:
    """The classic coins and trees are single pictures, and a modder's may be either."""
    graph = thing._services.definitions.models.get(thing._services.model_of(thing))
    lists = [node.operands["list"] for node in graph.walk() if "read" in node.operands] if graph else []
    depths = [abs(vertices[:, 2]).max() for painted in filter(None, lists) for _, vertices in painted.batches]
    if depths and max(depths) < 2:
        thing._face_camera()


def centre(thing: Thing, half_height: float) -> None:
    """Our models stand on their position, where the classic star, for one, floats about it."""
    thing._lower_hitbox(half_height)
    if not wears_given_model(thing):
        thing["oGraphYOffset"] = -half_height


def dialog(thing: Thing, number: int) -> str:
    return thing._services.level.resolver.dialog(number) or f"Dialog {number}"

"""`Twin`: what compiled code sees in place of a world or one of its parts."""

from quarterstep.world.compiled.helper import Helper
from quarterstep.world.compiled.intrinsics import Any_


class Twin:
    """It has only the members that behaviours use on every tick. For any other, Python calls the real thing.

    `real` is the path of attributes from a `Bridge` to the thing that this stands for.
    """

    real = ""
    real_class: type = object
    left_to_python: tuple[str, ...] = ()  # Of the members that it inherits from the real class.
    refused: tuple[str, ...] = ()


class _Bridge(Twin):
    real = "itself"
    real_class = Helper


BRIDGE: Any_ = _Bridge()

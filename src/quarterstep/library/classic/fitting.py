"""What a behaviour asks of the level folder that places it."""

from typing import NamedTuple

from quarterstep.library.classic.platforms import ShapedPlatform
from quarterstep.library.thing import Thing


class Needs(NamedTuple):
    """A platform has no shape of its own, and finds one through the tables. Any other behaviour names its shapes."""

    is_platform: bool
    shape_names: tuple[str | None, ...] = ()
    shape_tables: tuple[str, ...] = ()
    path_tables: tuple[str, ...] = ()


def needs_of(behavior: type[Thing]) -> Needs:
    if issubclass(behavior, ShapedPlatform):
        return Needs(is_platform=True, shape_tables=behavior._shape_tables, path_tables=behavior._path_tables)
    return Needs(is_platform=False, shape_names=behavior._shape_names)

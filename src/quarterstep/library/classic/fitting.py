"""What a behaviour asks of the level folder that places it."""

from typing import NamedTuple

from quarterstep.library.classic.platforms import ShapedPlatform
from quarterstep.library.thing import Thing


class Needs(NamedTuple):
    """A platform has no shape of its own, and finds one through the tables or its script. Others may be named."""

    is_platform: bool
    shape_names: tuple[str | None, ...] = ()
    shape_tables: tuple[str, ...] = ()
    path_tables: tuple[str, ...] = ()
    shape_columns: int = 1
    shape_script: str = ""


def needs_of(behavior: type[Thing]) -> Needs:
    if issubclass(behavior, ShapedPlatform):
        tables = behavior._shape_tables, behavior._path_tables
        return Needs(True, behavior._shape_names, *tables, behavior._shape_columns, behavior._shape_script)
    return Needs(is_platform=False, shape_names=behavior._shape_names)

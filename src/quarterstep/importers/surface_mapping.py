"""The surface types that a user has given to a project's own, among the symbols."""

import re
from collections.abc import Mapping
from typing import Any

from quarterstep.collision.surface_types import CustomTypes, SurfaceType
from quarterstep.errors import QuarterstepError

_NAME_OR_NUMBER = re.compile(r"SURFACE_\w+|(0[xX][0-9a-fA-F]{1,4}|0|[1-9][0-9]{0,4})")


def names_a_surface(symbol: object) -> bool:
    """Whether a symbol is a surface type's name in C, or its number."""
    return bool(_NAME_OR_NUMBER.fullmatch(str(symbol)))


def mapped_surfaces(symbols: Mapping[str, Any], custom_types: CustomTypes) -> dict[str | int, int]:
    """Our id for each name or number. A game's own types among them are added to `custom_types`."""
    mapped: dict[str | int, int] = {}
    for symbol, ours in symbols.items():
        if found := _NAME_OR_NUMBER.fullmatch(str(symbol)):
            if not isinstance(ours, str | int | SurfaceType):
                raise QuarterstepError(f"{symbol} must be given a surface type, such as 'ice', not {ours!r:.60}")
            mapped[int(found[1], 0) if found[1] else symbol] = custom_types.id_of(ours)
    return mapped

"""Reads arrays of numbers, tables, animations and droplet settings."""

import re
from typing import Any

import numpy as np

from quarterstep.assets.animation import Animation, animation_from_struct
from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.cmacro import Call, Declaration, Group, Name, Node, Operation
from quarterstep.formats.decomp.dialects import NAMES
from quarterstep.formats.decomp.scripts import model_key
from quarterstep.formats.decomp.sources import SourceFiles, items_of
from quarterstep.numeric.records import Array
from quarterstep.script.instructions import Symbol

_PUNCTUATION = str.maketrans("{},", "   ")
_SLICE = 1 << 20  # Characters read at a time, so that a huge array is never a huge list.
_GAP = re.compile(r"[,\s]")


def numbers(sources: SourceFiles, declaration: Declaration) -> Array:
    """All the whole numbers of an array, however they are nested, wrapped to 64 bits."""
    try:
        return np.concatenate(
            [np.zeros(0, np.int64), *(part for text in declaration.texts for part in _literals(text.text))]
        )
    except (ValueError, OverflowError):  # There is more in it than plain numbers.
        found: list[int] = []
        _flatten(sources, declaration, declaration.parse(), declaration.source, found)
        return _as_array(found)


def _literals(text: str) -> list[Array]:
    parts, start = [], 0
    while start < len(text):
        end = gap.end() if (gap := _GAP.search(text, start + _SLICE)) else len(text)
        words = text[start:end].translate(_PUNCTUATION).split()
        values = {word: int(word, 0) for word in set(words)}
        parts.append(_as_array([values[word] for word in words]))
        start = end
    return parts


def _as_array(values: list[int]) -> Array:
    try:
        return np.array(values, np.int64)
    except OverflowError:
        return np.array([value % (1 << 64) for value in values], np.uint64).view(np.int64)


def _flatten(sources: SourceFiles, near: Declaration, node: Node, where: Source, found: list[int]) -> None:
    if isinstance(node, Group | Call):
        for item in node.items if isinstance(node, Group) else node.arguments:
            _flatten(sources, near, item, node.source, found)
    else:
        found.append(int(sources.number(node, near, where)))


def table(sources: SourceFiles, declaration: Declaration) -> Any:
    """Any initialiser as plain values: a list in braces is a tuple, a macro call a tuple that starts with its name,
    and a name that is no constant is text."""

    def plain(node: Node) -> Any:
        if isinstance(node, Group):
            return tuple(map(plain, node.items))
        if isinstance(node, Call):
            return node.name, *map(plain, node.arguments)
        while isinstance(node, Operation) and (node.symbol == "&" or "*" in node.symbol) and len(node.operands) == 1:
            node = node.operands[0]
        if isinstance(node, Name) and node.text not in NAMES and node.text not in declaration.unit.enums:
            return node.text
        return node if isinstance(node, str) else sources.number(node, declaration, declaration.source)

    return plain(declaration.parse())


def read_droplet(sources: SourceFiles, declaration: Declaration) -> tuple[Any, ...] | None:
    items, where = items_of(declaration), declaration.source
    if len(items) != 11:
        return None
    flags, turn, *rest = (sources.number(item, declaration, where) for item in (items[0], *items[3:]))
    behavior = Symbol(*sources.address(items[2], declaration, where))
    return int(flags), model_key(sources, items[1], declaration, where), behavior, turn, *rest


def read_animations(sources: SourceFiles, declaration: Declaration) -> Animation | tuple[Animation, ...]:
    """One animation, or a table of them."""
    items = items_of(declaration)
    if _is_struct(items):
        return _animation(sources, declaration, items)
    found = []
    for item in items:
        name = sources.address(item, declaration, declaration.source)[0]
        if name and (each := sources.find(name, "data", declaration)) and _is_struct(fields := items_of(each)):
            found.append(_animation(sources, each, fields))
    return tuple(found)


def _is_struct(items: tuple[Node, ...]) -> bool:
    return len(items) >= 8 and isinstance(items[3], int) and isinstance(items[4], int) and items[6] != 0


def _animation(sources: SourceFiles, declaration: Declaration, items: tuple[Node, ...]) -> Animation:
    where, arrays = declaration.source, []
    for item in items[6:8]:
        name = sources.address(item, declaration, where)[0]
        if not (array := sources.find(name, "data", declaration)):
            raise QuarterstepError(f"there is no array {name}", where=where)
        arrays.append(numbers(sources, array))
    header = [int(sources.number(item, declaration, where)) for item in items[:5]]
    try:
        return animation_from_struct(header, arrays[0].astype(np.int16).tolist(), arrays[1].tolist())
    except QuarterstepError as error:
        raise QuarterstepError(error.message, where=where) from None

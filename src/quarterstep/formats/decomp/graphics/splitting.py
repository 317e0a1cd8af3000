"""Splits a display list's text into commands. Those that are nearly all of a large level do without the parser."""

import contextlib
import re
from collections.abc import Iterator

from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.cmacro import Call, Declaration, Group, Name, Node, Operation
from quarterstep.formats.cmacro.preprocessor import Text
from quarterstep.formats.decomp.sources import items_of

_N, _COMMA = r"\s*+(0|[1-9]\d{0,8})\s*+", r"\s*+,?"
_THREE = rf"{_N},{_N},{_N},\s*+\w++\s*+"
_COMMON = re.compile(
    rf"gsSP(?:2Triangles\({_THREE},{_THREE}|1Triangle\({_THREE}|Vertex\(\s*+(\w++)\s*+(?:\+{_N})?,{_N},{_N})\){_COMMA}"
)


def commands_of(declaration: Declaration) -> list[Node | list[int]]:
    """Calls; and for each run of triangles, a list of their vertex slots."""
    if not declaration.absent:
        with contextlib.suppress(QuarterstepError):  # The common commands may be parts of something larger.
            return [item for text in declaration.texts for item in _split(declaration, text)]
    return list(items_of(declaration))


def _split(declaration: Declaration, piece: Text) -> Iterator[Node | list[int]]:
    text, (path, line), done = piece.text, piece.source, 0
    slots: list[int] = []
    for found in (*_COMMON.finditer(text), None):
        between = text[done : found.start() if found else len(text)]
        other = between.strip().removeprefix("{").removesuffix("}").strip()
        if slots and (other or not found or found[10]):
            yield slots
            slots = []
        if other:
            place = Source(path, line + between.count("\n", 0, between.index(other)))
            parser = declaration.unit.parser([Text(f"{{{other}}}", place, piece.clock)], place)
            if not isinstance(group := parser.expression(), Group) or parser.tokens[parser.at]:
                raise parser.error("a command")
            yield from group.items
        if found:
            line += between.count("\n")
            if found[10]:
                address = Operation("+", (Name(found[10]), int(found[11] or 0)))
                yield Call("gsSPVertex", (address, int(found[12]), int(found[13])), Source(path, line))
            else:
                slots += map(int, found.group(1, 2, 3, 4, 5, 6) if found[1] else found.group(7, 8, 9))
            done, line = found.end(), line + found[0].count("\n")

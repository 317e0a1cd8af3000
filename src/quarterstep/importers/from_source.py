"""Resolves the names of a level whose scripts are in C files."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from quarterstep.assets.display_list import Painted
from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.decomp.graphics.commands import MAX_WORK, DisplayList
from quarterstep.formats.decomp.graphics.interpreter import DisplayListInterpreter
from quarterstep.formats.decomp.graphics.paints import Paints
from quarterstep.formats.decomp.placements import Preset
from quarterstep.formats.decomp.reader import Reader
from quarterstep.formats.decomp.sources import SourceFiles
from quarterstep.importers.as_written import SourceAsWritten
from quarterstep.level.symbol_resolver import AsWritten, SymbolResolver
from quarterstep.library.classic import registry
from quarterstep.numeric.records import Array
from quarterstep.scene.graph import Node
from quarterstep.script.instructions import Script, Symbol


class FromSource(SymbolResolver):
    def __init__(self, sources: SourceFiles) -> None:
        sources.constants = registry.CONSTANTS
        self.sources, self.reader = (
            sources,
            Reader(sources, {name: Preset(*row) for name, row in registry.PRESETS.items()}),
        )
        self.paints = Paints()
        self._work = 0

    def find(self, symbol: Symbol, kind: str, language: str, where: Source) -> Any:
        with self.sources.reading():
            return self._look_up(symbol, kind, language, where)

    def _look_up(self, symbol: Symbol, kind: str, language: str, where: Source) -> Any:
        value = self.reader.value(symbol.scope or self.sources.own(symbol.name))
        return super().find(symbol, kind, language, where) if value is None else value

    def dress(self, root: Node) -> bool:
        with self.sources.reading():
            return self._paint_lists(root)

    def _paint_lists(self, root: Node) -> bool:
        """State carries from list to list, so they are run in the order of drawing: by layer, then by traversal."""
        interpreter, complete = self._interpreter(), True
        for node, pose in sorted(_with_lists(root, np.eye(4)), key=lambda pair: pair[0].flags >> 8 & 7):
            painted = self._paint(interpreter, node.operands["list"], node.flags >> 8 & 7, pose, node.source)
            complete &= painted.complete
            node.operands = node.operands | {
                "list": painted if painted.batches else None,
                "read": node.operands["list"],
            }
        return complete

    def as_written(self, entry: Script | Symbol) -> AsWritten:
        return SourceAsWritten(entry, self.reader)

    def _interpreter(self) -> DisplayListInterpreter:
        return DisplayListInterpreter(self.sources, self.paints)

    def _paint(
        self, interpreter: DisplayListInterpreter, commands: DisplayList, layer: int, pose: Array, where: Source
    ) -> Painted:
        self._work += commands.work
        if self._work > 2 * MAX_WORK:
            message = f"with {commands.name} the level reaches over {2 * MAX_WORK:,} triangles and commands"
            raise QuarterstepError(message, where=where)
        return interpreter.paint(commands, layer, pose)


def _with_lists(node: Node, outer: Array) -> Iterator[tuple[Node, Array]]:
    """The nodes that have a display list from the source, with their poses at rest."""
    pose = outer if node.matrix is None else outer @ node.matrix
    if isinstance(node.operands.get("list"), DisplayList):
        yield node, pose
    for child in node.children:
        yield from _with_lists(child, pose)

"""The settings that a tree makes with `#define`."""

import re
from pathlib import Path

from quarterstep.collision.rules import CLASSIC_HEIGHTS, REFERENCE_POOLS, Family, HeightLimits, Origin, Rules
from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import is_file, read_header
from quarterstep.formats.cmacro.expressions import Parser, evaluate
from quarterstep.formats.cmacro.macros import Macros, parse_definition
from quarterstep.formats.cmacro.preprocessor import Preprocessor, SourceTree

LIMITS_HEADER = "src/engine/surface_collision.h"
HIGHEST_LIMIT = 1_000_000

_POOLS = {
    "SURFACE_POOL_SIZE": r"\bsSurfacePoolSize\s*=\s*(\d{1,9})\s*;",
    "SURFACE_NODE_POOL_SIZE": r"\bmain_pool_alloc\s*\(\s*(\d{1,9})\s*\*\s*sizeof\s*\(\s*struct\s+SurfaceNode\b",
}
_BUILD = dict([parse_definition("VERSION_US 1", Source(""))])


class _WithoutIncludes(SourceTree):
    def places(self, name: str, beside: Path) -> list[Path]:
        return []


class Defines:
    """The macros that some of a tree's headers leave defined. Missing headers are passed over, and so are includes."""

    def __init__(self, root: Path, *headers: str) -> None:
        self._macros = Macros(lambda name: False, _BUILD)
        self._homes: dict[str, Source] = {}
        self.by_header: dict[str, list[str]] = {}  # Of the headers that are there: the names that each adds.
        tree = _WithoutIncludes(root, excused=lambda path: True)
        for header in headers:
            if is_file(path := root / header) and tree.holds(path.resolve()):
                list(Preprocessor(tree, self._macros).read(path))
                self.by_header[header] = [name for name in self._macros.constants() if name not in self._homes]
                self._homes |= dict.fromkeys(self.by_header[header], Source(str(path)))

    def __contains__(self, name: str) -> bool:
        return self._macros.find(name, self._macros.clock) is not None

    def text(self, name: str) -> str:
        """What a name is defined as; empty if it is not."""
        macro = self._macros.find(name, self._macros.clock)
        return macro.text.strip() if macro else ""

    def number(self, name: str, least: float, most: float) -> float | None:
        """A name's value; None if it has none, or if that is no constant in this range."""
        if not self.text(name):
            return None
        where = self._homes[name]
        try:
            parser = Parser(*self._macros.expand([name], [where], self._macros.clock), where)
            value = evaluate(parser.expression(), {}, where)
        except QuarterstepError:
            return None
        return value if least <= value <= most and not parser.tokens[parser.at] else None


class Findings:
    """Notes what is read from a tree's headers, and what cannot be followed."""

    def __init__(self, defines: Defines) -> None:
        self.defines = defines
        self.settings: list[str] = []
        self.not_modelled: list[str] = []

    def number(self, name: str, default: float, least: float, most: float) -> float:
        value = self.defines.number(name, least, most)
        if value is None:
            if name in self.defines:
                setting = f"{name} {self.defines.text(name)}".strip()
                self.not_modelled.append(f"{setting} (it is not a number from {least:g} to {most:g})")
            return default
        if value != default:
            self.settings.append(f"{name} {value:g}")
        return value

    def heights(self) -> HeightLimits:
        return HeightLimits(
            int(self.number("FLOOR_LOWER_LIMIT", CLASSIC_HEIGHTS.lowest, -HIGHEST_LIMIT, 0)),
            int(self.number("CELL_HEIGHT_LIMIT", CLASSIC_HEIGHTS.highest, 0, HIGHEST_LIMIT)),
        )

    def origin(self, engine: str) -> Origin:
        return Origin(engine, tuple(self.settings), tuple(self.not_modelled))


def reference_rules(root: Path) -> Rules:
    """The reference's, within the tree's own height limits and pools."""
    found = Findings(Defines(root, LIMITS_HEADER))
    heights = found.heights()
    return Rules(Family.CLASSIC, heights=heights, origin=found.origin("")._replace(static_pools=_pools(root)))


def _pools(root: Path) -> tuple[int, ...]:
    """A patched tree names the sizes in a header, and any other writes them where it makes the pools."""
    defines = Defines(root, "src/engine/extended_bounds.h", "src/engine/surface_load.h")
    code = read_header(root, "src/engine/surface_load.c") or ""
    sizes = []
    for (name, pattern), usual in zip(_POOLS.items(), REFERENCE_POOLS, strict=True):
        written = re.search(pattern, code)
        sizes.append(int(defines.number(name, 1, 1 << 30) or (written[1] if written else usual)))
    return tuple(sizes)

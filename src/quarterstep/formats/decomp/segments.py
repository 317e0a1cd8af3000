"""Segments: the parts of a ROM that a level's script loads, and which of them each declaration is built into."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from quarterstep.files import in_order, read_header
from quarterstep.formats.cmacro import Call, Declaration, Name

GEO = "_geo"  # Ends the name of the segment that has a group's layouts. Its other segment has all the rest.
LEVEL_DATA = "_segment_7"
LEVEL_DATA_SLOT = 0x07

_START = re.compile(r"_(\w+?)(?:_mio0|_yay0)?SegmentRomStart")
_GROUP_ROW = re.compile(
    r"^\s*STANDARD_OBJECTS\(\s*(\w+)\s*,\s*0x([0-9A-Fa-f]{2})0{6}\s*,\s*0x([0-9A-Fa-f]{2})0{6}", re.MULTILINE
)
_USUAL_GROUPS = {"group0": (0x04, 0x17), "common0": (0x08, 0x0F), "common1": (0x03, 0x16)}
_USUAL_GROUPS |= {f"group{number}": (0x05, 0x0C) if number < 12 else (0x06, 0x0D) for number in range(1, 18)}


class Load(NamedTuple):
    segment: str
    slot: int | None  # The segment number that it is loaded as; None if that is not a plain number.


def loads_of(call: Call) -> Iterator[Load]:
    for slot, start in zip(call.arguments, call.arguments[1:], strict=False):
        if isinstance(start, Name) and (found := _START.fullmatch(start.text)):
            yield Load(found[1], slot if isinstance(slot, int) else None)


class Segments:
    """Those of one tree. Its linker script says which groups there are; without one, they are the reference's."""

    def __init__(self, root: Path) -> None:
        script = read_header(root, "sm64.ld")
        self.has_linker_script = script is not None
        rows = _GROUP_ROW.findall(script or "")
        groups = {name: (int(data, 16), int(layouts, 16)) for name, data, layouts in rows} or _USUAL_GROUPS
        self._slots = {name: data for name, (data, _) in groups.items()}
        self._slots |= {name + GEO: layouts for name, (_, layouts) in groups.items()}

    def slot_of(self, segment: str) -> int | None:
        """The number that its addresses are linked for. None for a level's layouts, which come with its script."""
        return LEVEL_DATA_SLOT if segment.endswith(LEVEL_DATA) else self._slots.get(segment)

    def home_of(self, declaration: Declaration) -> str | None:
        """Its segment, by the file that is compiled to hold it; None if that is not known."""
        for file in in_order(file for file in declaration.unit.files if file.suffix == ".c"):
            if file.parent.name == "actors" and file.stem in self._slots:
                return file.stem
            if file.parent.parent.name == "levels" and file.stem in ("leveldata", "geo"):
                return file.parent.name + (LEVEL_DATA if file.stem == "leveldata" else "")
        return None

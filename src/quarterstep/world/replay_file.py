"""What a replay file holds. This is imported when one is first read, since msgspec is slow to import."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from quarterstep.envelope import Content

Axis = Annotated[int, Meta(ge=-128, le=127)]


class InputRun(NamedTuple):
    """One input, held for some ticks."""

    ticks: Annotated[int, Meta(ge=1)]
    stick_x: Axis
    stick_y: Axis
    buttons: Annotated[int, Meta(ge=0)]
    turn: Annotated[int, Meta(ge=-0x8000, le=0x7FFF)]


class SavedReplay(Struct):
    start: Content  # A snapshot, of the file's version.
    inputs: list[InputRun]
    buttons: list[str] = []  # The game's own, in the order of their bits.

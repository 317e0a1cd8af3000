"""Tables of controller inputs, one row a tick."""

import csv
import functools
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from quarterstep.errors import QuarterstepError, Source, warn
from quarterstep.files import read_text

COLUMNS = ("stick_x", "stick_y", "a", "b", "z")
MAX_TICKS = 50_000_000  # In a run, whatever file holds it. That is nineteen days.

Row = tuple[int, int, int]  # The raw stick's x and y, and the buttons as bits.

FIRST_OWN_BIT = 16  # In a row or a replay file, the buttons of a game's own have this bit and those above.

_OWN_COLUMN = re.compile(r"button: ?([A-Za-z]\w*)", re.ASCII | re.IGNORECASE)
_WORDS = {"": 0, "false": 0, "true": 1, "no": 0, "yes": 1}
_NUMBER = re.compile(r"[+-]?\d{1,9}(?:[.,]0*|(?:[.,]\d*)?e[+-]?\d{1,2})?")
_HEADER_LINES = 50  # Titles and notes may come before the header.


class Table(NamedTuple):
    rows: list[Row]
    own_buttons: Sequence[str] = ()  # In the order of their bits.


def own_column(button: str) -> str:
    return f"button:{button}"


def _bare(cell: str) -> str:
    return cell.strip("\ufeff\u200b\"' \xa0")


def _key(cell: str) -> str:
    return re.sub(r"[\s_-]+", "", _bare(cell).lower())


def _rows(text: str, delimiter: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        yield from ((number, line.split()) for number, line in enumerate(text.split("\n"), 1))
        return
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield reader.line_num, row
    except csv.Error as error:
        raise QuarterstepError(f"this is not CSV: {error}", where=Source(str(path), reader.line_num)) from None


def check_length(ticks: int, where: Source | None = None) -> None:
    if ticks > MAX_TICKS:
        raise QuarterstepError(f"the replay is longer than {MAX_TICKS:,} ticks", where=where)


def _bits(own_buttons: Sequence[str]) -> list[int]:
    """Of each column of buttons."""
    return [1, 2, 4, *(FIRST_OWN_BIT << number for number in range(len(own_buttons)))]


def table_bytes(table: Table) -> bytes:
    bits = _bits(table.own_buttons)
    cells = functools.cache(lambda buttons: ",".join("1" if buttons & bit else "0" for bit in bits))
    lines = (f"{x},{y},{cells(buttons)}" for x, y, buttons in table.rows)
    return "\n".join([",".join([*COLUMNS, *map(own_column, table.own_buttons)]), *lines, ""]).encode()


def read_inputs(path: Path) -> Table:
    """Each tick's input. A row whose `frame` is 0 is a start and not a tick."""
    text, wanted = read_text(path), [_key(column) for column in COLUMNS]
    nearest: tuple[list[str], int] = list(COLUMNS), 0
    for delimiter in ",;\t| ":
        rows = _rows(text, delimiter, path)
        for line, row in rows:
            keys = [_key(cell) for cell in row]
            missing = [column for column, key in zip(COLUMNS, wanted, strict=True) if key not in keys]
            if not missing:
                own = [found[1] for cell in row if (found := _OWN_COLUMN.fullmatch(_bare(cell)))]
                ticks = list(itertools.islice(_ticks(rows, keys, own, Source(str(path), line)), MAX_TICKS + 1))
                check_length(len(ticks), Source(str(path)))
                return Table(ticks, own)
            if len(missing) < len(nearest[0]):
                nearest = missing, line
            if line > _HEADER_LINES:
                break
    raise QuarterstepError(
        f"there is no column named {' or '.join(nearest[0])}",
        where=Source(str(path), nearest[1]),
        hint=f"the header needs the columns {', '.join(COLUMNS)}",
    )


def _ticks(rows: Iterator[tuple[int, list[str]]], keys: list[str], own: list[str], header: Source) -> Iterator[Row]:
    columns, bits = [*COLUMNS, *map(own_column, own)], _bits(own)
    for column in columns:
        if keys.count(_key(column)) > 1:
            raise QuarterstepError(f"two columns are named {column}", where=header)
    places = [keys.index(_key(column)) for column in columns]
    frame = keys.index("frame") if "frame" in keys else None
    left_out: list[Source] = []
    distinct: dict[Row, Row] = {}  # Equal rows share their memory.
    for line, row in rows:
        where = Source(header.path, line)
        if not "".join(row).strip() or [_key(cell) for cell in row] == keys:
            continue
        if row[0].lstrip().startswith("#"):
            if not _has_inputs(row, places):
                continue
            if 0 in places or (frame == 0 and _whole(row[0].lstrip("# ")) is not None) or _has_words(row, places):
                left_out.append(where)
                continue
        if len(row) <= max(places) or "".join(row[len(keys) :]).strip():
            raise QuarterstepError(f"this row has {len(row)} cells, and the header has {len(keys)}", where=where)
        if frame is not None and frame < len(row) and row[frame].strip() and _whole(row[frame]) == 0:
            continue
        values = []
        for column, place in zip(columns, places, strict=True):
            low, high = (-128, 127) if column.startswith("stick") else (0, 1)
            if (value := _whole(row[place])) is None or not low <= value <= high:
                message = f"{column} is {row[place][:40]!r}, but must be a whole number from {low} to {high}"
                raise QuarterstepError(message, where=where, hint="full travel of the raw stick is 80" if low else "")
            values.append(value)
        tick = values[0], values[1], sum(itertools.compress(bits, values[2:]))
        yield distinct.setdefault(tick, tick)
    if left_out:
        others = f", and so are {len(left_out) - 1:,} more" if len(left_out) > 1 else ""
        warn(f"this row has inputs but starts with #, so it is left out as a comment{others}", left_out[0])


def _has_inputs(row: list[str], places: list[int]) -> bool:
    """Whether a row reaches all the columns of inputs, and has a value in any."""
    return len(row) > max(places) and any(row[place].strip() and _whole(row[place]) is not None for place in places)


def _has_words(row: list[str], places: list[int]) -> bool:
    return any(_whole(row[place]) is None for place in places)


def _whole(cell: str) -> int | None:
    text = cell.strip().lstrip("'").replace("\u2212", "-").lower()
    if not _NUMBER.fullmatch(text):
        return _WORDS.get(text)
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else None

"""Tables of controller inputs, one row a tick."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import read_text

COLUMNS = ("stick_x", "stick_y", "a", "b", "z")

Row = tuple[int, int, int]  # The raw stick's x and y, and the buttons as bits.

_WORDS = {"": 0, "false": 0, "true": 1, "no": 0, "yes": 1}
_NUMBER = re.compile(r"[+-]?\d{1,9}(?:[.,]0*|(?:[.,]\d*)?e[+-]?\d{1,2})?")
_HEADER_LINES = 50  # Titles and notes may come before the header.


def _key(cell: str) -> str:
    return re.sub(r"[\s_-]+", "", cell.strip("\ufeff\u200b\"' \xa0").lower())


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


def table_bytes(rows: Iterable[Row]) -> bytes:
    lines = (f"{x},{y},{buttons & 1},{buttons >> 1 & 1},{buttons >> 2}" for x, y, buttons in rows)
    return "\n".join([",".join(COLUMNS), *lines, ""]).encode()


def read_inputs(path: Path) -> list[Row]:
    """Each tick's input. A row whose `frame` is 0 is a start and not a tick."""
    text, wanted = read_text(path), [_key(column) for column in COLUMNS]
    nearest: tuple[list[str], int] = list(COLUMNS), 0
    for delimiter in ",;\t| ":
        rows = _rows(text, delimiter, path)
        for line, row in rows:
            keys = [_key(cell) for cell in row]
            missing = [column for column, key in zip(COLUMNS, wanted, strict=True) if key not in keys]
            if not missing:
                return list(_ticks(rows, keys, Source(str(path), line)))
            if len(missing) < len(nearest[0]):
                nearest = missing, line
            if line > _HEADER_LINES:
                break
    raise QuarterstepError(
        f"there is no column named {' or '.join(nearest[0])}",
        where=Source(str(path), nearest[1]),
        hint=f"the header needs the columns {', '.join(COLUMNS)}",
    )


def _ticks(rows: Iterator[tuple[int, list[str]]], keys: list[str], header: Source) -> Iterator[Row]:
    for column in COLUMNS:
        if keys.count(_key(column)) > 1:
            raise QuarterstepError(f"two columns are named {column}", where=header)
    places = [keys.index(_key(column)) for column in COLUMNS]
    frame = keys.index("frame") if "frame" in keys else None
    for line, row in rows:
        where = Source(header.path, line)
        if not "".join(row).strip() or row[0].lstrip().startswith("#") or [_key(cell) for cell in row] == keys:
            continue
        if len(row) <= max(places) or "".join(row[len(keys) :]).strip():
            raise QuarterstepError(f"this row has {len(row)} cells, and the header has {len(keys)}", where=where)
        if frame is not None and frame < len(row) and row[frame].strip() and _whole(row[frame]) == 0:
            continue
        values = []
        for column, place in zip(COLUMNS, places, strict=True):
            low, high = (-128, 127) if column.startswith("stick") else (0, 1)
            if (value := _whole(row[place])) is None or not low <= value <= high:
                message = f"{column} is {row[place][:40]!r}, but must be a whole number from {low} to {high}"
                raise QuarterstepError(message, where=where, hint="full travel of the raw stick is 80" if low else "")
            values.append(value)
        yield values[0], values[1], values[2] | values[3] << 1 | values[4] << 2


def _whole(cell: str) -> int | None:
    text = cell.strip().lstrip("'").replace("\u2212", "-").lower()
    if not _NUMBER.fullmatch(text):
        return _WORDS.get(text)
    number = float(text.replace(",", "."))
    return int(number) if number.is_integer() else None

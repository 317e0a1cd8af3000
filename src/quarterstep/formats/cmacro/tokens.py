"""Splits C source into lines of tokens."""

import re
from collections.abc import Iterator

from quarterstep.errors import QuarterstepError, Source

_COMMENT_OR_STRING = re.compile(
    r"""//(?:\\\n|[^\n])*|/\*.*?\*/|/\*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL
)
TOKEN = re.compile(
    r"""[^\W\d]\w*|\.?\d(?:[eEpP][+-]|[\w.])*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.\.\.|<<|>>|[<>=!]=|&&|\|\||\#\#|\S"""
)
_HIDDEN_BREAK = "\0"  # A line end inside a comment: it counts as a line, but does not end a directive.


def is_name(token: str) -> bool:
    return token[0] == "_" or token[0].isalpha()


def lines(text: str, path: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, without comments, with its number. A directive is one line however it is broken."""

    def blank(match: re.Match[str]) -> str:
        found = match.group()
        if found == "/*":
            where = Source(path, text.count("\n", 0, match.start()) + 1)
            raise QuarterstepError("this comment is never closed", where=where, hint="end it with */")
        return " " + _HIDDEN_BREAK * found.count("\n") if found[0] == "/" else found

    if _HIDDEN_BREAK in text:
        raise QuarterstepError("this is not a text file", where=Source(path, text.count("\n", 0, text.index("\0")) + 1))
    cleaned = _COMMENT_OR_STRING.sub(blank, text).replace("\ufeff", " ").replace("\u200b", "")
    number = 1
    for line in re.sub(r"\\[ \t]*\n", _HIDDEN_BREAK, cleaned).split("\n"):
        pieces = line.split(_HIDDEN_BREAK)
        for offset, piece in enumerate(pieces):
            if (piece := piece.strip()).startswith("#"):
                yield number + offset, " ".join([piece, *pieces[offset + 1 :]])
                break
            if piece:
                yield number + offset, piece
        number += len(pieces)

"""Finds the initialised data in a C file."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.cmacro.expressions import Name, Node, Parser, evaluate
from quarterstep.formats.cmacro.preprocessor import Preprocessor
from quarterstep.formats.cmacro.tokens import is_name

_QUALIFIERS = {"static", "const", "volatile", "extern", "struct", "ALIGNED8", "ALIGNED16", "UNUSED"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Declaration(NamedTuple):
    """`type name[] = value;`"""

    type: str
    name: str
    value: Node
    source: Source
    static: bool = False


def read_declarations(path: Path, keep: Callable[[str], bool] = lambda name: False) -> list[Declaration]:
    """The declarations that have an initialiser, in order. Functions and all else are passed over.

    Macros for which `keep` is true stay calls, even if the file or a header defines them.
    """
    return read_unit(path, keep)[0]


def read_unit(path: Path, keep: Callable[[str], bool], prelude: str = "") -> tuple[list[Declaration], dict[str, int]]:
    """`read_declarations`, and the members of enums. `prelude` is directives to read first."""
    text = Preprocessor(path, keep, prelude)
    parser = Parser(text.tokens, text.sources, Source(str(path)))
    declarations: list[Declaration] = []
    enums: dict[str, int] = {}
    words: list[str] = []
    while token := parser.tokens[parser.at]:
        source = parser.sources[parser.at]
        parser.at += 1
        if token == "=" and (names := [word for word in words if word not in _QUALIFIERS]):
            kind = names[-2] if len(names) > 1 else "int"
            declarations.append(Declaration(kind, names[-1], parser.expression(), source, "static" in words))
            words = words[:-1] if parser.take(",") else []
        elif token == "{" and "enum" in words[-2:]:
            _read_enum(parser, enums)
            words = []
        elif token in _CLOSERS:
            _skip(parser, token)
            words = [] if token == "{" else words
        elif token == ";":
            words = []
        elif is_name(token):
            words.append(token)
    return declarations, enums


def _read_enum(parser: Parser, enums: dict[str, int]) -> None:
    """A member whose value cannot be worked out is left out, with those that count on from it."""
    following: int | None = 0
    while not parser.take("}"):
        source, member = parser.sources[parser.at], parser.expression()
        if parser.take("="):
            value = parser.expression()
            try:
                following = int(evaluate(value, enums, source))
            except (QuarterstepError, ArithmeticError, ValueError):
                following = None
        if following is not None and isinstance(member, Name):
            enums[member.text], following = following, following + 1
        parser.take(",")


def _skip(parser: Parser, opener: str) -> None:
    depth = 1
    while depth:
        if not (token := parser.tokens[parser.at]):
            raise parser.error(repr(_CLOSERS[opener]))
        depth += (token == opener) - (token == _CLOSERS[opener])
        parser.at += 1
